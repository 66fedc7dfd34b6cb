package app

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"syncscope/app/uitest"
	"syncscope/gpu/worker"
	"syncscope/widgets"
)

func TestTheLoadersErrorIsInTheGPUTabAndNotAboveTheHeadline(t *testing.T) {
	const printed = "libcuda.so.1: cannot open shared object file"
	s := sit(t, &machine{})
	s.targets.found.NoGPU = "No GPU was used: " + (&worker.ExitError{Output: printed}).Error()
	s.targets.changed()
	s.idle()
	if note := s.workbench.view.notes.String(); !strings.HasSuffix(note, "a server that has one (see “Run on”).") {
		t.Errorf("the note is %q", note)
	}
	s.turnToTab("GPU")
	s.expect(printed)
}

func TestTheBadgeStaysOnShowWhenThePageScrolls(t *testing.T) {
	s := sitAtTrace(t, 3)
	view, top := s.traces.view, func(o fyne.CanvasObject) float32 { return fyne.CurrentApp().Driver().AbsolutePositionForObject(o).Y }
	badge, summary := top(view.badge), top(view.summary)
	if view.page.RevealPart(200, 2000); top(view.summary) >= summary || top(view.badge) != badge || view.badge.Size().Height == 0 {
		t.Errorf("the bars went from %v to %v, and the badge from %v to %v", summary, top(view.summary), badge, top(view.badge))
	}
}

func TestTheStatusEndsWithWhatItDescribes(t *testing.T) {
	s := sit(t, &machine{})
	for name, change := range map[string]func(){"an edit": func() { s.setField(0, "Size", "1 MB") }, "another screen": func() { s.turnTo(s.numbers) }} {
		s.turnTo(s.workbench)
		s.press("Run")
		s.expect("Finished at")
		if change(); s.toolbar.status.String() != "" {
			t.Errorf("after %s it still says %q", name, s.toolbar.status)
		}
	}
}

func TestEveryIconButtonHasAHint(t *testing.T) {
	s := sitAtTrace(t, 3)
	for name, visit := range map[string]func(){
		"My trace":   func() { s.turnTo(s.traces); s.traces.view.turnTo(s.traces.view.timeline) },
		"Workload":   func() { s.turnTo(s.workbench); s.workbench.editor.Open(0) },
		"My numbers": func() { s.turnTo(s.numbers) },
		"Open":       s.chooseFile,
	} {
		visit()
		s.idle()
		before, hinted := uitest.Words(s.Canvas()), 0
		for _, button := range uitest.All[*widgets.Button](s.Canvas()) {
			button.MouseIn(&desktop.MouseEvent{})
			if uitest.Words(s.Canvas()) != before {
				hinted++
			} else if button.Icon != nil {
				t.Errorf("%s: %s has no hint", name, button.Icon.Name())
			}
			button.MouseOut()
		}
		if hinted < 2 || uitest.Words(s.Canvas()) != before {
			t.Errorf("%s has %d hints, and is left with:\n%s", name, hinted, uitest.Words(s.Canvas()))
		}
		s.escape()
	}
}
