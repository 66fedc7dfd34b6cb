// Package widgets holds the window's building blocks and its theme. None of
// them knows about workloads or runs.
package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// heightAt is the height that an object needs at a width. Wrapped text and
// figures know theirs only once they have been given the width, so the layouts
// here ask in that order, and settle in one pass where Fyne's take several frames.
func heightAt(object fyne.CanvasObject, width float32) float32 {
	if object.Size().Width != width {
		object.Resize(fyne.NewSize(width, object.Size().Height))
	}
	return object.MinSize().Height
}

// Column stacks objects at their full width, a gap apart.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(columnLayout{layout.NewCustomPaddedVBoxLayout(gap)}, objects...)
}

type columnLayout struct{ box fyne.Layout }

func (c columnLayout) MinSize(objects []fyne.CanvasObject) fyne.Size { return c.box.MinSize(objects) }

func (c columnLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	for _, object := range objects {
		heightAt(object, size.Width)
	}
	c.box.Layout(objects, size)
}

// Row sets objects side by side, centred vertically. Each has its least width,
// but for the one at index stretch, which takes the rest; -1 stretches none.
func Row(gap float32, stretch int, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(rowLayout{gap, stretch}, objects...)
}

type rowLayout struct {
	gap     float32
	stretch int
}

func (r rowLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return layout.NewCustomPaddedHBoxLayout(r.gap).MinSize(objects)
}

func (r rowLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	spare := size.Width - r.MinSize(objects).Width
	var x float32
	for i, object := range objects {
		if !object.Visible() {
			continue
		}
		width := object.MinSize().Width
		if i == r.stretch {
			width = max(width+spare, 0)
		}
		height := heightAt(object, width)
		object.Resize(fyne.NewSize(width, height))
		object.Move(fyne.NewPos(x, max(size.Height-height, 0)/2))
		x += width + r.gap
	}
}

// Inset surrounds an object with margins.
func Inset(vertical, horizontal float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), object)
}

// Wide gives an object a fixed least width.
func Wide(width float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(wideLayout{width}, object)
}

type wideLayout struct{ width float32 }

func (w wideLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	width := max(w.width, objects[0].MinSize().Width)
	return fyne.NewSize(width, heightAt(objects[0], max(width, objects[0].Size().Width)))
}

func (wideLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

// Gap is empty space of a least size.
func Gap(width, height float32) fyne.CanvasObject {
	return container.NewGridWrap(fyne.NewSize(width, height))
}

// Fill replaces a container's content.
func Fill(box *fyne.Container, objects ...fyne.CanvasObject) {
	box.Objects = objects
	box.Refresh()
}

// SetVisible shows or hides an object.
func SetVisible(object fyne.CanvasObject, visible bool) {
	switch {
	case visible == object.Visible():
	case visible:
		object.Show()
		object.Refresh()
	default:
		object.Hide()
	}
}

// SetEnabled enables or disables a control.
func SetEnabled(control fyne.Disableable, enabled bool) {
	if enabled {
		control.Enable()
	} else {
		control.Disable()
	}
}
