package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// focusing tells a control that has just been given the keyboard from one that
// gets it back with its window. Fyne reports both alike.
type focusing struct{ suspended bool }

func (f *focusing) suspend() { f.suspended = true }

// arrive reports whether the control is new to the keyboard, and if so scrolls it into view.
func (f *focusing) arrive(control fyne.CanvasObject) bool {
	if f.suspended {
		f.suspended = false
		return false
	}
	if page := pageOf(rootOver(control), control); page != nil {
		page.Reveal(control)
	}
	return true
}

// Suspend is called when a window goes behind another, so that its return moves nothing.
func Suspend(window fyne.Canvas) {
	if control, ok := window.Focused().(interface{ suspend() }); ok {
		control.suspend()
	}
}

// Release takes the keyboard from whatever has it inside an object that is about to go out of sight.
func Release(window fyne.Canvas, leaving fyne.CanvasObject) {
	if focused, ok := window.Focused().(fyne.CanvasObject); ok {
		if _, inside := depthIn(leaving, focused); inside {
			window.Unfocus()
		}
	}
}

func canvasOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// rootOver is the content of the top dialog of an object's window, or else of the window. It may be nil.
func rootOver(object fyne.CanvasObject) fyne.CanvasObject {
	window := canvasOf(object)
	if window == nil {
		return nil
	} else if dialog, ok := window.Overlays().Top().(*widget.PopUp); ok {
		return dialog.Content
	}
	return window.Content()
}

// passKey hands a key to the window, as if nothing had the focus.
func passKey(from fyne.CanvasObject, event *fyne.KeyEvent) {
	if window := canvasOf(from); window != nil && window.OnTypedKey() != nil {
		window.OnTypedKey()(event)
	}
}
