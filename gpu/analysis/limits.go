package analysis

import (
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/replay"
)

// Findings that say what a verdict means.

func kernelBound(e *evidence) *draft {
	if e.verdict != KernelBound {
		return nil
	}
	step, _ := e.most(func(s *StepTime, _ *stepFacts) time.Duration { return s.QueuedKernel - s.Communication })
	found := &draft{Finding: Finding{Step: stepOrNone(step), Title: "Kernels take most of the time", OnGPU: true}, lesson: HalveWork}
	found.Text = sentence("Kernels take %s of the run", e.share(e.kernelTime()))
	switch {
	case e.path.Launch > e.path.Kernel:
		found.Title, found.options = "Kernels take most of the time, but launching sets the pace", []option{oneGraph()}
		found.Text += sentence(", but the GPU mostly kept up: they are %s of the critical path, and launching is %s.",
			e.share(e.path.Kernel), e.share(e.path.Launch))
	case e.share(e.path.Kernel) == e.share(e.kernelTime()):
		found.Text += "."
	default:
		found.Text += sentence(", and %s of its critical path.", e.share(e.path.Kernel))
	}
	if len(e.Timeline.Streams) == 1 && !e.large(e.Wall-e.path.Kernel) { // with more, the kernels might yet overlap
		found.Title = "Only less GPU work will make this much faster"
	}
	return found
}

func copyBound(e *evidence) *draft {
	step, facts := e.most(func(s *StepTime, _ *stepFacts) time.Duration {
		if e.GPU.Copy+e.GPU.Both > e.Wall/2 { // a call's copy time can be a queue behind another's transfer
			return s.Transfer
		}
		return copying(s)
	})
	if e.verdict != CopyBound || step == nil {
		return nil
	}
	if facts.Memory == timeline.Managed && e.large(e.faults.length) { // the faults are the cost
		return nil
	}
	found := &draft{Finding: Finding{Step: step.Step, Title: "The copy really is the cost", Part: Copy}, cause: copiesSlowly, lesson: HalveWork}
	found.Text = sentence("Copying takes %s of the run. %s moved %s. ", e.share(e.copyTime()), name(step), e.moved(facts, step.Bytes, copying(step)))
	if e.OneCopyEngine() && e.copiesBothWays() {
		found.Text += "This GPU has one copy engine, so uploads and downloads take turns on any number of streams. "
	}
	switch {
	case movesLittle(step):
		found.Text += "At this size a copy costs the same whatever it holds, so only fewer copies will help."
		found.lesson = ""
	case facts.Memory.IsPageable():
		found.Text += "Fewer bytes, such as a smaller dtype, will help, and pinned memory skips the staging."
		found.options = []option{e.pinning(step)}
	case facts.Direction == timeline.DeviceCopy:
		found.Text += "To go faster, move fewer bytes: a smaller dtype, or a view in place of a copy."
	default:
		found.Text += "To go faster, move fewer bytes: a smaller dtype, or data that stays on the GPU."
	}
	return found
}

// copiesBothWays reports whether uploads and downloads both take noticeable time.
func (e *evidence) copiesBothWays() bool {
	var up, down time.Duration
	for i := range e.Timeline.Activities {
		switch activity := &e.Timeline.Activities[i]; activity.Kind {
		case timeline.Upload:
			up += activity.Duration()
		case timeline.Download:
			down += activity.Duration()
		default:
		}
	}
	return e.noticeable(min(up, down))
}

// copyTime is the time in which a transfer ran, or the GPU idled behind a copy call.
func (e *evidence) copyTime() time.Duration { return e.GPU.Copy + e.GPU.Both + e.idle.Copy }

func launchBound(e *evidence) *draft {
	step, _ := e.most(func(s *StepTime, _ *stepFacts) time.Duration { return s.CPU.Launch })
	if e.verdict != LaunchBound || step == nil {
		return nil
	}
	found := &draft{Finding: Finding{Step: step.Step, Title: "The GPU waits for the CPU to launch", Part: Launch}}
	found.Text = sentence("The GPU stood idle for %s, and %s of that behind launching.", e.cost(e.GPU.Idle), units.Percent(units.Ratio(e.idle.Launch, e.GPU.Idle)))
	if kernels := time.Duration(step.Kernels); kernels > 1 {
		found.Text += sentence(" %s took %s of CPU time for each of %s, which ran for %s each. Fewer, larger kernels help.",
			name(step), step.CPU.Launch/kernels, e.often(step.Kernels, "kernel"), step.QueuedKernel/kernels)
	}
	const fewest = 8 // with fewer, the time is the first use of each op, which no graph saves
	if len(e.Timeline.Activities) >= fewest {
		found.options = []option{oneGraph()}
	}
	return found
}

// hostBound also names host work that costs a large part where something else is the verdict.
func hostBound(e *evidence) *draft {
	work := e.hostCause()
	if (e.verdict != HostBound && work == nil) || len(e.Timeline.Activities) == 0 {
		return nil
	}
	if e.allocationLeads() {
		return allocationBound(e)
	}
	found := &draft{Finding: Finding{Step: timeline.None, Title: "The GPU waits for the CPU's other work", Part: Work}}
	if work == nil {
		found.Text = sentence("The GPU stood idle for %s (%s) while the CPU was outside CUDA calls and the ops that make them. "+
			"No one named piece of work takes much of that; an annotation around a suspect will show its part.", e.cost(e.idle.Work), e.share(e.idle.Work))
		if e.noticeable(e.faults.length) {
			found.Text += " The CPU's page faults on managed memory count as such work."
		}
		return found
	}
	e = e.about(work.Step)
	found.Step, found.Line, found.Loader = work.Step, work.Line, work.Loader
	if work.Loader != NoLoader {
		found.Title = "The GPU waits for the loader"
	}
	found.Text = sentence("The GPU stood idle for %s (%s) while %s and gave it nothing to do.%s",
		e.cost(work.Idle), e.share(work.Idle), e.running(work), e.innerPart(work))
	if e.touchesManaged(work.Step) {
		found.Text += " That is the first touch of new managed memory, whose pages are mapped one by one. " +
			"It is paid once for each allocation."
	}
	found.options = []option{{edits: []replay.Edit{{Kind: replay.Host, Place: work.Place}}}}
	return found
}

// touchesManaged reports a workload's read or write of a managed buffer. Mapping pages is all of its host work.
func (e *evidence) touchesManaged(step int32) bool {
	w := e.analysis.workload
	if w == nil || step < 0 || int(step) >= len(w.Steps) {
		return false
	}
	s := w.Steps[step]
	return (s.Op == workload.Read || s.Op == workload.Write) && w.MemoryOf(s) == workload.Managed
}

func (e *evidence) allocationLeads() bool {
	return e.verdict == HostBound && e.idle.Alloc-e.Startup > e.idle.Work
}

func allocationBound(e *evidence) *draft {
	step, idle := e.idleBehind(func(p Path) time.Duration { return p.Alloc })
	found := &draft{Finding: Finding{Step: step, Title: "The GPU waits for memory to be allocated", Part: Alloc}, cause: copiesSlowly}
	found.Text = sentence("The GPU stood idle for %s (%s) behind allocating, freeing and starting up", e.cost(e.idle.Alloc), e.share(e.idle.Alloc))
	if !e.noticeable(idle) {
		found.Text += "."
		return found
	}
	found.Text += sentence(", of which %s in %s.", e.each(idle), e.called(step))
	found.options = []option{{fix: ReuseBuffer}}
	if row := e.Row(step); row != timeline.None && e.Steps[row].Kernels+e.Steps[row].Transfers == 0 { // it does nothing else
		found.options[0].edits = []replay.Edit{e.edit(replay.Host, step)}
	}
	return found
}

func coldStart(e *evidence) *draft {
	if !e.large(e.Startup) {
		return nil
	}
	text := sentence("Starting CUDA and loading code took %s, %s of the run. A process pays that once, in whichever line uses the GPU first. "+
		"Warming up before the timer leaves it out of the measurement.", e.Startup, e.share(e.Startup))
	step, _ := e.most(func(s *StepTime, _ *stepFacts) time.Duration { return s.CPU.Alloc })
	finding := Finding{Step: stepOrNone(step), Title: "This includes one-time start-up", Text: text, Part: Alloc}
	return &draft{Finding: finding, options: []option{{fix: StartWarm}}}
}
