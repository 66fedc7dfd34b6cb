package replay

import (
	"cmp"
	"slices"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/internal/account"
	"syncscope/internal/hardware"
)

// pace is why an activity started when it did.
type pace struct {
	issuedAt time.Duration // inside its call
	latency  time.Duration // after that
	onStream time.Duration // after the work before it
	across   time.Duration // after its joins
	delay    time.Duration // after all of those
	overlap  time.Duration // as in hardware.Job

	after   int32 // the activity whose end set its start, or none for its launch
	uses    hardware.Resource
	staging bool // its latency and delay are the staging of its own copy
	queued  bool // it waited for its resource, and its delay only keeps its place in that queue
	midway  bool // it got room while that activity still ran, and its delay is a part of that one's time
	backlog bool // it is behind work from before the recording, so no sooner launch starts it sooner
}

// longAgo stands for the end of work that there is none of.
const longAgo = -10_000 * time.Hour

// findPaces goes through the activities in the order that they started.
func (g *Recording) findPaces() {
	t := g.timeline
	g.paces = make([]pace, len(t.Activities))
	for i := range int32(len(g.paces)) {
		g.paces[i].issuedAt = g.issuedAt(i)
	}

	g.joins = withJoins(t.Joins, t.Facts.MoreJoins)
	p := pacer{Recording: g, usual: g.usualLags(), users: newUsers(g), lastJoin: g.lastJoins(), seen: make([]bool, len(t.Devices))}
	for _, activity := range g.index.ByStart {
		p.pace(activity)
	}
	g.joins = withJoins(g.joins, p.roomJoins)
}

func withJoins(joins, more []timeline.Join) []timeline.Join {
	if len(more) == 0 {
		return joins
	}
	joins = slices.Concat(joins, more)
	slices.SortStableFunc(joins, func(a, b timeline.Join) int { return cmp.Compare(a.Activity, b.Activity) })
	return joins
}

// issuedAt takes work with no recorded launch as queued long before, unless nothing stands before it.
func (g *Recording) issuedAt(index int32) time.Duration {
	activity := &g.timeline.Activities[index]
	switch {
	case activity.Call == none && g.index.Before(index) == none:
		return activity.Start
	case activity.Call == none:
		return longAgo
	case g.manners[activity.Call].is(awaitsWork | awaitsOwn):
		return g.timeline.Calls[activity.Call].Entered()
	}
	return max(min(g.timeline.Calls[activity.Call].End, activity.Start), g.queuesFrom(activity.Call))
}

// lastJoins is, for each activity, the one among its joins that ended last, or none.
func (g *Recording) lastJoins() []int32 {
	last := slices.Repeat([]int32{none}, len(g.paces))
	for _, join := range g.joins {
		if g.doneAt(join.After) > g.doneAt(last[join.Activity]) {
			last[join.Activity] = join.After
		}
	}
	return last
}

func (g *Recording) doneAt(activity int32) time.Duration {
	if activity == none {
		return longAgo
	}
	return g.index.DoneAt(activity)
}

// pacer is the state of findPaces.
type pacer struct {
	*Recording
	usual     lags
	users     *users
	lastJoin  []int32
	seen      []bool // each device has run something
	roomJoins []timeline.Join
	running   []int32 // a workload's kernels, the oldest first; some may have ended
}

func (p *pacer) pace(index int32) {
	activity, pace := &p.timeline.Activities[index], &p.paces[index]
	before, joined := p.index.Before(index), p.lastJoin[index]
	pace.staging = activity.Call != none && activity.Kind.IsTransfer() && p.manners[activity.Call].is(awaitsWork|awaitsOwn)
	pace.latency = min(p.usual.latency(activity, pace.staging), activity.Start-pace.issuedAt)
	pace.onStream = min(p.usual.gap(p.timeline, before, index), activity.Start-p.doneAt(before))
	pace.across = min(p.usual.across, activity.Start-p.doneAt(joined))

	ready, lag := pace.issuedAt+pace.latency, &pace.latency
	pace.after = none
	if at := p.doneAt(before) + pace.onStream; at >= ready {
		ready, lag, pace.after = at, &pace.onStream, before
	}
	if at := p.doneAt(joined) + pace.across; at > ready {
		ready, lag, pace.after = at, &pace.across, joined
	}

	device := p.timeline.Streams[activity.Stream].Device
	late := activity.Start - ready
	switch {
	case p.users.take(index, ready):
	case late <= account.MaxGap:
		*lag += late
	case p.waitedForRoom(index, ready):
	case p.waitedForWave(index):
		pace.delay, pace.midway = late, true
	case pace.staging && late <= p.index.LeadIn(activity):
		pace.delay = late
	case !p.seen[device] && late > longGap:
		pace.staging, pace.backlog = false, true
	default:
		pace.staging, pace.delay = false, late
	}
	p.seen[device] = true
	if p.index.Known.WholeProgram && p.resourceOf(activity) == hardware.Processors {
		p.running = append(p.running, index)
	}
}

// waitedForWave explains a late start by the kernels that were running, if their shares left too little room.
// A kernel that found no room for all its blocks runs them in waves, and no timeline shows where those end.
func (p *pacer) waitedForWave(index int32) bool {
	all := p.timeline.Activities
	activity := &all[index]
	p.running = slices.DeleteFunc(p.running, func(other int32) bool { return all[other].End <= activity.Start })
	wanted := int64(p.shareOf(activity))
	for _, other := range p.running {
		wanted += int64(p.shareOf(&all[other]))
	}
	if p.resourceOf(activity) != hardware.Processors || wanted <= hardware.WholeGPU {
		return false
	}
	p.paces[index].after = p.running[0]
	return true
}

// waitedForRoom explains a late start by other work that ended just before it, where several shared the hardware.
func (p *pacer) waitedForRoom(index int32, ready time.Duration) bool {
	activity, pace := &p.timeline.Activities[index], &p.paces[index]
	rival := p.users.endedLast(index)
	if rival == none || p.doneAt(rival) <= ready || p.doneAt(rival) > activity.Start {
		return false
	}
	gap, longest := activity.Start-p.doneAt(rival), account.MaxGap
	if pace.staging && activity.Start-ready > p.index.LeadIn(activity) {
		longest = p.index.LeadIn(activity)
	}
	if gap > longest {
		return false
	}
	pace.across, pace.after = gap, rival
	p.roomJoins = append(p.roomJoins, timeline.Join{Activity: index, After: rival, Inferred: true})
	return true
}
