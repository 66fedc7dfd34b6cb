package account

import (
	"cmp"
	"slices"
	"time"

	"syncscope/gpu/timeline"
)

// sumWhole computes what covers the whole timeline, whatever the scope.
func (x *Index) sumWhole() {
	t := x.Timeline
	for i := range t.Activities {
		if activity := &t.Activities[i]; activity.Kind == timeline.Kernel {
			x.Totals.Kernel += activity.Duration()
		} else if activity.Kind.IsTransfer() {
			x.Totals.Copy += activity.Duration()
		}
	}

	var longest []int32
	backward := map[int32][]Awaited{}
	c := x.Classifier()
	for i := range int32(len(t.Calls)) {
		call := &t.Calls[i]
		if x.isPlain(i) {
			continue
		}
		c.coarse = !x.waitsForRoom(i)
		c.classify(i)
		cpu := c.sum(call.Start, call.End)
		x.Totals.Wait += cpu.Wait
		if len(c.awaited) > 0 && x.waitsForRoom(i) {
			x.Holdups = append(x.Holdups, Holdup{i, c.releaser(call)})
			if thread := t.Thread(call.Thread); thread.Autograd && call.Returns == timeline.AtOnce {
				backward[thread.Process] = append(backward[thread.Process], c.awaited...)
			}
		}
		if len(t.Threads) > 1 && Blocked(cpu) > 0 {
			x.blockages = append(x.blockages, blockage{i, Blocked(cpu)})
		}
		if isStall(call, cpu) && (len(longest) < MaxStalls || call.Duration() > t.Calls[longest[MaxStalls-1]].Duration()) {
			at := len(longest)
			for at > 0 && t.Calls[longest[at-1]].Duration() < call.Duration() {
				at--
			}
			longest = slices.Insert(longest, at, i)[:min(len(longest)+1, MaxStalls)]
		}
	}
	x.mirrorWaits(backward)
	c.coarse = false
	for _, call := range longest {
		x.Stalls = append(x.Stalls, c.stall(call))
	}
}

// isPlain reports a call that is too quick, or of the wrong kind, to have waited for anything.
func (x *Index) isPlain(index int32) bool {
	call := &x.Timeline.Calls[index]
	return call.Returns == timeline.AtOnce && !x.slowToQueue(call) && x.Holder(index) == timeline.None && !x.mirrorsWaits(call)
}

// Holdup is a call that had to wait for room, in the launch queue or in staging memory.
type Holdup struct {
	Call  int32
	Until int32 // the activity whose end made room
}

// waitsForRoom reports a call whose wait, if it has one, is not for work to be done.
func (x *Index) waitsForRoom(index int32) bool {
	call := &x.Timeline.Calls[index]
	return call.Returns != timeline.WhenDone || (call.Kind == timeline.Launch && !x.waitsForOwnWork(index))
}

// Blocks reports whether a call waits because the program asked for that, or used pageable memory.
func (x *Index) Blocks(index int32) bool {
	returns := x.Timeline.Calls[index].Returns
	return returns == timeline.WhenStaged || (returns == timeline.WhenDone && !x.waitsForRoom(index))
}

func (x *Index) waitsForOwnWork(call int32) bool {
	return slices.ContainsFunc(x.LinksOf(call), func(link timeline.Link) bool {
		return x.Timeline.Activities[link.Activity].Call == call
	})
}

// releaser is the awaited activity that ended last inside the call last classified, or else the first.
func (c *Classifier) releaser(call *timeline.Call) int32 {
	all := c.Timeline.Activities
	best := c.awaited[0].Activity
	for _, work := range c.awaited {
		if end := all[work.Activity].End; end <= call.End && end > all[best].End {
			best = work.Activity
		}
	}
	return best
}

func isStall(call *timeline.Call, cpu CPU) bool {
	return call.Returns != timeline.AtOnce || cpu.Wait > 0
}

// Stall accounts for one call.
func (x *Index) Stall(call int32) Stall { return x.Classifier().stall(call) }

func (c *Classifier) stall(index int32) Stall {
	call := &c.Timeline.Calls[index]
	step := c.Timeline.Steps[call.Step]
	c.classify(index)
	stall := Stall{Call: index, Step: call.Step, Label: step.Label, Site: step.Site, Iteration: int(call.Iteration) + 1,
		Line: c.Timeline.LineOf(call.Step), Host: call.Duration(), CPU: c.sum(call.Start, call.End), Queued: c.queued}
	stall.Unmodelled = c.Unmodelled(call.Step)
	if own := c.OwnTransfer(index); own != nil {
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
func (c *Classifier) addCauses(list *causeList, call *timeline.Call, start, end time.Duration) {
	var cause *Cause
	for _, work := range c.awaited {
		length := min(work.End, end) - max(work.Start, start)
		if length <= 0 {
			continue
		}
		activity := &c.Timeline.Activities[work.Activity]
		if cause == nil || cause.Step != activity.Step {
			cause = list.of(activity.Step, c.Timeline)
		}
		if activity.Kind.IsTransfer() {
			cause.Transfer += length
		} else {
			cause.Kernel += length
		}
		if activity.Collective {
			cause.Collective += length
		}
		cause.Inferred = cause.Inferred || work.Inferred
		cause.OtherStream = cause.OtherStream || (call.Stream != timeline.None && call.Stream != activity.Stream)
		if activity.Call != timeline.None && c.Timeline.Calls[activity.Call].Iteration < call.Iteration {
			cause.earlier += length
		}
		cause.Earlier = 2*cause.earlier > cause.Kernel+cause.Transfer
	}
}

func (l *causeList) of(step int32, t *timeline.Timeline) *Cause {
	at, known := l.index[step]
	if !known {
		if l.index == nil {
			l.index = map[int32]int{}
		}
		at, l.index[step] = len(l.causes), len(l.causes)
		l.causes = append(l.causes, Cause{Step: step, Label: t.Label(step), Line: t.LineOf(step)})
	}
	return &l.causes[at]
}

func (l *causeList) ranked() []Cause {
	slices.SortStableFunc(l.causes, func(a, b Cause) int { return cmp.Compare(b.Time(), a.Time()) })
	return l.causes
}
