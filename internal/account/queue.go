package account

import (
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

// No source records that a launch met a full queue; it shows as a slow launch
// with many before it still pending. Drivers hold about 1,000 commands a stream,
// and fewer launches where each takes several commands.
const (
	crowdedQueue = 200 // enough to explain a launch that is slow by more than MaxGap
	fullQueue    = 900 // a stream that gets this deep has met its limit
	queueSlack   = 8   // how far from the limit a launch can still be held up
)

// pending is how many launches up to a position on a stream are not over at t.
func (s *streamIndex) pending(position int, t time.Duration) int32 {
	if running := s.runningFrom(t); running <= position {
		return s.launches[position] - s.launches[running] + 1
	}
	return 0
}

// measureQueues finds how deep each stream got, and what a launch costs when there is room.
func (x *Index) measureQueues() {
	const sampleSize = 2000
	t := x.Timeline
	var sample []time.Duration
	for i := range x.streams {
		stream, running := &x.streams[i], 0
		for at, activity := range stream.activities {
			if t.Activities[activity].Call == timeline.None {
				continue
			}
			call := &t.Calls[t.Activities[activity].Call]
			for running < at && stream.reach[running] <= call.Start {
				running++
			}
			depth := stream.launches[at] - stream.launches[running]
			stream.deepest = max(stream.deepest, depth)
			x.crowded = x.crowded || depth >= crowdedQueue
			if len(sample) < sampleSize && depth < crowdedQueue && call.Returns == timeline.AtOnce {
				sample = append(sample, call.Duration()-call.Lead)
			}
		}
	}
	if slices.Sort(sample); len(sample) > 0 {
		x.LaunchCost = sample[len(sample)/2]
	}
}

// slowToQueue reports a call that puts a command in a queue, and took longer than that does.
func (x *Index) slowToQueue(call *timeline.Call) bool {
	issues := call.Kind == timeline.Launch || call.Kind == timeline.Copy || call.Kind == timeline.Enqueue
	return issues && x.crowded && call.End-call.Entered()-x.LaunchCost > x.LaunchCost/4
}

// awaitQueue collects the work that held up a call which normally returns at once.
func (c *Classifier) awaitQueue(index int32) {
	call := &c.Timeline.Calls[index]
	if !c.slowToQueue(call) {
		return
	}
	excess := call.End - call.Entered() - c.LaunchCost
	stream, before := c.queueBefore(index)
	if before < 0 || stream.deepest < crowdedQueue {
		return
	}
	pending := stream.pending(before, call.Start)
	atLimit := stream.deepest >= fullQueue && pending >= stream.deepest-queueSlack
	madeRoom := func() bool { return stream.runningFrom(call.End) > stream.runningFrom(call.Start) }
	if atLimit || (pending >= crowdedQueue && excess > MaxGap && madeRoom() && !c.hadRoom(stream, before, pending)) {
		c.await(stream.activities[before], call.End-c.LaunchCost, false)
	}
}

// hadRoom reports a slow launch that was only interrupted: the next ones made the queue deeper, and none of them was held up.
func (c *Classifier) hadRoom(stream *streamIndex, before int, pending int32) bool {
	t, own := c.Timeline, before+1
	for at := own + 1; at < min(own+4*queueSlack, len(stream.activities)); at++ {
		issuer := t.Activities[stream.activities[at]].Call
		if issuer == timeline.None {
			continue
		} else if next := &t.Calls[issuer]; next.End-next.Entered()-c.LaunchCost > MaxGap {
			return false
		} else if stream.pending(at-1, next.Start) > pending+queueSlack {
			return true
		}
	}
	return false
}

// queueBefore returns a call's stream and the position of the last activity queued before it, or -1.
func (c *Classifier) queueBefore(index int32) (*streamIndex, int) {
	t := c.Timeline
	if own := c.issued[index].first; own != timeline.None {
		return &c.streams[t.Activities[own].Stream], int(c.position[own]) - 1
	}
	call := &t.Calls[index]
	if call.Stream == timeline.None {
		return nil, -1
	}
	stream := &c.streams[call.Stream]
	return stream, sort.Search(len(stream.activities), func(i int) bool {
		issuer := t.Activities[stream.activities[i]].Call
		return issuer != timeline.None && t.Calls[issuer].Start >= call.Start
	}) - 1
}
