package app

import (
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"syncscope/app/export"
	"syncscope/app/lesson/deck"
	"syncscope/app/uitest"
	"syncscope/widgets/chart"
)

// strike sends plain keys where the driver would.
func (s *sitting) strike(keys ...fyne.KeyName) {
	for _, key := range keys {
		if focused := s.Canvas().Focused(); focused != nil {
			focused.TypedKey(&fyne.KeyEvent{Name: key})
		} else {
			s.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
		}
		s.idle()
	}
}

func (s *sitting) slideSays(words string) bool {
	return strings.Contains(string(s.lessons.figure().Layout(4000, chart.Style{}).SVG()), words)
}

func TestALessonHidesItsResultUntilThePrediction(t *testing.T) {
	m := &machine{hasGPU: true}
	s := sit(t, m)
	s.turnTo(s.lessons)
	s.strike(fyne.KeyReturn, fyne.KeyRight, fyne.KeySpace)
	s.expect("Commit to a prediction first")
	if s.slideSays("MEASURED") || s.results() != nil {
		t.Fatal("the result is on show, or can be exported, before the prediction")
	}
	s.strike(fyne.Key1, fyne.KeyReturn)
	if !s.slideSays("You chose “Nearly all of it”") || !s.slideSays("recorded earlier") || !s.slideSays("SIMULATED") {
		t.Error("the reveal lacks the verdict, the recording or the simulation")
	}
	if s.strike(fyne.KeyLeft, fyne.Key3); s.lessons.open.deck.Mark() != chart.Incorrect {
		t.Error("the prediction was changed after the reveal")
	}
	s.strike(fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyRight)
	if subject, _ := s.results().document(); subject != export.OfComparison || m.gpuJobs.Load() != 0 {
		t.Errorf("Export offers the %s, after %d GPU jobs", subject, m.gpuJobs.Load())
	}
	if s.press("Run"); m.gpuJobs.Load() != 2 || !s.slideSays("Test GPU") {
		t.Errorf("Run made %d GPU jobs and shows %q", m.gpuJobs.Load(), s.lessons.open.deck.Source().Name())
	}
}

func TestARemoteReachesEverySlideAndEscapeLeaves(t *testing.T) {
	s := sit(t, &machine{})
	s.turnTo(s.lessons)
	s.strike(fyne.KeyF5, fyne.KeyPageDown)
	seen := map[deck.Stage]bool{}
	for range 30 {
		if s.lessons.selected == 0 {
			seen[s.lessons.open.deck.Stage()] = true
			s.strike(fyne.KeyPageDown)
		}
	}
	if len(seen) != int(deck.Takeaway)+1 || s.lessons.selected != 1 || s.toolbar.content.Visible() || !s.FullScreen() {
		t.Errorf("saw %v, and is at lesson %d", seen, s.lessons.selected)
	}
	if s.strike(fyne.KeyEscape); !s.toolbar.content.Visible() || s.FullScreen() {
		t.Error("Escape did not leave the presentation")
	}
}

func TestALessonFileOpensWithoutAnotherWorkloadsRecording(t *testing.T) {
	text, err := os.ReadFile("../assets/lessons/slow-cpu.toml")
	if err != nil {
		t.Fatal(err)
	}
	s := sitWith(t, &machine{}, "", writeFile(t, "mine.toml", strings.Replace(string(text), "1.18 ms", "1 us", 1)))
	s.strike(fyne.Key3, fyne.KeyReturn)
	if s.slideSays("MEASURED") || !s.slideSays("does not bear the lesson out") {
		t.Error("a changed lesson shows the old recording, or hides that its answer fails")
	}
	s.open(writeFile(t, "bad.toml", strings.Replace(string(text), "answer = 3", "answer = 4", 1)))
	s.idle()
	s.expect("predict.answer: give the number of the right choice, from 1 to 3")
}

func TestTheTableOfExpressionsIsSearched(t *testing.T) {
	s := sit(t, &machine{})
	s.turnTo(s.lessons)
	s.strike(fyne.KeyUp, fyne.KeyReturn)
	if s.lessons.search.SetText("nonzero"); !s.slideSays("mask.nonzero()") || s.slideSays("len(t)") {
		t.Error("the search did not narrow the table")
	}
}

func TestEverySlideFitsAProjectorAndTheWindow(t *testing.T) {
	s := sit(t, &machine{})
	s.turnTo(s.lessons)
	for _, presenting := range []bool{false, true} {
		s.lessons.present(presenting)
		s.Resize(fyne.NewSize(1280, 720))
		s.lessons.showList()
		s.expectFit(1)
		for i := range s.lessons.shelf {
			s.lessons.take(i)
			s.idle()
			d := s.lessons.open.deck
			d.Choose((d.Lesson.Prediction.Answer + 1) % len(d.Lesson.Prediction.Choices))
			d.Reveal()
			for stage := range deck.Takeaway + 1 {
				s.lessons.goTo(stage)
				s.expectFit(map[bool]float64{false: 1, true: 1.3}[presenting])
			}
		}
	}
}

func (s *sitting) expectFit(leastZoom float64) {
	s.t.Helper()
	if zoom, fits := s.lessons.slide.Fit(); !fits || zoom < leastZoom {
		s.t.Errorf("%s, presenting %v: fits %v at a zoom of %.2f", s.lessons.title(), s.lessons.presenting, fits, zoom)
	}
}

func TestANoteEndsWithItsSlideAndTheTableScrollsFromItsField(t *testing.T) {
	s := sit(t, &machine{})
	s.turnTo(s.lessons)
	s.strike(fyne.KeyReturn)
	s.press("Run")
	s.expect("Simulated: no GPU was used")
	if s.strike(fyne.KeyHome, fyne.KeyUp, fyne.KeyReturn); s.toolbar.status.String() != "" {
		t.Errorf("over the table, the toolbar says %q", s.toolbar.status)
	}
	content := uitest.All[*container.Scroll](s.Canvas())[0]
	if s.strike(fyne.KeyDown); s.Canvas().Focused() != fyne.Focusable(s.lessons.search) || content.Offset.Y == 0 {
		t.Error("Down in the search field did not scroll the table")
	}
	if s.strike(fyne.KeyPageUp); !s.lessons.table || content.Offset.Y != 0 {
		t.Error("Page Up did not go back to the table's top")
	}
}
