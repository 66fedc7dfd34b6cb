package deck

import (
	"slices"
	"strings"
	"testing"

	"syncscope/app/lesson"
	"syncscope/gpu/timeline"
	"syncscope/internal/prose"
	"syncscope/widgets/chart"
)

// wordsOn is a slide's text, run by run.
func wordsOn(slide chart.Figure, width float64) string {
	var words []string
	for _, piece := range slide.Layout(width, chart.Style{Palette: chart.Light()}).Sheet() {
		words = append(words, strings.TrimSpace(piece.Text))
	}
	return strings.Join(words, " ")
}

func slideAt(d *Deck, stage Stage) chart.Figure {
	d.Reveal()
	d.GoTo(stage)
	return d.Slide(true)
}

func TestTheCPUIsFreeOnlyBetweenLines(t *testing.T) {
	const frames = 100
	for _, id := range lesson.IDs() {
		w := start(t, id).Walk()
		for range 2 {
			for frame := 1; frame < frames; frame++ {
				if w.Seek(float64(frame) / frames); w.moment().State == "" {
					t.Fatalf("%s: the CPU is free %s", id, w.moment().Doing)
				}
			}
			for w.Seek(0); int(w.call) < len(w.calls())-2; {
				w.Forward()
				call, next := w.calls()[w.call], w.calls()[w.call+1]
				within := w.inCall() || call.Kind == timeline.Startup ||
					(call.Step == next.Step && call.Iteration == next.Iteration)
				if within && w.moment().State == "" {
					t.Fatalf("%s: the CPU is free %s", id, w.moment().Doing)
				}
			}
			w.Switch()
		}
	}
}

func TestALongCallIsToldWhileItLasts(t *testing.T) {
	d := start(t, "stream-events")
	w := d.Walk()
	w.call, w.partway = 3, 0.5
	words := wordsOn(slideAt(d, StepThrough), 900)
	if !strings.Contains(words, "busy") || !strings.Contains(words, "is at work, which takes the CPU 8.0") {
		t.Errorf("inside: %s", words)
	}
	w.Forward()
	if words := wordsOn(slideAt(d, StepThrough), 900); !strings.Contains(words, "free") {
		t.Errorf("after: %s", words)
	}
}

func TestAFaultingKernelIsInItsQueueOnce(t *testing.T) {
	d := start(t, "managed-memory")
	for range d.Sources() {
		d.NextSource()
		w := d.Walk()
		var states []string
		for frame := range 1000 {
			w.Seek(float64(frame) / 1000)
			if queued(w) > 1 {
				t.Fatalf("%d are queued at %v", queued(w), w.moment().At)
			}
			for _, q := range slices.Concat(w.moment().Queues(w.run().Timeline)...) {
				if q.Running {
					states = append(states, map[bool]string{true: "faulting", false: "running"}[q.Faulting])
				}
			}
		}
		if states = slices.Compact(states); !slices.Equal(states, []string{"faulting", "running"}) {
			t.Errorf("%s: the kernel is %q", d.Source().Name(), states)
		}
	}
}

func TestTheWalkSaysWhatHoldsWorkUp(t *testing.T) {
	for id, want := range map[string]string{
		"double-buffer": "consume waits for stream copy",
		"priority":      "of that, other streams' kernels have the GPU",
	} {
		d := start(t, id)
		d.Walk().Highlight()
		words := wordsOn(slideAt(d, StepThrough), 900)
		if !strings.Contains(words, want) || strings.Contains(words, "iteration") {
			t.Errorf("%s, after its loop: %s", id, words)
		}
	}
}

func TestWaitStreamIsOneLineWithOneTimer(t *testing.T) {
	d := start(t, "record-stream")
	if words := wordsOn(slideAt(d, Reveal), 900); strings.Count(words, "wait_stream") != 1 {
		t.Error(words)
	}
	if rows := chart.StepRows(d.Source().Main.Breakdown, 0); len(rows) != 4 {
		t.Errorf("the table has %d rows for four lines", len(rows))
	}
	w := d.Walk()
	w.NextLine()
	w.NextLine()
	const want = "made later work on the default stream wait for the event on stream side"
	if told := prose.Plain(w.narration()); !strings.Contains(told, want) || w.moment().State != "" {
		t.Errorf("the second line: %s", told)
	}
	if w.PreviousLine(); w.call != 0 {
		t.Errorf("the line before ends with call %d", w.call)
	}
}

func TestAWriteShowsNoTime(t *testing.T) {
	d := start(t, "overwritten-source")
	for range d.Sources() {
		d.NextSource()
		words := wordsOn(slideAt(d, Compare), 900)
		named, told := strings.Count(words, "staging.copy_(batch)"), strings.Count(words, "time not modelled")
		if named != 2 || told != 2 || strings.Contains(words, "host work") {
			t.Errorf("%s: %s", d.Source().Name(), words)
		}
		if row := chart.StepRows(d.Source().Main.Breakdown, 0)[0]; row.Host != 0 {
			t.Errorf("%s: the table has %v", d.Source().Name(), row.Host)
		}
	}
}

func TestTheTakeawaySaysThatTheFasterOriginalIsWrong(t *testing.T) {
	for id, want := range map[string]bool{"missing-wait": true, "double-buffer": false} {
		if words := wordsOn(slideAt(start(t, id), Takeaway), 900); strings.Contains(words, "has a race") != want {
			t.Errorf("%s: %s", id, words)
		}
	}
}
