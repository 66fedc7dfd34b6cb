package replay

import (
	"slices"
	"time"

	"github.com/sourcegraph/conc"

	"syncscope/gpu/timeline"
	"syncscope/internal/hardware"
)

// Outcome is a timeline's times after some edits. It is for one goroutine at a time.
type Outcome struct {
	*changes
	calls      []span
	activities []timeline.Activity
	links      []timeline.Link
	clocks     []clock
}

// tables is the bulk of a replay's memory. Fresh pages are much of a long replay's time, so trials pass theirs on.
type tables struct {
	calls      []span
	activities []timeline.Activity
	byWork     []*runner
	device     hardware.Device
}

func zeroed[T any](old []T, length int) []T { return append(old[:0], make([]T, length)...) }

// Replay runs the timeline again with some edits. Its errors are ErrCycle or an *EditError.
func (g *Recording) Replay(edits []Edit) (*Outcome, error) { return g.replayIn(&tables{}, edits) }

// replayIn's outcome is good until the tables are used again.
func (g *Recording) replayIn(own *tables, edits []Edit) (*Outcome, error) {
	c, err := g.change(edits)
	if err != nil {
		return nil, err
	}
	t := g.timeline
	o := &Outcome{changes: c, links: t.Links}
	var linking conc.WaitGroup
	if c.unblocked != nil {
		linking.Go(func() { _, o.links = g.order().Edges(c.unblocked) })
	}
	own.calls, own.byWork = zeroed(own.calls, len(t.Calls)), zeroed(own.byWork, len(t.Activities))
	own.activities = append(own.activities[:0], t.Activities...)
	o.calls, o.activities = own.calls, own.activities
	for _, scalings := range c.scalings {
		o.clocks = append(o.clocks, newClock(scalings))
	}
	r := newRun(o, own)
	linking.Wait()
	if !r.finish() {
		return nil, ErrCycle
	}
	return o, nil
}

// run is a replay under way. Every thread goes as far as it can, and then the device takes a step.
type run struct {
	*Outcome
	device   *hardware.Device
	depths   []int // of each stream's queue
	runners  []runner
	runnable []*runner
	byWork   []*runner           // for each activity, the last of those that wait for it
	byCall   map[int32][]*runner // those that wait for an anchor
}

// runner is a thread's progress.
type runner struct {
	calls []int32 // those left, the current one first
	clock *clock
	phase phase
	now   time.Duration
	last  time.Duration   // the recorded end of the call before
	links []timeline.Link // those that the current call has yet to wait for
	also  *runner         // waits for the same activity
}

// phase is how far a call has got.
type phase uint8

const (
	starting phase = iota
	queueing
	waiting
)

func newRun(o *Outcome, own *tables) *run {
	t := o.timeline
	replayed := timeline.Timeline{Devices: t.Devices, Streams: t.Streams, Activities: o.activities, Joins: o.joins}
	r := &run{Outcome: o, device: &own.device, byWork: own.byWork, byCall: map[int32][]*runner{}}
	r.depths = o.queueDepths()
	r.device.Reset(&replayed, o.index.ByStream(), o, hardware.Link{UploadShare: 1, DownloadShare: 1})
	for i := range int32(len(t.Activities)) {
		if t.Activities[i].Call == none {
			r.submit(i, o.paces[i].issuedAt)
		}
	}
	r.runners = make([]runner, len(o.threads))
	for i, calls := range o.threads {
		r.runners[i] = runner{calls: calls, clock: &o.clocks[i], now: longAgo, last: longAgo}
		r.runnable = append(r.runnable, &r.runners[i])
	}
	return r
}

// queueDepths takes a stream's deepest queue for its limit if launches waited there, and else for less than it.
func (g *Recording) queueDepths() []int {
	depths := make([]int, len(g.timeline.Streams))
	for i := range depths {
		depths[i] = max(g.index.Deepest(int32(i))+1, g.card.Host.QueueDepth)
	}
	for index := range g.holdups {
		if call := &g.timeline.Calls[index]; call.Kind == timeline.Launch && call.Stream != none {
			depths[call.Stream] = g.index.Deepest(call.Stream) + 1
		}
	}
	return depths
}

// finish reports whether every call and activity got its turn.
func (r *run) finish() bool {
	for {
		for len(r.runnable) > 0 {
			next := r.runnable[len(r.runnable)-1]
			r.runnable = r.runnable[:len(r.runnable)-1]
			r.advance(next)
		}
		activity, stepped := r.device.Step()
		if !stepped {
			break
		}
		if r.byWork[activity] != nil {
			r.wakeFor(activity)
		}
	}
	for _, activities := range r.index.ByStream() {
		if len(activities) > 0 && !r.device.Started(activities[len(activities)-1]) {
			return false
		}
	}
	return !slices.ContainsFunc(r.runners, func(thread runner) bool { return len(thread.calls) > 0 })
}

// advance takes a thread as far as it can go.
func (r *run) advance(thread *runner) {
	for ; len(thread.calls) > 0; thread.calls = thread.calls[1:] {
		index := thread.calls[0]
		if r.manners[index] == 0 && r.first[index] == none && !r.isUnblocked(index) && r.roleOf(index) != launches {
			r.pass(thread, index)
		} else if !r.perform(thread) {
			return
		}
	}
}

// pass is perform for a call that only takes time, as most do.
func (r *run) pass(thread *runner, index int32) {
	call := &r.timeline.Calls[index]
	start := thread.now + thread.clock.between(thread.last, call.Start)
	thread.now = start + thread.clock.between(call.Start, call.End)
	thread.last = call.End
	r.calls[index] = span{start, thread.now}
}

func (r *run) wakeFor(activity int32) {
	if _, done := r.device.DoneAt(activity); !done {
		return
	}
	for thread := r.byWork[activity]; thread != nil; thread = thread.also {
		r.runnable = append(r.runnable, thread)
	}
	r.byWork[activity] = nil
}

// await moves a thread to a lag after an activity's end, or parks it and reports false.
func (r *run) await(thread *runner, activity int32, lag time.Duration) bool {
	at, done := r.device.DoneAt(activity)
	if !done {
		thread.also = r.byWork[activity]
		r.byWork[activity] = thread
		return false
	}
	thread.now = max(thread.now, at+lag)
	return true
}

// reached reports whether an anchor has got as far as a tie needs, and else parks the thread.
func (r *run) reached(thread *runner, to tie) bool {
	other := &r.runners[r.timeline.Calls[to.anchor].Thread]
	if len(other.calls) == 0 || other.calls[0] > to.anchor || (other.calls[0] == to.anchor && !to.atEnd && other.phase > starting) {
		return true
	}
	r.byCall[to.anchor] = append(r.byCall[to.anchor], thread)
	return false
}

func (r *run) wakeTied(index int32) {
	if r.manners[index].is(anchor) {
		r.runnable = append(r.runnable, r.byCall[index]...)
		delete(r.byCall, index)
	}
}
