package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Box is a rectangle whose colours follow the theme. An empty colour name draws nothing.
type Box struct {
	widget.BaseWidget
	Fill, Stroke fyne.ThemeColorName
	Radius       float32
}

// NewBox returns a box that is at least one unit thick, so that it also serves as a rule.
func NewBox(fill, stroke fyne.ThemeColorName, radius float32) *Box {
	b := &Box{Fill: fill, Stroke: stroke, Radius: radius}
	b.ExtendBaseWidget(b)
	return b
}

// NewRule returns a hairline.
func NewRule() *Box { return NewBox(theme.ColorNameSeparator, "", 0) }

// Backed sets content on a plain background.
func Backed(fill fyne.ThemeColorName, content fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewBox(fill, "", 0), content)
}

// CreateRenderer implements fyne.Widget.
func (b *Box) CreateRenderer() fyne.WidgetRenderer {
	rectangle := &canvas.Rectangle{StrokeWidth: 1}
	return newRestyled(rectangle, func() {
		rectangle.FillColor, rectangle.StrokeColor = colorOf(b.Fill), colorOf(b.Stroke)
		rectangle.CornerRadius, rectangle.StrokeWidth = b.Radius, 0
		if b.Stroke != "" {
			rectangle.StrokeWidth = 1
		}
	})
}

func colorOf(name fyne.ThemeColorName) color.Color {
	if name == "" {
		return color.Transparent
	}
	return theme.Color(name)
}

// restyled renders one object, and copies the widget's state and the theme to
// it before each refresh.
type restyled struct {
	fyne.WidgetRenderer
	restyle func()
}

func newRestyled(object fyne.CanvasObject, restyle func()) fyne.WidgetRenderer {
	restyle()
	return restyled{widget.NewSimpleRenderer(object), restyle}
}

func (r restyled) Refresh() {
	r.restyle()
	r.WidgetRenderer.Refresh()
}
