package estimate

import (
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/workload"
)

// earlierLabel names the kernel that stands for work that the lines leave out.
const earlierLabel = "earlier code"

// Workload returns a stand-in whose timers read about as the user's did, when
// simulated on the profile. Nobody typed kernel times: they are chosen to keep
// the GPU busy until each wait ends.
func (e Estimate) Workload(on *profile.Profile) (workload.Workload, error) {
	b := builder{on: on}
	for _, r := range e.Readings {
		b.add(r)
	}
	w := workload.New("A stand-in for my numbers", b.steps...)
	return w, w.Validate()
}

type builder struct {
	on     *profile.Profile
	steps  []workload.Step
	now    time.Duration // on the CPU
	queued []launched    // since the GPU's queue was last empty
}

// launched is a kernel step, and when its first kernel can start.
type launched struct {
	step  int
	start time.Duration
}

func (b *builder) add(r Reading) {
	step := workload.Step{Label: r.Code}
	switch r.Role {
	case Compute:
		b.launch(r.Code, r.Timer)
		return
	case Host:
		step.Op, step.Time = workload.Host, r.Timer
	case Sync:
		step.Op = workload.Sync
		b.drain(r.Wait)
	case Upload, Download:
		b.copy(&step, r)
	}
	b.steps = append(b.steps, step)
	b.now += r.Timer
}

// launch adds kernels that keep up with their launches, until a wait shows that they did not.
func (b *builder) launch(label string, timer time.Duration) {
	// So few that all the lines together fit in the launch queue, which would otherwise block.
	const perLaunch, mostKernels = 50 * time.Microsecond, 20
	count := min(max(timer/perLaunch, 1), mostKernels)
	step := workload.Step{Op: workload.Kernel, Label: label, Count: int(count), Host: timer / count, Untimed: timer == 0}
	step.Time = kernelTime(timer/2, step.Count)
	b.queued = append(b.queued, launched{len(b.steps), b.now + step.Host})
	b.steps = append(b.steps, step)
	b.now += timer
}

func kernelTime(total time.Duration, count int) time.Duration {
	return max(total/time.Duration(count), time.Microsecond).Round(time.Microsecond)
}

// drain makes the queued kernels last until wait from now. Each step runs until
// the next can start, and they share the wait evenly.
func (b *builder) drain(wait time.Duration) {
	if wait > 0 && len(b.queued) == 0 {
		b.launch(earlierLabel, 0)
	}
	for i := 0; wait > 0 && i < len(b.queued); i++ {
		until := b.now
		if i+1 < len(b.queued) {
			until = b.queued[i+1].start
		}
		step := &b.steps[b.queued[i].step]
		step.Time = kernelTime(until-b.queued[i].start+wait/time.Duration(len(b.queued)), step.Count)
	}
	b.queued = nil
}

func (b *builder) copy(step *workload.Step, r Reading) {
	curves := b.on.Curves
	costs := []profile.Curve{curves.PageableDownload, curves.PinnedDownload, curves.FreshDownload}
	if step.Op, step.Size = workload.Download, r.Size; r.Role == Upload {
		// What is uploaded has been written, so its pages are never fresh.
		step.Op, costs = workload.Upload, []profile.Curve{curves.PageableUpload, curves.PinnedUpload}
	}
	switch r.Verdict {
	case TooFast:
		step.Memory, step.Async = workload.Pinned, true
	case Waiting:
		b.drain(r.Timer - costs[0].At(r.Size.Bytes))
	default:
		step.Memory = closestMemory(costs, r)
		b.drain(0)
	}
	// An async call that took this long met pageable memory. A small upload from it would not have waited.
	staged := step.Op == workload.Upload && r.Size.Bytes <= profile.StagingSlots*b.on.Host.StagingSlot
	if asksNotToBlock.MatchString(r.Code) && step.Memory != workload.Pinned && (r.Verdict != Waiting || !staged) {
		step.Async = true
	}
}

// closestMemory picks the kind of memory whose cost is nearest to the timer.
// The costs are those of pageable, pinned and fresh memory.
func closestMemory(costs []profile.Curve, r Reading) workload.Memory {
	miss := func(i int) time.Duration { return (costs[i].At(r.Size.Bytes) - r.Timer).Abs() }
	best := 0
	for i := range costs {
		if miss(i) < miss(best)-slowest.fixed { // a small copy's timer says nothing about its memory
			best = i
		}
	}
	return []workload.Memory{workload.Pageable, workload.Pinned, workload.Fresh}[best]
}
