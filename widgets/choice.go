package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Choice is an outlined drop-down list that reports only the user's choices.
type Choice struct {
	widget.Select
	focusing
	setting bool
}

// NewChoice returns a list that calls onChosen with an option's index.
// Options must differ from one another.
func NewChoice(onChosen func(index int)) *Choice {
	c := &Choice{}
	c.PlaceHolder = " "
	c.OnChanged = func(string) {
		if !c.setting {
			onChosen(c.SelectedIndex())
		}
	}
	c.ExtendBaseWidget(c)
	return c
}

// Offer replaces the options and selects one, or none if the index is -1.
func (c *Choice) Offer(options []string, selected int) {
	c.setting = true
	defer func() { c.setting = false }()
	c.Options = options
	if selected < 0 || selected >= len(options) {
		c.ClearSelected()
	} else {
		c.SetSelectedIndex(selected)
	}
}

// TypedKey leaves to the window the keys that a list would swallow unused.
func (c *Choice) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeySpace, fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight:
		c.Select.TypedKey(event)
	default:
		passKey(c, event)
	}
}

// FocusGained implements fyne.Focusable.
func (c *Choice) FocusGained() {
	c.Select.FocusGained()
	c.arrive(c)
}

// CreateRenderer implements fyne.Widget.
func (c *Choice) CreateRenderer() fyne.WidgetRenderer {
	return outlined{WidgetRenderer: c.Select.CreateRenderer(), border: newBorder()}
}
