package units

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

var durationUnits = map[string]time.Duration{
	"ns": time.Nanosecond, "nsec": time.Nanosecond, "nanosecond": time.Nanosecond,
	"us": time.Microsecond, "usec": time.Microsecond, "microsecond": time.Microsecond,
	"ms": time.Millisecond, "msec": time.Millisecond, "millisecond": time.Millisecond,
	"s": time.Second, "sec": time.Second, "second": time.Second,
	"min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hour": time.Hour,
}

// ParseDuration reads a time such as "1.18 ms", "1,5 ms" or "20us".
func ParseDuration(text string) (time.Duration, error) {
	number, unit, ok := splitUnit(plain(text))
	if !ok {
		return 0, fmt.Errorf("%q is not a time such as \"1.5 ms\"", text)
	}
	value, err := parseNumber(number, false)
	if err != nil {
		return 0, err
	}
	scale, known := durationUnits[unit]
	if !known {
		scale, known = durationUnits[strings.TrimSuffix(unit, "s")]
	}
	switch {
	case unit == "" && value == 0:
		return 0, nil
	case unit == "":
		return 0, fmt.Errorf("%q needs a unit: ns, µs, ms or s", text)
	case !known:
		return 0, fmt.Errorf("unknown unit %q: use ns, µs, ms or s", unit)
	case value*float64(scale) > float64(1000*time.Hour):
		return 0, fmt.Errorf("%q is far too long", text)
	}
	return time.Duration(math.Round(value * float64(scale))), nil
}

// Duration formats a time for reading: "62 µs", "18.0 ms", "118 ms". Below a
// millisecond it drops the digits that no clock here resolves.
func Duration(d time.Duration) string {
	switch {
	case d < 0:
		return "−" + Duration(-d)
	case d == 0:
		return "0 µs"
	case d < 50:
		return "<0.1 µs"
	case d < 9950:
		return fmt.Sprintf("%.1f µs", Micros(d))
	case d < 999_500:
		return fmt.Sprintf("%.0f µs", Micros(d))
	case d < 999_500*time.Microsecond:
		return threeDigits(Micros(d)/1e3) + " ms"
	}
	return threeDigits(d.Seconds()) + " s"
}

// ExactDuration formats a time so that ParseDuration reads it back unchanged.
// Round values stay round ("20 ms"), which also suits axis ticks.
func ExactDuration(d time.Duration) string {
	scale, unit := time.Microsecond, "µs"
	switch {
	case d.Abs() >= time.Second:
		scale, unit = time.Second, "s"
	case d.Abs() >= time.Millisecond:
		scale, unit = time.Millisecond, "ms"
	}
	return strconv.FormatFloat(float64(d)/float64(scale), 'f', -1, 64) + " " + unit
}

// Micros converts to the microseconds that JSON and CSV output use.
func Micros(d time.Duration) float64 { return float64(d) / 1e3 }

// Ratio is part over whole, and zero where there is no whole.
func Ratio(part, whole time.Duration) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
