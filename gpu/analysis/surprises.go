package analysis

import (
	"strings"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/account"
	"syncscope/internal/prose"
	"syncscope/internal/replay"
)

// Findings about time that goes where the code does not show it.

func communication(e *evidence) *draft {
	c := e.Communication
	if e.verdict != CommunicationBound && !e.large(c.Exposed) {
		return nil
	}
	exposed := "all of it"
	if c.Total-c.Exposed > c.Total/100 {
		exposed = units.Duration(c.Exposed) + " of that"
	}
	text := sentence("Collectives ran for %s in all, and for %s no other kernel ran: %s of the total. "+
		"A collective cannot end before the last rank has joined it, so this includes waiting for the other ranks; one rank's trace cannot tell how much.",
		c.Total, exposed, e.share(c.Exposed))
	step, _ := e.most(func(s *StepTime, _ *stepFacts) time.Duration { return s.Communication })
	return &draft{Finding: Finding{Step: stepOrNone(step), Title: "Communication is not hidden behind other work", Text: text, OnGPU: true}}
}

// pageFaults is the managed pages that moved in the scope because they were touched.
type pageFaults struct {
	moves  string // how much went which way
	length time.Duration
}

func (e *evidence) sumPageFaults() pageFaults {
	in, back := e.Migrations(e.Scope)
	var parts []string
	if in.Count > 0 {
		parts = append(parts, units.Bytes(in.Bytes)+" to the GPU")
	}
	if back.Count > 0 {
		parts = append(parts, units.Bytes(back.Bytes)+" back to the CPU")
	}
	return pageFaults{strings.Join(parts, " and "), in.Time + back.Time}
}

func pageMigration(e *evidence) *draft {
	if !e.noticeable(e.faults.length) {
		return nil
	}
	text := sentence("Managed memory moved when it was touched: %s, which took %s. "+
		"The kernel or the CPU stands still at each page fault, for longer than the transfer. Prefetching moves the pages ahead of their use, in large pieces.",
		e.faults.moves, e.faults.length)
	finding := Finding{Step: timeline.None, Title: "Page faults move managed memory", Text: text, Part: Copy}
	return &draft{Finding: finding, options: []option{{fix: AddPrefetch}}}
}

func slowAfterIdle(e *evidence) *draft {
	slow, found := e.SlowAfterPause(e.Scope)
	if !found || slow.AllExtra <= MaxGap || units.Ratio(slow.AllExtra, e.GPU.Kernel+e.GPU.Both) < largeShare {
		return nil
	}
	t := e.Timeline
	activity := &t.Activities[slow.Activity]
	kernel := "A kernel of " + e.label(activity.Step)
	if activity.Name != 0 {
		kernel = sentence("The kernel %s, of %s,", prose.Code(prose.KernelName(t.Names[activity.Name])), e.label(activity.Step))
	}
	text := sentence("%s took %s just after the GPU had stood idle for %s (%s), and %s otherwise. ",
		kernel, slow.Slow, slow.Pause, units.Plural(slow.Runs, "time"), slow.Usual)
	if slow.Kernels > 1 {
		text += sentence("%s are slow in that way, and lose %s in all. ", units.Plural(slow.Kernels, "kernel"), slow.AllExtra)
	}
	text += "An idle GPU lowers its clocks, which is the likely cause unless those runs were given more work. The recording holds no clocks to prove it."
	return &draft{Finding: Finding{Step: activity.Step, Title: "Kernels run slowly after a pause", Text: text, OnGPU: true}}
}

func syncMissed(e *evidence, step *StepTime, facts *stepFacts) *draft {
	if !e.missesSync(facts) {
		return nil
	}
	t := e.Timeline
	sync, own := &t.Calls[facts.Missed.Sync], e.OwnTransfer(facts.Missed.Copy)
	stream := t.Streams[own.Stream]
	where := sentence("stream %q", stream.Name)
	why, advice := "It waits only for its own stream.", "Synchronize the one that has the work."
	switch scope := account.ScopeOfSync(t, sync); {
	case scope == timeline.OnDevice:
		where, why = t.DeviceLabel(stream.Device), "It waits only for the current device."
	case scope == timeline.OnEvent:
		why, advice = "It waits only for the work before its event.", "Record the event after that work, or synchronize its stream."
	case sync.Stream != timeline.None:
		why = sentence("It waits only for stream %q.", t.Streams[sync.Stream].Name)
	}
	returned := "returned"
	if sync.Duration() <= MaxGap {
		returned = "returned at once,"
	}
	text := sentence("%s %s with %s of work pending on %s. %s So %s waited for that work in its place. %s",
		e.called(sync.Step), returned, facts.Missed.Wait, where, why, name(step), advice)
	return &draft{Finding: Finding{Title: "The sync before it missed the work", Text: text, Part: Wait}, cause: blocks}
}

func (e *evidence) missesSync(facts *stepFacts) bool {
	return e.noticeable(facts.Missed.Total) && facts.Missed.Total > facts.CopyWait/2
}

func heldByThread(e *evidence) *draft {
	held := e.HeldCalls(e.Scope)
	if !e.noticeable(held.Time) {
		return nil
	}
	t := e.Timeline
	call, holder := &t.Calls[held.Call], &t.Calls[held.Holder]
	text := sentence("%s on %s was held for %s in all, in %s, while %s on %s blocked in a pageable %s (inferred from timing). "+
		"The driver lets no other thread through meanwhile; with pinned memory it does.",
		e.called(call.Step), t.Threads[call.Thread], held.Time, units.Plural(held.Calls, "call"),
		e.called(holder.Step), t.Threads[holder.Thread], e.OwnTransfer(held.Holder).Kind)
	finding := Finding{Step: call.Step, Title: "Another thread's copy holds this one up", Text: text, Part: Wait}
	return &draft{Finding: finding, options: []option{{PinOnce, []replay.Edit{e.edit(replay.Pin, holder.Step)}}}}
}

func (e *evidence) heldHeadline(step *StepTime, held account.Held) (headline, detail string) {
	holder := &e.Timeline.Calls[held.Holder]
	return sentence("%s took %s, held up by another thread.", name(step), e.about(step.Step).cost(step.Host)),
		sentence("For %s of the total it could not go on while %s on %s blocked in a pageable copy (inferred from timing).",
			e.share(step.CPU.Wait), e.called(holder.Step), e.Timeline.Threads[holder.Thread])
}
