package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Input is a one-line entry that lets the window's shortcuts through, where
// Fyne's swallows them while it has the focus.
type Input struct {
	widget.Entry
	// OnShortcut, if set, is offered undo and redo in place of the entry's own history.
	OnShortcut func(fyne.Shortcut)
	setting    bool
}

// NewInput returns an entry that calls onTyped, if given, for the user's changes only.
func NewInput(placeholder string, onTyped func(text string)) *Input {
	i := &Input{}
	i.PlaceHolder = placeholder
	i.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	i.OnChanged = func(text string) {
		if !i.setting && onTyped != nil {
			onTyped(text)
		}
	}
	i.ExtendBaseWidget(i)
	return i
}

// Put replaces the text without reporting a change.
func (i *Input) Put(text string) {
	if text != i.Text {
		i.setting = true
		i.SetText(text)
		i.setting = false
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (i *Input) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutUndo, *fyne.ShortcutRedo:
		if i.OnShortcut != nil {
			i.OnShortcut(shortcut)
			return
		}
	case *desktop.CustomShortcut:
		if window, ok := canvasOf(i).(fyne.Shortcutable); ok {
			defer window.TypedShortcut(shortcut)
		}
	}
	i.Entry.TypedShortcut(shortcut)
}

// TypedKey implements fyne.Focusable.
func (i *Input) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape {
		passKey(i, event)
		return
	}
	i.Entry.TypedKey(event)
}

func canvasOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// passKey hands a key to the window, as if nothing had the focus.
func passKey(from fyne.CanvasObject, event *fyne.KeyEvent) {
	if window := canvasOf(from); window != nil && window.OnTypedKey() != nil {
		window.OnTypedKey()(event)
	}
}
