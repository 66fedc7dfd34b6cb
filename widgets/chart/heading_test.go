package chart

import (
	"strings"
	"testing"

	"syncscope/gpu/estimate"
)

func TestALongDetailKeepsEveryWord(t *testing.T) {
	detail := strings.Repeat("It waited 61.0 ms for the kernels that CompiledFunctionBackward had queued. ", 4)
	svg := string(Headline("A headline", detail).Layout(658, Style{Palette: Light()}).SVG())
	if strings.Contains(svg, "…") || strings.Count(svg, "CompiledFunctionBackward") != 4 {
		t.Errorf("drew:\n%s", svg)
	}
}

func TestAnEstimateWithNoRoomKeepsItsLongestLines(t *testing.T) {
	e, err := estimate.New([]estimate.Line{
		{Code: "short", Role: estimate.Host, Timer: 1e6}, {Code: "long", Role: estimate.Host, Timer: 9e6}})
	if err != nil {
		t.Fatal(err)
	}
	svg := string(Estimate(e, 1).Layout(658, Style{Palette: Light()}).SVG())
	if !strings.Contains(svg, "2. long") || strings.Contains(svg, "1. short") || !strings.Contains(svg, "Not shown: 1 shorter line.") {
		t.Errorf("drew:\n%s", svg)
	}
}

func TestALongLabelCostsASentenceNoneOfItsNumbers(t *testing.T) {
	const took, queued = "took 147 ms, and 85.9 ms of that is unexplained.",
		"had queued in an earlier iteration. Its own copy took 35 µs. That is the longest of 10 blocking calls."
	for _, word := range []string{"x", "word ", "logits.detach().float().", "模型"} {
		for length := 1; length < 1000; length += 37 {
			label := strings.TrimSpace(strings.Repeat(word, length))
			d := Headline(label+" "+took, "It waited 61.0 ms for the kernels that "+label+" "+queued).Layout(658, Style{Palette: Light()})
			checkLayout(t, d)
			shown := strings.Join(strings.Fields(written(d)), " ")
			for _, want := range []string{took, "It waited 61.0 ms", queued} {
				if !strings.Contains(shown, want) {
					t.Fatalf("%q is not in:\n%s", want, written(d))
				}
			}
		}
	}
}
