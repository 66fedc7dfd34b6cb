package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// NewOpener looks like a Choice, shows text that may wrap, and leaves the list to onOpened.
func NewOpener(current *Text, onOpened func()) fyne.CanvasObject {
	face := Inset(6, 9, Row(4, 0, current, widget.NewIcon(theme.MenuDropDownIcon())))
	return container.NewStack(NewButton("", onOpened), face)
}
