package app

import (
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/trace"
	"syncscope/gpu/units"
	"syncscope/widgets"
)

// scopeChoices is what a trace offers to account for. Threads and devices are in the timeline's order.
type scopeChoices struct {
	ranges           []timeline.Range
	rangeOptions     []widgets.Option
	threads, devices []string
}

func scopeChoicesOf(t *timeline.Timeline) (c scopeChoices) {
	c.ranges = trace.Ranges(t)
	for _, each := range c.ranges {
		c.rangeOptions = append(c.rangeOptions, widgets.Option{Name: each.Name, Note: units.Duration(each.End - each.Start)})
	}
	calls := make([]int, len(t.Threads))
	for i := range t.Calls {
		if t.Calls[i].Kind != timeline.Framework {
			calls[t.Calls[i].Thread]++
		}
	}
	for i, name := range t.Threads {
		option := brief(name) + " · " + units.Plural(calls[i], "call")
		if slices.Contains(c.threads, option) {
			option += fmt.Sprintf(" (%d)", i)
		}
		c.threads = append(c.threads, option)
	}
	for i, name := range t.Devices {
		c.devices = append(c.devices, fmt.Sprintf("GPU %d · %s", i, brief(name)))
	}
	return c
}

// scopeChooser chooses the range, the thread and the device that the bars describe.
type scopeChooser struct {
	scopeChoices
	screen *traceScreen
	at     int // the range last asked for; -1 for a dragged span

	current              *widgets.Text
	previous, next       *widget.Button
	thread, device       *widgets.Choice
	threadRow, deviceRow fyne.CanvasObject
	layout               fyne.CanvasObject
}

func newScopeChooser(s *traceScreen) *scopeChooser {
	c := &scopeChooser{screen: s, current: widgets.NewParagraph(widgets.Body, "")}
	c.previous = widgets.NewIconButton(theme.NavigateBackIcon(), func() { c.step(-1) })
	c.next = widgets.NewIconButton(theme.NavigateNextIcon(), func() { c.step(1) })
	c.thread = widgets.NewChoice(func(index int) { c.change(func(scope *analysis.Scope) { scope.Thread = int32(index) }) })
	c.device = widgets.NewChoice(func(index int) { c.change(func(scope *analysis.Scope) { scope.Device = int32(index) }) })
	row := func(label string, control fyne.CanvasObject) fyne.CanvasObject {
		return widgets.Row(8, 1, widgets.Wide(48, widgets.NewLabel(widgets.Muted, label)), control)
	}
	c.threadRow, c.deviceRow = row("Thread", c.thread), row("Device", c.device)
	c.layout = widgets.Column(6, row("Range", widgets.Row(2, 0, widgets.NewOpener(c.current, c.pickRange), c.previous, c.next)), c.threadRow, c.deviceRow)
	return c
}

func (c *scopeChooser) show(scope analysis.Scope) {
	c.at = slices.IndexFunc(c.ranges, func(r timeline.Range) bool {
		return r.Start == scope.Start && r.End == scope.End && (r.Name == scope.Label || scope.Label == "")
	})
	name := scope.Label
	if c.at >= 0 {
		name = c.ranges[c.at].Name
	}
	c.current.SetText(brief(name))
	widgets.SetEnabled(c.previous, c.at > 0)
	widgets.SetEnabled(c.next, c.at+1 < len(c.ranges))
	c.thread.Offer(c.threads, int(scope.Thread))
	c.device.Offer(c.devices, int(scope.Device))
	widgets.SetVisible(c.threadRow, len(c.threads) > 1)
	widgets.SetVisible(c.deviceRow, len(c.devices) > 1)
}

func (c *scopeChooser) pickRange() {
	if len(c.ranges) > 0 {
		widgets.Pick(c.screen.window.Canvas(), "Choose the range", c.rangeOptions, c.chooseRange)
	}
}

func (c *scopeChooser) step(by int) { c.chooseRange(c.at + by) }

func (c *scopeChooser) chooseRange(index int) {
	if index >= 0 && index < len(c.ranges) {
		chosen := c.ranges[index]
		c.at = index
		c.screen.rescope(func(r *result.Result) *result.Result { return trace.Within(r, chosen) })
	}
}

// chooseSpan keeps the thread and the device, as their lanes are what the user dragged over.
func (c *scopeChooser) chooseSpan(start, end time.Duration) {
	span := trace.Between(start, end)
	c.change(func(scope *analysis.Scope) { scope.Start, scope.End, scope.Label = span.Start, span.End, span.Name })
}

func (c *scopeChooser) change(edit func(*analysis.Scope)) {
	scope := c.screen.view.shown.Breakdown.Scope
	edit(&scope)
	c.screen.rescope(func(r *result.Result) *result.Result { return r.Within(scope) })
}
