package chart

import (
	"math"
	"slices"
	"time"

	"syncscope/gpu/units"
)

const (
	axisHeight = 24
	tickLength = 5
)

// axis maps times from zero to end onto a stretch of the canvas.
type axis struct {
	x, width float64
	end      time.Duration
}

func (a axis) length(d time.Duration) float64 { return a.width * units.Ratio(d, a.end) }

// draw puts ticks below y. It leaves out any label that a call-out's line would run through.
func (a axis) draw(c Canvas, y float64, callouts []callout) {
	const pixelsPerTick, clearance = 70, 4
	pen := c.tickPen()
	for _, tick := range a.ticks(pixelsPerTick) {
		x, label := a.x+a.length(tick), tickLabel(tick)
		c.Fill(Rect{min(x, a.x+a.width-1), y, 1, tickLength}, c.Palette.Muted)
		half := pen.Width(label) / 2
		x = max(half, min(x, c.Width-half))
		if !slices.ContainsFunc(callouts, func(call callout) bool { return call.crosses(x-half-clearance, x+half+clearance) }) {
			c.Text(x, y+tickLength+10, label, pen)
		}
	}
}

// ticks are round times at least spacing pixels apart.
func (a axis) ticks(spacing float64) []time.Duration {
	step := time.Duration(roundUp(max(1, float64(a.end)*min(1, spacing/max(1, a.width)))))
	ticks := make([]time.Duration, max(0, a.end)/step+1)
	for i := range ticks {
		ticks[i] = time.Duration(i) * step
	}
	return ticks
}

func tickLabel(tick time.Duration) string {
	if tick == 0 {
		return "0"
	}
	return units.ExactDuration(tick)
}

func (c Canvas) tickPen() Pen { return Pen{Size: 11, Color: c.Palette.Muted, Align: Center} }

// roundUp is the least of 1, 2, 5, 10, 20 … that reaches v.
func roundUp(v float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(v)))
	for _, multiple := range [...]float64{1, 2, 5} {
		if multiple*power >= v {
			return multiple * power
		}
	}
	return 10 * power
}
