package deck

import (
	"fmt"
	"slices"
	"strings"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/order"
	"syncscope/internal/prose"
)

// narration says what is happening, or has just happened.
func (w *Walk) narration() string {
	if w.AtStart() {
		return "Nothing has run yet. The CPU makes the calls in order, and each stream works through its queue in " +
			"order. Play the run, or go on to the first call."
	}
	t, stall := w.run().Timeline, w.run().Analysis.Stall(w.call)
	call, took := t.Calls[w.call], units.Duration(stall.Host)
	switch {
	case w.inCall() && w.waits():
		return w.narrateWait(stall)
	case t.Steps[call.Step].Added && call.Kind == timeline.Sync:
		return "The GPU has finished too, and the run is over."
	case call.Kind == timeline.Startup:
		return "Inside the first call that uses the GPU, CUDA starts up. This part takes " + took + "."
	case w.inCall() && !stall.Unmodelled:
		return w.named(stall.Label) + " " + w.doing(call) + ", which takes the CPU " + took + "."
	}
	return w.named(stall.Label) + " " + w.deed(call, stall) + w.raceNote()
}

// raceNote is empty unless the call is the first to start one of the run's races on the device.
func (w *Walk) raceNote() string {
	t := w.run().Timeline
	for _, race := range order.Races(t) {
		if race.Second.Call == w.call {
			return fmt.Sprintf(" Nothing makes that work wait for %s, which %s %s. The data can be wrong.",
				w.named(t.Label(t.StepOf(race.First))), race.First.Access, prose.Code(t.Buffers[race.First.Buffer]))
		}
	}
	return ""
}

// step is the workload's step that makes a call, or none for those that are added.
func (w *Walk) step(call timeline.Call) workload.Step {
	if steps := w.run().Workload.Steps; int(call.Step) < len(steps) {
		return steps[call.Step]
	}
	return workload.Step{}
}

func (w *Walk) narrateWait(stall analysis.Stall) string {
	var causes []string
	for _, cause := range stall.WaitedFor[:min(len(stall.WaitedFor), 2)] {
		causes = append(causes, w.named(cause.Label))
	}
	if len(stall.WaitedFor) > len(causes) {
		causes = []string{strings.Join(causes, ", "), "others"}
	}
	wait, work := units.Duration(stall.CPU.Wait), "the work that "+strings.Join(causes, " and ")+" queued"
	switch {
	case w.run().Timeline.Steps[stall.Step].Added:
		return fmt.Sprintf("The CPU has passed the last line, and the GPU goes on for %s in all with %s.", wait, work)
	case w.waitsForRoom():
		return fmt.Sprintf("The queue is full. %s waits %s for the GPU to make room in it.", w.named(stall.Label), wait)
	}
	text := fmt.Sprintf("%s cannot return yet. In all it waits %s for %s.", w.named(stall.Label), wait, work)
	return text + heldUp(stall)
}

// heldUp explains a wait that is mostly not for the awaited work to run, but for its turn.
func heldUp(stall analysis.Stall) string {
	switch most := stall.CPU.Wait / 2; {
	case stall.Queued.ForGPU > most:
		return " For " + units.Duration(stall.Queued.ForGPU) + " of that, other streams' kernels have the GPU."
	case stall.Queued.ForEngine > most:
		return " For " + units.Duration(stall.Queued.ForEngine) + " of that, other streams' copies have the engine."
	}
	return ""
}

// doing is deed for a call that has not returned, and does not wait.
func (w *Walk) doing(call timeline.Call) string {
	switch call.Kind {
	case timeline.Launch:
		return "is launching its work"
	case timeline.Copy:
		if call.Returns == timeline.AtOnce && w.step(call).Op != workload.Prefetch {
			return "is queuing its copy"
		}
		return "is moving its data"
	case timeline.Sync:
		return "is checking that the work is done"
	case timeline.Enqueue:
		return "is putting a marker in the stream"
	case timeline.Alloc:
		return "is allocating memory"
	case timeline.Free:
		return "is freeing memory"
	case timeline.HostCopy:
		return "is filling the pinned buffer"
	case timeline.Sleep:
		return "is sleeping"
	case timeline.Read, timeline.Write:
		return "is touching managed pages"
	}
	return "is at work"
}

func (w *Walk) deed(call timeline.Call, stall analysis.Stall) string {
	took := units.Duration(stall.Host)
	switch call.Kind {
	case timeline.Launch:
		return w.launchDeed(call, took)
	case timeline.Copy:
		return copyDeed(call, stall)
	case timeline.Sync:
		if stall.CPU.Wait == 0 {
			return "had nothing to wait for, and returned after " + took + "."
		}
		return "returned after " + took + ", once the work that it waited for was done."
	case timeline.Enqueue:
		return w.markerDeed(call, took)
	case timeline.Alloc:
		return "allocated memory, which took " + took + "."
	case timeline.Free:
		return "freed memory, and returned after " + took + "."
	case timeline.HostCopy:
		return "filled the pinned buffer, which took " + took + "."
	case timeline.Sleep:
		return "slept for " + units.Duration(call.Duration()) + "."
	case timeline.Read, timeline.Write:
		return w.touchDeed(call, stall)
	}
	return "kept the CPU busy for " + took + ". The GPU meanwhile runs whatever is queued."
}

func (w *Walk) markerDeed(call timeline.Call, took string) string {
	t, step := w.run().Timeline, w.step(call)
	stream := w.streamName(call.Stream)
	switch {
	case step.Op == workload.Record && w.lineGoesOn():
		return "first recorded an event on " + stream + ", behind the work that is queued there."
	case step.Op == workload.Record:
		return "recorded an event on " + stream + ", behind any work that is queued there. The CPU went on after " + took + "."
	case step.Op != workload.Wait:
		return "had no pages to move, and returned after " + took + "."
	}
	at := slices.IndexFunc(t.Facts.Waits, func(wait timeline.Wait) bool { return wait.Call == w.call })
	if at < 0 {
		return "did nothing, as its event has not been recorded yet."
	}
	if w.continues(w.call) {
		took = units.Duration(call.End - t.Calls[w.call-1].Start)
	}
	recorded := w.streamName(t.Facts.Events[t.Facts.Waits[at].Target].Stream)
	return fmt.Sprintf("made later work on %s wait for the event on %s. The CPU did not wait, and went on after %s.",
		stream, recorded, took)
}

func (w *Walk) streamName(stream int32) string {
	if s := w.run().Timeline.Streams[stream]; !s.Legacy {
		return "stream " + prose.Code(s.Name)
	}
	return "the default stream"
}

func (w *Walk) launchDeed(call timeline.Call, took string) string {
	faults := func(a timeline.Activity) bool { return a.Call == w.call && a.Memory == timeline.Managed }
	if slices.ContainsFunc(w.run().Timeline.Activities, faults) {
		return "needs managed pages that are not on the GPU. Its kernel will start, fault on them, and stall until they arrive."
	}
	launched := "a kernel"
	if count := w.issued(); count > 1 {
		launched = "a graph of " + units.Plural(count, "kernel")
	} else if w.ordinal() != "" {
		launched = "kernel " + w.ordinal()
	}
	if call.Returns == timeline.WhenDone {
		return "launched " + launched + ", and waited for it to run: " + took + " in all."
	}
	return "queued " + launched + ". The launch took " + took + ", and did not wait for it to run."
}

func (w *Walk) issued() (count int) {
	for _, activity := range w.run().Timeline.Activities {
		if activity.Call == w.call {
			count++
		}
	}
	return count
}

func copyDeed(call timeline.Call, stall analysis.Stall) string {
	took := units.Duration(stall.Host)
	switch {
	case call.Returns == timeline.AtOnce:
		return "queued its copy and returned after " + took + ", without waiting for it."
	case call.Returns == timeline.WhenStaged:
		return "returned after " + took + ", once the driver had taken its own copy of the pageable data."
	case stall.CPU.Wait == 0:
		return "had nothing to wait for. It returned after " + took + ", with its copy done."
	}
	return fmt.Sprintf("returned with its copy done, after %s of waiting and %s of copying.",
		units.Duration(stall.CPU.Wait), units.Duration(stall.CPU.Copy))
}

func (w *Walk) touchDeed(call timeline.Call, stall analysis.Stall) string {
	verb := "read"
	if call.Kind == timeline.Write {
		verb = "wrote to"
	}
	if w.touchesTooSoon(w.call) {
		return verb + " the buffer while a copy that uses it was still in the queue. The data can be wrong."
	}
	if stall.Unmodelled {
		return verb + " the buffer while no copy of it was under way. How long that takes is not modelled."
	}
	return verb + " the managed buffer on the CPU, which took " + units.Duration(call.Duration()) + "."
}

// touchesTooSoon reports whether a read or a write comes while a copy of its buffer is still in a queue.
func (w *Walk) touchesTooSoon(index int32) bool {
	t, call := w.run().Timeline, w.calls()[index]
	return slices.ContainsFunc(t.Activities, func(a timeline.Activity) bool {
		inQueue := a.Call < index && t.Calls[a.Call].Buffer == call.Buffer && a.End > call.Start
		return inQueue && !a.Memory.IsPageable() && (a.Kind == timeline.Download || call.Kind == timeline.Write)
	})
}
