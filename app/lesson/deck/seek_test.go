package deck

import (
	"math"
	"strings"
	"testing"
	"time"

	"syncscope/app/lesson"
	"syncscope/internal/prose"
)

func TestPlayingGoesForwardInTimeAndEndsWithEmptyQueues(t *testing.T) {
	const frames = 200
	for _, id := range lesson.IDs() {
		w := start(t, id).Walk()
		for range 2 {
			at := time.Duration(math.MinInt64)
			for frame := range frames + 1 {
				want := float64(frame) / frames
				w.Seek(want)
				if now := w.moment().At; now < at || math.Abs(w.Progress()-want) > 1e-9 || w.narration() == "" {
					t.Fatalf("%s: %v is at %v and %v, after %v", id, want, w.Progress(), now, at)
				}
				at = w.moment().At
			}
			if !w.AtEnd() || queued(w) != 0 {
				t.Errorf("%s ends with %d in its queues", id, queued(w))
			}
			w.Switch()
		}
	}
}

func TestPlayingShowsTheQueueFillAndDrain(t *testing.T) {
	w := start(t, "slow-cpu").Walk()
	for _, point := range []struct {
		progress     float64
		fewest, most int
		blocked      bool
	}{{0.1, 10, 25, false}, {0.45, 70, 86, false}, {0.75, 35, 55, true}, {0.98, 1, 8, true}} {
		w.Seek(point.progress)
		if n := queued(w); n < point.fewest || n > point.most || w.moment().Blocked != point.blocked {
			t.Errorf("%d are queued at %+v: %+v", n, point, w.moment())
		}
	}
}

func TestStepsGoOnFromWhereTheScrubberWasLeft(t *testing.T) {
	w := start(t, "slow-cpu").Walk()
	for _, from := range []float64{0.001, 0.3, 0.8} {
		for name, move := range map[string]func(){
			"on": w.Forward, "on a line": w.NextLine, "back": w.Backward, "back a line": w.PreviousLine,
		} {
			w.Seek(from)
			move()
			if w.partway != 0 || (w.Progress() > from) != strings.HasPrefix(name, "on") {
				t.Errorf("%s from %v leads to %v", name, from, w.Progress())
			}
		}
	}
}

func TestTheHighlightIsWhatTheLessonIsAbout(t *testing.T) {
	for id, want := range map[string]string{
		"slow-cpu":      "y.cpu() cannot return yet",
		"stale-read":    "still in the queue",
		"missing-wait":  "Nothing makes that work wait for batch.to, which writes x",
		"record-stream": "Nothing makes that work wait for model(x), which reads x",
		"pin-each-time": "is allocating memory",
		"full-queue":    "The queue is full",
		"copy-bound":    "had nothing to wait for",
		"stream-events": "cudaStreamSynchronize(a) cannot return yet",
		"cold-start":    "CUDA starts up",
	} {
		w := start(t, id).Walk()
		w.Highlight()
		if told := prose.Plain(w.narration()); !strings.Contains(told, want) || len(w.line()) != 1 {
			t.Errorf("%s, at line %v: %s", id, w.line(), told)
		}
	}
}
