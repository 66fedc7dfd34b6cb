package chart

import (
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// Moment is one instant of a run, for stepping through it.
type Moment struct {
	At      time.Duration
	Issued  int32  // how many calls have put their work in a queue
	Doing   string // the CPU's position, in a few words
	Blocked bool

	State string        // what occupies the CPU, in a word; empty between two lines, where it is free
	Part  analysis.Part // that the state is drawn as
}

// Queued is a run of activities from one step, in a stream's queue.
type Queued struct {
	Step    int32
	Kind    timeline.ActivityKind
	Count   int
	Running bool
	Done    float64 // the share of a running one that has passed

	Faulting bool   // it is a running kernel, stalled while its managed pages arrive
	WaitsFor string // the stream whose work holds up the head of the queue
}

// Queues lists each stream's unfinished work, from its head.
func (m Moment) Queues(t *timeline.Timeline) [][]Queued {
	queues := make([][]Queued, len(t.Streams))
	for _, work := range queuedWork(t) {
		if work.Call >= m.Issued || work.End <= m.At {
			continue
		}
		queue := queues[work.Stream]
		last := len(queue) - 1
		switch {
		case last < 0:
			queues[work.Stream] = []Queued{m.head(t, work)}
		case queue[last].Step == work.Step && !queue[last].Running && queue[last].WaitsFor == "":
			queue[last].Count++
		default:
			queues[work.Stream] = append(queue, Queued{Step: work.Step, Kind: work.Kind, Count: 1})
		}
	}
	return queues
}

// work is what a program put in a queue. A timeline has a kernel's page faults as activities ahead of it. Here they
// are the start of the kernel itself.
type work struct {
	timeline.Activity
	first, last int32         // in Timeline.Activities
	faultsEnd   time.Duration // or Start, if it has none
}

func queuedWork(t *timeline.Timeline) []work {
	all := make([]work, 0, len(t.Activities))
	faults := map[int32]work{} // by stream, those whose kernel is still to come
	for i, a := range t.Activities {
		next := work{Activity: a, first: int32(i), last: int32(i), faultsEnd: a.Start}
		if begun, found := faults[a.Stream]; found {
			next.Call, next.Start, next.first = begun.Call, begun.Start, begun.first
			delete(faults, a.Stream)
		}
		if a.Memory == timeline.Managed && a.Call != timeline.None && t.Calls[a.Call].Kind == timeline.Launch {
			faults[a.Stream] = next
		} else {
			all = append(all, next)
		}
	}
	return all
}

// head is the state of the first work in a queue.
func (m Moment) head(t *timeline.Timeline, w work) Queued {
	q := Queued{Step: w.Step, Kind: w.Kind, Count: 1, Running: w.Start <= m.At}
	if q.Running {
		q.Done, q.Faulting = units.Ratio(m.At-w.Start, w.End-w.Start), m.At < w.faultsEnd
		return q
	}
	until := m.At
	for _, join := range t.Joins {
		if after := &t.Activities[join.After]; join.Activity >= w.first && join.Activity <= w.last && after.End > until {
			q.WaitsFor, until = t.Streams[after.Stream].Name, after.End
		}
	}
	return q
}

// state words how the work stands.
func (q Queued) state() string {
	switch {
	case q.Faulting:
		return "faulting pages in"
	case q.Running:
		return "running"
	case q.WaitsFor != "":
		return "waits for stream " + q.WaitsFor
	}
	return units.Count(q.Count) + " queued"
}
