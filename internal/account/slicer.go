package account

import (
	"math"
	"time"

	"syncscope/gpu/timeline"
)

// slicer cuts a scope wherever the step, the CPU's part or the GPU's occupation changes, and gathers equal slices.
// It is given the thread's time in order, as the tally comes by it.
type slicer struct {
	device occupations
	now    time.Duration // all before it is sliced

	places  []place // beside Tally.Steps
	between place   // the time in no call

	last       *timeline.Call
	pass, met  int // the passes so far, and the places met in this one
	passStart  time.Duration
	visitStart time.Duration // of the run of calls from one step
}

// place is the slices of one step, or of several that are drawn as one.
type place struct {
	step   int32 // in Timeline.Steps, or timeline.None
	cells  []cell
	inPass mean // where it falls in a pass
	turn   turn
}

// cell is a column while it is summed.
type cell struct {
	cpu    Part
	gpu    Occupation
	inStep mean     // where it falls in a visit to its step
	extent interval // the earliest and the latest that it falls there
}

// mean is where some stretches of time lie on average, each weighted by its length, and how far they spread.
type mean struct {
	time    time.Duration
	offsets float64 // their integral over the time
	squares float64 // likewise
}

func meanOf(start, end time.Duration) mean {
	length, middle := float64(end-start), float64(start+end)/2
	return mean{end - start, length * middle, length * (middle*middle + length*length/12)}
}

func (m *mean) add(other mean) {
	m.time += other.time
	m.offsets += other.offsets
	m.squares += other.squares
}

func (m *mean) offset() float64 { return m.offsets / float64(m.time) }

// spread is the standard deviation.
func (m *mean) spread() float64 {
	return math.Sqrt(max(m.squares/float64(m.time)-m.offset()*m.offset(), 0))
}

func (p *place) add(slice cell) {
	for i := range p.cells {
		if c := &p.cells[i]; c.cpu == slice.cpu && c.gpu == slice.gpu {
			c.inStep.add(slice.inStep)
			c.extent = interval{min(c.extent.start, slice.extent.start), max(c.extent.end, slice.extent.end)}
			return
		}
	}
	p.cells = append(p.cells, slice)
}

func (e *Tally) newSlicer() *slicer {
	start := e.Scope.Start
	s := &slicer{
		device:     e.device.occupationsFrom(start),
		now:        start,
		places:     make([]place, len(e.Steps)),
		between:    place{step: timeline.None},
		passStart:  start,
		visitStart: start,
	}
	for i := range s.places {
		s.places[i].step = e.Steps[i].Step
	}
	return s
}

// sliceCall slices the time until a call, and then the call, which must be the one last accounted for.
func (e *Tally) sliceCall(call *timeline.Call) {
	s := e.slicer
	s.advance(&s.between, Work, call.Start, false)
	newPass := s.last != nil && s.last.Iteration != call.Iteration
	if newPass {
		s.passStart = s.now
		s.pass, s.met = s.pass+1, 0
	}
	if newPass || s.last == nil || s.last.Step != call.Step {
		s.visitStart = s.now
	}
	s.last = call

	into, pause := &s.places[e.row[call.Step]], IsPause(e.Timeline, call)
	if into.turn.visit(s.pass, s.met) {
		s.met++
	}
	for _, span := range e.spans {
		s.advance(into, ShownPart(e.Timeline, call, span.Part), min(span.End, e.Scope.End), pause)
	}
}

// sliceEnd slices the time after the last call.
func (e *Tally) sliceEnd() {
	s := e.slicer
	if done := e.afterHostSpan(); done.end > done.start {
		s.advance(&s.between, Work, done.start, false)
		s.advance(&s.between, Done, done.end, false)
	}
	s.advance(&s.between, Work, e.Scope.End, false)
}

// advance gives the time until end to a place. In a pause, the GPU's idle time is no part of the wall time.
func (s *slicer) advance(into *place, cpu Part, end time.Duration, pause bool) {
	for s.now < end {
		gpu, until := s.device.at(s.now)
		until = min(until, end)
		if !pause || gpu != Idling {
			inStep := interval{s.now - s.visitStart, until - s.visitStart}
			into.add(cell{cpu, gpu, meanOf(inStep.start, inStep.end), inStep})
			into.inPass.add(meanOf(s.now-s.passStart, until-s.passStart))
		}
		s.now = until
	}
}
