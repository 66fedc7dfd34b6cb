package deck

import (
	"fmt"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/account"
	"syncscope/internal/prose"
	"syncscope/widgets/chart"
)

// stopShare is how far into a long stretch a stop inside it lies.
const stopShare = 0.4

// moment is the instant that the walk stands at: a call's end, partway through its longest wait, or where it was sought.
func (w *Walk) moment() chart.Moment {
	if w.AtStart() {
		start, _ := w.run().Timeline.Extent()
		return chart.Moment{At: start, Doing: "about to start"}
	}
	spans, _ := w.run().Analysis.Explain(w.call)
	switch {
	case w.partway > 0:
		from, to := w.stretch()
		return w.momentInside(from+time.Duration(w.partway*float64(to-from)), spans)
	case w.inWait():
		wait := longestWait(spans)
		return w.momentInside(wait.Start+time.Duration(stopShare*float64(wait.End-wait.Start)), spans)
	}
	return w.momentAfter()
}

func longestWait(spans []analysis.Span) (longest analysis.Span) {
	for _, span := range spans {
		if span.Part == analysis.Wait && span.End-span.Start > longest.End-longest.Start {
			longest = span
		}
	}
	return longest
}

func (w *Walk) momentInside(at time.Duration, spans []analysis.Span) chart.Moment {
	t, call := w.run().Timeline, &w.calls()[w.call]
	m := chart.Moment{At: at, Issued: w.call + 1, Doing: w.position("in "), Part: analysis.Work}
	if at < call.Entered() || (w.waitsForRoom() && at < call.End) {
		m.Issued--
	}
	for _, span := range spans {
		if m.Part = account.ShownPart(t, call, span.Part); at < span.End {
			break
		}
	}
	if account.IsClosing(t, call) {
		m.Part = analysis.Done
	}
	if m.Blocked = m.Part == analysis.Wait || m.Part == analysis.Unexplained; m.Blocked {
		m.Doing = w.position("waiting in ")
	}
	m.State = stateOf(call.Kind, m.Part)
	return m
}

// momentAfter has the CPU free only where the call is the last that its line makes.
func (w *Walk) momentAfter() chart.Moment {
	call := &w.calls()[w.call]
	m := chart.Moment{At: call.End, Issued: w.call + 1, Doing: w.position("just after ")}
	switch {
	case account.IsClosing(w.run().Timeline, call):
		m.Part, m.State = analysis.Done, stateOf(call.Kind, analysis.Done)
	case w.lineGoesOn():
		m.Part = account.PlainPart(call.Kind)
		m.State = stateOf(call.Kind, m.Part)
		if w.ordinal() == "" {
			m.Doing = w.position("still in ")
		}
	}
	return m
}

// lineGoesOn reports that the next call is part of the same line of the program.
func (w *Walk) lineGoesOn() bool {
	calls := w.calls()
	if int(w.call) == len(calls)-1 {
		return false
	}
	call, next := calls[w.call], calls[w.call+1]
	if call.Kind == timeline.Startup {
		return true
	}
	return next.Iteration == call.Iteration && (next.Step == call.Step || w.continues(w.call+1))
}

func stateOf(kind timeline.CallKind, part analysis.Part) string {
	switch {
	case kind == timeline.Sleep:
		return "asleep"
	case part == analysis.Wait || part == analysis.Unexplained:
		return "blocked"
	case part == analysis.Done:
		return "done"
	}
	return "busy"
}

func (w *Walk) position(lead string) string {
	t, call := w.run().Timeline, w.calls()[w.call]
	switch {
	case call.Kind == timeline.Startup:
		return "starting CUDA"
	case t.Steps[call.Step].Added:
		return "past the last line"
	case w.ordinal() != "":
		return lead + w.named(t.Label(call.Step)) + ", call " + w.ordinal()
	}
	return lead + w.named(t.Label(call.Step))
}

// ordinal is "3 of 100" for a call that its line repeats, and else empty.
func (w *Walk) ordinal() string {
	first, last := w.repeats()
	if first == last {
		return ""
	}
	return units.Count(int(w.call-first+1)) + " of " + units.Count(int(last-first+1))
}

// named sets a label as code, or else quotes it, so that it does not read as words of the sentence.
func (w *Walk) named(label string) string {
	if prose.Label(label) != label || strings.Contains(w.code().Text, label) {
		return prose.Code(label)
	}
	return "“" + label + "”"
}

// waitsForRoom reports a call that waits, though only to put its work in a full queue.
func (w *Walk) waitsForRoom() bool { return w.calls()[w.call].Returns == timeline.AtOnce && w.waits() }

// place says how far the walk has come.
func (w *Walk) place() string {
	text := "The original"
	if w.fixed {
		text = "With the fix"
	}
	if w.AtStart() {
		return text + " · " + units.Plural(len(w.calls()), "call")
	}
	if w.inLoop() {
		text += fmt.Sprintf(" · iteration %d of %s", w.calls()[w.call].Iteration+1, units.Count(w.run().Workload.Iterations))
	}
	start, _ := w.run().Timeline.Extent()
	return text + " · at " + units.Duration(w.moment().At-start)
}

// inLoop is false for a step that runs in the last iteration alone: in the listing, it comes after the loop.
func (w *Walk) inLoop() bool {
	call, iterations := w.calls()[w.call], w.run().Workload.Iterations
	return iterations > 1 && !w.run().Timeline.Steps[call.Step].Added && w.step(call).Every != iterations
}

// line is the line of code that the CPU is at, if the listing shows it.
func (w *Walk) line() []int {
	lines := w.code().StepLines(*w.run().Workload)
	if !w.AtStart() && w.calls()[w.call].Kind == timeline.Startup {
		return lines[:1]
	}
	if w.AtStart() || int(w.calls()[w.call].Step) >= len(lines) {
		return nil
	}
	return []int{lines[w.calls()[w.call].Step]}
}
