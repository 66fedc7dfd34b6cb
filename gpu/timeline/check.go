package timeline

import (
	"errors"
	"fmt"
	"time"
)

// latest bounds times so that sums over a whole timeline cannot overflow.
const latest = 1000 * time.Hour

// Check verifies what the analysis relies on: every index is in range and rows
// are in their stated order. Call it on anything read from outside.
func (t *Timeline) Check() error {
	if t.Source.Origin != Measured && t.Source.Origin != Simulated && t.Source.Origin != Imported {
		return fmt.Errorf("unknown origin %q", t.Source.Origin)
	}
	if len(t.Calls)+len(t.Activities) == 0 || len(t.Threads) == 0 || len(t.Devices) == 0 {
		return errors.New("the timeline is empty")
	}
	for i, stream := range t.Streams {
		if !within(stream.Device, len(t.Devices)) {
			return fmt.Errorf("stream %d is on an unknown device", i)
		}
	}
	for i, named := range t.Ranges {
		if !within(named.Thread, len(t.Threads)) || !plausible(named.Start, named.End) {
			return fmt.Errorf("range %d has impossible times or an unknown thread", i)
		}
	}
	return errors.Join(t.checkCalls(), t.checkActivities(), t.checkOrdering())
}

func within(index int32, rows int) bool       { return index >= 0 && int(index) < rows }
func withinOrNone(index int32, rows int) bool { return index == None || within(index, rows) }

func plausible(start, end time.Duration) bool {
	return -latest <= start && start <= end && end <= latest
}

func (t *Timeline) checkCalls() error {
	previous := make([]*Call, len(t.Threads))
	for i := range t.Calls {
		call := &t.Calls[i]
		if !within(call.Step, len(t.Steps)) || !within(call.Thread, len(t.Threads)) || call.Iteration < 0 ||
			!withinOrNone(call.Stream, len(t.Streams)) || !withinOrNone(call.Buffer, len(t.Buffers)) ||
			!within(call.Name, max(1, len(t.Names))) {
			return fmt.Errorf("call %d refers to something that is not there", i)
		}
		before := previous[call.Thread]
		if !plausible(call.Start, call.End) || call.Lead < 0 || call.Lead > call.Duration() ||
			(before != nil && call.Start < before.End) {
			return fmt.Errorf("call %d has impossible times", i)
		}
		previous[call.Thread] = call
	}
	return nil
}

func (t *Timeline) checkActivities() error {
	previous := make([]*Activity, len(t.Streams))
	for i := range t.Activities {
		activity := &t.Activities[i]
		if !within(activity.Stream, len(t.Streams)) || !withinOrNone(activity.Step, len(t.Steps)) ||
			!withinOrNone(activity.Call, len(t.Calls)) || !within(activity.Name, max(1, len(t.Names))) {
			return fmt.Errorf("activity %d refers to something that is not there", i)
		}
		before := previous[activity.Stream]
		if !plausible(activity.Start, activity.End) || (before != nil && activity.Start < before.Start) {
			return fmt.Errorf("activity %d has impossible times", i)
		}
		previous[activity.Stream] = activity
	}
	return nil
}

func (t *Timeline) checkOrdering() error {
	for i, link := range t.Links {
		if !within(link.Call, len(t.Calls)) || !within(link.Activity, len(t.Activities)) ||
			(i > 0 && link.Call < t.Links[i-1].Call) {
			return fmt.Errorf("link %d is out of range or out of order", i)
		}
	}
	for i, join := range t.Joins {
		if !within(join.Activity, len(t.Activities)) || !within(join.After, len(t.Activities)) ||
			(i > 0 && join.Activity < t.Joins[i-1].Activity) {
			return fmt.Errorf("join %d is out of range or out of order", i)
		}
	}
	return nil
}
