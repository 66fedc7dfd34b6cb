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
	const above, below = 6, 12
	p.scroll.Refresh()
	top, _ := depthIn(p.scroll.Content, object)
	offset := max(p.scroll.Offset.Y, top+object.Size().Height+below-p.Size().Height)
	p.scroll.ScrollToOffset(fyne.NewPos(0, max(min(offset, top-above), 0)))
}

// depthIn finds how far down nested containers an object lies. The driver can
// say so only of objects that it has painted.
func depthIn(outer, object fyne.CanvasObject) (y float32, found bool) {
	if box, ok := outer.(*fyne.Container); ok && outer != object {
		for _, child := range box.Objects {
			if y, found := depthIn(child, object); found {
				return child.Position().Y + y, true
			}
		}
	}
	return 0, outer == object
}

// OnScrolled sets what is called when the content moves under the pointer.
func (p *Page) OnScrolled(moved func()) { p.scroll.OnScrolled = func(fyne.Position) { moved() } }

// ScrollToTop shows the start of the content.
func (p *Page) ScrollToTop() { p.scroll.ScrollToTop() }

// RevealPart scrolls as little as it takes to show a stretch of the content.
func (p *Page) RevealPart(top, height float32) {
	p.scroll.Refresh()
	p.scroll.ScrollToOffset(fyne.NewPos(0, min(top, max(p.scroll.Offset.Y, top+height-p.Size().Height))))
}
