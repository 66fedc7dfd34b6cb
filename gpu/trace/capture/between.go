package capture

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

// Where calls have stacks, there are no ops to say what a thread did between them. A short gap is the
// way down to the next call. A longer one is told by its samples, or if it had none, by those that fell
// between the same two stacks at other times.

const (
	pythonDispatch = 100 * time.Microsecond
	nativeDispatch = 10 * time.Microsecond
	// slowDispatch is the most that a line which makes CUDA calls may spend between them, and still be launching.
	slowDispatch = time.Millisecond
)

// stay is a part of a gap that a thread spent at one line.
type stay struct {
	Span
	stack int32
}

// passage is the gaps between calls with two given stacks.
type passage struct{ from, to int32 }

// prepareSamples drops those that were taken while a frame was being linked in, and so lack its callers.
// They show as the few of a thread's that have none of the user's code.
func (b *builder) prepareSamples() {
	votes := make([]int, len(b.threads.rows))
	for _, s := range b.Samples {
		if b.inUsersCode(s) {
			votes[s.Thread]++
		} else {
			votes[s.Thread]--
		}
	}
	b.Samples = slices.DeleteFunc(b.Samples, func(s Sample) bool { return votes[s.Thread] > 0 && !s.Asleep && !b.inUsersCode(s) })

	b.Samples = sortedByThread(b.Samples, len(b.threads.rows), func(s *Sample) int32 { return s.Thread },
		func(x, y Sample) int { return cmp.Compare(x.At, y.At) })
}

func (b *builder) samplesIn(thread int32, in Span) []Sample {
	before := func(moment time.Duration) int {
		return sort.Search(len(b.Samples), func(i int) bool {
			s := &b.Samples[i]
			return s.Thread > thread || (s.Thread == thread && s.At >= moment)
		})
	}
	from := before(in.Start)
	return b.Samples[from:max(from, before(in.End))]
}

// samplesFor tells a gap of a thread. A pool's worker that mostly sleeps outside the user's code waits for
// the main thread to hand it work, so that thread's samples say what took the time.
func (b *builder) samplesFor(thread int32, gap Span) []Sample {
	own, idle := b.samplesIn(thread, gap), 0
	for _, s := range own {
		if s.Asleep && !b.inUsersCode(s) {
			idle++
		}
	}
	process := b.process(thread)
	if main, known := b.threads.index[ThreadID{process, process}]; known && 2*idle > len(own) {
		return b.samplesIn(main, gap)
	}
	return own
}

func (b *builder) inUsersCode(s Sample) bool { return !b.frameAt(b.where[s.Stack].shown).Library }

func (b *builder) isDispatch(gap time.Duration, next *call) bool {
	if b.where[next.Stack].python == 0 {
		return gap <= nativeDispatch
	}
	return gap <= pythonDispatch
}

// eachGap visits the pairs of neighbouring calls of which the second has a stack.
func (b *builder) eachGap(visit func(previous, next *call)) {
	for _, calls := range b.byThread {
		for i := 1; i < len(calls); i++ {
			if calls[i].Stack != 0 && !calls[i].joined {
				visit(&calls[i-1], &calls[i])
			}
		}
	}
}

// findLeads gives each call the time before it that its own line spent on the way to it.
func (b *builder) findLeads() {
	if len(b.where) == 1 {
		return
	}
	b.findUsualStays()
	b.eachGap(func(previous, next *call) {
		gap := next.Start - previous.End
		if b.isDispatch(gap, next) {
			next.lead = gap
			return
		}
		stays := b.staysBetween(previous, next)
		switch {
		case gap >= slowDispatch:
		case next.backward && previous.Stack != 0 && b.inOnePass(previous, next):
			next.lead = gap
		case len(stays) == 1 && b.sameLine(stays[0].stack, next.Stack):
			next.lead = gap
		}
	})
}

func (b *builder) sameLine(stack, other int32) bool { return b.lineOf(stack) == b.lineOf(other) }

// inOnePass reports whether no other thread of the process made a call between two of autograd's.
func (b *builder) inOnePass(previous, next *call) bool {
	for _, calls := range b.byThread {
		at := sort.Search(len(calls), func(i int) bool { return calls[i].Start >= previous.End })
		if at == len(calls) || calls[at].backward || b.process(calls[at].Thread) != b.process(next.Thread) {
			continue
		}
		if calls[at].Start < next.Start {
			return false
		}
	}
	return true
}

func (b *builder) findUsualStays() {
	type sighting struct {
		passage
		shown int32
	}
	counts, most := map[sighting]int{}, map[passage]int{}
	b.usualStays = map[passage]int32{}
	b.eachGap(func(previous, next *call) {
		gap := Span{previous.End, next.Start}
		if b.isDispatch(gap.length(), next) {
			return
		}
		for _, sample := range b.samplesFor(next.Thread, gap) {
			seen := sighting{passage{previous.Stack, next.Stack}, b.where[sample.Stack].shown}
			counts[seen]++
			if counts[seen] > most[seen.passage] {
				most[seen.passage] = counts[seen]
				b.usualStays[seen.passage] = sample.Stack
			}
		}
	})
}

// staysBetween divides the gap between two calls halfway between samples that differ in the user's code.
func (b *builder) staysBetween(previous, next *call) (stays []stay) {
	gap := Span{previous.End, next.Start - next.lead}
	if gap.length() <= 0 {
		return nil
	}
	samples := b.samplesFor(next.Thread, gap)
	usual := b.usualStays[passage{previous.Stack, next.Stack}]
	if usual != 0 && (gap.length() < slowDispatch || len(samples) == 0) {
		return []stay{{gap, usual}}
	}
	for i, sample := range samples {
		start := gap.Start
		if i > 0 {
			last := &stays[len(stays)-1]
			if b.where[last.stack].shown == b.where[sample.Stack].shown {
				continue
			}
			start = (samples[i-1].At + sample.At) / 2
			last.End = start
		}
		stays = append(stays, stay{Span{start, gap.End}, sample.Stack})
	}
	return stays
}

// emitStays names a gap by its lines, and reports whether it could.
func (e *emitter) emitStays(previous, next *call) bool {
	if next.Stack == 0 {
		return false
	}
	if next.backward {
		return e.emitWithinBackward(previous, next)
	}
	stays := e.staysBetween(previous, next)
	for _, s := range stays {
		at := e.lineOf(s.stack)
		e.emitBackward(s.Start)
		if len(e.backward) > 0 && e.backward[0].Start < s.End && e.sameLine(s.stack, e.backward[0].stack) {
			e.emitSleepInBackward(s)
			continue
		}
		kind := timeline.Work
		if next.Start-previous.End < slowDispatch && e.sameLine(s.stack, previous.Stack) {
			kind = timeline.Framework
		}
		if at.label != 0 {
			e.stack = s.stack
			e.fill(s.Span, kind, e.places.add(at))
		}
	}
	if len(stays) > 0 {
		e.emitBackward(next.Start - next.lead)
	}
	return len(stays) > 0
}

// emitWithinBackward gives a long gap of autograd's thread to the line that called backward.
func (e *emitter) emitWithinBackward(previous, next *call) bool {
	at := e.lineOf(next.Stack)
	if at.label == 0 || !e.sameLine(previous.Stack, next.Stack) || !e.inOnePass(previous, next) {
		return false
	}
	e.stack = e.where[next.Stack].shown
	e.fill(Span{previous.End, next.Start - next.lead}, timeline.Work, e.places.add(at))
	return true
}

// emitSleepInBackward mirrors autograd's thread: its launches, and all else between them as host work.
func (e *emitter) emitSleepInBackward(s stay) {
	for len(e.backward) > 0 && e.backward[0].Start < s.End && e.cursor < s.End {
		next := e.backward[0]
		e.stack = e.where[s.stack].shown
		e.fill(Span{s.Start, next.Start}, timeline.Work, e.backwardPlace(s.stack))
		e.emitBackward(min(next.End+1, s.End))
	}
}

// loopStart is when the program went round its loop between two calls, as far as samples tell.
func (b *builder) loopStart(previous, next *call) time.Duration {
	if next.Stack != 0 {
		whole := b.roundBetween(previous.Stack, next.Stack)
		for _, s := range b.staysBetween(previous, next) {
			if r := b.roundBetween(previous.Stack, s.stack); r.back && b.where[r.to].depth <= b.where[whole.to].depth {
				return s.Start
			}
		}
	}
	return b.withOp(next).Start
}
