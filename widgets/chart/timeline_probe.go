package chart

import (
	"fmt"
	"strings"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/account"
)

// Zone is a part of a frame that answers the pointer in its own way.
type Zone uint8

// The zones.
const (
	OnLanes     Zone = iota
	OnRuler          // the time axis
	OnNames          // the lanes' names
	OnScrollbar      // right of the lanes, where not all fit
	OnOverview       // the bar that shows the viewport within the whole timeline
	OnNothing
)

// ZoneAt says what lies under a point.
func (f *Frame) ZoneAt(x, y float64) Zone {
	switch bottom := f.plotBottom(); {
	case y >= bottom+overviewHeight:
		return OnNothing
	case x < f.plot.X:
		return OnNames
	case x >= f.plot.X+f.plot.W:
		return OnScrollbar
	case y < f.plot.Y:
		return OnRuler
	case y >= bottom:
		return OnOverview
	}
	return OnLanes
}

// HidesLanes reports whether there are more rows than fit.
func (f *Frame) HidesLanes() bool {
	return f.shown < len(f.rows) || (f.below != nil && f.below.HidesLanes())
}

// Dragged is the viewport after its content has been pulled by so many pixels.
func (f *Frame) Dragged(dx, dy float64) Viewport {
	view := f.Panned(-dx / f.plot.W)
	view.FirstLane -= int(dy / f.pitch)
	return view
}

// CentredOn is the viewport moved to a place on the overview.
func (f *Frame) CentredOn(x float64) Viewport {
	middle := f.start + time.Duration((x-f.plot.X)/f.plot.W*float64(f.end-f.start))
	return f.Panned(units.Ratio(middle-f.Start, f.Length()) - 0.5)
}

// ScrolledTo is the viewport with its lanes moved to a place on their scroll bar.
func (f *Frame) ScrolledTo(y float64) Viewport {
	view, pane := f.Viewport, f.paneAt(y)
	view.FirstLane = int((y-pane.plot.Y)/max(1, pane.plot.H)*float64(len(pane.rows))) - pane.shown/2
	return view
}

// Between is the recorded time on show between two places, in either order.
func (f *Frame) Between(x1, x2 float64) Viewport {
	start := max(f.TimeAt(min(x1, x2)), f.Start, min(f.index.start, f.Scope.Start))
	end := min(f.TimeAt(max(x1, x2)), f.End, max(f.index.end, f.Scope.End))
	return Viewport{Start: start, End: max(start, end)}
}

// Probe describes what lies under a point, and gives the call that a click there selects, or timeline.None.
// Device work gives the call that queued it.
func (f *Frame) Probe(x, y float64) (description string, call int32) {
	if pane := f.paneAt(y); pane != f {
		if description, _ = pane.Probe(x, y); description != "" {
			description = "Predicted: " + description
		}
		return description, timeline.None
	}
	if y >= f.plot.Y && y < f.plot.Y+pathHeight {
		return f.probePath(x, y)
	}
	index := f.rowAt(y)
	if index < 0 {
		return "", timeline.None
	}
	r := &f.rows[index]
	if f.ZoneAt(x, y) != OnLanes {
		return f.describeRow(r), timeline.None
	}
	s, neighbours := f.nearest(r.track, x)
	call = timeline.None
	if s != nil {
		description, call = f.index.Describe(f.index.spotOf(r.track, *s))
	}
	if wait, found := f.waitAt(x, y); found {
		return f.index.describeWait(wait), call
	}
	return description + zoomHint(neighbours), call
}

func (f *Frame) probePath(x, y float64) (description string, call int32) {
	if f.ZoneAt(x, y) != OnLanes {
		return criticalPathMeaning + " It is underlined in the lanes that it runs through.", timeline.None
	}
	s, neighbours := f.nearest(f.index.path.track, x)
	if s == nil || !f.hasPath() {
		return "", timeline.None
	}
	description, call = f.index.describeLeg(s)
	return description + zoomHint(neighbours), call
}

func zoomHint(neighbours int) string {
	if neighbours <= 0 {
		return ""
	}
	return fmt.Sprintf("\nZoom in to see the %s here.", units.Plural(neighbours, "other span"))
}

// SpotAt is what lies under a point in the recorded lanes, or the zero Spot.
func (f *Frame) SpotAt(x, y float64) Spot {
	if index := f.rowAt(y); index >= 0 {
		t := f.rows[index].track
		if s, _ := f.nearest(t, x); s != nil {
			return f.index.spotOf(t, *s)
		}
	}
	return Spot{}
}

// nearest is the span under x, or else the closest within the pointer's reach, and how many more share its column.
func (f *Frame) nearest(on *track, x float64) (found *span, neighbours int) {
	t, spans := f.TimeAt(x), on.spans
	i := after(spans, 0, t)
	distance := func(i int) time.Duration { return max(spans[i].start-t, t-spans[i].end, 0) }
	if i == len(spans) || i > 0 && distance(i-1) < distance(i) {
		i--
	}
	if i < 0 || float64(distance(i)) > hoverReach*f.perPixel {
		return nil, 0
	}
	if found = &spans[i]; float64(found.end-found.start) < narrowestSpan*f.perPixel {
		first := after(spans, 0, f.TimeAt(x-0.5))
		neighbours = after(spans, first, f.TimeAt(x+0.5)) - first - 1
	}
	return found, neighbours
}

func (f *Frame) describeRow(r *row) string {
	l := r.track.lane
	note, busy := brief(l.note), units.Duration(l.busy)
	switch {
	case r.kind == levelRow:
		levels := units.Plural(len(l.levels), "level")
		return fmt.Sprintf("CPU, %s: its annotations, functions and ops, in %s.", note, levels) +
			" Click to show all, or those that fit."
	case r.kind == overlapRow:
		return fmt.Sprintf("Work that began while other work on %s was still running.", note)
	case l.isThread:
		return fmt.Sprintf("CPU, %s: %s in recorded calls. The gaps between them count as host work.", note, busy)
	}
	return fmt.Sprintf("%s, %s: busy for %s in all.", brief(f.index.timeline.Devices[l.device]), note, busy)
}

func (l *Lanes) stepName(step int32) string {
	if line := l.timeline.LineOf(step); line.Line > 0 {
		return brief(clipped(line.Place())) + " (" + brief(clipped(l.timeline.Label(step))) + ")"
	}
	name := brief(clipped(l.timeline.Label(step)))
	if step != timeline.None && l.timeline.Steps[step].Site != "" {
		name += " in " + brief(clipped(l.timeline.Steps[step].Site))
	}
	return name
}

func (l *Lanes) describeCall(index int32) string {
	t, call, stall := l.timeline, &l.timeline.Calls[index], l.analysis.Stall(index)
	if account.IsClosing(t, call) {
		return "The program was done, and the GPU needed " + units.Duration(stall.Host) + " more."
	}
	text := l.stepName(call.Step)
	if stall.Unmodelled {
		return text + " " + onlyMarks
	}
	if call.Name > 0 && !strings.Contains(stall.Label, t.Names[call.Name]) {
		text += ", calling " + brief(clipped(t.Names[call.Name])) + ","
	}
	text += " took " + units.Duration(stall.Host)
	if stall.Host > 0 {
		text += ": " + listParts(stall.CPU)
	}
	text += "." + explainCauses(stall.WaitedFor)
	if stall.Transfer > 0 {
		text += fmt.Sprintf(" Moving its %s took the GPU %s.", units.Bytes(stall.Bytes), units.Duration(stall.Transfer))
	}
	return text
}

func (l *Lanes) describeActivity(index int32) string {
	t, activity := l.timeline, &l.timeline.Activities[index]
	kind := strings.ReplaceAll(activity.Kind.String(), "-", " ")
	text := strings.ToUpper(kind[:1]) + kind[1:]
	switch {
	case activity.Migration:
		text = "Page migration (" + kind + ")"
	case activity.Collective:
		text = "Collective"
	}
	if activity.Kind != timeline.Kernel && activity.Bytes > 0 {
		text += " of " + units.Bytes(activity.Bytes)
	}
	if activity.Memory != timeline.UnknownMemory && !activity.Migration {
		text += " (" + activity.Memory.String() + ")"
	}
	text += " ran for " + units.Duration(activity.Duration())
	if activity.Kind.IsTransfer() && activity.Bytes > 0 && activity.Duration() > 0 {
		text += ", at " + units.Bandwidth(activity.Bytes, activity.Duration())
	}
	switch {
	case activity.Migration:
		text += ". Managed pages moved because they were touched."
	case activity.Call == timeline.None:
		text += ". No recorded call queued it."
	default:
		text += fmt.Sprintf(". It was queued by %s, %s before it started.",
			l.stepName(activity.Step), units.Duration(max(0, activity.Start-t.Calls[activity.Call].Start)))
	}
	text += l.racesOn(l.activitySpot(index))
	if hasKernelName(activity) {
		text += "\n" + oneLine(clipped(t.Names[activity.Name]))
	}
	return text
}
