package chart

import (
	"time"

	"syncscope/gpu/analysis"
)

// Sourced is a breakdown under the badge that says where it came from.
type Sourced struct {
	Badge     Figure
	Breakdown *analysis.Breakdown
}

// Beside is the bars of one workload from several sources, on one axis. Its regions select nothing.
func Beside(runs ...Sourced) Figure {
	var end time.Duration
	for _, run := range runs {
		end = max(end, run.Breakdown.Wall)
	}
	var figures []Figure
	for i, run := range runs {
		figures = append(figures, Stack(2, run.Badge, comparedBars("", run.Breakdown, end, i == len(runs)-1)))
	}
	return Inert(Stack(8, figures...))
}

// Inert is a figure whose regions explain themselves but select nothing.
func Inert(figure Figure) Figure {
	return func(c Canvas) float64 {
		first := len(c.drawing.Regions)
		height := figure(c)
		for i := first; i < len(c.drawing.Regions); i++ {
			c.drawing.Regions[i].Index = NoIndex
		}
		return height
	}
}
