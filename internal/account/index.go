// Package account adds up where the time of a timeline went. It writes no sentences.
//
// Each call is cut into spans (classify.go) by laying the device work that it
// is ordered behind over it. The spans are then summed for a scope (tally.go).
//
// Subtracting a transfer's duration from its call would be simpler, and wrong:
// it calls page faults, staging and unrecorded time "waiting", and cannot say
// what was waited for.
package account

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/sourcegraph/conc"

	"syncscope/gpu/timeline"
	"syncscope/internal/order"
)

// Index is a timeline, indexed for accounting. It is safe for concurrent use.
type Index struct {
	Timeline   *timeline.Timeline // with its facts
	Known      timeline.Known
	LaunchCost time.Duration // of a typical launch call, when the queue has room
	ByStart    []int32       // the activities, in the order that they started

	Totals  Totals
	Stalls  []Stall // the longest first
	Holdups []Holdup
	Hazards []order.Hazard
	Races   []order.Race

	streams   []streamIndex
	devices   []deviceBusy
	position  []int32             // of each activity on its stream
	issued    []issue             // by each call
	links     []int32             // call i's links are Links[links[i]:links[i+1]]
	threadEnd []time.Duration     // when each was last seen
	crowded   bool                // some stream got deep enough to hold a launch up
	holders   map[int32]int32     // for a call that another thread's copy held up, that copy
	backward  map[int32][]Awaited // by process, what autograd's launches waited behind in a full queue, by start
	blockages []blockage          // only where there are threads to choose from

	continued, unmodelled []bool // beside a whole program's steps, or nil
}

// streamIndex finds the activities of one stream by time.
type streamIndex struct {
	activities []int32
	reach      []time.Duration // the latest end so far, since a trace's activities can overlap
	launches   []int32         // how many calls issued the activities so far; a graph is one
	runEnds    []int32         // for each, the last position that follows it with no gap over MaxGap
	deepest    int32           // the most launches that were ever pending
}

// runningFrom is the position of the first activity that is not over at t.
func (s *streamIndex) runningFrom(t time.Duration) int {
	return sort.Search(len(s.reach), func(i int) bool { return s.reach[i] > t })
}

// issue is the first and the last activity that a call queued, or timeline.None.
type issue struct{ first, last int32 }

// New indexes a timeline, which must pass Check and not change afterwards.
func New(t *timeline.Timeline) *Index {
	t = order.WithFacts(t)
	x := &Index{Timeline: t, Known: t.Source.Known()}
	var beside conc.WaitGroup
	beside.Go(func() {
		x.Hazards, x.Races = order.Hazards(t), order.Races(t)
		x.ByStart = byStart(t)
		x.devices = x.busyDevices()
		if x.Known.WholeProgram {
			x.continued, x.unmodelled = continuedSteps(t), unmodelledSteps(t)
		}
	})
	x.indexActivities()
	x.indexLinks()
	x.measureQueues()
	x.findHeldCalls()
	x.findThreadEnds()
	beside.Wait()
	x.sumWhole()
	return x
}

func (x *Index) findThreadEnds() {
	t := x.Timeline
	x.threadEnd = slices.Repeat([]time.Duration{math.MinInt64}, len(t.Threads))
	seen := func(thread int32, at time.Duration) { x.threadEnd[thread] = max(x.threadEnd[thread], at) }
	for i := range t.Calls {
		seen(t.Calls[i].Thread, t.Calls[i].End)
	}
	for i := range t.Facts.Regions {
		seen(t.Facts.Regions[i].Thread, t.Facts.Regions[i].End)
	}
	for _, named := range t.Ranges {
		seen(named.Thread, named.End)
	}
	for i := range t.Activities {
		// Pages move to the host when the CPU touches them.
		if activity := &t.Activities[i]; activity.Migration && activity.Kind == timeline.Download {
			seen(max(order.Driver(t, t.Streams[activity.Stream].Process), 0), activity.End)
		}
	}
}

// ThreadEnd is the last moment at which a thread was seen to do anything.
func (x *Index) ThreadEnd(thread int32) time.Duration { return x.threadEnd[thread] }

// processEnd is that moment for a thread's whole process.
func (x *Index) processEnd(thread int32) time.Duration {
	end, threads := x.threadEnd[thread], x.Timeline.Facts.Threads
	for i, other := range threads {
		if other.Process == threads[thread].Process {
			end = max(end, x.threadEnd[i])
		}
	}
	return end
}

// Issued is the first activity of a call to start, and the last to end. Both are timeline.None if it queued nothing.
func (x *Index) Issued(call int32) (first, last int32) {
	return x.issued[call].first, x.issued[call].last
}

// Deepest is the most launches that were ever pending on a stream.
func (x *Index) Deepest(stream int32) int { return int(x.streams[stream].deepest) }

func (x *Index) indexActivities() {
	t := x.Timeline
	x.streams = make([]streamIndex, len(t.Streams))
	x.position = make([]int32, len(t.Activities))
	x.issued = slices.Repeat([]issue{{timeline.None, timeline.None}}, len(t.Calls))
	counts := make([]int32, len(t.Streams))
	for i := range t.Activities {
		x.position[i] = counts[t.Activities[i].Stream]
		counts[t.Activities[i].Stream]++
	}
	for i, count := range counts {
		x.streams[i] = streamIndex{activities: make([]int32, count), reach: make([]time.Duration, count), launches: make([]int32, count)}
	}
	for i := range t.Activities {
		activity, at := &t.Activities[i], x.position[i]
		stream := &x.streams[activity.Stream]
		stream.activities[at], stream.reach[at] = int32(i), activity.End
		if at > 0 {
			stream.reach[at], stream.launches[at] = max(activity.End, stream.reach[at-1]), stream.launches[at-1]
		}
		if at == 0 || activity.Call == timeline.None || activity.Call != t.Activities[stream.activities[at-1]].Call {
			stream.launches[at]++
		}
		if activity.Call != timeline.None {
			x.noteIssue(&x.issued[activity.Call], int32(i))
		}
	}
	for i := range x.streams {
		x.streams[i].findRuns(t.Activities)
	}
}

func (s *streamIndex) findRuns(all []timeline.Activity) {
	s.runEnds = make([]int32, len(s.activities))
	for at := range slices.Backward(s.activities) {
		s.runEnds[at] = int32(at)
		if at+1 < len(s.activities) && all[s.activities[at+1]].Start-s.reach[at] <= MaxGap {
			s.runEnds[at] = s.runEnds[at+1]
		}
	}
}

func (x *Index) noteIssue(own *issue, activity int32) {
	all := x.Timeline.Activities
	if own.first == timeline.None || all[activity].Start < all[own.first].Start {
		own.first = activity
	}
	if own.last == timeline.None || all[activity].End >= all[own.last].End {
		own.last = activity
	}
}

func (x *Index) indexLinks() {
	x.links = make([]int32, len(x.Timeline.Calls)+1)
	for _, link := range x.Timeline.Links {
		x.links[link.Call+1]++
	}
	for i := 1; i < len(x.links); i++ {
		x.links[i] += x.links[i-1]
	}
}

// LinksOf returns the links of one call.
func (x *Index) LinksOf(call int32) []timeline.Link {
	return x.Timeline.Links[x.links[call]:x.links[call+1]]
}

// OwnTransfer is the copy that a call issued, or nil.
func (x *Index) OwnTransfer(call int32) *timeline.Activity {
	if last := x.issued[call].last; last != timeline.None && x.Timeline.Activities[last].Kind.IsTransfer() {
		return &x.Timeline.Activities[last]
	}
	return nil
}

// DoneAt is when an activity and all before it on its stream had ended.
func (x *Index) DoneAt(activity int32) time.Duration {
	return x.streams[x.Timeline.Activities[activity].Stream].reach[x.position[activity]]
}

// Before is the activity before another on its stream, or timeline.None.
func (x *Index) Before(activity int32) int32 {
	if at := x.position[activity]; at > 0 {
		return x.streams[x.Timeline.Activities[activity].Stream].activities[at-1]
	}
	return timeline.None
}

// ByStream lists each stream's activities, in its order.
func (x *Index) ByStream() [][]int32 {
	streams := make([][]int32, len(x.streams))
	for i := range streams {
		streams[i] = x.streams[i].activities
	}
	return streams
}
