package account

import (
	"slices"

	"syncscope/gpu/timeline"
)

// A workload's step stands for a line of a program, and its time for that line's timer. There are two exceptions.

// Continues reports a step that is the second half of a line: it makes a stream wait for the event that the step
// before it has just recorded, under the same label. That is how a workload spells PyTorch's wait_stream.
func (x *Index) Continues(step int32) bool { return x.continued != nil && x.continued[step] }

// Unmodelled reports a step that only marks when the CPU reads or writes a buffer. It does none of the line's work.
func (x *Index) Unmodelled(step int32) bool { return x.unmodelled != nil && x.unmodelled[step] }

func continuedSteps(t *timeline.Timeline) []bool {
	continued := make([]bool, len(t.Steps))
	for _, wait := range t.Facts.Waits {
		if wait.Scope != timeline.OnEvent || wait.Waiter == timeline.None {
			continue
		}
		record := t.Facts.Events[wait.Target].Call
		if record == timeline.None || record != wait.Call-1 {
			continue
		}
		first, second := t.Calls[record].Step, t.Calls[wait.Call].Step
		if second == first+1 && t.Steps[first] == t.Steps[second] {
			continued[second] = true
		}
	}
	return continued
}

// unmodelledSteps leaves out those that pay for managed pages: for their first touch, or to fault them back.
func unmodelledSteps(t *timeline.Timeline) []bool {
	if !slices.ContainsFunc(t.Calls, IsTouch) {
		return nil
	}
	allocates := map[int32]bool{} // by call. Of the memory that the host can touch, only managed memory has uses.
	for _, use := range t.Facts.Uses {
		if use.Access == timeline.Allocates {
			allocates[use.Call] = true
		}
	}
	unmodelled, costed := make([]bool, len(t.Steps)), make([]bool, len(t.Steps))
	untouched := map[int32]bool{} // by buffer
	for i, call := range t.Calls {
		costed[call.Step] = costed[call.Step] || !IsTouch(call) || untouched[call.Buffer]
		unmodelled[call.Step] = !costed[call.Step]
		untouched[call.Buffer] = allocates[int32(i)]
	}
	return unmodelled
}

// IsTouch reports the host's read or write of a buffer.
func IsTouch(call timeline.Call) bool {
	return call.Kind == timeline.Read || call.Kind == timeline.Write
}
