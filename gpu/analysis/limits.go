package analysis

import (
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// Findings that say what a verdict means.

func stepOrNone(step *StepTime) int32 {
	if step == nil {
		return timeline.None
	}
	return step.Step
}

func kernelBound(e *evidence) (Finding, bool) {
	if e.Verdict != KernelBound {
		return Finding{}, false
	}
	step, _ := e.most(func(s *StepTime, _ *stepFacts) time.Duration { return s.QueuedKernel })
	title := "Only less GPU work will make this faster"
	rest := min(e.withoutKernels()+min(e.overlapRoom(), e.CPU.Launch+e.CPU.Copy+e.CPU.Alloc)+e.parted(), e.Wall)
	if e.large(rest) {
		title = "Kernels take most of the time"
	}
	text := sentence("Kernels take %s of the run. ", e.share(e.GPU.Kernel+e.GPU.Both)) +
		atMost("Faster copies, fewer syncs and cheaper launches together", rest)
	finding := Finding{Step: stepOrNone(step), Title: title, Text: text, OnGPU: true, Fix: HalveWork}
	if e.pacedByLaunches() {
		finding.Title, finding.Saving, finding.Fix = "Kernels take most of the time, but launching sets the pace", rest, UseGraph
		finding.Text += sentence(" The CPU spent %s of the run launching and the GPU kept up, so shorter kernels alone would save little.", e.share(e.CPU.Launch))
	}
	return finding, true
}

// pacedByLaunches reports a GPU that is busy enough to be the verdict, yet idles between launches from start to end.
func (e *evidence) pacedByLaunches() bool {
	return e.large(e.GPU.Idle) && !e.large(e.Wall-e.CPU.Launch)
}

func copyBound(e *evidence) (Finding, bool) {
	step, facts := e.most(func(s *StepTime, _ *stepFacts) time.Duration {
		if e.GPU.Copy+e.GPU.Both > e.Wall/2 { // a call's copy time can be a queue behind another's transfer
			return s.Transfer
		}
		return s.copying()
	})
	if e.Verdict != CopyBound || step == nil {
		return Finding{}, false
	}
	finding := Finding{Step: step.Step, Title: "The copy really is the cost", Part: Copy, Fix: HalveWork}
	finding.Text = sentence("Copying takes %s of the run. %s moved %s. ",
		e.share(max(e.CPU.Copy, e.GPU.Copy+e.GPU.Both)), step.name(), facts.moved(step.Bytes, step.copying()))
	switch {
	case step.movesLittle():
		finding.Text += "At this size a copy costs the same whatever it holds, so only fewer copies will help."
		finding.Fix = ""
	case facts.memory.IsPageable():
		finding.Saving, finding.Fix = e.removing(facts, couldBePinned), PinOnce
		finding.Text += "Fewer bytes, such as a smaller dtype, will help. " + atMost("A pinned buffer that is reused skips the staging, and", finding.Saving)
	case facts.direction == timeline.DeviceCopy:
		finding.Text += "To go faster, move fewer bytes: a smaller dtype, or a view in place of a copy."
	default:
		finding.Text += "To go faster, move fewer bytes: a smaller dtype, or data that stays on the GPU."
	}
	return finding, true
}

func launchBound(e *evidence) (Finding, bool) {
	step, _ := e.most(func(s *StepTime, _ *stepFacts) time.Duration { return s.CPU.Launch })
	if e.Verdict != LaunchBound || step == nil {
		return Finding{}, false
	}
	saving := e.GPU.Idle + min(e.overlapRoom(), e.CPU.Launch) // a graph also closes the gaps between kernels
	if e.traced() {
		saving = min(saving, e.CPU.Launch)
	}
	text := sentence("The CPU spent %s of the run launching, and the GPU was idle for %s. ", e.share(e.CPU.Launch), e.share(e.GPU.Idle))
	finding := Finding{Step: step.Step, Title: "The GPU waits for the CPU to launch", Part: Launch, Saving: saving}
	if step.Kernels == 0 {
		finding.Text = text + atMost("Fewer calls", saving)
		return finding, true
	}
	kernels, remedy := time.Duration(step.Kernels), "Fewer, larger kernels or a CUDA graph"
	if step.Calls < step.Kernels && !e.traced() {
		remedy = "More work in each replay of the graph"
	}
	finding.Text = text + sentence("%s took %s of CPU time for each of %s, which ran for %s each. ",
		step.name(), step.CPU.Launch/kernels, units.Plural(step.Kernels, "kernel"), step.QueuedKernel/kernels) +
		atMost(remedy, saving)
	finding.Fix = UseGraph
	return finding, true
}

// hostBound is for traces: the host steps of a workload are its author's own numbers.
func hostBound(e *evidence) (Finding, bool) {
	if e.Verdict != HostBound || !e.traced() {
		return Finding{}, false
	}
	finding := Finding{Step: timeline.None, Title: "The GPU waits for the CPU's other work", Part: Work, Saving: min(e.GPU.Idle, e.CPU.Work)}
	idle := sentence("The GPU was idle for %s of the time. ", e.share(e.GPU.Idle))
	if e.CPU.Alloc > e.CPU.Work {
		step, _ := e.most(func(s *StepTime, _ *stepFacts) time.Duration { return s.CPU.Alloc })
		finding.Step, finding.Title, finding.Part, finding.Saving = step.Step, "The GPU waits for memory to be allocated", Alloc, min(e.GPU.Idle, e.CPU.Alloc)
		finding.Text = idle + sentence("Allocating and freeing took %s, of which %s in %s. ", e.CPU.Alloc, step.CPU.Alloc, step.name()) +
			atMost("Keeping memory for reuse", finding.Saving)
	} else if step, facts := e.most(func(_ *StepTime, f *stepFacts) time.Duration { return f.starved }); step != nil && e.large(facts.starved) {
		finding.Step, finding.Saving = step.Step, facts.starved
		finding.Text = idle + sentence("%s took %s and gave it nothing to do. ", step.name(), step.CPU.Work) +
			atMost("Making that faster, or running it while the GPU works,", finding.Saving)
	} else {
		finding.Text = idle + sentence("The CPU spent %s outside CUDA calls and the ops that make them. ", e.CPU.Work) +
			atMost("Less work there", finding.Saving)
	}
	return finding, true
}

func coldStart(e *evidence) (Finding, bool) {
	if !e.large(e.Startup) {
		return Finding{}, false
	}
	text := sentence("Starting CUDA and loading code took %s, %s of the run. A process pays that once, in whichever line uses the GPU first. "+
		"Warming up before the timer leaves it out of the measurement.", e.Startup, e.share(e.Startup))
	step, _ := e.most(func(s *StepTime, _ *stepFacts) time.Duration { return s.CPU.Alloc })
	return Finding{Step: stepOrNone(step), Title: "This includes one-time start-up", Text: text, Part: Alloc, Saving: e.Startup, Fix: StartWarm}, true
}
