package analysis

import (
	"errors"
	"slices"
	"time"

	"syncscope/gpu/timeline"
)

// blockage is how long one call kept its thread from going on.
type blockage struct {
	call int32
	time time.Duration
}

// Whole is the scope of all recorded time.
func (a *Analysis) Whole() Scope { return a.Between(a.timeline.Extent()) }

// Between is the scope of a range, on the thread that was blocked longest in it.
func (a *Analysis) Between(start, end time.Duration) Scope {
	t := a.timeline
	blocked := make([]time.Duration, len(t.Threads))
	for _, each := range a.blockages {
		if call := &t.Calls[each.call]; call.Start <= end && call.End >= start {
			blocked[call.Thread] += min(each.time, min(call.End, end)-max(call.Start, start))
		}
	}
	// A nanosecond a call picks the busiest thread where none blocks.
	for i := 0; len(t.Threads) > 1 && i < len(t.Calls); i++ {
		if call := &t.Calls[i]; call.Start <= end && call.End >= start {
			blocked[call.Thread] += time.Nanosecond
		}
	}
	return a.OnThread(Scope{Start: start, End: end}, int32(slices.Index(blocked, slices.Max(blocked))))
}

// OnThread moves a scope to a thread, and to the device that this thread used most.
func (a *Analysis) OnThread(scope Scope, thread int32) Scope {
	t := a.timeline
	used := make([]time.Duration, len(t.Devices))
	for i := 0; len(t.Devices) > 1 && i < len(t.Activities); i++ {
		if activity := &t.Activities[i]; activity.Call != timeline.None && t.Calls[activity.Call].Thread == thread {
			used[t.Streams[activity.Stream].Device] += activity.Duration()
		}
	}
	scope.Thread, scope.Device = thread, int32(slices.Index(used, slices.Max(used)))
	return scope
}

// Check verifies a scope that was read from outside.
func (s Scope) Check(t *timeline.Timeline) error {
	const slack = time.Hour // a range that the user drew can reach past the last call
	start, end := t.Extent()
	for _, named := range t.Ranges {
		start, end = min(start, named.Start), max(end, named.End)
	}
	switch {
	case s.Thread < 0 || int(s.Thread) >= len(t.Threads):
		return errors.New("the chosen thread is not in the timeline")
	case s.Device < 0 || int(s.Device) >= len(t.Devices):
		return errors.New("the chosen device is not in the timeline")
	case s.End < s.Start || s.Start < start-slack || s.End > end+slack:
		return errors.New("the chosen range is not in the timeline")
	}
	return nil
}
