package handout

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"syncscope/app/internal/course"
	"syncscope/app/internal/exercise"
	"syncscope/app/lesson"
	"syncscope/widgets/chart"
)

func pagesOf(t *testing.T, kind Kind, c *course.Course) []*chart.Drawing {
	t.Helper()
	pages, err := layOut(t.Context(), kind, c)
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// squeezed drops all white space, which the layout is free to change, and the backquotes round code.
func squeezed(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "")), "")
}

func wordsOn(pages []*chart.Drawing) string {
	var words strings.Builder
	for _, page := range pages {
		for _, piece := range page.Sheet() {
			words.WriteString(piece.Text)
		}
	}
	return squeezed(words.String())
}

func TestEachHandoutTellsWhatItShouldAndNoMore(t *testing.T) {
	full, _ := course.ByID("full")
	for kind, size := range map[Kind]paper{Slides: projector, Worksheet: a4, Key: a4} {
		pages := pagesOf(t, kind, full)
		for i, page := range pages {
			if page.Width != size.width || page.Height != size.height || len(page.Missing()) > 0 {
				t.Errorf("%s, page %d: %v×%v, lacking %q", kind, i+1, page.Width, page.Height, page.Missing())
			}
		}
		words := wordsOn(pages)
		expect := func(text string, in ...Kind) {
			t.Helper()
			if want := slices.Contains(in, kind); strings.Contains(words, squeezed(text)) != want {
				t.Errorf("the %s should have %q: %t", kind, text, want)
			}
		}
		for _, item := range full.Items() {
			expect(item.Title(), Slides, Worksheet, Key)
			if e := item.Exercise; e != nil {
				expect(e.Story, Slides, Worksheet)
				expect(e.Goal.Text, Slides, Worksheet, Key)
				expect(e.Hints[0], Key)
				expect(e.Takeaway, Key)
				continue
			}
			expect(item.Lesson.Prediction.Question, Slides, Worksheet, Key)
			expect(item.Lesson.Takeaway.Fill(lesson.Runs{}), Slides, Key)
		}
		expect("One solution", Key)
		expect("With one copy engine", Slides, Key)
		expect("MEASURED", Slides, Key)
		expect("does not bear the lesson out")
		expect("…") // every name has room
	}
}

func TestTheQuestionsSlideDoesNotMarkTheAnswer(t *testing.T) {
	l, _ := lesson.ByID("slow-cpu")
	pages := pagesOf(t, Slides, OfLessons(l.Title, l))
	if first := wordsOn(pages[:1]); len(pages) != 6 || !strings.Contains(first, "3Lessthan1%") {
		t.Errorf("%d slides, and the first says %q", len(pages), first)
	}
}

func TestNothingIsCutFromALongLessonOrExercise(t *testing.T) {
	l, _ := lesson.ByID("slow-cpu")
	l.Code.Text = strings.Repeat("x = 1\n", 600) + "the_end()"
	built, _ := exercise.ByID("fix-the-race")
	e := *built
	e.Starter = e.Starter.Clone()
	e.Starter.Steps = slices.Repeat(e.Starter.Steps, 50)
	e.Starter.Steps[199].Label = "last_step()"

	for _, kind := range []Kind{Slides, Worksheet} {
		page := pagesOf(t, kind, OfLessons(l.Title, l))
		for _, drawn := range page {
			for _, piece := range drawn.Sheet() {
				if piece.Y > drawn.Height {
					t.Fatalf("%s: %q is off its page", kind, piece.Text)
				}
			}
		}
		if !strings.Contains(wordsOn(page), "the_end()") {
			t.Errorf("the %s lost the listing's end", kind)
		}
	}
	pages := pagesOf(t, Worksheet, course.Of(&e))
	if len(pages) < 4 || pages[0].Height != a4.height || !strings.Contains(wordsOn(pages), "last_step()") {
		t.Errorf("200 steps took %d pages, the first %v high", len(pages), pages[0].Height)
	}
}

func TestWriteWarnsOfMissingCharactersAndLeavesNothingWhenCancelled(t *testing.T) {
	l, _ := lesson.ByID("slow-cpu")
	taught, path := OfLessons("🦆", l), filepath.Join(t.TempDir(), "sheet.PDF")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Write(cancelled, path, Worksheet, taught)
	if _, missing := os.Stat(path); !errors.Is(err, context.Canceled) || missing == nil {
		t.Errorf("cancelled: %v, and the file: %v", err, missing)
	}
	if warning, err := Write(t.Context(), path, Worksheet, taught); err != nil || !strings.Contains(warning, "🦆") {
		t.Errorf("%q, %v", warning, err)
	}
}
