package analysis

import "syncscope/gpu/units"

// Verdict names what limits a run.
type Verdict string

// The verdicts.
const (
	KernelBound Verdict = "kernel-bound"
	CopyBound   Verdict = "copy-bound"
	LaunchBound Verdict = "launch-bound"
	HostBound   Verdict = "host-bound"
	WarmUp      Verdict = "warm-up"
	Unclear     Verdict = "unclear"
)

// Shares of the wall time that decide a verdict.
const (
	warmUpShare  = 0.5
	busyGPUShare = 0.6
	largestShare = 0.4
)

var verdictOfPart = [...]Verdict{
	Wait: Unclear, Copy: CopyBound, Launch: LaunchBound, Alloc: HostBound, Work: HostBound, Unexplained: Unclear,
}

func (b *Breakdown) verdict() Verdict {
	if units.Ratio(b.Startup, b.Wall) > warmUpShare {
		return WarmUp
	}
	if units.Ratio(b.Wall-b.GPU.Idle, b.Wall) >= busyGPUShare {
		if b.GPU.Kernel >= b.GPU.Copy {
			return KernelBound
		}
		return CopyBound
	}
	largest := b.CPU.largest()
	if units.Ratio(b.CPU.Of(largest), b.Wall) < largestShare {
		return Unclear
	}
	return verdictOfPart[largest]
}

func (c CPU) largest() Part {
	largest := Wait
	for part := Wait; part <= Unexplained; part++ {
		if c.Of(part) > c.Of(largest) {
			largest = part
		}
	}
	return largest
}
