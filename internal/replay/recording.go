// Package replay answers "what if?" by running a timeline again with edits.
//
// A Recording says why each call and activity of the timeline began when it did.
// A call follows the one before it on its thread, or another thread's (ties.go).
// An activity follows its launch, its stream, its joins, or the work that had
// its hardware (pacing.go). The edge that set its time keeps the recorded lag,
// the others get a typical one, and what none explains is kept as a delay. So a
// replay with no edit gives the recording back, and the edges that set the
// times are the critical path (path.go).
//
// Edits (edit.go) name places (place.go) and become changes to single calls and
// activities (changes.go). The threads then go through their calls (run.go) on
// the simulator's model of the hardware, and give a new timeline (predict.go).
//
// Simulating a workload made from the trace would be simpler, and would answer
// for another program: one with no unexplained time, and a profile's costs.
package replay

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc"

	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/internal/account"
	"syncscope/internal/order"
)

const none = timeline.None

// stagedWhole is the size up to which an async pageable upload returns without waiting for its transfer.
const stagedWhole = 2 << 20

// Recording is a timeline with its dependency graph: the reasons for its times. It is safe for concurrent use.
type Recording struct {
	index    *account.Index
	timeline *timeline.Timeline
	card     *profile.Profile // for the costs that the recording does not show

	threads  [][]int32 // each thread's own calls
	manners  []manner  // of each call
	holdups  map[int32]int32
	ties     map[int32][]tie
	handed   [][]timeline.Handover // by the thread that slept, in time order
	siblings []int32               // for each activity, the next of the same call, or none
	first    []int32               // for each call, its first activity, or none
	paces    []pace                // of each activity
	joins    []timeline.Join       // the timeline's, and waits for room on the GPU
	pauses   []span                // untimed sleeps

	blocking    []int32                 // the user's calls that block
	unexplained map[int32]time.Duration // at the end of those

	order      func() *order.Order
	lastTrials atomic.Pointer[Trials]
	spare      sync.Pool // of *tables
}

// manner is how a call behaves, as flags.
type manner uint8

const (
	awaitsWork manner = 1 << iota // it returns once its links and its own work are done
	awaitsOwn                     // it returns near the end of its own transfer
	heldUp                        // it waited for room before it did its job
	tied                          // it starts by another thread's call
	anchor                        // another thread's call starts by it
)

func (m manner) is(flags manner) bool { return m&flags != 0 }

type span struct{ start, end time.Duration }

// New works out a timeline's graph. The card may be nil for the shipped profile that is most like its GPU.
func New(index *account.Index, card *profile.Profile) *Recording {
	t := index.Timeline
	if card == nil {
		card = CardLike(t.Source.Device)
	}
	if index.OneCopyEngine() {
		card = new(*card)
		card.Device.CopyEngines = 1
	}
	g := &Recording{index: index, timeline: t, card: card}
	g.spare.New = func() any { return &tables{} }
	g.order = sync.OnceValue(func() *order.Order { return order.New(t) })
	var beside conc.WaitGroup
	beside.Go(func() { g.threads = order.OwnCalls(t) })
	g.first, g.siblings = order.ByCall(t)
	g.findManners()
	g.findBlocking()
	g.findPaces()
	beside.Wait()
	g.findTies()
	return g
}

// Index returns the accounting that the graph was made from.
func (g *Recording) Index() *account.Index { return g.index }

// Card returns the profile that stands in for what the recording does not show.
func (g *Recording) Card() *profile.Profile { return g.card }

func (g *Recording) findManners() {
	t := g.timeline
	g.manners = make([]manner, len(t.Calls))
	for i := range int32(len(t.Calls)) {
		call := &t.Calls[i]
		switch {
		case account.IsPause(t, call):
			g.pauses = append(g.pauses, span{call.Start, call.End})
		case call.Returns == timeline.WhenDone && g.index.Blocks(i):
			g.manners[i] = awaitsWork
		case call.Returns == timeline.WhenStaged && g.stagesInPieces(i):
			g.manners[i] = awaitsOwn
		}
	}
	g.holdups = map[int32]int32{}
	for _, holdup := range g.index.Holdups {
		if g.manners[holdup.Call] == 0 {
			g.manners[holdup.Call] = heldUp
			g.holdups[holdup.Call] = holdup.Until
		}
	}
}

// findBlocking lists the user's calls that block, and the time at the end of each that nothing recorded explains.
func (g *Recording) findBlocking() {
	t := g.timeline
	g.unexplained = map[int32]time.Duration{}
	classifier := g.index.Classifier()
	for index := range int32(len(t.Calls)) {
		call := &t.Calls[index]
		if call.Returns == timeline.AtOnce || !g.index.Blocks(index) || t.Steps[call.Step].Added {
			continue
		}
		if own := g.index.OwnTransfer(index); own != nil && own.Migration && call.Kind == timeline.Copy {
			continue // a page fault must wait
		}
		g.blocking = append(g.blocking, index)
		tail := call.End - g.releasedAt(index)
		if tail <= account.MaxGap {
			continue
		}
		spans, _ := classifier.Explain(index)
		if last := spans[len(spans)-1]; last.Part == account.Unexplained {
			g.unexplained[index] = min(last.End-last.Start, tail)
		}
	}
}

func (g *Recording) stagesInPieces(call int32) bool {
	own := g.index.OwnTransfer(call)
	return own != nil && own.Bytes > stagedWhole && own.Start < g.timeline.Calls[call].End
}

// blocker is the activity that a call waited for last, or none if all its work was done before it began.
func (g *Recording) blocker(index int32) int32 {
	manner := g.manners[index]
	if !manner.is(awaitsWork | awaitsOwn | heldUp) {
		return none
	}
	last, latest := int32(none), g.timeline.Calls[index].Entered()
	consider := func(activity int32) {
		if done := g.index.DoneAt(activity); done >= latest {
			last, latest = activity, done
		}
	}
	if manner.is(heldUp) {
		consider(g.holdups[index])
		return last
	}
	if manner.is(awaitsWork) {
		for _, link := range g.index.LinksOf(index) {
			consider(link.Activity)
		}
	}
	for own := g.first[index]; own != none; own = g.siblings[own] {
		consider(own)
	}
	return last
}

// releasedAt is when a call had nothing left to wait for. Skewed clocks can put that after its end.
func (g *Recording) releasedAt(index int32) time.Duration {
	if blocker := g.blocker(index); blocker != none {
		return g.index.DoneAt(blocker)
	}
	return g.timeline.Calls[index].Entered()
}

// queuesFrom is the first moment at which a call could hand work to the GPU.
func (g *Recording) queuesFrom(index int32) time.Duration {
	call := &g.timeline.Calls[index]
	if g.manners[index].is(heldUp) {
		return min(g.releasedAt(index), call.End)
	}
	return call.Entered()
}

// previous is the own call before one on its thread, or none.
func (g *Recording) previous(index int32) int32 {
	t := g.timeline
	thread := t.Calls[index].Thread
	if index > 0 && t.Calls[index-1].Thread == thread && !t.Steps[t.Calls[index-1].Step].Delegated {
		return index - 1
	}
	calls := g.threads[thread]
	if at, _ := slices.BinarySearch(calls, index); at > 0 {
		return calls[at-1]
	}
	return none
}
