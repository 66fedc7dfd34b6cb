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
	s.page = NewPage(Inset(slideMarginY, slideMarginX, Column(0, Selectable(s.shown))))
	s.page.OnScrolled(tips.Dismiss)
	s.ExtendBaseWidget(s)
	return s
}

// SetFigure shows another figure.
func (s *Slide) SetFigure(figure chart.Figure, sizing Sizing) {
	s.figure, s.sizing = figure, sizing
	s.refit()
}

func (s *Slide) refit() {
	if s.figure != nil && s.Size().Width > 2*slideMarginX {
		zoom, _ := s.Fit()
		s.shown.SetFigure(chart.Zoom(zoom, s.figure))
		s.page.Refresh()
	}
}

// Fit is the largest magnification at which the figure needs no scrolling, or else the smallest.
func (s *Slide) Fit() (zoom float64, whole bool) {
	const step = 0.05
	width, height := float64(s.Size().Width-2*slideMarginX), float64(s.Size().Height-2*slideMarginY)
	least := max(width/s.sizing.Widest, 1)
	for zoom = width / s.sizing.Narrowest; ; zoom -= step {
		zoom = max(zoom, least)
		style := chart.Style{Palette: chart.Light(), TextScale: zoom} // with no colours, no bar would have a label
		whole = s.figure.Layout(width, style).Height < height
		if whole || zoom == least {
			return zoom, whole
		}
	}
}

// Scroll moves a tall figure by a share of the room's height.
func (s *Slide) Scroll(share float32) { s.page.Scroll(share) }

// Reveal scrolls as little as it takes to show the region with an index, and a margin round it.
func (s *Slide) Reveal(index int) {
	const margin = 160 // so that the first and the last bring the figure's ends with them
	if s.shown.drawing == nil {
		return
	}
	for _, region := range s.shown.drawing.Regions {
		if region.Index == index {
			s.page.RevealPart(slideMarginY+float32(region.Y)-margin, float32(region.H)+2*margin)
			return
		}
	}
}

// ScrollToTop shows the start of the figure.
func (s *Slide) ScrollToTop() { s.page.ScrollToTop() }

// Resize fits the figure to the new room.
func (s *Slide) Resize(size fyne.Size) {
	if size != s.Size() {
		s.BaseWidget.Resize(size)
		s.refit()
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
