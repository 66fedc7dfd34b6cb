// Package calibrate measures a GPU into a profile. Every probe is an ordinary
// workload, and every cost is read off its timeline, so a profile describes the
// GPU as SyncScope's own runs see it, on any target.
package calibrate

import (
	"errors"
	"slices"
	"time"

	"syncscope/gpu/device"
	"syncscope/gpu/profile"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/workload"
)

// MeasureFunc runs a workload on the GPU a number of times.
type MeasureFunc func(w workload.Workload, repeats int) (*result.Result, error)

var stages = []struct {
	name    string
	measure func(*session)
	once    bool // it is slow, and its costs are steady
}{
	{"Launches", (*session).launches, false},
	{"Graphs", (*session).graphs, false},
	{"Streams and events", (*session).streams, false},
	{"Pinned copies", (*session).pinnedCopies, false},
	{"Both directions at once", (*session).duplex, false},
	{"Staging", (*session).staging, false},
	{"Pageable copies", (*session).pageableCopies, false},
	{"Freed memory", (*session).freedMemory, true},
	{"Allocation", (*session).allocation, false},
	{"Stream-ordered allocation", (*session).pool, false},
	{"Managed memory", (*session).managed, false},
	{"Real kernels", (*session).realKernels, false},
	{"Start-up", (*session).startup, true},
}

// Run measures every cost, and reports each stage as it begins. Other users of a
// host come and go, so it makes three passes where time allows and takes medians.
func Run(measure MeasureFunc, report func(stage string, done, total int)) (*profile.Profile, error) {
	const mostPasses, budget = 3, 18500 * time.Millisecond
	var passes []profile.Profile
	s := &session{measure: measure, profile: profile.Profile{Format: profile.Format, Measured: true}}
	start := time.Now()
	for pass := range mostPasses {
		var nextPass time.Duration
		for i, stage := range stages {
			if stage.once && pass > 0 {
				continue
			}
			report(stage.name, pass*len(stages)+i, mostPasses*len(stages))
			began := time.Now()
			if stage.measure(s); s.err != nil {
				return nil, s.err
			}
			if !stage.once {
				nextPass += time.Since(began)
			}
		}
		passes = append(passes, s.profile)
		if time.Since(start)+nextPass > budget {
			break
		}
	}
	return profile.Median(passes), nil
}

// session keeps the first error, after which probes are empty, so that stages read straight through.
type session struct {
	measure MeasureFunc
	profile profile.Profile
	gpu     *device.Info // nil where no real one is measured
	err     error
}

// probe is the timeline of a probing workload.
type probe struct{ *timeline.Timeline }

func repeated(iterations int, steps ...workload.Step) workload.Workload {
	w := workload.New("calibration", steps...)
	w.Iterations = iterations
	return w
}

func (s *session) run(w workload.Workload, repeats int) probe {
	if s.err != nil {
		return probe{&timeline.Timeline{}}
	}
	r, err := s.measure(w, repeats)
	if s.err = err; err != nil {
		return probe{&timeline.Timeline{}}
	}
	s.profile.Name, s.profile.Details = r.Source().Device, r.Source().Details
	s.gpu = r.GPU
	return probe{r.Timeline}
}

// forgive reports whether the last probe was too much for the GPU, and lets the session go on if so.
func (s *session) forgive() bool {
	if !errors.Is(s.err, device.ErrRefused) {
		return false
	}
	s.err = nil
	return true
}

// typical is the mean without the extreme twentieths. Costs add up in a run, so
// their skew matters and a median would be low; a stray interruption does not.
func typical(samples []time.Duration) time.Duration {
	if len(samples) == 0 {
		return 0
	}
	slices.Sort(samples)
	trim := max(len(samples)/20, min(len(samples)/3, 1))
	return mean(samples[trim : len(samples)-trim])
}

func mean(samples []time.Duration) time.Duration {
	var sum time.Duration
	for _, sample := range samples {
		sum += sample
	}
	return sum / time.Duration(max(len(samples), 1))
}

// calls is the lengths of a step's calls of one kind.
func (p probe) calls(step int, kind timeline.CallKind) (lengths []time.Duration) {
	for _, call := range p.Calls {
		if int(call.Step) == step && call.Kind == kind {
			lengths = append(lengths, call.Duration())
		}
	}
	return lengths
}

// call is the typical length of a step's calls of one kind.
func (p probe) call(step int, kind timeline.CallKind) time.Duration {
	return typical(p.calls(step, kind))
}

// callInRow is their mean, for hundreds in a row, in the median of several runs.
// Every such row is interrupted, so the interruptions are part of the cost: about 2%.
func (p probe) callInRow(step int, kind timeline.CallKind) time.Duration {
	return mean(p.calls(step, kind))
}

// over is the typical value of a measure over a step's activities, given by index.
func (p probe) over(step int, measure func(i int) time.Duration) time.Duration {
	var samples []time.Duration
	for i, activity := range p.Activities {
		if int(activity.Step) == step {
			samples = append(samples, measure(i))
		}
	}
	return typical(samples)
}

func (p probe) length(step int) time.Duration {
	return p.over(step, func(i int) time.Duration { return p.Activities[i].Duration() })
}

// gap is the time between a step's activities and those issued just before them.
func (p probe) gap(step int) profile.Micros {
	return profile.Of(p.over(step, func(i int) time.Duration { return p.Activities[i].Start - p.Activities[max(i-1, 0)].End }))
}

// latency is from a call's return until its activity starts.
func (p probe) latency(step int) profile.Micros {
	return profile.Of(p.over(step, func(i int) time.Duration { return p.Activities[i].Start - p.Calls[p.Activities[i].Call].End }))
}

// wake is from an activity's end until the sync after it returns.
func (p probe) wake(step int) profile.Micros {
	return profile.Of(p.over(step, func(i int) time.Duration { return p.Calls[p.Activities[i].Call+1].End - p.Activities[i].End }))
}
