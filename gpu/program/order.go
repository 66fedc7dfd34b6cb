package program

import (
	"slices"

	"syncscope/gpu/timeline"
)

// frontier is a vector clock: for each stream, the last activity that something
// is ordered behind, or timeline.None. Activities are numbered in issue order.
type frontier []int32

func newFrontier(streams int) frontier { return slices.Repeat(frontier{timeline.None}, streams) }

func (f frontier) merge(other frontier) {
	for stream, activity := range other {
		f[stream] = max(f[stream], activity)
	}
}

// order applies CUDA's ordering rules as calls are issued, and writes the
// plan's links and joins. None of it depends on timing.
type order struct {
	plan     *timeline.Timeline
	behind   []frontier // what the next work on each stream comes after
	byEvents []frontier // the part of that which events asked for
	joined   []frontier // the part of that which is already written as joins
	events   map[int32]frontier
	finished frontier // what the host knows to be done
	blocking []int32  // the streams that are ordered with the default stream
}

const defaultStream = 0

func newOrder(plan *timeline.Timeline) *order {
	streams := len(plan.Streams)
	o := &order{plan: plan, events: map[int32]frontier{}, finished: newFrontier(streams)}
	for i, stream := range plan.Streams {
		o.behind = append(o.behind, newFrontier(streams))
		o.byEvents = append(o.byEvents, newFrontier(streams))
		o.joined = append(o.joined, newFrontier(streams))
		if stream.Blocking {
			o.blocking = append(o.blocking, int32(i))
		}
	}
	return o
}

// enter returns what an operation on a stream comes after. The legacy default
// stream waits for every blocking stream, and each of those waits for it.
func (o *order) enter(stream int32) frontier {
	if stream == defaultStream {
		for _, other := range o.blocking {
			o.behind[stream].merge(o.behind[other])
		}
	} else if o.plan.Streams[stream].Blocking {
		o.behind[stream].merge(o.behind[defaultStream])
	}
	return o.behind[stream]
}

func (o *order) issue(stream, activity int32) {
	behind := o.enter(stream)
	for other, after := range behind {
		if int32(other) != stream && after > o.joined[stream][other] && after > o.finished[other] {
			o.plan.Joins = append(o.plan.Joins,
				timeline.Join{Activity: activity, After: after, Implicit: after > o.byEvents[stream][other]})
			o.joined[stream][other] = after
		}
	}
	behind[stream] = activity
}

func (o *order) record(stream, event int32) {
	o.events[event] = append(o.events[event][:0], o.enter(stream)...)
}

// wait does nothing for an event that is not recorded yet, as in CUDA.
func (o *order) wait(stream, event int32) {
	o.enter(stream).merge(o.events[event])
	o.byEvents[stream].merge(o.events[event])
}

// everything is all the work issued so far.
func (o *order) everything(into frontier) frontier {
	for stream := range into {
		into[stream] = o.behind[stream][stream]
	}
	return into
}

// link orders a call behind the part of f that may still be running.
func (o *order) link(call int32, f frontier) {
	for stream, activity := range f {
		if activity > o.finished[stream] {
			o.plan.Links = append(o.plan.Links, timeline.Link{Call: call, Activity: activity})
		}
	}
}

// block makes a call return only when f is done.
func (o *order) block(call int32, f frontier) {
	o.link(call, f)
	o.finished.merge(f)
	o.plan.Calls[call].Returns = timeline.WhenDone
}
