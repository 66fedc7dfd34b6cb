package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Dock puts a bar above and a panel beside the main object, with no gaps. Either may be nil.
// Tab visits them in that order.
func Dock(top, left, main fyne.CanvasObject) *fyne.Container {
	objects := slices.DeleteFunc([]fyne.CanvasObject{top, left, main}, func(o fyne.CanvasObject) bool { return o == nil })
	return container.New(dockLayout{top, left, main}, objects...)
}

type dockLayout struct{ top, left, main fyne.CanvasObject }

func (d dockLayout) corner() (corner fyne.Position) {
	if d.top != nil && d.top.Visible() {
		corner.Y = d.top.MinSize().Height
	}
	if d.left != nil {
		corner.X = d.left.MinSize().Width
	}
	return corner
}

func (d dockLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	size := d.main.MinSize().Add(d.corner())
	if d.top != nil {
		size = size.Max(d.top.MinSize())
	}
	return size
}

func (d dockLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	corner := d.corner()
	if d.top != nil {
		d.top.Resize(fyne.NewSize(size.Width, corner.Y))
	}
	if d.left != nil {
		d.left.Move(fyne.NewPos(0, corner.Y))
		d.left.Resize(fyne.NewSize(corner.X, size.Height-corner.Y))
	}
	d.main.Move(corner)
	d.main.Resize(size.Subtract(corner))
}
