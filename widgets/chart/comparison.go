package chart

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/experiment"
	"syncscope/gpu/units"
	"syncscope/internal/bars"
)

// Comparison is the bars of two runs on one locked axis, over the change in total time, latency and time per item.
// For two traces with steps, it is of one step of each. Its regions select nothing.
func Comparison(both experiment.Comparison) Figure {
	return func(c Canvas) float64 {
		first := len(c.drawing.Regions)
		before, after := both.Bars()
		end := max(before.Wall, after.Wall)
		height := Stack(6,
			Note(BarsNote(both)),
			comparedBars("Before", before, end, false),
			comparedBars("After", after, end, true),
			changes(both),
		)(c)
		for i := first; i < len(c.drawing.Regions); i++ {
			c.drawing.Regions[i].Index = NoIndex // a step's number would not say of which run
		}
		return height
	}
}

// BarsNote says which steps the bars are of. It is empty where they are of the whole ranges.
func BarsNote(both experiment.Comparison) string {
	if both.PerStep() > 0 {
		return "The bars are of one step, the mean of " + units.Count(both.PerStep()) + "."
	}
	if both.Steps == nil {
		return ""
	}
	before, after := both.Bars()
	return fmt.Sprintf("The bars are of the step nearest each median: %s before, %s after.", before.Scope.Label, after.Scope.Label)
}

// comparedBars is a compact form of Bars. Thin parts are in the legend, where they take less height.
func comparedBars(name string, b *analysis.Breakdown, end time.Duration, withTicks bool) Figure {
	return Stack(2, raceWarning(cmp.Or(name, bars.ThisRun), b), func(c Canvas) float64 {
		rows := barRows{end: end, height: 22, gap: 3, rows: c.Palette.threeBars(b)}
		for i := range rows.rows {
			rows.rows[i].note = ""
		}
		a := rows.axis(c)
		laid := rows.place(a)
		c.Text(0, calloutHeight/2, name, c.titlePen())
		c.drawCallouts(c.timerCallouts(laid[0], a.x), calloutText/2)
		y := rows.draw(c, a, laid, calloutHeight)
		if withTicks {
			a.draw(c, y, nil)
			y += axisHeight - 3
		}
		y += 2
		if b.IterationCount > 1 && b.PerStep == 0 {
			c.Text(0, y+legendPitch/2, c.notePen().Fit(units.Plural(b.IterationCount, "iteration"), a.x-8), c.notePen())
		}
		return y + max(legendPitch, legend(unnamed(b, laid, nil))(c.Sub(a.x, y, c.Width-a.x)))
	})
}

// Measure is one of the figures that a comparison reports.
type Measure struct {
	experiment.Change
	Name, Meaning string
}

// Measures lists total time, latency and, where both runs have one, time per item.
// For a comparison by step it lists the times of a step instead, and for unrelated traces nothing.
func Measures(both experiment.Comparison) []Measure {
	if both.Unrelated {
		return nil
	}
	if both.Steps != nil {
		return stepMeasures(both.Steps)
	}
	measures := []Measure{
		{both.Total, "Total time", "from the first step until host and device are both done"},
		{both.Latency, "Latency", "from an iteration's first call until its work is done"},
	}
	if both.PerStep() > 0 {
		measures[1] = Measure{both.Told(), "Mean step", "the total time over the steps"}
	}
	if both.PerItem.Before > 0 {
		measures = append(measures, Measure{both.PerItem, "Time per item", "the total time over the items handled"})
	}
	return measures
}

func stepMeasures(s *experiment.ByStep) []Measure {
	const fewestForTail = 20 // with fewer, the 95th percentile is the slow first step
	median := experiment.Change{Before: s.Step.Before, After: s.Step.After}
	measures := []Measure{{median, "Median step", "the time that half of the steps stay within"}}
	if min(s.Before.Steps, s.After.Steps) >= fewestForTail {
		tail := experiment.Change{Before: s.Before.P95, After: s.After.P95}
		measures = append(measures, Measure{tail, "95th percentile", "the time that 19 steps in 20 stay within"})
	}
	if s.HostWorkChanged() {
		work := experiment.Change{Before: s.HostWork.Before, After: s.HostWork.After}
		measures = append(measures, Measure{work, "Host work a step", "the median time outside the ops that use the GPU"})
	}
	return measures
}

// changes is a tile for each measure: side by side, or one above another where that is too narrow.
func changes(both experiment.Comparison) Figure {
	return func(c Canvas) float64 {
		const height, gap, narrowest = 52, 10, 165
		measures := Measures(both)
		across := max(1, len(measures))
		if c.Width < float64(across)*(narrowest+gap) {
			across = 1
		}
		width, bottom := (c.Width+gap)/float64(across)-gap, 0.0
		for i, m := range withoutRepeats(measures) {
			tile := Rect{float64(i%across) * (width + gap), 4 + float64(i/across)*(height+gap), width, height}
			c.drawChange(m, tile, both.Outcome != experiment.CannotTell && both.Outcome != experiment.WrongResult)
			bottom = tile.Y + height
		}
		return bottom
	}
}

// withoutRepeats drops the measures that read the same as the first, as all do for one item in one iteration.
func withoutRepeats(measures []Measure) (kept []Measure) {
	reading := func(m Measure) [2]string { return [2]string{units.Duration(m.Before), units.Duration(m.After)} }
	for i, m := range measures {
		if i == 0 || reading(m) != reading(measures[0]) {
			kept = append(kept, m)
		}
	}
	return kept
}

// drawChange colours a change only if it is large enough, and certain enough, to mean something.
func (c Canvas) drawChange(m Measure, tile Rect, certain bool) {
	const padding, noticeable = 12, 0.01
	c.Round(tile, 6, c.Palette.Panel)
	c.Hover(tile, fmt.Sprintf("%s is %s: %s.", m.Name, m.Meaning, m.Change), NoIndex)
	pen := Pen{Face: Bold, Size: noteSize, Color: c.Palette.Muted, Align: Right}
	relative, change, hue := m.Relative(), m.Amount(), c.Palette.Danger
	if relative < 0 {
		hue = c.Palette.Copy
	}
	if certain && math.Abs(relative) > noticeable {
		pen.Color = c.Palette.legible(hue, c.Palette.Panel)
	}
	room := tile.W - 2*padding
	c.Text(tile.X+padding, tile.Y+16, c.notePen().Fit(m.Name, room-pen.Width(change)-4), c.notePen())
	c.Text(tile.X+tile.W-padding, tile.Y+16, change, pen)
	c.Text(tile.X+padding, tile.Y+36, c.titlePen().Fit(units.Duration(m.Before)+" → "+units.Duration(m.After), room), c.titlePen())
}
