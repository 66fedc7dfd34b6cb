package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// Page scrolls content whose height depends on its width.
type Page struct {
	widget.BaseWidget
	scroll *container.Scroll
}

// NewPage returns a page around the content.
func NewPage(content fyne.CanvasObject) *Page {
	p := &Page{scroll: container.NewVScroll(content)}
	p.ExtendBaseWidget(p)
	return p
}

// CreateRenderer implements fyne.Widget.
func (p *Page) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.scroll) }

// Resize settles the content's height before the scroller reads it.
func (p *Page) Resize(size fyne.Size) {
	heightAt(p.scroll.Content, size.Width)
	p.BaseWidget.Resize(size)
}

// Reveal scrolls as little as it takes to show an object, or else its top.
func (p *Page) Reveal(object fyne.CanvasObject) {
	const margin = 12
	p.scroll.Refresh()
	driver := fyne.CurrentApp().Driver()
	top := driver.AbsolutePositionForObject(object).Y - driver.AbsolutePositionForObject(p.scroll.Content).Y
	offset := max(p.scroll.Offset.Y, top+object.Size().Height+margin-p.Size().Height)
	p.scroll.ScrollToOffset(fyne.NewPos(0, max(min(offset, top-margin), 0)))
}

// ScrollToTop shows the start of the content.
func (p *Page) ScrollToTop() { p.scroll.ScrollToTop() }
