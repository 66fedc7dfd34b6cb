package analysis

import (
	"slices"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// Findings about copies and host memory.

func pageableAsync(e *evidence, step *StepTime, facts *stepFacts) (Finding, bool) {
	if !e.noticeable(facts.asyncPageable) {
		return Finding{}, false
	}
	text := sentence("%s asked for an async download, but its destination is pageable, so the call returned only when the data was there: ", step.name())
	caution := " It then needs a sync before the data is read."
	if facts.direction == timeline.Upload {
		text = sentence("%s asked for an async upload, but its source is pageable, so the CPU first copied it into the driver's staging memory: ", step.name())
		caution = " The source must then stay unchanged until the upload is done."
	}
	if facts.copyWait > 0 {
		text += sentence("%s of waiting and ", facts.copyWait)
	}
	saving := e.removing(facts, couldBePinned)
	text += sentence("%s of copying, in which the CPU queued nothing else. ", step.CPU.Copy) +
		atMost("Pinned memory lets the call return at once, and", saving) + caution
	return Finding{Title: "This async copy held up the CPU", Text: text, Part: Copy, Saving: saving, Fix: PinOnce}, true
}

func firstTouch(e *evidence, step *StepTime, facts *stepFacts) (Finding, bool) {
	// A trace does not record page faults. They hold a large download under this
	// rate, in bytes a nanosecond, on every host measured.
	const faultingRate, largeCopy = 3.0, 4 << 20
	suspected := e.traced() && facts.direction == timeline.Download &&
		facts.memory == timeline.Pageable && step.Bytes >= largeCopy*int64(step.Transfers) &&
		float64(step.Bytes) < faultingRate*float64(step.CPU.Copy)
	if (facts.memory != timeline.Fresh && !suspected) || !e.noticeable(step.CPU.Copy) {
		return Finding{}, false
	}
	title, cause := "The copy pays for touching new memory", "The operating system had to map each page on first touch."
	if suspected {
		title, cause = "The copy probably pays for touching new memory", "That rate suggests a new buffer, whose pages are mapped on first touch."
	}
	saving := e.sparing(facts.exposed)
	text := sentence("%s moved %s. %s ", step.name(), facts.moved(step.Bytes, step.CPU.Copy), cause) + atMost("Reusing one buffer", saving)
	return Finding{Title: title, Text: text, Part: Copy, Saving: saving, Fix: ReuseBuffer}, true
}

func pinEachTime(e *evidence, step *StepTime, facts *stepFacts) (Finding, bool) {
	if !e.noticeable(step.CPU.Alloc) {
		return Finding{}, false
	}
	if facts.memory != timeline.PinnedEachTime && (facts.allocations < 2 || !e.allocatesPinned(facts)) {
		return Finding{}, false
	}
	saving := e.removing(facts, couldBePinned)
	text := sentence("%s spent %s pinning memory", step.name(), step.CPU.Alloc)
	if step.Transfers > 0 {
		text += sentence(", for transfers that took %s", step.Transfer)
	}
	text += ". Pinning pays off only when the buffer is used again. " + atMost("Pinning once", saving)
	return Finding{Title: "Memory is pinned anew for every copy", Text: text, Part: Alloc, Saving: saving, Fix: PinOnce}, true
}

// allocatesPinned knows a workload's pinned buffer by its use: only host buffers are copied.
func (e *evidence) allocatesPinned(facts *stepFacts) bool {
	return facts.allocsPinned || (facts.allocBuffer != timeline.None && slices.ContainsFunc(e.timeline.Calls,
		func(call timeline.Call) bool { return call.Kind == timeline.Copy && call.Buffer == facts.allocBuffer }))
}

func smallCopies(e *evidence) (Finding, bool) {
	const fewestCopies = 8
	var copies, runs int // of copies with no kernel between them
	var bytes int64
	var cost, idle, parted time.Duration
	step, _ := e.most(func(s *StepTime, f *stepFacts) time.Duration {
		if f.smallCopies == 0 || f.smallCopies < s.Transfers/2 {
			return 0
		}
		own := max(s.Host-s.CPU.Wait, s.Transfer)
		copies, bytes, cost = copies+s.Transfers, bytes+s.Bytes, cost+own
		idle, parted = idle+f.idling(), parted+f.parted
		runs += s.Transfers - f.smallCopies
		return own
	})
	if step == nil || copies < fewestCopies*max(runs, 1) || !e.large(cost) {
		return Finding{}, false
	}
	saving := min(e.sparing(idle)+parted, e.Wall)
	text := sentence("%s, led by %s, moved only %s and took %s. At %s each, the cost is the call and not the bytes. ",
		units.Plural(copies, "small copy"), step.name(), units.Bytes(bytes), cost, cost/time.Duration(copies)) +
		atMost("Packing them into one copy", saving)
	return Finding{Step: step.Step, Title: "Many small copies pay a fixed cost each", Text: text, Part: Copy, Saving: saving, Fix: BatchCopies}, true
}
