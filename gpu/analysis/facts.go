package analysis

import (
	"strings"
	"time"

	"syncscope/gpu/timeline"
)

// SmallCopy is the size up to which a copy's fixed cost outweighs its bytes.
const SmallCopy = 64 << 10

// movesLittle reports whether a step's copies are small on average.
func (s *StepTime) movesLittle() bool { return s.Bytes <= SmallCopy*int64(s.Transfers) }

// readbackSize holds a loss, a count or a few scores.
const readbackSize = 4 << 10

// stepFacts is what one step's calls did, in the terms that findings ask about.
type stepFacts struct {
	causes  causeList
	stalls  int
	longest int32 // call, if there are stalls

	copyWait, syncWait, freeWait, queueWait time.Duration
	blockingLaunches                        int

	direction      timeline.ActivityKind // of its transfers
	memory         timeline.Memory
	asyncPageable  time.Duration // spent in async copy calls that could not return at once
	blockingCopies int
	smallCopies    int // after another copy, with no kernel between
	readbacks      int // small blocking downloads after a kernel

	allocations  int
	allocBuffer  int32
	allocsPinned bool // known from a trace's API name

	exposed time.Duration // of its copying and allocating, the part that may hold the run up
	bubble  time.Duration // GPU idle time that its blocking calls can be blamed for
	parted  time.Duration // its waits that kept another stream's work from starting
	starved time.Duration // GPU idle time while it did other work on the host
}

// sequence is what noteCall remembers from one call to the next.
type sequence struct {
	lastStall    int32
	pausedBefore time.Duration // the scope's pauses before that stall
	unexplained  time.Duration // in that stall
	ahead        time.Duration // the host's lead, had the same step's stalls before it not happened
	afterKernel  bool          // launched since the last copy
	computed     bool          // launched since the last download
}

// noteCall records the call that was last classified.
func (e *evidence) noteCall(index int32, cpu CPU, order *sequence) {
	call := &e.timeline.Calls[index]
	facts := &e.facts[e.row[call.Step]]
	if isStall(call, cpu) && !e.syncsUnusedStream(index) {
		if cpu.Wait > 0 && e.partsStreams(index) {
			facts.parted += cpu.Wait
		}
		e.closeBubble(order, call.Entered())
		if order.lastStall == timeline.None || !fixedTogether(&e.timeline.Calls[order.lastStall], call) {
			order.ahead = 0
		}
		order.lastStall, order.unexplained = index, e.blameless(cpu)
		if facts.stalls == 0 || call.Duration() > e.timeline.Calls[facts.longest].Duration() {
			facts.longest = index
		}
		facts.stalls++
		e.addCauses(&facts.causes, call, e.Scope.Start, e.Scope.End)
	}

	switch {
	case call.Returns == timeline.AtOnce:
		facts.queueWait += cpu.Wait
	case call.Kind == timeline.Copy:
		facts.copyWait += cpu.Wait
	case call.Kind == timeline.Free:
		facts.freeWait += cpu.Wait
	case call.Kind == timeline.Sync:
		facts.syncWait += cpu.Wait
	case e.waitsForOwnWork(index):
		facts.blockingLaunches++
	default:
		facts.queueWait += cpu.Wait
	}

	switch call.Kind {
	case timeline.Launch:
		order.afterKernel, order.computed = true, true
	case timeline.Copy:
		e.noteCopy(index, facts, cpu, order)
	case timeline.Alloc:
		facts.allocations++
		facts.allocBuffer = call.Buffer
		facts.allocsPinned = facts.allocsPinned || (len(e.timeline.Names) > 0 && strings.Contains(e.timeline.Names[call.Name], "Host"))
		fallthrough
	case timeline.Free, timeline.HostCopy, timeline.Startup:
		facts.exposed += e.exposure(call, cpu)
	case timeline.Work:
		facts.starved += e.device.either.absent(max(call.Start, e.Scope.Start), min(call.End, e.Scope.End))
	default:
	}
}

// fixedTogether reports whether one fix removes both stalls: all of a step's go, and all the frees of a buffer.
func fixedTogether(a, b *timeline.Call) bool {
	return a.Step == b.Step || (a.Kind == timeline.Free && b.Kind == timeline.Free && a.Buffer == b.Buffer && a.Buffer != timeline.None)
}

// syncsUnusedStream reports a sync that could not wait whatever else changed.
func (e *evidence) syncsUnusedStream(index int32) bool {
	call := &e.timeline.Calls[index]
	return call.Kind == timeline.Sync && call.Stream != timeline.None && len(e.streams[call.Stream].activities) == 0 && len(e.linksOf(index)) == 0
}

// blameless is idle-looking time that no fix can be promised: in a trace, the
// GPU was most likely running work that went unrecorded.
func (e *evidence) blameless(cpu CPU) time.Duration {
	if e.traced() {
		return cpu.Unexplained
	}
	return 0
}

func (e *evidence) waitsForOwnWork(call int32) bool {
	for _, link := range e.linksOf(call) {
		if e.timeline.Activities[link.Activity].Call == call {
			return true
		}
	}
	return false
}

func (e *evidence) noteCopy(index int32, facts *stepFacts, cpu CPU, order *sequence) {
	call, own := &e.timeline.Calls[index], e.ownTransfer(index)
	if own == nil {
		return
	}
	facts.direction, facts.memory = own.Kind, own.Memory
	e.CopyIsBound = e.CopyIsBound || (e.timeline.Source.Origin == timeline.Measured && own.Memory.IsPageable())
	facts.exposed += max(e.exposure(call, cpu)-e.blameless(cpu), 0)
	if call.Returns == timeline.AtOnce {
		facts.exposed += e.unhidden(max(own.Start, call.End), own.End)
	} else {
		facts.blockingCopies++
	}
	if call.Async && own.Memory.IsPageable() {
		facts.asyncPageable += cpu.blocked()
	}
	switch {
	case order.computed && own.Kind == timeline.Download && call.Returns == timeline.WhenDone && own.Bytes <= readbackSize:
		facts.readbacks++
	case !order.afterKernel && own.Bytes <= SmallCopy:
		facts.smallCopies++
	}
	order.afterKernel, order.computed = false, order.computed && own.Kind != timeline.Download
}

// exposure is how much of a call may hold the run up. A kernel beside it is no proof
// that it does not: with the call gone, that kernel may run beside the host's next work.
// A trace gets the narrower estimate, since its thousands of calls would all add up to the cap.
func (e *evidence) exposure(call *timeline.Call, cpu CPU) time.Duration {
	if e.traced() {
		return e.unhidden(call.Start, call.End)
	}
	return max(e.unhidden(call.Start, call.End), cpu.Total()-cpu.Wait)
}

// unhidden is the part of a range, within the scope, in which no kernel ran.
func (e *evidence) unhidden(start, end time.Duration) time.Duration {
	return e.device.kernels.absent(max(start, e.Scope.Start), min(end, e.Scope.End))
}

// closeBubble charges the last stall with the GPU's idle time from its start until the
// next. Without it the host would be ahead by the stall's length, so no more than that.
func (e *evidence) closeBubble(order *sequence, until time.Duration) {
	paused := e.Paused - order.pausedBefore
	order.pausedBefore = e.Paused
	if order.lastStall == timeline.None {
		return
	}
	call := &e.timeline.Calls[order.lastStall]
	start := max(call.Entered(), e.Scope.Start)
	idle := e.device.either.absent(start, until) - paused
	if order.unexplained > 0 {
		idle = max(idle-order.unexplained, 0)
	}
	order.ahead += max(call.End-start-order.unexplained, 0)
	idle = min(idle, order.ahead)
	order.ahead -= idle
	e.facts[e.row[call.Step]].bubble += idle
}
