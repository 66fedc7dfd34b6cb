package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"syncscope/widgets/chart"
)

const slideMarginX, slideMarginY = 28, 16

// Slide shows a figure as large as its room allows, and scrolls one that is too tall at any size.
type Slide struct {
	widget.BaseWidget
	figure chart.Figure
	sizing Sizing
	shown  *pointedFigure
	page   *Page
}

// Sizing bounds a slide's magnification by the width that its figure is laid
// out in, so that it looks the same on any screen. It never falls below 1.
type Sizing struct {
	Narrowest, Widest float64
}

// NewSlide returns an empty slide that calls onSelected with the index of a clicked region.
func NewSlide(tips *Tips, onSelected func(index int)) *Slide {
	s := &Slide{shown: &pointedFigure{Figure: Figure{tips: tips, OnSelected: onSelected}}}
	s.shown.ExtendBaseWidget(s.shown)
	s.page = NewPage(Inset(slideMarginY, slideMarginX, Column(0, s.shown)))
	s.page.OnScrolled(tips.Dismiss)
	s.ExtendBaseWidget(s)
	return s
}

// SetFigure shows another figure.
func (s *Slide) SetFigure(figure chart.Figure, sizing Sizing) {
	s.figure, s.sizing = figure, sizing
	s.fit(s.Size())
	s.page.Refresh()
}

func (s *Slide) fit(size fyne.Size) {
	if s.figure != nil {
		room := size.SubtractWidthHeight(2*slideMarginX, 2*slideMarginY)
		s.shown.SetFigure(chart.Zoom(s.sizing.Zoom(s.figure, room), s.figure))
	}
}

// Zoom is the largest magnification at which a figure fits the room, or else the smallest.
func (z Sizing) Zoom(figure chart.Figure, room fyne.Size) float64 {
	const step = 0.05
	width := float64(room.Width)
	least := max(width/z.Widest, 1)
	for zoom := width / z.Narrowest; zoom > least; zoom -= step {
		if figure.Layout(width, chart.Style{TextScale: zoom}).Height < float64(room.Height) {
			return zoom
		}
	}
	return least
}

// Scroll moves a tall figure by a share of the room's height.
func (s *Slide) Scroll(share float32) {
	s.page.scroll.ScrollToOffset(s.page.scroll.Offset.AddXY(0, max(share*s.Size().Height, -s.page.scroll.Offset.Y)))
}

// ScrollToTop shows the start of the figure.
func (s *Slide) ScrollToTop() { s.page.ScrollToTop() }

// Resize fits the figure to the new room.
func (s *Slide) Resize(size fyne.Size) {
	if size != s.Size() {
		s.fit(size)
		s.BaseWidget.Resize(size)
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Slide) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(s.page) }

// pointedFigure shows a hand over the regions that can be clicked.
type pointedFigure struct {
	Figure
	clickable bool
}

// MouseMoved implements desktop.Hoverable.
func (f *pointedFigure) MouseMoved(event *desktop.MouseEvent) {
	region, found := f.regionAt(event.Position)
	f.clickable = found && region.Index != chart.NoIndex
	f.Figure.MouseMoved(event)
}

// Cursor implements desktop.Cursorable.
func (f *pointedFigure) Cursor() desktop.Cursor {
	if f.clickable {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}
