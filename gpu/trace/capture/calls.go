package capture

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

// slowCall is the length from which a query or a setting is worth a row of its own.
const slowCall = time.Millisecond

// call is an API call that matters, with all that is learnt about it.
type call struct {
	Call
	lead        time.Duration // the time before it that its line spent on the way, where it has a stack
	first, last int32         // its Work, or none
	sync        int32         // in Syncs, or none
	op          int32         // the region that it is part of, or none
	site        int32
	annotation  int32 // the name of the innermost one, or 0
	place       int32
	row         int32 // in the timeline
	api         api
	returns     timeline.Returns
	async       bool
	backward    bool // made by autograd
	startup     bool
	debut       bool // the first launch of a kernel, which may have to load it
	ownWait     bool // a launch that waits for its own kernel
	queueFull   bool // a launch that the profiler saw wait for room
	joined      bool // a sync that is now part of the copy before it
}

// pairCalls keeps the calls that matter, makes them disjoint, and finds their work.
func (b *builder) pairCalls() {
	leaders, syncs := newCorrelationIndex(), newCorrelationIndex() // the first Work, and the Sync, of each
	for i := range int32(len(b.Work)) {
		leaders.keepFirst(b.Work[i].Correlation, i)
	}
	for i := range int32(len(b.Syncs)) {
		syncs.keepFirst(b.Syncs[i].Correlation, i)
	}

	b.issuer = slices.Repeat([]int32{none}, len(b.Work))
	b.recorded = map[Correlation]int32{}
	b.selectCalls(leaders)
	b.calls = make([]call, 0, len(b.Calls))
	for _, raw := range b.Calls {
		at := b.addCall(raw, b.apiOf(raw.Name))
		if leader, issues := leaders.find(raw.Correlation); issues {
			b.issuer[leader] = at
		} else if sync, known := syncs.find(raw.Correlation); known {
			b.calls[at].sync = sync
		} else if b.apiOf(raw.Name) == apiRecord {
			b.recorded[raw.Correlation] = at
		}
	}
	b.Calls = nil
	for i := range int32(len(b.Work)) {
		if leader, known := leaders.find(b.Work[i].Correlation); known && b.issuer[leader] != none {
			b.issuer[i] = b.issuer[leader]
			b.calls[b.issuer[i]].issue(i, b.Work[i].Kind)
		}
	}
	b.splitByThread()
}

// dropProfilerSyncs removes the device syncs that a profiler makes within its own
// work, as Nsight does at exit. They would stretch the program to that moment.
func (b *builder) dropProfilerSyncs() {
	own := map[int32][]Span{} // by thread
	for _, o := range b.Overheads {
		if o.Kind == Profiler && o.Thread != none {
			own[o.Thread] = append(own[o.Thread], o.Span)
		}
	}
	if len(own) == 0 {
		return
	}
	for _, spans := range own {
		slices.SortFunc(spans, func(x, y Span) int { return cmp.Compare(x.Start, y.Start) })
		for i := 1; i < len(spans); i++ {
			spans[i].End = max(spans[i].End, spans[i-1].End) // they nest
		}
	}
	b.Calls = slices.DeleteFunc(b.Calls, func(c Call) bool {
		if b.apiOf(c.Name) != apiDeviceSync {
			return false
		}
		spans := own[c.Thread]
		begun := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= c.Start })
		return begun > 0 && spans[begun-1].End >= c.End
	})
}

// selectCalls drops quick queries, and sorts the rest.
func (b *builder) selectCalls(issuing *correlationIndex) {
	b.Calls = slices.DeleteFunc(b.Calls, func(c Call) bool {
		if b.apiOf(c.Name) > apiSetup || c.length() >= slowCall {
			return false
		}
		_, issues := issuing.find(c.Correlation)
		return !issues
	})
	b.Calls = sortedByThread(b.Calls, len(b.threads.rows), func(c *Call) int32 { return c.Thread }, func(x, y Call) int {
		if x.Start != y.Start {
			return cmp.Compare(x.Start, y.Start)
		}
		return cmp.Or(cmp.Compare(x.Correlation, y.Correlation), cmp.Compare(y.End, x.End))
	})
}

// addCall folds a driver call into the runtime call around it.
func (b *builder) addCall(raw Call, meaning api) int32 {
	if last := len(b.calls) - 1; last >= 0 && b.calls[last].Thread == raw.Thread && raw.Start < b.calls[last].End {
		outer := &b.calls[last]
		if raw.End <= outer.End {
			if meaning == apiLoad {
				b.Overheads = append(b.Overheads, Overhead{raw.Span, raw.Thread, ModuleLoading})
			} else if outer.api == apiOther {
				outer.api = meaning
			}
			return int32(last)
		}
		raw.Start = outer.End
	}
	b.calls = append(b.calls, call{Call: raw, api: meaning, first: none, last: none, sync: none, op: none})
	return int32(len(b.calls) - 1)
}

// issue notes a call's work, which also tells what an unknown function does.
func (c *call) issue(work int32, kind timeline.ActivityKind) {
	if c.first == none {
		c.first = work
	}
	c.last = work
	if c.api == apiOther && kind.IsTransfer() {
		c.api = apiCopyAsync
	} else if c.api == apiOther {
		c.api = apiLaunch
	}
}

func (b *builder) splitByThread() {
	b.byThread = make([][]call, len(b.threads.rows))
	for from, to := 0, 0; from < len(b.calls); from = to {
		thread := b.calls[from].Thread
		for to < len(b.calls) && b.calls[to].Thread == thread {
			to++
		}
		b.byThread[thread] = b.calls[from:to]
	}
}

func (b *builder) process(thread int32) int64 { return b.threads.rows[thread].Process }

// streamOf is the stream that a call is known to use, or none.
func (b *builder) streamOf(c *call) int32 {
	if c.first != none {
		return b.Work[c.first].Stream
	} else if c.sync != none && c.api != apiDeviceSync {
		return b.Syncs[c.sync].Stream
	}
	return none
}
