package trace

import (
	"fmt"
	"slices"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// steadySteps is a recording's loop after its warm-up. A profiler's user warms up first, but a
// recording holds the whole program, with its loading, compiling and tuning.
// Later is how long the GPU went on after the loop.
func steadySteps(t *timeline.Timeline) (steady timeline.Range, later time.Duration, found bool) {
	const fewest = 4
	if !t.Source.Known().FromTheStart {
		return steady, 0, false
	}
	var steps []timeline.Range
	var lengths []time.Duration
	for _, named := range t.Ranges {
		if named.Step && (len(steps) == 0 || named.Thread == steps[0].Thread) {
			steps = append(steps, named)
			lengths = append(lengths, named.End-named.Start)
		}
	}
	if len(steps) < fewest {
		return steady, 0, false
	}
	slices.Sort(lengths)
	slow := lengths[len(lengths)/2] * 3 / 2

	// The first step loads its kernels, and where it began is least sure.
	first := 1
	for first < len(steps)/2 && steps[first].End-steps[first].Start > slow {
		first++
	}
	steady = timeline.Range{Start: steps[first].Start, End: steps[len(steps)-1].End, Thread: anyThread}
	done, allDone := doneWith(t, steady.End)
	steady.End = max(steady.End, done)
	steady.Name = units.Plural(len(steps)-first, "step") + " after warm-up"
	return steady, allDone - steady.End, true
}

// doneWith is when the GPU finished what had been queued by a moment, and all that was ever queued.
// A CPU that runs ahead ends its loop long before the GPU does.
func doneWith(t *timeline.Timeline, moment time.Duration) (done, allDone time.Duration) {
	for i := range t.Activities {
		activity := &t.Activities[i]
		if activity.Call == timeline.None {
			continue
		}
		allDone = max(allDone, activity.End)
		if t.Calls[activity.Call].Start < moment {
			done = max(done, activity.End)
		}
	}
	return done, allDone
}

// warnOfLaterWork speaks up where the steps are only the first phase of a program, as training is before a long evaluation.
func warnOfLaterWork(steady timeline.Range, after time.Duration) []string {
	if after < (steady.End-steady.Start)/4 {
		return nil
	}
	warning := timeline.Warning{ID: timeline.OtherWarning, Text: fmt.Sprintf(
		"The program went on using the GPU for %s after these steps, which took %s. --range %s..%s explains that part.",
		units.Duration(after), units.Duration(steady.End-steady.Start), typed(steady.End), typed(steady.End+after))}
	return []string{warning.String()}
}

func typed(moment time.Duration) string { return fmt.Sprintf("%dms", moment.Milliseconds()) }
