package account

import (
	"slices"
	"sort"
	"strconv"
	"time"

	"syncscope/gpu/timeline"
)

// Pass is one turn of a program's loop: a trace's step, or a workload's iteration.
type Pass struct {
	Range timeline.Range // as the host ran it, under the name that chooses it
	Time  time.Duration  // see Passes

	Start, End time.Duration // between which that was taken
}

// Passes lists the turns of the loop that lie wholly in a scope, on its thread's process.
//
// A pass takes as long as the host was in it. But where the host gains on the GPU, for good or until
// its next sync, that is only the time to queue it, so then a pass lasts from when the GPU finished the one before until it finishes this one.
func (x *Index) Passes(scope Scope) (passes []Pass, byGPU bool) {
	for _, named := range x.loop(scope.Thread) {
		if named.Start >= scope.Start && named.End <= scope.End {
			passes = append(passes, Pass{named, named.End - named.Start - x.pausedIn(scope.Device, named), named.Start, named.End})
		}
	}
	if len(passes) == 0 {
		return nil, false
	}
	done := x.doneBy(passes, scope)
	if !leadChanges(passes, done) {
		return passes, false
	}
	for i := range passes {
		pass := &passes[i]
		pass.Start, pass.End = max(done[i], pass.Range.Start), done[i+1]
		pass.Time += (pass.End - pass.Range.End) - (pass.Start - pass.Range.Start)
	}
	return passes, true
}

// leadChanges reports whether the host's lead over the GPU grows by much over all the passes, or changes by much in the typical one.
func leadChanges(passes []Pass, done []time.Duration) bool {
	const telling = 4 // a quarter of the time
	first := done[0] - passes[0].Range.Start
	lead := first
	changes := make([]time.Duration, len(passes))
	for i, pass := range passes {
		next := done[i+1] - pass.Range.End
		changes[i] = (next - lead).Abs()
		lead = next
	}
	all := done[len(passes)] - done[0]
	return lead-first > all/telling || Quantile(changes, 0.5) > all/time.Duration(len(passes))/telling
}

// loop is the steps of a thread's process, or else a whole program's iterations.
func (x *Index) loop(thread int32) []timeline.Range {
	t := x.Timeline
	process := t.Thread(thread).Process
	steps := slices.DeleteFunc(t.NamedRanges(), func(named timeline.Range) bool {
		return !named.Step || t.Thread(named.Thread).Process != process
	})
	if len(steps) > 0 || !x.Known.WholeProgram {
		return steps
	}
	iteration := int32(timeline.None)
	for i := range t.Calls {
		call := &t.Calls[i]
		if t.Steps[call.Step].Added {
			continue
		}
		if call.Iteration != iteration {
			iteration = call.Iteration
			steps = append(steps, timeline.Range{Name: "iteration " + strconv.Itoa(int(iteration)+1), Start: call.Start, Step: true})
		}
		steps[len(steps)-1].End = call.End
	}
	return steps
}

func (x *Index) pausedIn(device int32, named timeline.Range) (paused time.Duration) {
	if !x.Known.WholeProgram {
		return 0
	}
	calls := x.Timeline.Calls
	for i := sort.Search(len(calls), func(i int) bool { return calls[i].Start >= named.Start }); i < len(calls) && calls[i].End <= named.End; i++ {
		if IsPause(x.Timeline, &calls[i]) {
			paused += x.Idle(device, calls[i].Start, calls[i].End)
		}
	}
	return paused
}

// doneBy is when all that was launched before the first pass was done, and then the same by the end of each pass.
func (x *Index) doneBy(passes []Pass, scope Scope) []time.Duration {
	t := x.Timeline
	done := []time.Duration{passes[0].Range.Start}
	for _, pass := range passes {
		done = append(done, pass.Range.End)
	}
	edges, process := slices.Clone(done), t.Thread(scope.Thread).Process
	for i := range t.Activities {
		activity := &t.Activities[i]
		if stream := &t.Streams[activity.Stream]; activity.Call == timeline.None || stream.Device != scope.Device || stream.Process != process {
			continue
		}
		launched := t.Calls[activity.Call].Start
		if at := sort.Search(len(edges), func(i int) bool { return edges[i] > launched }); at < len(done) {
			done[at] = max(done[at], activity.End)
		}
	}
	for i := 1; i < len(done); i++ {
		done[i] = max(done[i], done[i-1])
	}
	return done
}

// Quantile is the value that a share of some times do not exceed, between the two nearest. It is zero for none.
func Quantile(times []time.Duration, share float64) time.Duration {
	if len(times) == 0 {
		return 0
	}
	sorted := slices.Clone(times)
	slices.Sort(sorted)
	at := float64(share * float64(len(sorted)-1)) // the conversion stops Arm from fusing it with the subtraction
	below := int(at)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + time.Duration((at-float64(below))*float64(sorted[above]-sorted[below]))
}

// Times is how long each pass took.
func Times(passes []Pass) []time.Duration {
	times := make([]time.Duration, len(passes))
	for i, pass := range passes {
		times[i] = pass.Time
	}
	return times
}
