package trace

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// WholeName names the range of everything recorded.
const WholeName = "whole trace"

// anyThread is the thread of a range that belongs to none.
const anyThread = timeline.None

// WholeRange is everything recorded, from the first step or call to the last.
func WholeRange(t *timeline.Timeline) timeline.Range {
	whole := timeline.Range{Name: WholeName, Thread: anyThread}
	whole.Start, whole.End = t.Extent()
	for _, named := range t.Ranges {
		if named.Step {
			whole.Start, whole.End = min(whole.Start, named.Start), max(whole.End, named.End)
		}
	}
	return whole
}

// DefaultRange is the whole trace, less process start-up and shutdown. Its name says what is left out.
func DefaultRange(t *timeline.Timeline) timeline.Range {
	chosen, _ := defaultRange(t)
	return chosen
}

// defaultRange also warns if that leaves out much.
func defaultRange(t *timeline.Timeline) (chosen timeline.Range, warnings []string) {
	if steady, later, found := steadySteps(t); found {
		return steady, warnOfLaterWork(steady, later)
	}
	return withoutEnds(t), nil
}

// withoutEnds leaves out start-up and shutdown.
func withoutEnds(t *timeline.Timeline) timeline.Range {
	const notable = 20 // either stays in if it is under a twentieth of the trace
	whole := WholeRange(t)
	chosen := whole
	if start := afterStartup(t, whole.Start); start-whole.Start > (whole.End-whole.Start)/notable {
		chosen.Start = start
	}
	if end := beforeShutdown(t); end > chosen.Start && whole.End-end > (whole.End-chosen.Start)/notable {
		chosen.End = end
	}
	first, last := units.Duration(chosen.Start-whole.Start), units.Duration(whole.End-chosen.End)
	switch {
	case chosen.Start > whole.Start && chosen.End < whole.End:
		chosen.Name = "after start-up (the first " + first + " and the last " + last + " left out)"
	case chosen.Start > whole.Start:
		chosen.Name = "after start-up (the first " + first + " left out)"
	case chosen.End < whole.End:
		chosen.Name = "before shutdown (the last " + last + " left out)"
	}
	return chosen
}

// beforeShutdown is where all has ended but one-time calls, such as a device reset.
func beforeShutdown(t *timeline.Timeline) (end time.Duration) {
	for i := range t.Calls {
		if t.Calls[i].Kind != timeline.Startup {
			end = max(end, t.Calls[i].End)
		}
	}
	for i := range t.Activities {
		end = max(end, t.Activities[i].End)
	}
	for _, named := range t.Ranges {
		if named.Step {
			end = max(end, named.End)
		}
	}
	return end
}

// afterStartup finds where set-up ends: at the first use of the GPU, or later
// if start-up calls fill a good part of the time until then. A quarter of the
// GPU's work always remains, and most of its time unless start-up dwarfs that.
func afterStartup(t *timeline.Timeline, start time.Duration) time.Duration {
	var startups []timeline.Call
	for i := range t.Calls {
		if t.Calls[i].Kind == timeline.Startup {
			startups = append(startups, t.Calls[i])
		}
	}
	if len(startups) == 0 {
		return start
	}
	issues, workBefore := issueTimes(t)
	if len(issues) == 0 {
		return start
	}
	slices.SortFunc(startups, func(a, b timeline.Call) int { return cmp.Compare(a.End, b.End) })
	const otherTimeWeight, dwarfs = 4, 10
	cut, latest := start, issues[len(issues)*3/4]
	issuedBefore := func(moment time.Duration) int {
		return sort.Search(len(issues), func(i int) bool { return issues[i] >= moment })
	}
	allWork := workBefore[len(issues)]
	var total, best time.Duration
	for _, call := range startups {
		if call.End <= issues[0] {
			cut = call.End
		} else if total += call.Duration(); call.End <= latest {
			skipped := workBefore[issuedBefore(call.End)]
			if skipped > allWork/2 && skipped > total/dwarfs {
				continue
			}
			if gain := total - (call.End-issues[0]-total)/otherTimeWeight; gain > best {
				best, cut = gain, call.End
			}
		}
	}
	if cut == start {
		return start
	}
	next := issues[issuedBefore(cut)]
	for _, named := range t.Ranges {
		if !named.Step || named.End <= next || named.Start < cut || named.Start > latest {
			continue
		}
		// Work between start-up and the first step is left out only if there is little of it.
		if between := workBefore[issuedBefore(named.Start)] - workBefore[issuedBefore(cut)]; between <= allWork/dwarfs {
			return named.Start
		}
		break
	}
	return next
}

// issueTimes is when each activity's call began, in order, and the GPU time issued before each and in all.
func issueTimes(t *timeline.Timeline) (times, workBefore []time.Duration) {
	type issue struct{ at, work time.Duration }
	issues := make([]issue, 0, len(t.Activities))
	for i := range t.Activities {
		if call := t.Activities[i].Call; call != timeline.None {
			issues = append(issues, issue{t.Calls[call].Start, t.Activities[i].Duration()})
		}
	}
	slices.SortFunc(issues, func(a, b issue) int { return cmp.Compare(a.at, b.at) })
	times = make([]time.Duration, len(issues))
	workBefore = make([]time.Duration, len(issues)+1)
	for i, each := range issues {
		times[i] = each.at
		workBefore[i+1] = workBefore[i] + each.work
	}
	return times, workBefore
}

// Ranges lists what there is to choose from, each under a name of its own: the
// default range, the whole trace if that differs, the steps, then the other annotations.
func Ranges(t *timeline.Timeline) []timeline.Range {
	all := []timeline.Range{DefaultRange(t)}
	if all[0].Name != WholeName {
		all = append(all, WholeRange(t))
	}
	var annotations []timeline.Range
	for _, named := range t.NamedRanges() {
		if named.Step {
			all = append(all, named)
		} else {
			annotations = append(annotations, named)
		}
	}
	return append(all, annotations...)
}

// Between is a range that the user drew or typed, on the timeline's own clock.
func Between(from, to time.Duration) timeline.Range {
	from, to = min(from, to), max(from, to)
	return timeline.Range{Name: units.Duration(to-from) + " from " + units.Duration(from), Start: from, End: to, Thread: anyThread}
}

// Within accounts for a range, on its own thread or else the one that drives
// it. To choose the thread and device too, pass a changed Breakdown.Scope to
// the result's own Within.
func Within(r *result.Result, chosen timeline.Range) *result.Result {
	scope := r.Analysis.Between(chosen.Start, chosen.End)
	if scope.Label = chosen.Name; chosen.Thread != anyThread {
		scope = r.Analysis.OnThread(scope, chosen.Thread)
	}
	return r.Within(scope)
}

// StallSites lists the call sites that blocked in a breakdown's scope, the longest blocked first.
func StallSites(b *analysis.Breakdown) []analysis.StepTime {
	sites := slices.DeleteFunc(slices.Clone(b.Steps), func(s analysis.StepTime) bool { return s.Longest.Host == 0 })
	blocked := func(s analysis.StepTime) time.Duration { return s.CPU.Wait + s.CPU.Copy + s.CPU.Unexplained }
	slices.SortStableFunc(sites, func(a, b analysis.StepTime) int { return cmp.Compare(blocked(b), blocked(a)) })
	return sites
}
