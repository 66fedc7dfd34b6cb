package sim

import (
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
)

// resource is the hardware that an activity occupies.
type resource uint8

const (
	uploadEngine resource = iota
	downloadEngine
	deviceEngine
	processors
	hostPaced // a pageable transfer, which goes at the CPU's speed and leaves the link mostly free
)

type progress uint8

const (
	queued progress = iota
	started
	finished
)

// job is an activity as the device sees it.
type job struct {
	submitted   time.Duration
	work        time.Duration // its length when nothing slows it
	share       int32         // of the processors, still to be placed
	waves       int32         // groups of its blocks that are running
	firstJoin   int32
	uses        resource
	state       progress
	inGraph     bool
	followsNode bool // not the first kernel of its graph
}

// stream is a queue of activities. Those before head are finished.
type stream struct {
	activities []int32
	launches   []int32 // the last activity of each call
	head       int
	busy       bool // the head is scheduled or running
}

type device struct {
	timeline *timeline.Timeline
	costs    *profile.Device
	jobs     []job
	streams  []stream
	nextJoin int32
	held     []int32 // streams whose head waits for another stream
	events   eventQueue
	now      time.Duration

	free    int32   // of the processors
	waiting []int32 // kernels with blocks to place, in order of readiness
	engines [deviceEngine + 1]engine
}

func newDevice(t *timeline.Timeline, costs *profile.Device) *device {
	return &device{timeline: t, costs: costs, jobs: make([]job, len(t.Activities)),
		streams: make([]stream, len(t.Streams)), free: wholeGPU}
}

// submit queues an activity. Activities come in the order of their indices.
func (d *device) submit(index int32, at time.Duration, j job) {
	j.submitted, j.firstJoin = at, d.nextJoin
	for joins := d.timeline.Joins; int(d.nextJoin) < len(joins) && joins[d.nextJoin].Activity == index; {
		d.nextJoin++
	}
	d.jobs[index] = j
	on := d.timeline.Activities[index].Stream
	s := &d.streams[on]
	s.activities = append(s.activities, index)
	if j.followsNode {
		s.launches[len(s.launches)-1] = index
	} else {
		s.launches = append(s.launches, index)
	}
	if s.head == len(s.activities)-1 {
		d.schedule(on)
	}
}

// makeRoom returns the activity that must end before a stream takes another call, or timeline.None.
func (d *device) makeRoom(on int32, depth int) int32 {
	if launches := d.streams[on].launches; len(launches) >= depth {
		return launches[len(launches)-depth]
	}
	return timeline.None
}

func (d *device) startOf(activity int32) time.Duration {
	for d.jobs[activity].state == queued {
		d.step()
	}
	return d.timeline.Activities[activity].Start
}

func (d *device) endOf(activity int32) time.Duration {
	for d.jobs[activity].state != finished {
		d.step()
	}
	return d.timeline.Activities[activity].End
}

func (d *device) drain() {
	for len(d.events) > 0 {
		d.step()
	}
}

// schedule makes a stream's head ready, if all that it comes after has finished.
func (d *device) schedule(on int32) {
	s := &d.streams[on]
	if s.busy || s.head == len(s.activities) {
		return
	}
	index := s.activities[s.head]
	j, all := &d.jobs[index], d.timeline.Activities
	ready := j.submitted + d.latency(j)
	if s.head > 0 {
		before := s.activities[s.head-1]
		ready = max(ready, all[before].End+d.gap(&d.jobs[before], j))
	}
	for _, join := range d.timeline.Joins[j.firstJoin:] {
		if join.Activity != index {
			break
		} else if d.jobs[join.After].state != finished {
			d.held = append(d.held, on)
			return
		}
		ready = max(ready, all[join.After].End+max(d.costs.Join.Duration(), d.gap(&d.jobs[join.After], j)))
	}
	s.busy = true
	d.events.push(event{at: ready, kind: becomesReady, activity: index})
}

func (d *device) latency(j *job) time.Duration {
	if j.uses == processors {
		return d.costs.KernelLatency.Duration()
	}
	return d.costs.CopyLatency.Duration()
}

// gap is the least time between two activities that follow one another.
func (d *device) gap(before, next *job) time.Duration {
	switch afterKernel, isKernel := before.uses == processors, next.uses == processors; {
	case next.followsNode:
		return d.costs.GraphGap.Duration()
	case afterKernel && next.inGraph:
		return d.costs.ReplayGap.Duration()
	case afterKernel && isKernel && len(d.engines[uploadEngine].queue)+len(d.engines[downloadEngine].queue) > 0:
		return d.costs.BusyLinkGap.Duration()
	case afterKernel && isKernel:
		return d.costs.KernelGap.Duration()
	case afterKernel:
		return d.costs.KernelToCopy.Duration()
	case isKernel:
		return d.costs.CopyToKernel.Duration()
	}
	return d.costs.CopyGap.Duration()
}

func (d *device) step() {
	e := d.events.pop()
	d.now = e.at
	switch j := &d.jobs[e.activity]; {
	case e.kind == waveEnds:
		d.endWave(e)
	case e.kind == transferEnds:
		d.endTransfer(e)
	case e.kind == pacedEnds:
		d.finish(e.activity)
	case j.uses == processors:
		d.waiting = append(d.waiting, e.activity)
		d.placeBlocks()
	case j.uses == hostPaced:
		d.start(e.activity)
		d.events.push(event{at: d.now + j.work, kind: pacedEnds, activity: e.activity})
	default:
		d.queueTransfer(e.activity)
	}
}

func (d *device) start(activity int32) {
	d.jobs[activity].state, d.timeline.Activities[activity].Start = started, d.now
}

func (d *device) finish(activity int32) {
	d.jobs[activity].state, d.timeline.Activities[activity].End = finished, d.now
	on := d.timeline.Activities[activity].Stream
	d.streams[on].head++
	d.streams[on].busy = false
	// schedule puts back the streams that are still held, never ahead of this loop.
	held := d.held
	d.held = d.held[:0]
	for _, other := range held {
		d.schedule(other)
	}
	d.schedule(on)
}
