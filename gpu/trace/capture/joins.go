package capture

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

const (
	// handover is how soon work starts, or a sync returns, once what held it has ended.
	handover = 100 * time.Microsecond
	// heldBack is a delay that launch latency does not explain.
	heldBack = 20 * time.Microsecond
)

// queue is the work of one stream, in order.
type queue struct {
	work   []int32
	issued []time.Duration // never decreasing
	joins  []join          // by position
	waits  []time.Duration // when it is known to have been made to wait
}

// join holds a stream, from a position on, behind work on another.
type join struct {
	position, after    int32
	since              time.Duration // when the program asked for it
	inferred, implicit bool
}

// fillQueues takes work with no recorded launch as issued with the work before
// it, which is true of graphs and of what was queued before recording began.
func (b *builder) fillQueues() {
	const always = -time.Hour
	b.queues = make([]queue, len(b.streams.rows))
	b.position = make([]int32, len(b.Work))
	for i := range b.Work {
		q := &b.queues[b.Work[i].Stream]
		issued := always
		if b.issuer[i] != none {
			issued = b.calls[b.issuer[i]].Start
		} else if len(q.issued) > 0 {
			issued = q.issued[len(q.issued)-1]
		}
		b.position[i] = int32(len(q.work))
		q.work, q.issued = append(q.work, int32(i)), append(q.issued, issued)
	}
	for _, q := range b.queues {
		for i := len(q.issued) - 2; i >= 0; i-- {
			q.issued[i] = min(q.issued[i], q.issued[i+1])
		}
	}
}

// streamsOf yields the streams that a call's process used.
func (b *builder) streamsOf(c *call) iter.Seq[int32] {
	process := b.process(c.Thread)
	return func(yield func(int32) bool) {
		for i, id := range b.streams.rows {
			if id.Process == process && len(b.queues[i].work) > 0 && !yield(int32(i)) {
				return
			}
		}
	}
}

// lastIssued is the last work queued on a stream by a time, or none. Work with
// no recorded launch counts only if it had started by the deadline.
func (b *builder) lastIssued(stream int32, by, deadline time.Duration) int32 {
	q := &b.queues[stream]
	count := upTo(q.issued, by)
	if count > 0 && b.issuer[q.work[count-1]] == none {
		known := upTo(q.issued, q.issued[count-1]-1)
		if b.issuer[q.work[known]] != none {
			known++
		}
		count = max(known, sort.Search(count, func(i int) bool { return b.Work[q.work[i]].Start >= deadline }))
	}
	if count == 0 {
		return none
	}
	return q.work[count-1]
}

// releaser is the work, queued by a time, whose end best explains something going ahead at a moment.
func (b *builder) releaser(c *call, except int32, by, moment, within time.Duration) int32 {
	best := int32(none)
	for stream := range b.streamsOf(c) {
		q := &b.queues[stream]
		ended := sort.Search(upTo(q.issued, by), func(i int) bool { return b.Work[q.work[i]].End > moment+skew/10 })
		if stream == except || ended == 0 {
			continue
		}
		if miss := moment - b.Work[q.work[ended-1]].End; miss <= within {
			best, within = q.work[ended-1], miss
		}
	}
	return best
}

// findJoins recovers the order between streams: from sync records, then from
// the legacy default stream's rule, then from timing.
func (b *builder) findJoins() {
	b.waits = map[int64][]time.Duration{}
	for i := range b.calls {
		if c := &b.calls[i]; c.api == apiWait {
			b.noteWait(c)
		}
	}
	for _, times := range b.waits {
		slices.Sort(times)
	}
	for stream := range b.queues {
		q := &b.queues[stream]
		slices.Sort(q.waits)
		byPosition := func(x, y join) int { return cmp.Compare(x.position, y.position) }
		slices.SortStableFunc(q.joins, byPosition)
		recorded := q.joins
		for at := range int32(len(q.work)) {
			var ready time.Duration
			for ; len(recorded) > 0 && recorded[0].position == at; recorded = recorded[1:] {
				ready = max(ready, b.Work[recorded[0].after].End)
			}
			b.explainDelay(int32(stream), at, ready)
		}
		slices.SortStableFunc(q.joins, byPosition)
	}
}

func (b *builder) noteWait(c *call) {
	stream := b.streamOf(c)
	if stream == none {
		b.waits[b.process(c.Thread)] = append(b.waits[b.process(c.Thread)], c.Start)
		return
	}
	q := &b.queues[stream]
	q.waits = append(q.waits, c.Start)
	position, deadline := upTo(q.issued, c.Start), b.Work[len(b.Work)-1].End
	if position < len(q.work) {
		deadline = b.Work[q.work[position]].Start
	}
	if after, exact := b.eventWork(c, deadline); after != none && b.Work[after].Stream != stream {
		q.joins = append(q.joins, join{position: int32(position), after: after, since: c.Start, inferred: !exact})
	}
}

// eventWork is the work that the event of a sync record stands for, if the
// record says and it was over by the deadline.
func (b *builder) eventWork(c *call, deadline time.Duration) (work int32, exact bool) {
	if c.sync == none || b.Syncs[c.sync].EventStream == none {
		return none, false
	}
	sync := b.Syncs[c.sync]
	when, exact := b.recorded[sync.EventRecord]
	if exact = exact && sync.EventRecord != 0; !exact {
		when = c.Start
	}
	if work = b.lastIssued(sync.EventStream, when, deadline); work == none || b.Work[work].End > deadline+skew {
		return none, false
	}
	return work, exact
}

// lastWait is when a stream was, or may have been, last made to wait within a span.
func (b *builder) lastWait(stream int32, in Span) (last time.Duration, found bool) {
	for _, times := range [][]time.Duration{b.queues[stream].waits, b.waits[b.streams.rows[stream].Process]} {
		if count := upTo(times, in.End); count > 0 && times[count-1] >= in.Start {
			last, found = max(last, times[count-1]), true
		}
	}
	return last, found
}

// explainDelay looks for what held back work that could have started earlier.
// Timing alone is no evidence, as streams also compete for the GPU: the program
// must have made a stream wait since this one's previous work was queued.
func (b *builder) explainDelay(stream, at int32, ready time.Duration) {
	q := &b.queues[stream]
	work := q.work[at]
	if b.issuer[work] == none {
		return
	}
	c, start := &b.calls[b.issuer[work]], b.Work[work].Start
	since := Span{0, c.Start}
	if ready = max(ready, c.Start); at > 0 {
		ready, since.Start = max(ready, b.Work[q.work[at-1]].End), q.issued[at-1]
	}
	if start-ready <= heldBack {
		return
	}
	ready = b.joinLegacy(c, stream, at, ready)
	if wait, found := b.lastWait(stream, since); found && start-ready > heldBack {
		if after := b.releaser(c, stream, wait, start, handover); after != none && b.Work[after].End > ready {
			q.joins = append(q.joins, join{position: at, after: after, since: wait, inferred: true})
		}
	}
}

// joinLegacy orders the legacy default stream and blocking streams behind each other.
func (b *builder) joinLegacy(c *call, stream, at int32, ready time.Duration) time.Duration {
	q, id := &b.queues[stream], b.streams.rows[stream]
	kind, start, free := b.kinds[id], b.Work[q.work[at]].Start, ready
	if kind == NonBlocking {
		return ready
	}
	for other := range b.streamsOf(c) {
		otherID := b.streams.rows[other]
		if otherKind := b.kinds[otherID]; otherKind == NonBlocking || otherKind == kind || otherID.Device != id.Device {
			continue
		}
		if after := b.lastIssued(other, c.Start, start); after != none && b.Work[after].End > ready && b.Work[after].End <= start {
			q.joins = append(q.joins, join{position: at, after: after, since: c.Start, implicit: true})
			free = max(free, b.Work[after].End)
		}
	}
	return free
}

func (b *builder) joins() (all []timeline.Join) {
	for _, q := range b.queues {
		for _, j := range q.joins {
			if int(j.position) < len(q.work) {
				all = append(all, timeline.Join{Activity: q.work[j.position], After: j.after, Implicit: j.implicit, Inferred: j.inferred})
			}
		}
	}
	slices.SortStableFunc(all, func(x, y timeline.Join) int { return cmp.Compare(x.Activity, y.Activity) })
	return all
}
