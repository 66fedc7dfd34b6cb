package account

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

// MaxGap is the longest pause in awaited work that still counts as waiting.
const MaxGap = 50 * time.Microsecond

// What a copy call can plausibly spend beside its transfer. The rates, in bytes
// a nanosecond, are several times slower than the slowest hosts measured.
const (
	copyOverhead    = 200 * time.Microsecond
	slowestStaging  = 0.5
	slowestFaulting = 0.1
)

// Span is a stretch of a call that belongs to one part of the CPU bar.
type Span struct {
	Start, End time.Duration
	Part       Part
}

// Awaited is an activity that ran while a call waited for it.
type Awaited struct {
	Activity   int32
	Start, End time.Duration // the part of it that the call waited through
	Inferred   bool
}

// Explain cuts one call into spans, and lists the work that it waited for, by start.
func (x *Index) Explain(call int32) ([]Span, []Awaited) { return x.Classifier().Explain(call) }

// Classifier holds the result for one call, in slices that the next call reuses.
type Classifier struct {
	*Index
	spans   []Span
	awaited []Awaited
	queued  Queued
	cursor  time.Duration
	coarse  bool // only the spans are wanted, so one entry may stand for a whole run of awaited work
}

// Classifier returns one for a goroutine of its own.
func (x *Index) Classifier() *Classifier { return &Classifier{Index: x} }

// Explain is Index.Explain, with results that last until the next call.
func (c *Classifier) Explain(call int32) ([]Span, []Awaited) {
	c.classify(call)
	return c.spans, c.awaited
}

// PartOf is where a call's time goes when it does not wait for any work.
func (x *Index) PartOf(index int32) Part {
	call := &x.Timeline.Calls[index]
	if call.Kind == timeline.Copy && x.issued[index].last != timeline.None {
		// On an idle stream, a prefetch moves its pages during the call.
		if own := &x.Timeline.Activities[x.issued[index].last]; own.Memory == timeline.Managed && own.Start < call.End {
			return Copy
		}
	}
	return plainPart[call.Kind]
}

// PlainPart is PartOf for a usual call of a kind.
func PlainPart(kind timeline.CallKind) Part { return plainPart[kind] }

var plainPart = [...]Part{
	timeline.Launch: Launch, timeline.Copy: Launch, timeline.Sync: Launch, timeline.Enqueue: Launch,
	timeline.Framework: Launch, timeline.Alloc: Alloc, timeline.Free: Alloc, timeline.Startup: Alloc,
	timeline.HostCopy: Copy, timeline.Work: Work, timeline.Sleep: Work, timeline.Read: Work, timeline.Write: Work,
}

func (c *Classifier) classify(index int32) {
	call := &c.Timeline.Calls[index]
	c.spans, c.awaited = c.spans[:0], c.awaited[:0]
	c.queued = Queued{}
	c.cursor = call.Start
	c.extend(call.Entered(), Launch)
	if c.mirrorsWaits(call) {
		c.classifyMirror(call)
		return
	}

	switch call.Returns {
	case timeline.AtOnce:
		if holder := c.Holder(index); holder != timeline.None {
			c.awaitHolder(holder, call.End)
		} else {
			c.awaitQueue(index)
		}
	case timeline.WhenDone:
		c.awaitLinks(index, call.End)
	case timeline.WhenStaged:
		c.awaitStaging(index)
	}
	if call.Kind == timeline.Copy && call.Returns != timeline.AtOnce {
		c.awaitStagingMemory(index)
	}
	for _, work := range c.awaited {
		c.bridge(work.Start, MaxGap, Wait, &c.Timeline.Activities[work.Activity])
		c.extend(work.End, Wait)
	}

	switch {
	case call.Kind == timeline.Copy && call.Returns != timeline.AtOnce:
		c.finishCopy(index)
	case call.Kind == timeline.Sync && call.End-c.cursor > MaxGap:
		c.extend(call.End, Unexplained)
	default:
		c.extend(call.End, c.PartOf(index))
	}
}

// extend gives the time from the cursor until end, if there is any, to a part.
func (c *Classifier) extend(end time.Duration, part Part) {
	if end <= c.cursor {
		return
	}
	if last := len(c.spans) - 1; last >= 0 && c.spans[last].Part == part {
		c.spans[last].End = end
	} else {
		c.spans = append(c.spans, Span{c.cursor, end, part})
	}
	c.cursor = end
}

// bridge covers the time until an activity starts. A short gap belongs to part.
// So does a long one while other work holds the hardware that the activity needs.
func (c *Classifier) bridge(end, short time.Duration, part Part, next *timeline.Activity) {
	if end-c.cursor > short {
		rivals := c.rivals(next)
		for _, rival := range rivals.intervals[rivals.from(c.cursor):] {
			if rival.start >= end {
				break
			} else if rival.start-c.cursor > MaxGap {
				c.extend(rival.start, Unexplained)
			}
			if part == Wait {
				c.noteQueued(next, min(rival.end, end)-c.cursor)
			}
			c.extend(min(rival.end, end), part)
		}
		if end-c.cursor > MaxGap {
			c.extend(end, Unexplained)
		}
	}
	c.extend(end, part)
}

func (c *Classifier) noteQueued(held *timeline.Activity, length time.Duration) {
	if held.Kind.IsTransfer() {
		c.queued.ForEngine += max(length, 0)
	} else {
		c.queued.ForGPU += max(length, 0)
	}
}

// await collects what runs before end, of an activity and those before it on its stream.
func (c *Classifier) await(last int32, end time.Duration, inferred bool) {
	stream := &c.streams[c.Timeline.Activities[last].Stream]
	first, to := stream.runningFrom(c.cursor), int(c.position[last])
	for i := first; i <= to; i++ {
		activity := &c.Timeline.Activities[stream.activities[i]]
		if activity.Start >= end {
			break
		}
		if activity.End <= c.cursor {
			i = max(i, c.skipFinished(stream, i, to)-1)
			continue
		}
		work := Awaited{stream.activities[i], max(activity.Start, c.cursor), min(activity.End, end), inferred}
		if runEnd := min(int(stream.runEnds[i]), to); c.coarse && stream.reach[runEnd] <= end {
			work.End, i = stream.reach[runEnd], runEnd
		}
		c.awaited = append(c.awaited, work)
	}
}

// skipFinished is the position to go on from, after work that was over when the call began. One long
// activity can stand before thousands of those, so it passes to the longest, or else to the last few.
func (c *Classifier) skipFinished(stream *streamIndex, from, to int) int {
	const few = 16
	begun := from + sort.Search(to+1-from, func(i int) bool { return c.Timeline.Activities[stream.activities[from+i]].Start > c.cursor })
	longest := sort.Search(begun, func(i int) bool { return stream.reach[i] >= stream.reach[begun-1] })
	if longest > from {
		return min(longest, begun-few)
	}
	return begun - few
}

func (c *Classifier) awaitLinks(call int32, end time.Duration) {
	links := c.LinksOf(call)
	for _, link := range links {
		c.await(link.Activity, end, link.Inferred)
	}
	if len(links) > 1 {
		c.sortAwaited()
	}
}

func (c *Classifier) sortAwaited() {
	slices.SortFunc(c.awaited, func(a, b Awaited) int { return cmp.Compare(a.Start, b.Start) })
}

// finishCopy gives the rest of a copy call to the copy, as far as its size can explain it.
func (c *Classifier) finishCopy(index int32) {
	call := &c.Timeline.Calls[index]
	plausible := copyOverhead
	if issued := c.issued[index]; issued.last != timeline.None { // ROCm does some copies with a kernel
		first, own := &c.Timeline.Activities[issued.first], &c.Timeline.Activities[issued.last]
		c.bridge(min(first.Start, call.End), c.LeadIn(own), Copy, own)
		c.extend(min(own.End, call.End), Copy)
		plausible += time.Duration(float64(own.Bytes) / slowestFaulting)
	}
	if call.End-c.cursor > plausible {
		c.extend(call.End, Unexplained)
	}
	c.extend(call.End, Copy)
}

// LeadIn is the longest that a copy call can plausibly take to start its transfer.
// A profiler's record of a transfer begins with its first staged chunk.
func (x *Index) LeadIn(own *timeline.Activity) time.Duration {
	staging := time.Duration(float64(own.Bytes) / slowestStaging)
	if x.Known.FromFirstChunk {
		staging = min(staging, max(time.Duration(stagingChunk/slowestStaging), own.Duration()))
	}
	return copyOverhead + staging
}

// sum adds up the spans that lie in a range.
func (c *Classifier) sum(start, end time.Duration) (cpu CPU) {
	for _, span := range c.spans {
		*cpu.at(span.Part) += max(min(span.End, end)-max(span.Start, start), 0)
	}
	return cpu
}
