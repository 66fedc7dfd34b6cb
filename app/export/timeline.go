package export

import (
	"syncscope/gpu/result"
	"syncscope/widgets/chart"
)

// Timeline is Result's document with the lanes in place of the bars. With no view, it shows the result's range and
// its longest wait.
func Timeline(original *result.Result, shown *chart.TimelineView) Document {
	r := public(original)
	lanes := chart.NewLanes(r)
	view := lanes.View(r.Breakdown, 0)
	if shown != nil {
		if view = *shown; view.Selection != nil {
			view.Selection = lanes.Select(view.Selection.Call) // anew, since it quotes labels
		}
	}
	d := resultDocument(original, r)
	d.subject = OfTimeline
	d.body = func(maxRows int) chart.Figure {
		const least, perRow = 110, 28
		sized := view
		sized.Height = least + perRow*float64(maxRows)
		return lanes.Figure(sized)
	}
	return d
}
