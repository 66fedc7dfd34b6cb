package deck

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/internal/account"
	"syncscope/internal/order"
)

// timeShare is the part of the scrubber that goes by the clock. The rest is shared equally among the calls:
// by the clock alone, launches of microseconds would fill the queues too fast to be seen.
const timeShare = 0.6

// mark is how far along the walk a call ends, from 0 to 1.
func (w *Walk) mark(call int32) float64 {
	calls := w.calls()
	if call == beforeStart {
		return 0
	}
	elapsed, whole := calls[call].End-calls[0].Start, calls[len(calls)-1].End-calls[0].Start
	return timeShare*float64(elapsed)/float64(max(whole, 1)) + (1-timeShare)*float64(call+1)/float64(len(calls))
}

// stretch is the time from the end of the call before to the end of the current one.
func (w *Walk) stretch() (from, to time.Duration) {
	calls := w.calls()
	if w.call == 0 {
		return calls[0].Start, calls[0].End
	}
	return calls[w.call-1].End, calls[w.call].End
}

// Progress is how far the walk has come, from 0 to 1.
func (w *Walk) Progress() float64 {
	if w.AtStart() {
		return 0
	}
	part := 1.0
	if from, to := w.stretch(); w.partway > 0 {
		part = w.partway
	} else if w.inWait() {
		part = float64(w.moment().At-from) / float64(to-from)
	}
	before := w.mark(w.call - 1)
	return before + part*(w.mark(w.call)-before)
}

// Seek goes to any point of the walk, as Progress counts them. That is mostly inside a call.
func (w *Walk) Seek(progress float64) {
	last := len(w.calls()) - 1
	w.waiting, w.partway = false, 0
	switch {
	case progress <= 0:
		w.call = beforeStart
	case progress >= 1:
		w.call = int32(last)
	default:
		w.call = int32(sort.Search(last, func(call int) bool { return w.mark(int32(call)) >= progress }))
		before := w.mark(w.call - 1)
		w.partway = min(1, (progress-before)/(w.mark(w.call)-before))
	}
}

// Highlight goes to the one stop that says most: a race, or else a typical call of the costliest line.
func (w *Walk) Highlight() {
	call, found := w.firstRace()
	if !found {
		call = w.typicalCall(w.costliestStep())
	}
	w.call, w.waiting, w.partway = call, !found, 0
	if part := account.PlainPart(w.calls()[call].Kind); !found && !w.waits() && part != analysis.Launch {
		w.partway = stopShare // a long call is best seen from inside
	}
}

func (w *Walk) firstRace() (call int32, found bool) {
	if races := order.Races(w.run().Timeline); len(races) > 0 {
		return races[0].Second.Call, true
	}
	for i, call := range w.calls() {
		if account.IsTouch(call) && w.touchesTooSoon(int32(i)) {
			return int32(i), true
		}
	}
	return 0, false
}

// costliestStep leaves out the CPU's own work, which shows nothing of the queues. It is the closing wait only where
// that is most of the run, since that is no line of the program's.
func (w *Walk) costliestStep() analysis.StepTime {
	cost := func(step analysis.StepTime) time.Duration {
		const closingDiscount = 4
		if step.Closing {
			return step.Host / closingDiscount
		}
		return step.Host - step.CPU.Work
	}
	byCost := func(a, b analysis.StepTime) int { return cmp.Compare(cost(a), cost(b)) }
	return slices.MaxFunc(w.run().Breakdown.Steps, byCost)
}

// typicalCall is the one in which half of a step's time has passed. The longest would often be a fluke.
func (w *Walk) typicalCall(step analysis.StepTime) (typical int32) {
	var passed time.Duration
	for i, call := range w.calls() {
		if call.Step == step.Step && passed <= step.Host/2 {
			typical = int32(i)
			passed += w.run().Analysis.Stall(typical).Host
		}
	}
	return typical
}
