package chart

import (
	"math"

	"syncscope/gpu/experiment"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/bars"
)

// Prediction is the three bars of a result over the CPU's and the GPU's bars of its replay, on one axis.
// A region's index is a step in the first result's Timeline.Steps.
func Prediction(both experiment.Comparison) Figure {
	return Stack(6, raceWarning(bars.ThisRun, both.Before.Breakdown), func(c Canvas) float64 {
		const gap = 10
		total := both.Told()
		was, is := both.Before.Breakdown.Divided(both.PerStep()), both.After.Breakdown.Divided(both.PerStep())
		end := max(total.Before, total.After)
		before := barRows{end: end, height: 38, gap: 6, rows: c.Palette.threeBars(was)}
		after := barRows{end: end, height: 28, gap: 4, rows: []barRow{
			{title: "CPU, after", segments: predicted(c.Palette.cpuBar(is))},
			{title: "GPU, after", segments: predicted(c.Palette.gpuBar(is))},
		}}
		a := before.axis(c)
		beforeBars, afterBars := before.place(a), after.place(a)

		y := 0.0
		if above := c.timerCallouts(beforeBars[0], a.x); len(above) > 0 {
			y = calloutHeight
			c.drawCallouts(above, calloutText/2)
		}
		y = before.draw(c, a, beforeBars, y) + gap
		y += Pill(timeline.Predicted, total.String())(c.Sub(0, y, c.Width)) + 6
		warning := raceWarning("The predicted run", both.After.Breakdown)
		if warning != nil {
			y += warning(c.Sub(0, y, c.Width)) + 6
		}
		top := y
		y = after.draw(c, a, afterBars, y)
		if warning == nil {
			c.drawGain(total, a, (top+y)/2)
		}
		a.draw(c, y, nil)
		y += axisHeight

		// The replay has no bar of timers, which unnamed expects first.
		afterKeys := unnamed(is, [][]placed{nil, afterBars[0], afterBars[1]}, nil)
		y += c.drawKeysOf("before", unnamed(was, beforeBars, nil), a.x, y)
		return y + c.drawKeysOf("after", afterKeys, a.x, y)
	})
}

// predicted keeps an explanation from passing as a measurement.
func predicted(segments []segment) []segment {
	for i := range segments {
		segments[i].explain = "Predicted: " + segments[i].explain
	}
	return segments
}

// drawGain writes the time saved in the room that it leaves, if it fits there.
func (c Canvas) drawGain(total experiment.Change, a axis, middle float64) {
	pen := Pen{Face: Bold, Size: titleSize, Color: c.Palette.Ink(c.Palette.Copy)}
	words := units.Duration(total.Before-total.After) + " less"
	x := math.Ceil(a.x+a.length(total.After)) + columnGap
	if x+pen.Width(words) <= c.Width {
		c.Text(x, middle, words, pen)
	}
}

// drawKeysOf is a legend that says whose thin parts it names. It returns its height.
func (c Canvas) drawKeysOf(owner string, keys []key, left, y float64) float64 {
	if len(keys) == 0 {
		return 0
	}
	c.Text(left-columnGap, y+legendPitch/2, owner, c.notePen().aligned(Right))
	return legend(keys)(c.Sub(left, y, c.Width-left))
}
