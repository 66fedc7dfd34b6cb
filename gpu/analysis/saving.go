package analysis

import (
	"slices"
	"time"
)

// The bounds on what a change can save while the kernels stay the same.

// withoutKernels is the time in which no kernel ran.
func (b *Breakdown) withoutKernels() time.Duration { return b.GPU.Idle + b.GPU.Copy }

// overlapRoom bounds what kernels gain by running side by side, as they may once
// the host queues them sooner. Those of one stream never do.
func (e *evidence) overlapRoom() time.Duration {
	if e.traced() {
		return 0
	}
	return max(e.GPU.Kernel+e.GPU.Both-slices.Max(e.streamKernels), 0)
}

// sparing bounds what freeing the host of some of its time saves.
func (e *evidence) sparing(freed time.Duration) time.Duration {
	return min(freed, e.withoutKernels()+e.overlapRoom())
}

// unblocking bounds what not blocking in a step saves: the GPU idle time that
// its stalls cause, and the overlap between streams that they prevent.
func (f *stepFacts) unblocking() time.Duration { return f.bubble + f.parted }

// removing bounds what a step's copies, allocations and stalls cost together.
// A workload's fix changes every step that is alike, so those count too; nil means none.
func (e *evidence) removing(own *stepFacts, alike func(*StepTime, *stepFacts) bool) time.Duration {
	if e.traced() {
		return e.sparing(max(own.exposed, own.bubble))
	}
	idle, parted := own.idling(), own.parted
	for i := 0; alike != nil && i < len(e.facts); i++ {
		if f := &e.facts[i]; f != own && alike(&e.Steps[i], f) {
			idle, parted = idle+f.idling(), parted+f.parted
		}
	}
	return min(e.sparing(idle)+parted, e.Wall)
}

// idling is the time that a step may keep kernels from running.
func (f *stepFacts) idling() time.Duration {
	if f.freeWait > 0 { // a free costs its own time on top of its wait
		return f.exposed + f.bubble
	}
	return max(f.exposed, f.bubble)
}

func allocates(s *StepTime, _ *stepFacts) bool { return s.CPU.Alloc > 0 && !s.Added }

func couldBePinned(s *StepTime, f *stepFacts) bool { return f.memory.IsPageable() || allocates(s, f) }

// partsStreams reports whether work comes after the call last classified, on another stream than work that it waited for.
// A trace's other streams are mostly a library's, which no change to this line would reorder.
func (e *evidence) partsStreams(call int32) bool {
	if e.traced() {
		return false
	}
	all := e.timeline.Activities
	for i, stream := range e.streams {
		if last := len(stream.activities) - 1; last >= 0 && all[stream.activities[last]].Call > call &&
			slices.ContainsFunc(e.awaited, func(work Awaited) bool { return int(all[work.Activity].Stream) != i }) {
			return true
		}
	}
	return false
}

// parted is all the waiting that kept streams from overlapping.
func (e *evidence) parted() (total time.Duration) {
	for i := range e.facts {
		total += e.facts[i].parted
	}
	return total
}
