package capture

import (
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

// linker finds what one blocking call was behind.
type linker struct {
	*builder
	call    *call
	current int32 // the stream that the thread used last, or none
	links   []timeline.Link
}

// link returns a call's links, in a slice that the next call reuses.
func (l *linker) link(c *call) []timeline.Link {
	l.call, l.links = c, l.links[:0]
	switch {
	case c.ownWait:
		l.follow(c.last, false)
	case c.first != none:
		l.followStream(l.Work[c.first].Stream, l.position[c.first], false)
	case c.api == apiDeviceSync || c.api == apiFree:
		l.linkDevice()
	case c.api == apiEventSync:
		l.linkEvent()
	case l.streamOf(c) != none:
		l.linkKnownStream(l.streamOf(c))
	default:
		l.linkLikelyStream()
	}
	return l.links
}

// follow links to work that was not over when the call began, and to all that it is behind.
func (l *linker) follow(work int32, inferred bool) {
	if work == none || l.Work[work].End <= l.call.Start {
		return
	}
	stream, from := l.Work[work].Stream, int32(0)
	link := timeline.Link{Call: l.call.row, Activity: work, Inferred: inferred}
	if at := slices.IndexFunc(l.links, func(k timeline.Link) bool { return l.Work[k.Activity].Stream == stream }); at < 0 {
		l.links = append(l.links, link)
	} else if l.links[at].Activity < work {
		from, l.links[at] = l.position[l.links[at].Activity]+1, link
	} else {
		return
	}
	for _, j := range l.joinsBetween(stream, from, l.position[work]) {
		l.follow(j.after, inferred || j.inferred)
	}
}

// joinsBetween leaves out the joins of work that had started before the call.
func (l *linker) joinsBetween(stream, from, to int32) []join {
	q := &l.queues[stream]
	if len(q.joins) == 0 {
		return nil
	}
	from = max(from, int32(sort.Search(len(q.work), func(i int) bool { return l.Work[q.work[i]].Start >= l.call.Start })))
	first := sort.Search(len(q.joins), func(i int) bool { return q.joins[i].position >= from })
	end := sort.Search(len(q.joins), func(i int) bool { return q.joins[i].position > to })
	return q.joins[first:max(first, end)]
}

// followStream links to all before a position on a stream, and to the waits queued there.
func (l *linker) followStream(stream, position int32, inferred bool) {
	if position > 0 {
		l.follow(l.queues[stream].work[position-1], inferred)
	}
	for _, j := range l.joinsBetween(stream, position, position) {
		if j.since <= l.call.Start {
			l.follow(j.after, inferred || j.inferred)
		}
	}
}

func (l *linker) tail(stream int32) int32 { return l.lastIssued(stream, l.call.Start, l.call.End) }

// explainedUntil is when the last linked work ended.
func (l *linker) explainedUntil() time.Duration {
	until := l.call.Start
	for _, link := range l.links {
		until = max(until, l.Work[link.Activity].End)
	}
	return until
}

// wakeUp is how long after the awaited work a call may return; a sleeping thread is slow to.
func (l *linker) wakeUp() time.Duration { return handover + min(l.call.length()/50, slowCall) }

// deadline is when awaited work must have ended by the device's clock, which drifts in old traces.
func (l *linker) deadline() time.Duration {
	return l.call.End + skew + min(l.call.length()/50, slowCall)
}

// guessing is false where the process has one stream, so there is nothing else to have waited for.
func (l *linker) guessing() bool {
	count := 0
	for range l.streamsOf(l.call) {
		count++
	}
	return count > 1
}

func (l *linker) linkKnownStream(stream int32) {
	since, position := Span{0, l.call.Start}, int32(0)
	if last := l.tail(stream); last != none {
		position = l.position[last] + 1
		since.Start = l.queues[stream].issued[position-1]
	}
	l.followStream(stream, position, false)
	if wait, found := l.lastWait(stream, since); found && l.call.End-l.explainedUntil() > handover {
		l.follow(l.releaser(l.call, stream, wait, l.call.End, l.wakeUp()), true)
	}
}

// linkLikelyStream picks the stream that ran dry just as the call returned, or
// else the thread's own. One that was still busy afterwards cannot be it.
func (l *linker) linkLikelyStream() {
	if l.call.length() <= heldBack && l.guessing() {
		return
	}
	best, within := int32(none), l.wakeUp()
	for stream := range l.streamsOf(l.call) {
		if last := l.tail(stream); last != none && l.Work[last].End <= l.deadline() {
			if miss := (l.call.End - l.Work[last].End).Abs(); miss <= within {
				best, within = last, miss
			}
		}
	}
	if best == none && l.current != none {
		if wait, found := l.lastWait(l.current, Span{0, l.call.Start}); found {
			best = l.releaser(l.call, none, wait, l.call.End, l.wakeUp())
		}
		if last := l.tail(l.current); best == none && last != none && l.Work[last].End <= l.deadline() {
			best = last
		}
	}
	l.follow(best, l.guessing())
}

func (l *linker) linkEvent() {
	if work, exact := l.eventWork(l.call, l.call.End); work != none {
		l.follow(work, !exact)
	} else if (l.call.sync == none || l.Syncs[l.call.sync].EventRecord == 0 || l.Syncs[l.call.sync].EventStream == none) &&
		l.call.length() > heldBack {
		l.follow(l.releaser(l.call, none, l.call.Start, l.call.End, l.wakeUp()), true)
	}
}

// linkDevice takes the device whose work ended last while the call was blocked,
// among those that had none left when it returned.
func (l *linker) linkDevice() {
	ends := map[int64]time.Duration{}
	for stream := range l.streamsOf(l.call) {
		if last, device := l.tail(stream), l.streams.rows[stream].Device; last != none {
			ends[device] = max(ends[device], l.Work[last].End)
		}
	}
	chosen, latest := int64(0), time.Duration(-1)
	for device, end := range ends {
		// A device sync must have waited, whatever the clocks say; a free of nothing need not.
		possible := end <= l.deadline() || (len(ends) == 1 && l.call.api == apiDeviceSync)
		if possible && (end > latest || (end == latest && device < chosen)) {
			chosen, latest = device, end
		}
	}
	for stream := range l.streamsOf(l.call) {
		if latest >= 0 && l.streams.rows[stream].Device == chosen {
			l.follow(l.tail(stream), false)
		}
	}
	for i := range l.links {
		l.links[i].Inferred = false
	}
}
