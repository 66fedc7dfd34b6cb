package widgets

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"syncscope/widgets/chart"
)

func show(t *testing.T, content func() fyne.CanvasObject, width float32) fyne.Canvas {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(NewTheme(new(chart.Light())))
	window := app.NewWindow("")
	window.SetPadded(false)
	window.SetContent(content())
	window.Resize(fyne.NewSize(width, 1400))
	return window.Canvas()
}

func TestTextFitsItsWidthAndLosesNothing(t *testing.T) {
	show(t, func() fyne.CanvasObject { return Gap(0, 0) }, 10)
	p, text := Body.pen(), "it could save 475 µs, in "+strings.Repeat("model.layer", 20)
	for width := float32(60); width < 300; width += 7 {
		lines := p.fit(text, wrap, width)
		if strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Errorf("at %v, wrapping changed the text: %q", width, lines)
		}
		if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "µs") }) {
			t.Errorf("at %v, a unit left its number: %q", width, lines)
		}
		for _, line := range append(lines, p.fit(text, shorten, width)...) {
			if p.width(line) > width+1 {
				t.Errorf("%q is wider than %v", line, width)
			}
		}
	}
}

func TestAColumnMakesRoomForWrappedTextInOnePass(t *testing.T) {
	var long, next *Text
	show(t, func() fyne.CanvasObject {
		long, next = NewParagraph(Body, strings.Repeat("word ", 100)), NewLabel(Body, "next")
		return NewPage(Column(0, Row(0, 0, Inset(0, 10, long), Gap(50, 0)), next))
	}, 300)
	if height := long.MinSize().Height; height < 200 || next.Position().Y != height {
		t.Errorf("the text is %v high, and the next starts at %v", height, next.Position().Y)
	}
}

func TestAFigureSpansStripsFollowsTheThemeAndExplainsItself(t *testing.T) {
	area := chart.Rect{X: 10, Y: stripHeight - 20, W: 100, H: 600}
	var tips *Tips
	var figure *Figure
	window := show(t, func() fyne.CanvasObject {
		tips = NewTips()
		figure = NewFigure(tips, func(c chart.Canvas) float64 {
			c.Fill(area, c.Palette.Copy)
			c.Hover(area, "a copy", 7)
			return 1200
		})
		return tips.Over(Column(0, figure))
	}, 200)
	for _, palette := range []chart.Palette{chart.Light(), chart.Dark()} {
		fyne.CurrentApp().Settings().SetTheme(NewTheme(&palette))
		figure.Refresh()
		picture := window.Capture()
		for y, inside := range map[int]bool{stripHeight - 21: false, stripHeight - 1: true, stripHeight: true, stripHeight + 579: true, stripHeight + 580: false} {
			if got := color.NRGBAModel.Convert(picture.At(50, y)); (got == palette.Copy) != inside {
				t.Errorf("row %d is %v", y, got)
			}
		}
	}

	selected, at := 0, fyne.PointEvent{Position: fyne.NewPos(50, 600)}
	figure.OnSelected = func(index int) { selected = index }
	if figure.MouseMoved(&desktop.MouseEvent{PointEvent: at}); !tips.bubble.Visible() || tips.text.String() != "a copy" {
		t.Errorf("hovering shows %q", tips.text)
	}
	if figure.Tapped(&at); selected != 7 || tips.bubble.Visible() {
		t.Errorf("a click selected %d", selected)
	}
}
