package units

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

var sizes = map[string]int64{
	"600kB": 600_000, "600 KB": 600_000, " 600\u00a0kb ": 600_000, "600k": 600_000, "600,000": 600_000,
	"600 000 bytes": 600_000, "6e5": 600_000, "0,6 MB": 600_000, "64 MiB": 64 << 20, "1.5GiB": 3 << 29,
	"500×300 Float32": 600_000, "500x300 float32": 600_000, "500 X 300 fp32": 600_000, "500*300 float": 600_000,
	"500x300xfloat32": 600_000, "float32[500,300]": 600_000, "(500, 300), dtype=torch.float32": 600_000,
	"torch.Size([2, 3]) torch.int64": 48, "[2, 3, 480, 480] int64": 11_059_200, "(600,) np.float32": 2400,
	"600 floats": 2400, "torch.Size([]) torch.float32": 4, "1,024 x 2 uint8": 2048, "５００×３００ float32": 600_000,
	"2x2 complex64": 32,
}

func TestParseSize(t *testing.T) {
	for text, want := range sizes {
		if got, err := ParseSize(text); err != nil || got.Bytes != want {
			t.Errorf("ParseSize(%q) = %d, %v; want %d", text, got.Bytes, err, want)
		}
	}
}

var durations = map[string]time.Duration{
	"1,5 ms": 1500 * time.Microsecond, "20us": 20 * time.Microsecond, "20 µs": 20 * time.Microsecond,
	"20 μs": 20 * time.Microsecond, "1.18 MS": 1180 * time.Microsecond, "0,125 s": 125 * time.Millisecond,
	"2 seconds": 2 * time.Second, "1e-3 s": time.Millisecond, ".5ms": 500 * time.Microsecond, "0": 0,
	"1,234.5 us": 1_234_500, "1.234,5 us": 1_234_500, "1 500 us": 1_500_000,
}

func TestParseDuration(t *testing.T) {
	for text, want := range durations {
		if got, err := ParseDuration(text); err != nil || got != want {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	size := func(text string) error { _, err := ParseSize(text); return err }
	duration := func(text string) error { _, err := ParseDuration(text); return err }
	count := func(text string) error { _, err := ParseCount(text); return err }
	for _, c := range []struct {
		parse      func(string) error
		text, want string
	}{
		{size, "-5 MB", "negative"}, {size, "−5x3 float32", "negative"}, {size, "5 parsecs", `unknown unit "parsecs"`},
		{size, "500x300", "element type"}, {size, "500x300 floot32", `"floot32"`}, {size, "1e30 GB", "too large"},
		{size, "9999999x9999999x9999999 int64", "too large"}, {size, "1,500 kB", "ambiguous"},
		{size, "500,300 float32", "ambiguous"}, {size, "", "not a size"}, {size, "1.5 B", "whole"},
		{duration, "5", "needs a unit"}, {duration, "-1 ms", "negative"}, {duration, "3 weeks", "unknown unit"},
		{duration, "1,500 ms", "ambiguous"}, {duration, "1e99 s", "too long"}, {duration, "1.2.3 ms", "not a number"},
		{count, "1.000", "ambiguous"}, {count, "2.5", "whole"}, {count, "many", "whole"}, {count, "1e12", "too large"},
	} {
		if err := c.parse(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want an error with %q", c.text, err, c.want)
		}
	}
}

func TestFormats(t *testing.T) {
	for _, c := range [][2]string{
		{Duration(62_300), "62 µs"}, {Duration(3300), "3.3 µs"}, {Duration(18 * time.Millisecond), "18.0 ms"},
		{Duration(999_700), "1.00 ms"}, {Duration(99_960_000), "100 ms"}, {Duration(-1500 * time.Millisecond), "−1.50 s"},
		{Bytes(600_000), "600 kB"}, {Bytes(64 << 20), "64 MiB"}, {Bytes(5_529_600), "5.53 MB"}, {Bytes(4), "4 B"},
		{Percent(0.998), "99.8%"}, {Percent(0.99999), "over 99.9%"}, {Percent(0.5), "50%"},
		{Plural(1, "copy"), "1 copy"}, {Plural(1200, "copy"), "1,200 copies"}, {Plural(2, "launch"), "2 launches"},
		{Bandwidth(55_400, time.Microsecond), "55.4 GB/s"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func FuzzParseSize(f *testing.F) {
	for text := range sizes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		size, err := ParseSize(text)
		if err != nil {
			return
		}
		again, err := ParseSize(size.String())
		if size.Bytes < 0 || err != nil || !reflect.DeepEqual(size, again) {
			t.Errorf("%q read as %+v, and again as %+v (%v)", text, size, again, err)
		}
	})
}

func FuzzParseDuration(f *testing.F) {
	for text := range durations {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := ParseDuration(text)
		if err != nil || d > time.Hour {
			return
		}
		if again, err := ParseDuration(ExactDuration(d)); d < 0 || err != nil || again != d {
			t.Errorf("%q read as %v, and again as %v (%v)", text, d, again, err)
		}
	})
}
