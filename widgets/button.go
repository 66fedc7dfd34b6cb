package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Button is a button with room around its label, and an outline unless it is
// the primary one.
type Button struct{ widget.Button }

// NewButton returns an outlined button.
func NewButton(label string, onTapped func()) *Button {
	b := &Button{widget.Button{Text: label, OnTapped: onTapped}}
	b.ExtendBaseWidget(b)
	return b
}

// NewPrimaryButton returns a filled button.
func NewPrimaryButton(label string, onTapped func()) *Button {
	b := NewButton(label, onTapped)
	b.Importance = widget.HighImportance
	return b
}

// NewIconButton returns a small, bare button, whose icon fades while it is disabled.
func NewIconButton(icon fyne.Resource, onTapped func()) *widget.Button {
	return &widget.Button{Icon: icon, OnTapped: onTapped, Importance: widget.LowImportance}
}

// TypedKey presses the button on Enter as well as on Space.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		b.Tapped(nil)
	case fyne.KeyEscape:
		passKey(b, event)
	}
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	stroke := theme.ColorNameInputBorder
	if b.Importance == widget.HighImportance {
		stroke = ""
	}
	renderer := newOutlined(b.Button.CreateRenderer(), stroke)
	b.ExtendBaseWidget(b)
	if b.Text != "" {
		renderer.spare = 24
	}
	return renderer
}

// outlined draws a border over one of Fyne's own widgets.
type outlined struct {
	fyne.WidgetRenderer
	border *Box
	spare  float32 // added to the least width
}

func newOutlined(inner fyne.WidgetRenderer, stroke fyne.ThemeColorName) outlined {
	return outlined{WidgetRenderer: inner, border: NewBox("", stroke, theme.InputRadiusSize())}
}

func (o outlined) MinSize() fyne.Size { return o.WidgetRenderer.MinSize().AddWidthHeight(o.spare, 0) }

func (o outlined) Objects() []fyne.CanvasObject {
	inner := o.WidgetRenderer.Objects()
	return append(inner[:len(inner):len(inner)], o.border)
}

func (o outlined) Layout(size fyne.Size) {
	o.WidgetRenderer.Layout(size)
	o.border.Resize(size)
}

func (o outlined) Refresh() {
	o.WidgetRenderer.Refresh()
	o.border.Refresh()
}
