package widgets

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

func TestALongFieldShowsItsStartAndTakesAClickAtAnyHeight(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(NewTheme(nil))
	input := NewInput("", nil)
	window := test.NewTempWindow(t, Column(0, input))
	window.Resize(fyne.NewSize(200, 100))
	input.Put(strings.Repeat("long ", 40))
	var columns []int
	for _, y := range []float32{2, input.Size().Height - 2} {
		window.Canvas().Focus(input)
		window.Canvas().Unfocus()
		input.MouseDown(&desktop.MouseEvent{Button: desktop.MouseButtonPrimary, PointEvent: fyne.PointEvent{Position: fyne.NewPos(36, y)}})
		columns = append(columns, input.CursorColumn)
		window.Canvas().Unfocus()
	}
	if columns[0] != 5 || columns[1] != 5 || input.MinSize().Width > 200 {
		t.Errorf("clicks after the first word went to columns %v, in a field that wants %v", columns, input.MinSize())
	}
}

func TestAPageReportsEveryMove(t *testing.T) {
	test.NewTempApp(t)
	last, moves := Gap(0, 10), 0
	page := NewPage(Column(0, Gap(0, 1000), last))
	test.NewTempWindow(t, page).Resize(fyne.NewSize(200, 200))
	page.OnScrolled(func() { moves++ })
	page.Reveal(last)
	page.Reveal(last)
	page.Scroll(-0.5)
	if page.RevealPart(0, 10); moves != 3 {
		t.Errorf("%d of 3 moves were reported", moves)
	}
}
