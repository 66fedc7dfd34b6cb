package analysis

import (
	"cmp"
	"slices"
	"time"

	"syncscope/gpu/timeline"
)

// sumWhole computes what covers the whole timeline, whatever the scope.
func (a *Analysis) sumWhole() {
	t := a.timeline
	for i := range t.Activities {
		if activity := &t.Activities[i]; activity.Kind == timeline.Kernel {
			a.totals.Kernel += activity.Duration()
		} else if activity.Kind.IsTransfer() {
			a.totals.Copy += activity.Duration()
		}
	}

	var longest []int32
	c := classifier{Analysis: a}
	for i := range int32(len(t.Calls)) {
		call := &t.Calls[i]
		c.classify(i)
		cpu := c.sum(call.Start, call.End)
		a.totals.Wait += cpu.Wait
		if len(t.Threads) > 1 && cpu.blocked() > 0 {
			a.blockages = append(a.blockages, blockage{i, cpu.blocked()})
		}
		if isStall(call, cpu) && (len(longest) < MaxStalls || call.Duration() > t.Calls[longest[MaxStalls-1]].Duration()) {
			at := len(longest)
			for at > 0 && t.Calls[longest[at-1]].Duration() < call.Duration() {
				at--
			}
			longest = slices.Insert(longest, at, i)[:min(len(longest)+1, MaxStalls)]
		}
	}
	for _, call := range longest {
		a.stalls = append(a.stalls, c.stall(call))
	}
}

func isStall(call *timeline.Call, cpu CPU) bool {
	return call.Returns != timeline.AtOnce || cpu.Wait > 0
}

// Stall accounts for one call.
func (a *Analysis) Stall(call int32) Stall { return (&classifier{Analysis: a}).stall(call) }

func (c *classifier) stall(index int32) Stall {
	call := &c.timeline.Calls[index]
	step := c.timeline.Steps[call.Step]
	c.classify(index)
	stall := Stall{Call: index, Step: call.Step, Label: step.Label, Site: step.Site, Iteration: int(call.Iteration) + 1,
		Host: call.Duration(), CPU: c.sum(call.Start, call.End)}
	if own := c.ownTransfer(index); own != nil {
		stall.Transfer, stall.Bytes = own.Duration(), own.Bytes
	}
	var causes causeList
	c.addCauses(&causes, call, call.Start, call.End)
	stall.WaitedFor = causes.ranked()
	return stall
}

// causeList sums waits by the step that caused them.
type causeList struct {
	causes []Cause
	index  map[int32]int
}

// addCauses adds what the call last classified waited for within a range.
func (c *classifier) addCauses(list *causeList, call *timeline.Call, start, end time.Duration) {
	var cause *Cause
	for _, work := range c.awaited {
		length := min(work.End, end) - max(work.Start, start)
		if length <= 0 {
			continue
		}
		activity := &c.timeline.Activities[work.Activity]
		if cause == nil || cause.Step != activity.Step {
			cause = list.of(activity.Step, c.timeline)
		}
		if activity.Kind.IsTransfer() {
			cause.Transfer += length
		} else {
			cause.Kernel += length
		}
		cause.Inferred = cause.Inferred || work.Inferred
		cause.OtherStream = cause.OtherStream || (call.Stream != timeline.None && call.Stream != activity.Stream)
		cause.Earlier = cause.Earlier || (activity.Call != timeline.None && c.timeline.Calls[activity.Call].Iteration < call.Iteration)
	}
}

func (l *causeList) of(step int32, t *timeline.Timeline) *Cause {
	at, known := l.index[step]
	if !known {
		if l.index == nil {
			l.index = map[int32]int{}
		}
		at, l.index[step] = len(l.causes), len(l.causes)
		l.causes = append(l.causes, Cause{Step: step, Label: t.Label(step)})
	}
	return &l.causes[at]
}

func (l *causeList) ranked() []Cause {
	slices.SortStableFunc(l.causes, func(a, b Cause) int { return cmp.Compare(b.Time(), a.Time()) })
	return l.causes
}
