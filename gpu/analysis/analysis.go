// Package analysis turns a timeline into bars, a verdict and findings. There is
// one analysis for measured, simulated and imported timelines.
//
// It works in three stages. Each call is cut into spans (classify.go) by laying
// the device work that it is ordered behind over it. The spans are summed for a
// scope (tally.go). Findings and the headline are then read off those sums.
//
// Subtracting a transfer's duration from its call would be simpler, and wrong:
// it calls page faults, staging and unrecorded time "waiting", and cannot say
// what was waited for.
package analysis

import (
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

// Analysis is an indexed timeline. It is safe for concurrent use.
type Analysis struct {
	timeline *timeline.Timeline
	streams  []streamIndex
	devices  []deviceBusy
	position []int32 // of each activity on its stream
	issued   []issue // by each call
	links    []int32 // call i's links are Links[links[i]:links[i+1]]
	launch   time.Duration

	totals    Totals
	stalls    []Stall
	blockages []blockage // only where there are threads to choose from
}

// streamIndex finds the activities of one stream by time.
type streamIndex struct {
	activities []int32
	reach      []time.Duration // the latest end so far, since a trace's activities can overlap
	launches   []int32         // how many calls issued the activities so far; a graph is one
	deepest    int32           // the most launches that were ever pending
}

// runningFrom is the position of the first activity that is not over at t.
func (s *streamIndex) runningFrom(t time.Duration) int {
	return sort.Search(len(s.reach), func(i int) bool { return s.reach[i] > t })
}

// issue is the first and the last activity that a call queued, or timeline.None.
type issue struct{ first, last int32 }

// New indexes a timeline, which must pass Check and not change afterwards.
func New(t *timeline.Timeline) *Analysis {
	a := &Analysis{timeline: t, devices: busyDevices(t)}
	a.indexActivities()
	a.indexLinks()
	a.measureQueues()
	a.sumWhole()
	return a
}

// Analyze returns the breakdown of a whole timeline.
func Analyze(t *timeline.Timeline) *Breakdown {
	a := New(t)
	return a.Breakdown(a.Whole())
}

// Timeline returns what is analysed.
func (a *Analysis) Timeline() *timeline.Timeline { return a.timeline }

// traced reports whether the timeline is a real program's, of which it holds only a part.
func (a *Analysis) traced() bool { return a.timeline.Source.Origin == timeline.Imported }

// Breakdown accounts for one scope, whose thread and device must exist.
func (a *Analysis) Breakdown(scope Scope) *Breakdown {
	e := a.tally(scope)
	e.Totals, e.Stalls = a.totals, a.stalls
	e.Verdict = e.verdict()
	e.Findings = e.findings()
	e.Headline, e.Detail = e.headline()
	return e.Breakdown
}

func (a *Analysis) indexActivities() {
	t := a.timeline
	a.streams = make([]streamIndex, len(t.Streams))
	a.position = make([]int32, len(t.Activities))
	a.issued = slices.Repeat([]issue{{timeline.None, timeline.None}}, len(t.Calls))
	counts := make([]int32, len(t.Streams))
	for i := range t.Activities {
		a.position[i] = counts[t.Activities[i].Stream]
		counts[t.Activities[i].Stream]++
	}
	for i, count := range counts {
		a.streams[i] = streamIndex{activities: make([]int32, count), reach: make([]time.Duration, count), launches: make([]int32, count)}
	}
	for i := range t.Activities {
		activity, at := &t.Activities[i], a.position[i]
		stream := &a.streams[activity.Stream]
		stream.activities[at], stream.reach[at] = int32(i), activity.End
		if at > 0 {
			stream.reach[at], stream.launches[at] = max(activity.End, stream.reach[at-1]), stream.launches[at-1]
		}
		if at == 0 || activity.Call == timeline.None || activity.Call != t.Activities[stream.activities[at-1]].Call {
			stream.launches[at]++
		}
		if activity.Call != timeline.None {
			a.noteIssue(&a.issued[activity.Call], int32(i))
		}
	}
}

func (a *Analysis) noteIssue(own *issue, activity int32) {
	all := a.timeline.Activities
	if own.first == timeline.None || all[activity].Start < all[own.first].Start {
		own.first = activity
	}
	if own.last == timeline.None || all[activity].End >= all[own.last].End {
		own.last = activity
	}
}

func (a *Analysis) indexLinks() {
	a.links = make([]int32, len(a.timeline.Calls)+1)
	for _, link := range a.timeline.Links {
		a.links[link.Call+1]++
	}
	for i := 1; i < len(a.links); i++ {
		a.links[i] += a.links[i-1]
	}
}

func (a *Analysis) linksOf(call int32) []timeline.Link {
	return a.timeline.Links[a.links[call]:a.links[call+1]]
}

// ownTransfer is the copy that a call issued, or nil.
func (a *Analysis) ownTransfer(call int32) *timeline.Activity {
	if last := a.issued[call].last; last != timeline.None && a.timeline.Activities[last].Kind.IsTransfer() {
		return &a.timeline.Activities[last]
	}
	return nil
}
