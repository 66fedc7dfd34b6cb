package analysis

import (
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// Findings about calls that wait.

func hiddenWait(e *evidence, step *StepTime, facts *stepFacts) (Finding, bool) {
	// One call that mostly waits is the symptom, even if the step's other calls do not.
	mostlyWaits := facts.copyWait > step.Host/3 || step.Longest.CPU.Wait > step.Longest.Host/2
	if !e.noticeable(facts.copyWait) || !mostlyWaits || len(step.WaitedFor) == 0 {
		return Finding{}, false
	}
	cause := step.WaitedFor[0]
	if cause.Inferred && !e.traced() { // it waited for staging memory, which no sync of its stream would
		return Finding{}, false
	}
	text := sentence("%s waited %s for %s", step.name(), facts.copyWait, awaitedWork(step.WaitedFor))
	switch {
	case cause.OtherStream:
		text += ", on another stream that its own is ordered behind. "
	case cause.Step != timeline.None && e.timeline.Steps[cause.Step].Untimed:
		text += ", outside every timer. "
	default:
		text += ": queuing returns at once, and a stream runs in order. "
	}
	sync := "A synchronize"
	if len(e.timeline.Streams) > 1 {
		sync = "A synchronize of its stream" // one of the whole device could add to the total
	}
	text += sentence("%s before the timer only moves the wait there; the total stays about %s.", sync, e.Wall)
	if e.noticeable(facts.unblocking()) || e.traced() {
		text += " " + atMost("Not blocking here", facts.unblocking())
	}
	return Finding{Title: "The wait is charged to the wrong line", Text: text, Part: Wait, Saving: facts.unblocking(), Fix: AddSync}, true
}

func explicitWait(e *evidence, step *StepTime, facts *stepFacts) (Finding, bool) {
	if step.Added || !e.noticeable(facts.syncWait) {
		return Finding{}, false
	}
	text := sentence("%s waited %s for %s. That work takes as long without the sync. ",
		step.name(), facts.syncWait, awaitedWork(step.WaitedFor)) +
		atMost("Going by the work that it holds up, removing it", facts.unblocking())
	return Finding{Title: "The sync is not slow: it shows the GPU's time", Text: text, Part: Wait, Saving: facts.unblocking()}, true
}

func freeSyncs(e *evidence, step *StepTime, facts *stepFacts) (Finding, bool) {
	if !e.noticeable(facts.freeWait) {
		return Finding{}, false
	}
	fix, alike := ReuseBuffer, allocates
	if facts.memory == timeline.PinnedEachTime {
		fix, alike = PinOnce, couldBePinned
	}
	saving := e.removing(facts, alike)
	text := sentence("Freeing memory waits for the whole GPU, so %s waited %s for %s. ",
		step.name(), facts.freeWait, awaitedWork(step.WaitedFor)) + atMost("Keeping the buffer", saving)
	return Finding{Title: "Freeing memory is a hidden sync", Text: text, Part: Wait, Saving: saving, Fix: fix}, true
}

func queueFull(e *evidence, step *StepTime, facts *stepFacts) (Finding, bool) {
	if !e.noticeable(facts.queueWait) {
		return Finding{}, false
	}
	var deepest int32
	for i := range e.streams {
		deepest = max(deepest, e.streams[i].deepest)
	}
	text := sentence("The CPU got about %s ahead, which filled the driver's queue. %s then waited %s for room. ",
		units.Plural(int(deepest), "call"), step.name(), facts.queueWait)
	finding := Finding{Title: "Launches block once the queue is full", Part: Wait,
		Text: text + "The GPU had work all that time, so this wait costs next to nothing end to end."}
	if e.noticeable(facts.unblocking()) {
		finding.Saving = facts.unblocking()
		finding.Text = text + atMost("That held up what the CPU does next, so fewer launches", finding.Saving)
	}
	return finding, true
}

func launchBlocking(e *evidence) (Finding, bool) {
	step, _ := e.most(func(s *StepTime, f *stepFacts) time.Duration {
		return time.Duration(min(f.blockingLaunches, 1)) * s.Host
	})
	if step == nil {
		return Finding{}, false
	}
	saving := min(e.withoutKernels()+e.parted(), e.Wall)
	text := sentence("With CUDA_LAUNCH_BLOCKING=1 each launch waits for its own kernel: %s waited %s. "+
		"Timers then land on the right line, but the CPU cannot work ahead. ", step.name(), step.CPU.Wait) +
		atMost("Turning it off", saving)
	return Finding{Step: step.Step, Title: "Every launch is a sync", Text: text, Part: Wait, Saving: saving, Fix: NoLaunchBlocking}, true
}

func readbackInLoop(e *evidence, step *StepTime, facts *stepFacts) (Finding, bool) {
	const fewestReadbacks = 8
	if facts.readbacks < fewestReadbacks {
		return Finding{}, false
	}
	saving := e.removing(facts, nil)
	if e.traced() && !e.noticeable(saving) && facts.readbacks < fewestReadbacks*e.IterationCount {
		return Finding{}, false // a loss read once a step
	}
	text := sentence("%s read a value back %s times. Each time the queue drains, and the GPU idles until the CPU launches again. ",
		step.name(), units.Count(facts.readbacks)) + atMost("Keeping values on the GPU and reading less often", saving)
	return Finding{Title: "Each readback stops the CPU from working ahead", Text: text, Part: Copy, Saving: saving, Fix: ReadLess}, true
}

func unexplained(e *evidence) (Finding, bool) {
	const notable = time.Millisecond
	step, _ := e.most(func(s *StepTime, _ *stepFacts) time.Duration { return s.CPU.Unexplained })
	if step == nil || (!e.large(e.CPU.Unexplained) && (step.CPU.Unexplained < notable || !e.noticeable(step.CPU.Unexplained))) {
		return Finding{}, false
	}
	suspects := "Another process on the GPU, or the operating system pausing this thread, can do that."
	if e.traced() {
		suspects = "Work queued before recording began, another process on the GPU or dropped records can do that."
	}
	text := sentence("%s was blocked for %s while none of the recorded work that it depends on ran. %s What fixing it could save is unknown, up to %s.",
		step.name(), step.CPU.Unexplained, suspects, min(e.CPU.Unexplained, e.GPU.Idle))
	return Finding{Step: step.Step, Title: "Some blocked time has no recorded cause", Text: text, Part: Unexplained,
		Saving: min(e.CPU.Unexplained, e.GPU.Idle)}, true
}
