// Package hardware is the model of the GPUs that the simulator and the replay
// share: streams, joins, processors, copy engines and the depth of the queue.
//
// It is an event loop that runs only when the host has to wait for it. That is
// safe because a blocked host submits nothing, so no later work could have
// changed the events already handled. What things cost is the caller's to say:
// the simulator reads it from a profile, and the replay from a recording.
package hardware

import (
	"slices"
	"time"

	"syncscope/gpu/timeline"
)

const none = timeline.None

// FreeTrips is how often managed pages can go to the GPU and straight back before the driver throttles them.
const FreeTrips = 2

// Resource is the hardware that an activity occupies.
type Resource uint8

// The resources.
const (
	UploadEngine Resource = iota
	DownloadEngine
	DeviceEngine
	Processors
	Nothing // it leaves room for other work, as a pageable transfer at the CPU's pace does
)

// Job is an activity as the device sees it.
type Job struct {
	Work    time.Duration // its length when nothing slows it
	Delay   time.Duration // from when it can start until it does, for no known reason
	Overlap time.Duration // of Work, the part before it needs its resource; below zero, it holds that idle first
	Share   int32         // of the Processors, out of WholeGPU
	Uses    Resource

	FollowsNode bool // a graph's node, and not its first: it takes no place in the queue
}

// Gaps is the least time between the end of an activity and the start of one that comes after it.
type Gaps interface {
	OnStream(before, next int32) time.Duration
	Across(before, next int32) time.Duration
}

// Link is how transfers in the two directions get on.
type Link struct {
	UploadShare, DownloadShare float64 // of the rate alone, while both run
	OneEngine                  bool    // they take turns
}

type progress uint8

const (
	unsubmitted progress = iota
	queued
	started
	finished
)

type job struct {
	Job
	at    time.Duration // the soonest that it can start; once it has finished, when it and all before it on its stream had ended
	waves int32         // groups of its blocks that are running
	join  int32         // its first in Device.joins
	held  int32         // the stream that last began to wait for it, or none
	state progress
}

// stream is a queue of activities. Those before head are finished.
type stream struct {
	activities []int32
	head       int
	accepted   int     // how many are submitted, with none missing
	launches   []int32 // the last activity of each call among those
	busy       bool    // the head is held, scheduled or running
	join       int32   // the one that holds its head
	alsoHeld   int32   // the stream that began to wait for the same activity before it, or none
	urgent     bool    // it has high priority
	gpu        *gpu
}

// Device is every GPU of one timeline.
type Device struct {
	activities []timeline.Activity
	joins      []timeline.Join
	gaps       Gaps
	link       Link
	jobs       []job
	streams    []stream
	events     eventQueue
	now        time.Duration
	released   []int32
}

// New returns an idle device, which writes the times of the timeline's activities as they run.
// byStream lists the activities of each stream.
func New(t *timeline.Timeline, byStream [][]int32, gaps Gaps, link Link) *Device {
	d := &Device{}
	d.Reset(t, byStream, gaps, link)
	return d
}

// Reset is New in the memory of an earlier device.
func (d *Device) Reset(t *timeline.Timeline, byStream [][]int32, gaps Gaps, link Link) {
	jobs := slices.Grow(d.jobs[:0], len(t.Activities))[:len(t.Activities)]
	*d = Device{activities: t.Activities, joins: t.Joins, gaps: gaps, link: link, jobs: jobs}
	join := 0
	for i := range d.jobs {
		for join < len(t.Joins) && int(t.Joins[join].Activity) < i {
			join++
		}
		d.jobs[i] = job{join: int32(join), held: none}
	}
	gpus := make([]gpu, len(t.Devices))
	for i := range gpus {
		gpus[i] = newGPU()
	}
	d.streams = make([]stream, len(t.Streams))
	for i, activities := range byStream {
		d.streams[i] = stream{activities: activities, launches: make([]int32, 0, len(activities)), gpu: &gpus[t.Streams[i].Device]}
		d.streams[i].urgent = t.Streams[i].HighPriority
	}
}

// Submit queues an activity, which can start from a given time. Its stream keeps its order, whichever comes first.
func (d *Device) Submit(activity int32, at time.Duration, what Job) {
	j := &d.jobs[activity]
	j.Job = what
	j.at = at
	j.state = queued
	on := d.activities[activity].Stream
	s := &d.streams[on]
	for _, next := range s.activities[s.accepted:] {
		if d.jobs[next].state == unsubmitted {
			break
		}
		if d.jobs[next].FollowsNode && len(s.launches) > 0 {
			s.launches[len(s.launches)-1] = next
		} else {
			s.launches = append(s.launches, next)
		}
		s.accepted++
	}
	d.advance(on)
}

// InTheWay is the activity that must end before a stream takes another call, or timeline.None.
func (d *Device) InTheWay(on int32, depth int) int32 {
	if launches := d.streams[on].launches; len(launches) >= depth {
		return launches[len(launches)-depth]
	}
	return none
}

// Started reports whether an activity's start is known.
func (d *Device) Started(activity int32) bool { return d.jobs[activity].state >= started }

// DoneAt is when an activity and all before it on its stream had ended, if the device has got that far.
func (d *Device) DoneAt(activity int32) (at time.Duration, done bool) {
	j := &d.jobs[activity]
	return j.at, j.state == finished
}

// Step handles the next event, and returns the activity that it was about. It reports false if there is none.
func (d *Device) Step() (activity int32, stepped bool) {
	if len(d.events) == 0 {
		return none, false
	}
	e := d.events.pop()
	d.now = e.at
	switch j := &d.jobs[e.activity]; {
	case e.kind == waveEnds:
		d.endWave(e)
	case e.kind == transferEnds:
		d.endTransfer(e)
	case e.kind == unsharedEnds:
		d.finish(e.activity)
	case j.Uses == Processors:
		d.queueKernel(e.activity)
	case j.Uses == Nothing:
		d.start(e.activity)
		d.events.push(event{at: d.now + j.Work - j.Overlap, kind: unsharedEnds, activity: e.activity})
	default:
		d.queueTransfer(e.activity)
	}
	return e.activity, true
}

// StepUntil handles the events up to a time. Nothing may be submitted for an earlier one afterwards.
func (d *Device) StepUntil(at time.Duration) {
	for len(d.events) > 0 && d.events[len(d.events)-1].at <= at {
		d.Step()
	}
}

// advance looks at a stream's head, if that is new.
func (d *Device) advance(on int32) {
	s := &d.streams[on]
	if s.busy || s.head == s.accepted {
		return
	}
	next := s.activities[s.head]
	s.busy = true
	s.join = d.jobs[next].join
	d.schedule(on)
}

// schedule makes a stream's head ready if all that it comes after has finished, and else holds it.
func (d *Device) schedule(on int32) {
	s := &d.streams[on]
	next := s.activities[s.head]
	for ; int(s.join) < len(d.joins) && d.joins[s.join].Activity == next; s.join++ {
		if after := &d.jobs[d.joins[s.join].After]; after.state != finished {
			s.alsoHeld = after.held
			after.held = on
			return
		}
	}
	j := &d.jobs[next]
	ready := j.at
	for _, join := range d.joins[j.join:s.join] {
		ready = max(ready, d.jobs[join.After].at+d.gaps.Across(join.After, next))
	}
	if s.head > 0 {
		before := s.activities[s.head-1]
		ready = max(ready, d.jobs[before].at+d.gaps.OnStream(before, next), d.activities[before].Start-j.Delay)
	}
	d.events.push(event{at: ready + j.Delay + max(j.Overlap, 0), kind: becomesReady, activity: next})
}

func (d *Device) start(activity int32) {
	j := &d.jobs[activity]
	j.state = started
	d.activities[activity].Start = d.now - j.Overlap
}

func (d *Device) finish(activity int32) {
	j := &d.jobs[activity]
	on := d.activities[activity].Stream
	s := &d.streams[on]
	d.activities[activity].End = d.now
	j.state = finished
	j.at = d.now
	if s.head > 0 {
		j.at = max(j.at, d.jobs[s.activities[s.head-1]].at)
	}
	s.head++
	s.busy = false

	d.released = d.released[:0]
	for held := j.held; held != none; held = d.streams[held].alsoHeld {
		d.released = append(d.released, held)
	}
	for _, held := range slices.Backward(d.released) { // the first to wait goes first
		d.schedule(held)
	}
	d.advance(on)
}
