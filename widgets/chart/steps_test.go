package chart

import (
	"testing"

	"syncscope/gpu/analysis"
)

func TestAnEverydayLabelIsWholeAtAForumsWidth(t *testing.T) {
	for _, step := range []analysis.StepTime{
		{Label: "torch::cuda::synchronize()", Host: ms},
		{Label: "Context.synchronize()", Host: ms, Transfer: ms}, // which adds a column
	} {
		d := Steps(&analysis.Breakdown{Steps: []analysis.StepTime{step}}, NoIndex, 0).Layout(658, Style{Palette: Light()})
		checkLayout(t, d)
		wantWritten(t, d, step.Label)
	}
}
