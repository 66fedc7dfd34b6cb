package deck

import (
	"syncscope/app/lesson"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
)

const beforeStart = -1

// Walk is a position in a run. It stops after each call, and also inside each
// call that waits. Every source of a lesson makes the same calls, so the
// position holds when the source changes.
type Walk struct {
	deck    *Deck
	fixed   bool
	call    int32
	waiting bool    // inside the call; it counts only where this source's call waits
	partway float64 // after a Seek, how much of the call has passed; 0 at a stop
}

func (w *Walk) run() *result.Result {
	if w.fixed {
		return w.deck.Source().Fixed
	}
	return w.deck.Source().Main
}

func (w *Walk) code() lesson.Code {
	if w.fixed {
		return w.deck.Lesson.Fix.Code
	}
	return w.deck.Lesson.Code
}

func (w *Walk) calls() []timeline.Call { return w.run().Timeline.Calls }

func (w *Walk) waits() bool {
	return w.call != beforeStart && w.run().Analysis.Stall(w.call).CPU.Wait > 0
}

func (w *Walk) inWait() bool { return w.waiting && w.waits() }

func (w *Walk) inCall() bool { return w.partway > 0 || w.inWait() }

// Fixed reports whether the walk is through the fixed program.
func (w *Walk) Fixed() bool { return w.fixed }

// Switch starts again, in the other of the two programs.
func (w *Walk) Switch() { *w = Walk{deck: w.deck, fixed: !w.fixed, call: beforeStart} }

// AtStart reports whether no call has been made.
func (w *Walk) AtStart() bool { return w.call == beforeStart }

// AtEnd reports whether the last call has returned.
func (w *Walk) AtEnd() bool { return int(w.call) == len(w.calls())-1 && !w.inCall() }

// Forward goes to the next stop.
func (w *Walk) Forward() {
	if w.inCall() {
		w.waiting, w.partway = false, 0
	} else if !w.AtEnd() {
		w.call, w.waiting = w.call+1, true
	}
}

// Backward goes to the stop before.
func (w *Walk) Backward() {
	if w.partway == 0 && !w.waiting && w.waits() {
		w.waiting = true
	} else if !w.AtStart() {
		w.call, w.waiting, w.partway = w.call-1, false, 0
	}
}

// NextLine goes forward past the calls that one line repeats, to its first wait or else its last call.
func (w *Walk) NextLine() {
	wasWaiting := w.inCall() && w.waits()
	w.Forward()
	_, last := w.repeats()
	if wasWaiting {
		w.call = last
	}
	for w.call < last && !w.inWait() {
		w.Forward()
	}
	if !w.inCall() && w.continues(w.call+1) {
		w.Forward()
	}
}

// PreviousLine goes back to the end of the line before.
func (w *Walk) PreviousLine() {
	first, _ := w.repeats()
	if first == beforeStart {
		return
	}
	if w.continues(first) {
		first--
	}
	w.call, w.waiting, w.partway = first-1, false, 0
}

// continues reports a call whose step is the second half of a line.
func (w *Walk) continues(call int32) bool {
	return int(call) < len(w.calls()) && w.run().Breakdown.Step(w.calls()[call].Step).Continues
}

// repeats is the stretch of like calls, by one step in one iteration, around the current one.
func (w *Walk) repeats() (first, last int32) {
	if first, last = w.call, w.call; w.AtStart() {
		return first, last
	}
	calls := w.calls()
	alike := func(i int32) bool {
		a, b := calls[i], calls[w.call]
		return a.Step == b.Step && a.Iteration == b.Iteration && a.Kind == b.Kind && a.Buffer == b.Buffer
	}
	for first > 0 && alike(first-1) {
		first--
	}
	for int(last) < len(calls)-1 && alike(last+1) {
		last++
	}
	return first, last
}
