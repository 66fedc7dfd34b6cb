package standin

import (
	"slices"
	"testing"

	"syncscope/gpu/workload"
)

func TestADeviationThatRoundsToNothingHasNoSign(t *testing.T) {
	for deviation, want := range map[float64]string{-0.0002: "within 0.1%", 0: "within 0.1%", 0.0004: "within 0.1%", 0.072: "+7.2%", -0.617: "−61.7%"} {
		if got := signedPercent(deviation); got != want {
			t.Errorf("%v reads %q, want %q", deviation, got, want)
		}
	}
}

func TestNoTwoKernelStepsShareALabel(t *testing.T) {
	steps := []workload.Step{{Op: workload.Kernel, Label: "mm"}, {Op: workload.Kernel, Label: "relu"},
		{Op: workload.Download, Label: "mm"}, {Op: workload.Kernel, Label: "mm"}}
	numberNamesakes(steps)
	var labels []string
	for _, step := range steps {
		labels = append(labels, step.Label)
	}
	if want := []string{"mm #1", "relu", "mm", "mm #2"}; !slices.Equal(labels, want) {
		t.Errorf("got %q, want %q", labels, want)
	}
}
