package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Sandwich gives its top and bottom the heights that they need at its width, and the middle the rest.
func Sandwich(top, middle, bottom fyne.CanvasObject) *fyne.Container {
	return container.New(sandwichLayout{}, top, middle, bottom)
}

type sandwichLayout struct{}

func (sandwichLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (sandwichLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	top, bottom := heightAt(objects[0], size.Width), heightAt(objects[2], size.Width)
	var y float32
	for i, height := range [...]float32{top, max(0, size.Height-top-bottom), bottom} {
		objects[i].Move(fyne.NewPos(0, y))
		objects[i].Resize(fyne.NewSize(size.Width, height))
		y += height
	}
}
