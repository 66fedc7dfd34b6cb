package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Card is a bordered panel with a coloured mark at its left edge.
type Card struct {
	widget.BaseWidget
	frame, mark *Box
	body        *fyne.Container
}

// NewCard returns a card that marks the height of its head. Details go below, unmarked.
func NewCard(accent fyne.ThemeColorName, head fyne.CanvasObject, details ...fyne.CanvasObject) *Card {
	c := &Card{frame: NewBox(ColorSurface, theme.ColorNameSeparator, 8), mark: NewBox(accent, "", 2)}
	const markWidth, indent = 4, 16
	marked := container.New(layout.NewCustomPaddedLayout(0, 0, -indent, 0), container.NewHBox(Wide(markWidth, c.mark)))
	rows := append([]fyne.CanvasObject{container.NewStack(marked, head)}, details...)
	c.body = container.New(layout.NewCustomPaddedLayout(9, 9, indent, 12), Column(8, rows...))
	c.ExtendBaseWidget(c)
	return c
}

// SetColors changes the mark and the border.
func (c *Card) SetColors(accent, border fyne.ThemeColorName) {
	if accent != c.mark.Fill || border != c.frame.Stroke {
		c.mark.Fill, c.frame.Stroke = accent, border
		c.mark.Refresh()
		c.frame.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (c *Card) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(c.frame, c.body))
}

// Tappable makes any content answer a click.
type Tappable struct {
	widget.BaseWidget
	content  fyne.CanvasObject
	onTapped func()
}

// NewTappable returns content that calls onTapped when clicked.
func NewTappable(content fyne.CanvasObject, onTapped func()) *Tappable {
	t := &Tappable{content: content, onTapped: onTapped}
	t.ExtendBaseWidget(t)
	return t
}

// Tapped implements fyne.Tappable.
func (t *Tappable) Tapped(*fyne.PointEvent) { t.onTapped() }

// Cursor implements desktop.Cursorable.
func (t *Tappable) Cursor() desktop.Cursor { return desktop.PointerCursor }

// CreateRenderer implements fyne.Widget.
func (t *Tappable) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(t.content) }
