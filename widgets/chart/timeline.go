package chart

import (
	"math"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/program"
	"syncscope/gpu/timeline"
)

const (
	rulerHeight    = 24
	overviewHeight = 14
	scrollbarWidth = 8
)

// TimelineView is what a frame of the timeline shows.
type TimelineView struct {
	Viewport
	Scope     analysis.Scope // its thread and device come first, and time outside it is dimmed
	Selection *Selection     // may be nil
	Marked    Viewport       // a stretch that the user dragged out; none if it has no length
	Height    float64        // the most that the figure may take

	Levels    int      // of regions over the chosen thread, of which the others get one fewer; zero is as many as fit
	Matches   *Matches // of a search; may be nil
	Picked    Spot     // ringed: the current match, or what was clicked where there is no call to select
	Predicted *Lanes   // of a replay of the range, drawn under it; may be nil
}

// edgeMargin keeps what comes first and last, often a sliver of a copy, clear of the plot's edges.
const edgeMargin = 0.008

// Fit is the viewport on all of a scope.
func Fit(scope analysis.Scope) Viewport { return Around(scope.Start, scope.End, edgeMargin) }

// View is where a timeline opens: on a breakdown's range, with its first race picked, or else the call selected that
// waited longest in it.
func (l *Lanes) View(b *analysis.Breakdown, height float64) TimelineView {
	view := TimelineView{Viewport: Fit(b.Scope), Scope: b.Scope, Height: height}
	if len(l.races) > 0 {
		view.Picked = l.races[0].uses[1]
		return view
	}
	var longest analysis.Stall
	for i := range b.Steps {
		if stall := &b.Steps[i].Longest; !b.Steps[i].Closing && stall.CPU.Wait > longest.CPU.Wait {
			longest = *stall
		}
	}
	if longest.CPU.Wait > 0 {
		view.Selection = l.Select(longest.Call)
	}
	return view
}

// Figure draws a view: an axis, the critical path, the lanes that there is room for, arrows for waits, any
// prediction, and a legend. It has no hover regions: see Frame.
func (l *Lanes) Figure(view TimelineView) Figure {
	return func(c Canvas) float64 { return l.Frame(view, c.Width).draw(c) }
}

// Frame is a view fitted to a width. It knows what lies where.
type Frame struct {
	TimelineView // with its viewport moved to within the timeline, and its levels counted

	index      *Lanes
	lanes      []*lane
	rows       []row
	shown      int  // how many rows fit
	plot       Rect // the critical path and the rows
	pitch      float64
	footer     float64 // the legend's height
	perPixel   float64 // nanoseconds
	start, end time.Duration
	below      *Frame  // the prediction's pane, or nil
	arrows     []arrow // that labels keep clear of, once it is drawn
}

// Frame fits a view to a width.
func (l *Lanes) Frame(view TimelineView, width float64) *Frame {
	f := &Frame{TimelineView: view, index: l, lanes: l.ordered(view.Scope)}
	f.start, f.end = f.reach()
	f.Viewport = f.within(f.start, f.end)
	f.footer = f.legend(Palette{}, longestWaitNote).Layout(width, Style{}).Height

	room := view.Height - f.trimHeight()
	if f.Predicted != nil {
		room = math.Floor(room / 2)
	}
	if f.Levels <= 0 {
		f.Levels = levelsThatFit(f.lanes, room)
	}
	f.plot.Y = rulerHeight
	if f.Predicted != nil {
		f.below = f.predictedPane()
	}
	f.placeRows(room)
	if f.below != nil {
		f.below.plot.Y = f.plot.Y + f.plot.H + predictionHeading
		f.below.placeRows(room)
	}
	f.placeColumns(width)
	return f
}

// reach is all the time that can be shown, with a margin.
func (f *Frame) reach() (start, end time.Duration) {
	start, end = f.index.reach(f.Scope)
	if f.Predicted != nil {
		_, predictedEnd := f.Predicted.reach(f.Predicted.path.scope)
		end = max(end, predictedEnd+f.predictionShift())
	}
	whole := Around(start, end, edgeMargin)
	return whole.Start, whole.End
}

func (l *Lanes) reach(scope analysis.Scope) (start, end time.Duration) {
	start, end = min(l.start, scope.Start), max(l.end, scope.End)
	for _, t := range l.tracks {
		start, end = min(start, t.spans[0].start), max(end, t.last().end)
	}
	return start, end
}

// trimHeight is what is not rows.
func (f *Frame) trimHeight() float64 {
	height := rulerHeight + pathHeight + overviewHeight + f.footer
	if f.Predicted != nil {
		height += predictionHeading + pathHeight
	}
	return height
}

// panes is the frame, and then the prediction's.
func (f *Frame) panes() []*Frame {
	if f.below == nil {
		return []*Frame{f}
	}
	return []*Frame{f, f.below}
}

func (f *Frame) placeColumns(width float64) {
	names := 0.0
	for _, pane := range f.panes() {
		names = max(names, pane.namesWidth())
	}
	gutter := math.Ceil(max(84, min(150, width/7), min(names, width/3.5)))
	plotWidth := math.Floor(width - gutter)
	if f.HidesLanes() {
		plotWidth -= scrollbarWidth
	}
	for _, pane := range f.panes() {
		pane.plot.X, pane.plot.W = gutter, max(1, plotWidth)
		pane.perPixel = float64(f.Length()) / pane.plot.W
	}
}

// TimeAt is the time under x.
func (f *Frame) TimeAt(x float64) time.Duration {
	return f.Start + time.Duration(math.Round((x-f.plot.X)*f.perPixel))
}

// x is where a time lies, or the edge of the plot that it lies beyond.
func (f *Frame) x(t time.Duration) float64 {
	return f.plot.X + max(0, min(f.plot.W, float64(t-f.Start)/f.perPixel))
}

func (f *Frame) draw(c Canvas) float64 {
	inks := c.Palette.timelineInks()
	f.drawRuler(c)
	f.drawPane(c, inks)
	if f.below != nil {
		f.drawPrediction(c, inks)
	}
	f.drawMark(c)
	f.drawOverview(c)
	f.legend(c.Palette, f.waitNote())(c.Sub(0, f.Bottom()-f.footer, c.Width))
	return f.Bottom()
}

func (f *Frame) drawPane(c Canvas, inks timelineInks) {
	f.arrows = f.placeArrows()
	f.drawPath(c, inks.usual)
	for i := f.FirstLane; i < f.FirstLane+f.shown; i++ {
		f.drawRow(c, i, inks)
	}
	f.drawScope(c)
	f.drawSelection(c)
	for _, each := range f.placeWaits() {
		each.draw(c)
	}
	for _, each := range f.arrows {
		each.draw(c)
	}
	if area, shown := f.spotArea(f.Picked); shown {
		c.ring(area, 2, c.Palette.Text)
	}
	f.drawRaces(c)
	f.drawScrollbar(c)
}

// plotBottom is where the last pane ends.
func (f *Frame) plotBottom() float64 {
	last := f.paneAt(math.Inf(1))
	return last.plot.Y + last.plot.H
}

// Bottom is the height that the frame takes.
func (f *Frame) Bottom() float64 { return f.plotBottom() + overviewHeight + f.footer }

func streamName(stream timeline.Stream) string {
	name := "stream " + stream.Name
	switch {
	case stream.Name == program.FaultStream:
		return "the CPU's page faults"
	case strings.Contains(strings.ToLower(stream.Name), "stream"):
		name = stream.Name
	case stream.Name == "default":
		name = "default stream"
	}
	if stream.HighPriority {
		return name + ", high priority"
	}
	return name
}
