package chart

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

const (
	rulerHeight    = 24
	overviewHeight = 14
	scrollbarWidth = 8

	tallestLane  = 64
	labelledLane = 36 // from this height on, a lane has a row for its steps
	shortestLane = 17
)

// TimelineView is what a frame of the timeline shows.
type TimelineView struct {
	Viewport
	Scope     analysis.Scope // its thread and device come first, and time outside it is dimmed
	Selection *Selection     // may be nil
	Marked    Viewport       // a stretch that the user dragged out; none if it has no length
	Height    float64        // the most that the figure may take
}

// edgeMargin keeps what comes first and last, often a sliver of a copy, clear of the plot's edges.
const edgeMargin = 0.008

// Fit is the viewport on all of a scope.
func Fit(scope analysis.Scope) Viewport { return Around(scope.Start, scope.End, edgeMargin) }

// View is where a timeline opens: on a breakdown's range, with the call selected that waited longest in it.
func (l *Lanes) View(b *analysis.Breakdown, height float64) TimelineView {
	view := TimelineView{Viewport: Fit(b.Scope), Scope: b.Scope, Height: height}
	var longest analysis.Stall
	for i := range b.Steps {
		if stall := &b.Steps[i].Longest; stall.CPU.Wait > longest.CPU.Wait {
			longest = *stall
		}
	}
	if longest.CPU.Wait > 0 {
		view.Selection = l.Select(longest.Call)
	}
	return view
}

// Figure draws a view: an axis, a lane for each thread and stream that there is room for, arrows from the selected
// call to what it waited for, and a legend. It has no hover regions: see Frame.
func (l *Lanes) Figure(view TimelineView) Figure {
	return func(c Canvas) float64 { return l.Frame(view, c.Width).draw(c) }
}

// Frame is a view fitted to a width. It knows what lies where.
type Frame struct {
	TimelineView // with its viewport moved to within the timeline

	index      *Lanes
	lanes      []*lane
	shown      int // how many lanes fit
	plot       Rect
	pitch      float64
	footer     float64 // the legend's height
	perPixel   float64 // nanoseconds
	start, end time.Duration
}

// Frame fits a view to a width.
func (l *Lanes) Frame(view TimelineView, width float64) *Frame {
	f := &Frame{TimelineView: view, index: l, lanes: l.ordered(view.Scope)}
	whole := Around(min(l.start, view.Scope.Start), max(l.end, view.Scope.End), edgeMargin)
	f.start, f.end = whole.Start, whole.End
	f.Viewport = f.within(f.start, f.end)

	f.footer = legend(f.keys(Palette{})).Layout(width, Style{}).Height
	room := view.Height - rulerHeight - overviewHeight - f.footer
	f.pitch = max(shortestLane, min(tallestLane, math.Floor(room/float64(max(1, len(f.lanes))))))
	f.shown = min(len(f.lanes), max(1, int(room/f.pitch)))
	f.FirstLane = max(0, min(f.FirstLane, len(f.lanes)-f.shown))

	gutter := math.Round(max(84, min(150, width/7)))
	f.plot = Rect{gutter, rulerHeight, max(1, math.Floor(width-gutter)), f.pitch * float64(f.shown)}
	if f.shown < len(f.lanes) {
		f.plot.W = max(1, f.plot.W-scrollbarWidth)
	}
	f.perPixel = float64(f.Length()) / f.plot.W
	return f
}

// TimeAt is the time under x.
func (f *Frame) TimeAt(x float64) time.Duration {
	return f.Start + time.Duration(math.Round((x-f.plot.X)*f.perPixel))
}

// x is where a time lies, or the edge of the plot that it lies beyond.
func (f *Frame) x(t time.Duration) float64 {
	return f.plot.X + max(0, min(f.plot.W, float64(t-f.Start)/f.perPixel))
}

// bar is where a lane's spans are drawn. For a lane scrolled away, it is the edge that the lane lies beyond.
func (f *Frame) bar(lane int) Rect {
	row := lane - f.FirstLane
	if row < 0 || row >= f.shown {
		return Rect{f.plot.X, f.plot.Y + f.pitch*float64(max(0, min(row, f.shown))), f.plot.W, 0}
	}
	above := 2.0
	if f.pitch >= labelledLane {
		above = math.Round(max(18, f.pitch*0.46))
	}
	return Rect{f.plot.X, f.plot.Y + f.pitch*float64(row) + above, f.plot.W, f.pitch - above - 1}
}

func (f *Frame) draw(c Canvas) float64 {
	f.drawRuler(c)
	arrows := f.arrows()
	for i := f.FirstLane; i < f.FirstLane+f.shown; i++ {
		f.drawLane(c, i, arrows)
	}
	f.drawScope(c)
	f.drawSelection(c, arrows)
	f.drawMark(c)
	f.drawOverview(c)
	legend(f.keys(c.Palette))(c.Sub(0, f.Bottom()-f.footer, c.Width))
	return f.Bottom()
}

// Bottom is the height that the frame takes.
func (f *Frame) Bottom() float64 { return f.plot.Y + f.plot.H + overviewHeight + f.footer }

func (p Palette) shade(s shade) color.NRGBA {
	switch s {
	case shadeKernel:
		return p.Kernel
	case shadeMemset:
		return p.Both
	default:
		return p.Part(analysis.Part(s))
	}
}

func (s shade) name() string {
	switch s {
	case shadeKernel:
		return "kernel"
	case shadeMemset:
		return "memset"
	default:
		return PartName(analysis.Part(s))
	}
}

func (f *Frame) keys(p Palette) (keys []key) {
	for s := range shades {
		if f.index.present[s] {
			keys = append(keys, key{text: s.name(), color: p.shade(s)})
		}
	}
	return keys
}

// drawRuler labels round times. Once those grow long, the first stands in the gutter and the rest count from it.
func (f *Frame) drawRuler(c Canvas) {
	const pixelsPerTick, longestLabel = 80, 8
	step := time.Duration(roundUp(max(1, f.perPixel*pixelsPerTick)))
	var ticks []time.Duration
	for tick := f.Start - f.Start%step; tick <= f.End; tick += step {
		if tick >= max(f.Start, min(0, f.index.start)) {
			ticks = append(ticks, tick)
		}
	}
	pen := c.tickPen()
	relative := slices.ContainsFunc(ticks, func(t time.Duration) bool { return len([]rune(tickLabel(t))) > longestLabel })
	if relative {
		c.Text(0, 9, pen.Fit(tickLabel(ticks[0]), f.plot.X-4), pen.aligned(Left))
	}
	for _, tick := range ticks {
		x, label := min(math.Round(f.x(tick)), f.plot.X+f.plot.W-1), tickLabel(tick)
		if relative {
			label = "+" + tickLabel(tick-ticks[0])
		}
		c.Fill(Rect{x, rulerHeight, 1, f.plot.H}, mix(c.Palette.Background, c.Palette.Border, 0.5))
		c.Fill(Rect{x, rulerHeight - tickLength - 1, 1, tickLength}, c.Palette.Muted)
		if half := pen.Width(label) / 2; 2*half <= f.plot.W {
			c.Text(max(f.plot.X+half, min(x, c.Width-half)), 9, label, pen)
		}
	}
	c.Fill(Rect{f.plot.X, rulerHeight - 1, f.plot.W, 1}, c.Palette.Border)
}

func faded(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

func (f *Frame) drawScope(c Canvas) {
	veil := faded(c.Palette.Background, 0x98)
	left, right := f.x(f.Scope.Start), f.x(f.Scope.End)
	if f.Scope.Start > max(f.Start, f.index.start) {
		c.Fill(Rect{f.plot.X, f.plot.Y, left - f.plot.X, f.plot.H}, veil)
	}
	if f.Scope.End < min(f.End, f.index.end) {
		c.Fill(Rect{right, f.plot.Y, f.plot.X + f.plot.W - right, f.plot.H}, veil)
	}
}

func (f *Frame) drawMark(c Canvas) {
	if f.Marked.Length() <= 0 || f.Marked.End < f.Start || f.Marked.Start > f.End {
		return
	}
	left, right := f.x(f.Marked.Start), f.x(f.Marked.End)
	c.Fill(Rect{left, f.plot.Y, right - left, f.plot.H}, faded(c.Palette.Accent, 0x28))
	c.outline(Rect{left, f.plot.Y - 1, max(2, right-left), f.plot.H + 2}, 1, c.Palette.Accent)
	label, pen := units.Duration(f.Marked.Length()), Pen{Face: Bold, Size: 11, Color: c.Palette.On(c.Palette.Accent), Align: Center}
	half := pen.Width(label)/2 + 8
	middle := min((left+right)/2, c.Width-half)
	c.Round(Rect{middle - half, 0, 2 * half, 18}, 9, c.Palette.Accent)
	c.Text(middle, 9, label, pen)
}

// drawOverview shows where the viewport lies in the whole timeline, and among the lanes.
func (f *Frame) drawOverview(c Canvas) {
	const thickness, shortestThumb = 4, 8
	thumb := func(from, length, track float64) (float64, float64) {
		size := min(track, max(shortestThumb, length*track))
		return min(from*track, track-size), size
	}
	if whole := f.end - f.start; f.Length() < whole {
		y := f.plot.Y + f.plot.H + (overviewHeight-thickness)/2
		x, width := thumb(units.Ratio(f.Start-f.start, whole), units.Ratio(f.Length(), whole), f.plot.W)
		c.Round(Rect{f.plot.X, y, f.plot.W, thickness}, thickness/2, c.Palette.Border)
		c.Round(Rect{f.plot.X + x, y, width, thickness}, thickness/2, c.Palette.Muted)
	}
	if lanes := float64(len(f.lanes)); f.shown < len(f.lanes) {
		y, height := thumb(float64(f.FirstLane)/lanes, float64(f.shown)/lanes, f.plot.H)
		c.Round(Rect{c.Width - thickness, f.plot.Y, thickness, f.plot.H}, thickness/2, c.Palette.Border)
		c.Round(Rect{c.Width - thickness, f.plot.Y + y, thickness, height}, thickness/2, c.Palette.Muted)
		count := units.Count(f.shown) + " of " + units.Plural(len(f.lanes), "lane")
		pen := c.tickPen().aligned(Left)
		c.Text(0, f.plot.Y+f.plot.H+overviewHeight/2, pen.Fit(count, f.plot.X-4), pen)
	}
}

func (c Canvas) outline(r Rect, width float64, stroke color.NRGBA) {
	c.Fill(Rect{r.X, r.Y, r.W, width}, stroke)
	c.Fill(Rect{r.X, r.Y + r.H - width, r.W, width}, stroke)
	c.Fill(Rect{r.X, r.Y, min(width, r.W), r.H}, stroke)
	c.Fill(Rect{r.X + max(0, r.W-width), r.Y, min(width, r.W), r.H}, stroke)
}

func streamName(stream timeline.Stream) string {
	if strings.Contains(strings.ToLower(stream.Name), "stream") {
		return stream.Name
	} else if stream.Name == "default" {
		return "default stream"
	}
	return "stream " + stream.Name
}
