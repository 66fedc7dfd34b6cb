package chart

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/bars"
)

// StepRows is the rows of a step table, at most maxRows of them (zero: no limit).
// It leaves out any step that the user did not write and that took next to no time. A line that two steps spell
// has one row, and a step whose time is not modelled has none in its row.
func StepRows(b *analysis.Breakdown, maxRows int) []analysis.StepTime {
	const negligibleFraction = 200
	steps := slices.DeleteFunc(bars.Timers(b), func(s analysis.StepTime) bool {
		return s.Added && s.Host <= b.Wall/negligibleFraction
	})
	for i := range steps {
		if steps[i].Unmodelled {
			steps[i].Host, steps[i].CPU = 0, analysis.CPU{}
		}
	}
	return costliestSteps(steps, maxRows, b.Headline)
}

// costliestSteps cuts steps down to maxRows: the one that the headline is about and those with the most CPU or GPU
// time, in their own order, and a last row that sums the others. With maxRows zero it keeps all.
func costliestSteps(steps []analysis.StepTime, maxRows int, headline string) []analysis.StepTime {
	if maxRows > 0 && len(steps) > maxRows { // the time after the last step is no timer, so it cannot join the others
		steps = slices.DeleteFunc(slices.Clone(steps), func(s analysis.StepTime) bool { return s.Closing })
	}
	if maxRows <= 0 || len(steps) <= maxRows {
		return steps
	}
	order := make([]int, len(steps))
	for i := range order {
		order[i] = i
	}
	cost := func(i int) time.Duration { return max(steps[i].Host, steps[i].QueuedKernel+steps[i].Transfer) }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(cost(j), cost(i)) })
	if at := slices.IndexFunc(order, func(i int) bool { return isSubject(&steps[i], headline) }); at > 0 {
		order = slices.Concat(order[at:at+1], order[:at], order[at+1:])
	}
	kept, dropped := order[:maxRows-1], order[maxRows-1:]
	slices.Sort(kept)

	var rows []analysis.StepTime
	for _, i := range kept {
		rows = append(rows, steps[i])
	}
	rest := analysis.StepTime{Step: timeline.None, Label: units.Plural(len(dropped), "other timer"), Added: true}
	for _, i := range dropped {
		addStep(&rest, &steps[i])
	}
	return append(rows, rest)
}

// isSubject reports whether a headline starts with the step's name.
func isSubject(s *analysis.StepTime, headline string) bool {
	return strings.HasPrefix(headline, s.Label+" ") && strings.Contains(headline, s.Site)
}

func addStep(sum, s *analysis.StepTime) {
	sum.Calls += s.Calls
	sum.Host += s.Host
	sum.CPU.Wait += s.Waited()
	sum.CPU.Copy += s.CPU.Copy
	sum.CPU.Launch += s.CPU.Launch
	sum.CPU.Alloc += s.CPU.Alloc
	sum.CPU.Work += s.CPU.Work
	sum.CPU.Unexplained += s.CPU.Unexplained
	sum.Kernels += s.Kernels
	sum.QueuedKernel += s.QueuedKernel
	sum.Transfers += s.Transfers
	sum.Direction = timeline.DeviceCopy
	sum.Transfer += s.Transfer
	sum.Bytes += s.Bytes
}
