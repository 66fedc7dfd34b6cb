package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Progress is a slim progress bar.
type Progress struct {
	widget.BaseWidget
	fraction float32
}

// NewProgress returns an empty bar.
func NewProgress() *Progress {
	p := &Progress{}
	p.ExtendBaseWidget(p)
	return p
}

// SetFraction fills the bar, from 0 to 1.
func (p *Progress) SetFraction(fraction float64) {
	p.fraction = float32(min(max(fraction, 0), 1))
	p.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (p *Progress) CreateRenderer() fyne.WidgetRenderer {
	track, done := NewBox(theme.ColorNameSeparator, "", 2), NewBox(theme.ColorNamePrimary, "", 2)
	return widget.NewSimpleRenderer(container.New(progressLayout{p}, track, done))
}

type progressLayout struct{ bar *Progress }

func (progressLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(40, 4) }

func (l progressLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(size)
	objects[1].Resize(fyne.NewSize(max(size.Width*l.bar.fraction, size.Height), size.Height))
}
