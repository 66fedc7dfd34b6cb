package measure

import "time"

// Bracket is a reading of a device clock, taken between two readings of the host's.
type Bracket struct{ Before, Device, After time.Duration }

// Fix is one moment on both clocks.
type Fix struct {
	Host, Device time.Duration
	Uncertainty  time.Duration // of Host, either way
}

// Intersect narrows the offset between two clocks to what all the brackets,
// of which there is at least one, allow.
func Intersect(brackets []Bracket) Fix {
	device := brackets[0].Device
	earliest, latest := brackets[0].Before, brackets[0].After
	for _, b := range brackets[1:] {
		earliest, latest = max(earliest, b.Before-(b.Device-device)), min(latest, b.After-(b.Device-device))
	}
	// A coarse device clock can make the bounds cross, by up to its tick.
	return Fix{Host: earliest + (latest-earliest)/2, Device: device, Uncertainty: (latest - earliest).Abs() / 2}
}

// Tick is the step of a clock, as its readings show it: the largest that they all
// differ by a multiple of. Zeros are readings that were not taken.
func Tick(readings []uint64) time.Duration {
	var tick uint64
	for _, reading := range readings {
		for step := max(reading, readings[0]) - readings[0]; step != 0; {
			tick, step = step, tick%step
		}
	}
	return time.Duration(tick)
}

// ClockMap converts device times that lie between two fixes.
type ClockMap struct{ First, Last Fix }

// Drift is how much further the host's clock goes than the device's, as a fraction.
func (c ClockMap) Drift() float64 {
	device := c.Last.Device - c.First.Device
	if device <= 0 {
		return 1
	}
	return float64(c.Last.Host-c.First.Host-device) / float64(device)
}

// Host converts a device time. Its error is at most that of the worse fix, however short the run.
func (c ClockMap) Host(device time.Duration) time.Duration {
	since := device - c.First.Device
	return c.First.Host + since + time.Duration(float64(since)*c.Drift())
}
