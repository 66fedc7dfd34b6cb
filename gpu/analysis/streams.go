package analysis

import (
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// Findings about work that could have run side by side.

func defaultStream(e *evidence) (Finding, bool) {
	t := e.timeline
	var total, longest time.Duration
	var worst timeline.Join
	for _, join := range t.Joins {
		if delay := e.delayBy(join); join.Implicit && delay > 0 {
			if total += delay; delay > longest {
				longest, worst = delay, join
			}
		}
	}
	if !e.noticeable(total) {
		return Finding{}, false
	}
	held, holder := &t.Activities[worst.Activity], &t.Activities[worst.After]
	saving := min(total, max(e.Wall-max(held.Duration(), holder.Duration()), 0))
	text := sentence("%s on stream %q could not start until %s on stream %q had finished, though no event asked for that: "+
		"the legacy default stream and blocking streams wait for each other. ",
		t.Label(held.Step), t.Streams[held.Stream].Name, t.Label(holder.Step), t.Streams[holder.Stream].Name) +
		atMost("If the work is independent and the GPU has room, non-blocking streams", saving)
	return Finding{Step: held.Step, Title: "The default stream serializes the others", Text: text, Part: Wait, Saving: saving, Fix: NonBlocking}, true
}

// delayBy is how long an activity in scope was ready but for a join.
func (e *evidence) delayBy(join timeline.Join) time.Duration {
	held := &e.timeline.Activities[join.Activity]
	if held.Call == timeline.None || !e.inScope(&e.timeline.Calls[held.Call]) {
		return 0
	}
	return e.timeline.Activities[join.After].End - e.readyAt(join.Activity)
}

// readyAt is when an activity had been issued and its own stream was free for it.
func (e *evidence) readyAt(index int32) time.Duration {
	activity := &e.timeline.Activities[index]
	ready := e.timeline.Calls[activity.Call].Entered()
	if at := e.position[index]; at > 0 {
		ready = max(ready, e.streams[activity.Stream].reach[at-1])
	}
	return ready
}

func noOverlap(e *evidence) (Finding, bool) {
	if finding, found := serialCopies(e); found {
		return finding, true
	}
	return serialKernels(e)
}

// serialCopies finds repeated copies and kernels that take turns.
func serialCopies(e *evidence) (Finding, bool) {
	const worthOverlapping, hardly = 0.05, 0.2
	smaller := min(e.GPU.Kernel, e.GPU.Copy)
	step, facts := e.most(func(s *StepTime, f *stepFacts) time.Duration {
		if f.direction == timeline.DeviceCopy || s.movesLittle() {
			return 0
		}
		return s.Transfer
	})
	if step == nil || step.Transfers < 2 || e.IterationCount < 2 ||
		units.Ratio(smaller, e.Wall) < worthOverlapping || units.Ratio(e.GPU.Both, smaller) > hardly {
		return Finding{}, false
	}
	reason := "Each copy is ordered behind the kernels before it."
	if facts.memory.IsPageable() {
		reason = sentence("%s uses pageable memory, so the CPU is held in the copy and cannot queue other work, however many streams there are.", step.name())
	} else if facts.blockingCopies > 0 {
		reason = sentence("%s blocks, so the CPU cannot queue other work meanwhile.", step.name())
	}
	saving := e.withoutKernels()
	if !facts.memory.IsPageable() { // its transfers are as fast as they get
		saving = max(min(saving, e.Wall-step.Transfer), 0)
	}
	if e.traced() { // a real program has other reasons to leave the GPU idle
		saving = min(saving, e.GPU.Copy+e.copyBubbles())
	}
	text := sentence("Kernels ran for %s and copies for %s, hardly ever at once. %s ", e.GPU.Kernel+e.GPU.Both, e.GPU.Copy+e.GPU.Both, reason) +
		atMost("If iterations are independent, pinned async copies on several streams can hide them, which", saving)
	return Finding{Step: step.Step, Title: "Copies and kernels take turns", Text: text, Part: Copy, Saving: saving, Fix: Pipeline}, true
}

// copyBubbles is the GPU idle time that blocking copies can be blamed for.
func (e *evidence) copyBubbles() (sum time.Duration) {
	for i := range e.facts {
		if e.facts[i].blockingCopies > 0 {
			sum += e.facts[i].bubble
		}
	}
	return sum
}

// serialKernels finds kernels that were free to start, and queued for the GPU behind another stream's.
func serialKernels(e *evidence) (Finding, bool) {
	const hardly = 1.1
	t := e.timeline
	var running, queued time.Duration
	held, joins := int32(timeline.None), t.Joins
	for i := range int32(len(t.Activities)) {
		activity := &t.Activities[i]
		if activity.Kind != timeline.Kernel || activity.Call == timeline.None || !e.inScope(&t.Calls[activity.Call]) {
			continue
		}
		running += activity.Duration()
		ready := e.readyAt(i)
		for ; len(joins) > 0 && joins[0].Activity <= i; joins = joins[1:] {
			if joins[0].Activity == i {
				ready = max(ready, t.Activities[joins[0].After].End)
			}
		}
		if activity.Start-ready > MaxGap {
			if behind := e.device.kernels.within(ready, activity.Start); behind > 0 {
				queued, held = queued+behind, activity.Step
			}
		}
	}
	hidesCopies := e.noticeable(e.GPU.Both) // then the streams do their job
	if !e.large(queued) || hidesCopies || units.Ratio(running, e.GPU.Kernel+e.GPU.Both) > hardly {
		return Finding{}, false
	}
	text := sentence("%s was free to start on its own stream, but the GPU was full of another stream's kernels. "+
		"Streams allow overlap only where there is room; here the kernels took %s, one after another, and more streams would save nothing.",
		t.Label(held), running)
	return Finding{Step: held, Title: "The streams did not overlap", Text: text, OnGPU: true}, true
}
