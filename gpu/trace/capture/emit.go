package capture

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

// Labels of time that is no call of the user's.
const (
	backwardLabel = "backward (on the autograd thread)"
	overheadLabel = "profiler overhead"
	recorderLabel = "recorder overhead"
)

// emitter writes the rows of one thread.
type emitter struct {
	*builder
	thread   int32 // in the capture
	row      int32 // in the timeline
	passes   []time.Duration
	cursor   time.Duration
	stack    int32    // of the rows that are being written
	backward []stay   // when autograd launched for this thread
	regions  []Region // those not yet passed
	rename   func(int32) int32
	addsUp   []bool // for each of the capture's names
}

func (b *builder) emit() {
	names := &table[string]{}
	names.add("")
	rename := b.renamer(names)
	threads, addsUp := b.listThreads(), b.findNamesThatAddUp()
	b.out.Calls = make([]timeline.Call, 0, 3*len(b.calls))
	// Autograd's threads come first: the thread that called backward spends that time launching too.
	backward := map[int64][]stay{}
	for _, autograd := range []bool{true, false} {
		for row, thread := range threads {
			if b.out.Facts.Threads[row].Autograd != autograd {
				continue
			}
			process, from := b.process(thread), len(b.out.Calls)
			e := emitter{builder: b, thread: thread, row: int32(row), passes: b.passes[process], rename: rename, addsUp: addsUp}
			if !autograd {
				e.backward, backward[process] = backward[process], nil
				slices.SortFunc(e.backward, func(x, y stay) int { return cmp.Compare(x.Start, y.Start) })
			}
			if e.emitThread(); autograd {
				backward[process] = append(backward[process], launching(b.out.Calls[from:])...)
			}
		}
	}
	b.emitWork(rename)
	b.emitRegions(threads, rename)
	b.out.Steps, b.out.Names = b.steps(), names.rows
}

func (e *emitter) emitThread() {
	calls := e.byThread[e.thread]
	e.regions = e.regionsOf(e.thread)
	for i := range calls {
		c := &calls[i]
		around := e.withOp(c)
		if i+1 < len(calls) {
			next := &calls[i+1]
			if around.End = min(around.End, next.Start); next.op != none && next.op != c.op {
				around.End = min(around.End, e.Regions[next.op].Start)
			}
		}
		if !c.joined {
			if i == 0 || !e.emitStays(&calls[i-1], c) {
				e.emitGap(around.Start)
			}
			e.stack = c.Stack
			e.emitWithLead(c, around.Start)
		}
		e.emitFramework(Span{c.End, around.End}, c.place)
	}
	if len(e.backward) > 0 {
		e.emitBackward(slices.MaxFunc(e.backward, func(x, y stay) int { return cmp.Compare(x.End, y.End) }).End)
	}
}

// emitWithLead makes one row of a plain launch and its line's way to it, which halves the rows of a long recording.
func (e *emitter) emitWithLead(c *call, from time.Duration) {
	plain := c.lead > 0 && c.kind() == timeline.Launch && c.returns == timeline.AtOnce && !c.debut && from >= e.cursor
	if !plain || len(e.overheadsIn(Span{from, c.End})) > 0 {
		e.emitFramework(Span{from, c.Start}, c.place)
		e.emitCall(c)
		return
	}
	row := e.emitRow(c, Span{from, c.End})
	row.Lead = c.Start - from
}

// add writes a row from the cursor or its start, whichever is later.
func (e *emitter) add(span Span, kind timeline.CallKind, step int32) *timeline.Call {
	start := max(span.Start, e.cursor)
	e.cursor = max(span.End, start)
	e.out.Calls = append(e.out.Calls, timeline.Call{Start: start, End: e.cursor, Kind: kind, Step: step, Thread: e.row,
		Iteration: int32(max(upTo(e.passes, start)-1, 0)), Stream: none, Buffer: none, Stack: e.stack})
	return &e.out.Calls[len(e.out.Calls)-1]
}

func (e *emitter) fill(span Span, kind timeline.CallKind, step int32) {
	if span.End > max(span.Start, e.cursor) {
		e.add(span, kind, step)
	}
}

// overheadsIn may hold other threads' too; see concerns.
func (b *builder) overheadsIn(span Span) []Overhead {
	from := sort.Search(len(b.Overheads), func(i int) bool { return b.Overheads[i].Start >= span.Start })
	to := from
	for to < len(b.Overheads) && b.Overheads[to].Start < span.End {
		to++
	}
	return b.Overheads[from:to]
}

func (e *emitter) concerns(o Overhead, span Span) bool {
	return o.End <= span.End && (o.Thread == none || o.Thread == e.thread)
}

func (e *emitter) emitOverhead(o Overhead, step int32) {
	if o.Kind == ModuleLoading {
		e.fill(o.Span, timeline.Startup, step)
	} else {
		label := overheadLabel
		if e.Origin == timeline.Recorded {
			label = recorderLabel
		}
		e.fill(o.Span, timeline.Work, e.places.add(place{label: e.Name(label), added: true}))
	}
}

func (e *emitter) emitFramework(span Span, step int32) {
	if span.End <= span.Start {
		return
	}
	for _, o := range e.overheadsIn(span) {
		if e.concerns(o, span) && o.Kind != QueueFull {
			e.fill(Span{span.Start, o.Start}, timeline.Framework, step)
			e.emitOverhead(o, step)
		}
	}
	e.fill(span, timeline.Framework, step)
}

// emitCall splits off overhead, which comes before a call does its job. One in
// the middle of a blocking call is another thread's, or changes nothing.
func (e *emitter) emitCall(c *call) {
	e.emitDrain(c)
	for _, o := range e.overheadsIn(c.Span) {
		switch {
		case !e.concerns(o, c.Span) || c.startup:
		case o.Kind == QueueFull:
			if c.api == apiLaunch && c.first != none {
				c.returns = timeline.WhenDone
				c.queueFull = true
			}
		case c.returns == timeline.AtOnce || o.Start-max(c.Start, e.cursor) <= skew:
			e.emitOverhead(Overhead{Span: Span{c.Start, o.End}, Kind: o.Kind}, c.place)
		}
	}
	e.emitRow(c, c.Span)
}

func (e *emitter) emitRow(c *call, span Span) *timeline.Call {
	c.row = int32(len(e.out.Calls))
	row := e.add(span, c.kind(), c.place)
	row.Name, row.Stream, row.Returns, row.Async = e.rename(c.Name), e.streamOf(c), c.returns, c.async
	return row
}

// renamer returns a function from the capture's names to the timeline's, which has only those in use.
func (b *builder) renamer(names *table[string]) func(int32) int32 {
	renamed := make([]int32, len(b.names.rows))
	return func(name int32) int32 {
		if renamed[name] == 0 {
			renamed[name] = names.add(b.text(name))
		}
		return renamed[name]
	}
}

func (b *builder) emitWork(rename func(int32) int32) {
	b.out.Activities = make([]timeline.Activity, len(b.Work))
	for i := range b.Work {
		w := &b.Work[i]
		b.out.Activities[i] = timeline.Activity{Start: w.Start, End: w.End, Bytes: w.Bytes, Call: none, Step: none,
			Stream: w.Stream, Name: rename(w.Name), Kind: w.Kind, Memory: w.Memory, Migration: w.Migration}
		b.out.Activities[i].Collective = w.Kind == timeline.Kernel && timeline.IsCollective(b.text(w.Name))
		if issuer := b.issuer[i]; issuer != none && !b.calls[issuer].joined {
			b.out.Activities[i].Call, b.out.Activities[i].Step = b.calls[issuer].row, b.calls[issuer].place
		}
	}
}

// emitRegions keeps the regions of the threads that made calls.
func (b *builder) emitRegions(threads []int32, rename func(int32) int32) {
	regions := make([]timeline.Region, 0, len(b.Regions))
	for row, thread := range threads {
		for _, r := range b.regionsOf(thread) {
			region := timeline.Region{Start: r.Start, End: r.End, Thread: int32(row), Name: rename(r.Name)}
			if r.Kind == Frame {
				region.Frame = b.frames.add(b.frameOf(r.Name))
			}
			regions = append(regions, region)
		}
	}
	b.out.Facts.Regions = regions
}

func (b *builder) regionsOf(thread int32) []Region {
	from := sort.Search(len(b.Regions), func(i int) bool { return b.Regions[i].Thread >= thread })
	to := sort.Search(len(b.Regions), func(i int) bool { return b.Regions[i].Thread > thread })
	return b.Regions[from:to]
}
