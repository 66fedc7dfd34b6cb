package chart

import (
	"fmt"
	"image/color"
	"math"
	"strconv"

	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// ProfileSource is a profile's badge: measured, or estimated.
func ProfileSource(p *profile.Profile) timeline.Source {
	source := timeline.Source{Origin: "estimated", Device: p.Name, Details: p.Details}
	if p.Measured {
		source.Origin = timeline.Measured
	}
	return source
}

// Bandwidth plots a profile's copy rates against size: uploads beside downloads, a line for each kind of memory.
func Bandwidth(p *profile.Profile) Figure {
	return func(c Canvas) float64 {
		const gap, sideBySide = 24, 560
		kinds := []key{
			{text: "pinned", color: c.Palette.Copy}, {text: "pageable", color: c.Palette.Wait},
			{text: "pageable, untouched pages", color: c.Palette.Ink(c.Palette.Work)},
		}
		up := []profile.Curve{p.Curves.PinnedUpload, p.Curves.PageableUpload, p.Curves.FreshUpload}
		down := []profile.Curve{p.Curves.PinnedDownload, p.Curves.PageableDownload, p.Curves.FreshDownload}
		plot, y := newRatePlot(append(up, down...)), float64(plotHeight)
		if c.Width >= sideBySide {
			width := (c.Width - gap) / 2
			plot.draw(c.Sub(0, 0, width), "Upload", up, kinds)
			plot.draw(c.Sub(width+gap, 0, width), "Download", down, kinds)
		} else {
			plot.draw(c, "Upload", up, kinds)
			plot.draw(c.Sub(0, plotHeight+gap, c.Width), "Download", down, kinds)
			y += plotHeight + gap
		}
		note := Note("Pinned copies are timed on the GPU, pageable ones as the call on an idle GPU.")
		return y + Stack(2, legend(kinds), note)(c.Sub(0, y, c.Width))
	}
}

const plotHeight = 250

// ratePlot has sizes on a logarithmic axis, and rates on a linear one.
type ratePlot struct {
	smallest, largest float64 // sizes, as powers of two
	top, step         float64 // in GB/s
	area              Rect
}

// smallestPlotted is a size below which every rate is next to nothing.
const smallestPlotted = 1 << 10

// rate is in GB/s, and zero for a point that cannot be plotted.
func rate(p profile.Point) float64 {
	if p.Size < smallestPlotted || p.Time.Duration() <= 0 {
		return 0
	}
	return float64(p.Size) / float64(p.Time.Duration())
}

func newRatePlot(curves []profile.Curve) ratePlot {
	const mostGridLines = 7
	plot, peak := ratePlot{smallest: math.Log2(smallestPlotted), largest: 20}, 1.0
	for _, curve := range curves {
		for _, point := range curve {
			if rate(point) > 0 {
				plot.largest, peak = max(plot.largest, math.Log2(float64(point.Size))), max(peak, rate(point))
			}
		}
	}
	plot.step = roundUp(peak / mostGridLines)
	plot.top = math.Ceil(peak/plot.step) * plot.step
	return plot
}

func (p ratePlot) at(log2Size, rate float64) Point {
	return Point{p.area.X + p.area.W*(log2Size-p.smallest)/(p.largest-p.smallest), p.area.Y + p.area.H*(1-rate/p.top)}
}

func (p ratePlot) draw(c Canvas, title string, curves []profile.Curve, kinds []key) {
	const left, top, right, dot, reach = 32, 32, 6, 5, 12
	p.area = Rect{left, top, max(1, c.Width-left-right), plotHeight - top - axisHeight - 4}
	c.Text(0, 10, title, c.titlePen())
	c.Text(c.titlePen().Width(title)+8, 10.5, "GB/s, by size of copy", c.notePen())
	p.drawGrid(c)
	for i, curve := range curves {
		p.drawCurve(c, curve, kinds[i].color)
		for _, point := range curve {
			if rate(point) == 0 {
				continue
			}
			at := p.at(math.Log2(float64(point.Size)), rate(point))
			c.dot(at, dot, kinds[i].color)
			took := point.Time.Duration()
			c.Hover(Rect{at.X - reach/2, at.Y - reach/2, reach, reach}, fmt.Sprintf("%s of %s, %s: %s, which is %s.",
				title, units.Bytes(point.Size), kinds[i].text, units.Duration(took), units.Bandwidth(point.Size, took)), NoIndex)
		}
	}
}

// drawCurve joins the points as the simulator does, which on these axes is not by straight lines.
func (p ratePlot) drawCurve(c Canvas, curve profile.Curve, stroke color.NRGBA) {
	const stepsPerDoubling = 2
	var line []Point
	for i := 1; i < len(curve); i++ {
		from, to := math.Log2(float64(max(smallestPlotted, curve[i-1].Size))), math.Log2(float64(curve[i].Size))
		steps := math.Ceil((to - from) * stepsPerDoubling)
		for step := 0.0; step <= steps && to > from; step++ {
			power := from + (to-from)*step/steps
			size := int64(math.Round(math.Exp2(power)))
			line = append(line, p.at(power, min(p.top, rate(profile.Point{Size: size, Time: profile.Of(curve.At(size))}))))
		}
	}
	for i := 1; i < len(line); i++ {
		c.Line(line[i-1], line[i], 2, stroke)
	}
}

func (c Canvas) dot(at Point, size float64, fill color.NRGBA) {
	c.Round(Rect{at.X - size/2, at.Y - size/2, size, size}, size/2, fill)
}

func (p ratePlot) drawGrid(c Canvas) {
	const pixelsPerTick = 52
	pen, bottom := c.tickPen(), p.area.Y+p.area.H
	for line := range int(math.Round(p.top/p.step)) + 1 {
		value := float64(line) * p.step
		y := p.at(p.smallest, value).Y
		c.Fill(Rect{p.area.X, y, p.area.W, 1}, c.Palette.Border)
		c.Text(p.area.X-7, y, strconv.FormatFloat(value, 'g', 4, 64), pen.aligned(Right))
	}
	stride := roundUp(max(2, (p.largest-p.smallest)*pixelsPerTick/p.area.W))
	for power := math.Ceil(p.smallest/stride) * stride; power <= p.largest; power += stride {
		x, label := p.at(power, 0).X, units.Bytes(int64(math.Exp2(power)))
		c.Fill(Rect{x, bottom, 1, tickLength}, c.Palette.Muted)
		c.Text(min(x, c.Width-pen.Width(label)/2), bottom+tickLength+10, label, pen)
	}
}
