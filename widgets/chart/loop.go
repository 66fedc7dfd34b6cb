package chart

import (
	"fmt"
	"math"
	"slices"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/units"
	"syncscope/internal/tables"
)

// LoopPlot is a bar for each step of a loop, stacked by the parts of its critical path.
//
// Where the steps outnumber the bars that fit, a bar stands for several and shows the slowest: a mean would hide
// the outliers, which are what the reader is looking for.
type LoopPlot struct {
	Loop     *analysis.Loop
	Noun     string // "step" or "iteration"
	Selected int    // the pass to highlight, or NoIndex
	Height   float64
}

// loopFrame is a LoopPlot fitted to a width.
type loopFrame struct {
	LoopPlot
	plot   Rect
	scale  axis // upright
	pitch  float64
	perBar int
	bars   []int // the pass that each shows
}

// Figure draws the plot over its legend. A region's index is a pass.
func (p LoopPlot) Figure() Figure {
	return func(c Canvas) float64 {
		if len(p.Loop.Passes) == 0 {
			return 0
		}
		f := p.fit(c.Width)
		f.drawSelected(c)
		f.drawGrid(c)
		for bar := range f.bars {
			f.drawBar(c, bar)
		}
		f.drawMedian(c)
		f.drawMarks(c)
		f.drawNames(c)
		const margin = 4 // keeps the caption clear of a focus ring
		y := f.bottom() + axisHeight
		footer := Stack(0, legend(f.keys(c.Palette)), Note(f.caption()))
		return y + footer(c.Sub(f.plot.X, y, c.Width-f.plot.X)) + margin
	}
}

func (p LoopPlot) fit(width float64) *loopFrame {
	const left, right, top = 56, 60, 26
	const narrowestPitch, widestPitch = 3, 150
	passes := p.Loop.Passes
	f := &loopFrame{LoopPlot: p, plot: Rect{left, top, max(narrowestPitch, width-left-right), p.Height}}
	f.scale = axis{width: p.Height, end: tallestBar(passes)}
	room := int(f.plot.W / narrowestPitch)
	f.perBar = (len(passes) + room - 1) / room
	for first := 0; first < len(passes); first += f.perBar {
		slowest := first
		for i := first; i < min(first+f.perBar, len(passes)); i++ {
			if passes[i].Time > passes[slowest].Time {
				slowest = i
			}
		}
		f.bars = append(f.bars, slowest)
	}
	f.pitch = min(widestPitch, f.plot.W/float64(len(f.bars)))
	return f
}

// tallestBar is the top of the scale. It cuts off an outlier that would flatten all the other bars.
func tallestBar(passes []analysis.Pass) time.Duration {
	const mostTimesUsual = 3
	var slowest, slowestUsual time.Duration
	for _, pass := range passes {
		slowest = max(slowest, pass.Time)
		if !pass.Outlier {
			slowestUsual = max(slowestUsual, pass.Time)
		}
	}
	return max(1, min(slowest, mostTimesUsual*slowestUsual))
}

func (f *loopFrame) bottom() float64 { return f.plot.Y + f.plot.H }

func (f *loopFrame) y(t time.Duration) float64 {
	return f.bottom() - f.scale.length(min(t, f.scale.end))
}

func (f *loopFrame) column(bar int) Rect {
	return Rect{f.plot.X + float64(bar)*f.pitch, f.plot.Y, f.pitch, f.plot.H}
}

func (f *loopFrame) middle(bar int) float64 { return f.column(bar).X + f.pitch/2 }

func (f *loopFrame) drawSelected(c Canvas) {
	if f.Selected == NoIndex {
		return
	}
	const narrowest = 7
	width := max(narrowest, f.pitch)
	x := f.middle(f.Selected/f.perBar) - width/2
	c.Fill(Rect{x, 0, width, f.bottom()}, mix(c.Palette.Background, c.Palette.Accent, 0.12))
	c.Fill(Rect{x, f.bottom() + 1, width, 3}, c.Palette.Accent)
}

func (f *loopFrame) drawGrid(c Canvas) {
	const pixelsPerTick = 28
	for _, tick := range f.scale.ticks(pixelsPerTick) {
		c.Fill(Rect{f.plot.X, f.y(tick), f.plot.W, 1}, c.Palette.Border)
		c.Text(f.plot.X-8, f.y(tick), tickLabel(tick), c.tickPen().aligned(Right))
	}
}

func (f *loopFrame) drawBar(c Canvas, bar int) {
	const gappedPitch = 5 // narrower bars touch, as their gaps would shimmer
	index, area := f.bars[bar], f.column(bar)
	pass := f.Loop.Passes[index]
	c.Hover(Rect{area.X, 0, area.W, f.bottom() + axisHeight}, f.explain(bar), index)
	if f.pitch >= gappedPitch {
		gap := math.Round(f.pitch * 0.2)
		area.X, area.W = area.X+gap/2, area.W-gap
	}
	height, total := f.bottom()-f.y(pass.Time), pass.Path.Total()
	if total <= 0 {
		c.Fill(Rect{area.X, f.y(pass.Time), area.W, height}, c.Palette.TimerAlt)
		return
	}
	y := f.bottom()
	for _, part := range tables.Parts() {
		h := height * units.Ratio(part.Of(pass.Path), total)
		y -= h
		if h >= 0.5 {
			c.Fill(Rect{area.X, y, area.W, h}, c.Palette.pathPart(part))
		}
	}
	if pass.Time > f.scale.end {
		c.Fill(Rect{area.X, f.plot.Y + 8, area.W, 3}, c.Palette.Background)
	}
}

func (f *loopFrame) explain(bar int) string {
	text := tables.ExplainPass(f.Loop, f.bars[bar])
	if count := min(f.perBar, len(f.Loop.Passes)-bar*f.perBar); count > 1 {
		text += fmt.Sprintf(" It is the slowest of the %s here.", units.Plural(count, f.Noun))
	}
	return text
}

func (f *loopFrame) drawMedian(c Canvas) {
	const dash, gap = 5, 4
	if f.Loop.Count < 2 {
		return
	}
	y, right := f.y(f.Loop.Median), f.plot.X+f.plot.W
	for x := f.plot.X; x < right; x += dash + gap {
		c.Fill(Rect{x, y - 0.5, min(dash, right-x), 1.5}, c.Palette.Text)
	}
	pen := c.tickPen().aligned(Left)
	c.Text(right+6, y-7, "median", pen)
	pen.Face, pen.Color = Bold, c.Palette.Text
	c.Text(right+6, y+7, units.Duration(f.Loop.Median), pen)
}

// drawMarks marks the change of pace and every outlier. It labels those that there is room for, the slowest first.
func (f *loopFrame) drawMarks(c Canvas) {
	const size, clearance = 4, 6
	var taken []Rect
	label := func(x, y float64, text string, pen Pen) {
		width := pen.Width(text)
		area := Rect{max(f.plot.X, min(x, c.Width-width)), y - 7, width + clearance, 14}
		if area.X+width <= c.Width && !slices.ContainsFunc(taken, area.overlaps) {
			taken = append(taken, area)
			c.Text(area.X, y, text, pen)
		}
	}
	pen := Pen{Face: Bold, Size: 11, Color: c.Palette.Danger}
	for bar, index := range f.bars {
		if f.hasOutlier(bar) {
			x, y := f.middle(bar), f.y(f.Loop.Passes[index].Time)-3
			c.Polygon(pen.Color, Point{x - size, y - 1.5*size}, Point{x + size, y - 1.5*size}, Point{x, y})
		}
	}
	for _, index := range f.Loop.Outliers {
		bar, took := index/f.perBar, f.Loop.Passes[index].Time
		if text := units.Duration(took); f.bars[bar] == index {
			label(f.middle(bar)-pen.Width(text)/2, f.y(took)-18, text, pen)
		}
	}
	if f.Loop.Regime > 0 {
		x := f.column(f.Loop.Regime / f.perBar).X
		pen.Color = c.Palette.Text
		c.Fill(Rect{x - 0.5, 2, 1, f.bottom() - 2}, pen.Color)
		label(x+5, 8, "pace changes", pen)
	}
}

func (r Rect) overlaps(other Rect) bool {
	return r.X < other.X+other.W && other.X < r.X+r.W && r.Y < other.Y+other.H && other.Y < r.Y+r.H
}

func (f *loopFrame) hasOutlier(bar int) bool {
	passes := f.Loop.Passes
	within := passes[bar*f.perBar : min((bar+1)*f.perBar, len(passes))]
	return slices.ContainsFunc(within, func(pass analysis.Pass) bool { return pass.Outlier })
}

// drawNames names a bar at even intervals, by the first of its steps.
func (f *loopFrame) drawNames(c Canvas) {
	const widest, clearance = 110, 12
	pen, passes := c.tickPen(), f.Loop.Passes
	room := min(widest, max(pen.Width(passes[0].Range.Name), pen.Width(passes[len(passes)-1].Range.Name)))
	every := int(roundUp(max(1, (room+clearance)/f.pitch)))
	for bar := 0; bar < len(f.bars); bar += every {
		name := pen.Fit(passes[bar*f.perBar].Range.Name, room+clearance/2)
		if x, half := f.middle(bar), pen.Width(name)/2; x+half <= c.Width {
			c.Text(x, f.bottom()+14, name, pen)
		}
	}
}

// keys names the parts that can be seen in some bar.
func (f *loopFrame) keys(p Palette) (keys []key) {
	for _, part := range tables.Parts() {
		seen := func(index int) bool { return f.scale.length(part.Of(f.Loop.Passes[index].Path)) >= 0.5 }
		if slices.ContainsFunc(f.bars, seen) {
			keys = append(keys, key{text: part.String(), color: p.pathPart(part), explain: criticalPathMeaning})
		}
	}
	return keys
}

func (f *loopFrame) caption() string {
	text := "Each bar is one " + f.Noun + "."
	if f.perBar > 1 {
		text = "Each bar is the slowest of " + units.Plural(f.perBar, f.Noun) + "."
	}
	if f.Loop.AllOutliers > 0 {
		text += " A red mark is an outlier."
	}
	if slices.ContainsFunc(f.Loop.Passes, func(pass analysis.Pass) bool { return pass.Time > f.scale.end }) {
		text += " A broken bar is cut short."
	}
	return text
}
