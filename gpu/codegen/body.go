package codegen

import (
	"fmt"

	"syncscope/gpu/program"
	"syncscope/gpu/workload"
)

// dialect spells a plan in one language.
type dialect interface {
	newWriter() *writer // at the depth of the set-up
	setUp(w *writer)    // what is made once, before every run
	begin(w *writer)    // a run's own variables, and its timers
	end(w *writer)      // what a run cleans up after its timers

	loop(counter string, count int) string // the head of a block; the counter may be empty
	every(period int) string               // likewise
	onStream(s *step) string               // likewise; empty if the calls name their stream
	chooseLane(w *writer)
	describe(w *writer, s *step)
	perform(w *writer, s *step) // once
	lap(w *writer, number int, label string)
}

// writeBody writes one run: the steps in their loops, each followed by its timer.
func writeBody(w *writer, p *plan, d dialect) {
	d.begin(w)
	iterations := ""
	if p.Iterations > 1 || p.needs.Lanes || p.has(func(s *step) bool { return s.Period() > 1 }) {
		iterations = d.loop("i", p.Iterations)
		w.gap()
	}
	w.block(iterations, func() {
		if p.needs.Lanes {
			d.chooseLane(w)
		}
		for _, s := range p.steps {
			if s.graph == nil || s.leadsGraph() {
				writeStep(w, p, d, s)
			}
		}
	})
	finish := &step{Step: workload.Step{Op: workload.Sync}, number: len(p.steps) + 1}
	d.describe(w, finish)
	d.perform(w, finish)
	d.lap(w, finish.number, program.FinishLabel)
	d.end(w)
}

func writeStep(w *writer, p *plan, d dialect, s *step) {
	condition, label := "", p.text(s.Title())
	if s.Period() > 1 {
		condition = d.every(s.Period())
	}
	if s.Untimed {
		label += " (untimed)"
	}
	d.describe(w, s)
	w.block(condition, func() {
		w.block(d.onStream(s), func() {
			if s.leadsGraph() {
				d.perform(w, s)
			} else {
				repeat(w, d, s, func() { d.perform(w, s) })
			}
		})
		d.lap(w, s.number, label)
	})
}

func repeat(w *writer, d dialect, s *step, body func()) {
	head := ""
	if s.Repeats() > 1 {
		head = d.loop("", s.Repeats())
	}
	w.block(head, body)
}

// comment says what a step is for, above its calls.
func (p *plan) comment(w *writer, s *step) {
	w.gap()
	switch {
	case s.number > len(p.steps):
		w.sentence("Whatever no step waited for")
	case s.leadsGraph():
		for _, member := range s.graph {
			w.sentence(p.caption(member) + ", in a graph")
		}
	default:
		w.sentence(p.caption(s))
	}
}

func (p *plan) caption(s *step) string {
	if s.Label == "" {
		return fmt.Sprintf("%d. %s", s.number, p.text(p.Describe(s.Step)))
	}
	return fmt.Sprintf("%d. %s: %s", s.number, p.text(s.Label), p.text(p.Describe(s.Step)))
}
