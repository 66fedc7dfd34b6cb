package export

import (
	"context"
	"strings"
	"testing"

	"syncscope/gpu/analysis"
	"syncscope/gpu/experiment"
	"syncscope/gpu/result"
	"syncscope/gpu/workload"
)

func wantOnce(t *testing.T, d Document, format Format, parts ...string) {
	t.Helper()
	text := string(render(t, d, format))
	for _, part := range parts {
		if strings.Count(text, part) != 1 {
			t.Errorf("%q is not once in:\n%s", part, text)
		}
	}
}

func TestAComparisonSaysWhatWasTriedAndWhatItCovers(t *testing.T) {
	w := labelled("step")
	w.Iterations = 3
	before := simulate(t, w)
	fixed, err := experiment.Apply(w, analysis.Finding{Fix: analysis.AddSync, Step: 1})
	check(t, err)
	for _, format := range []Format{SVG, Markdown} {
		wantOnce(t, Comparison(experiment.Compare(before, simulate(t, fixed))), format, "Tried: add a sync.", "· 3 iterations")
	}

	w.Iterations = 5
	d := Comparison(experiment.Compare(before, simulate(t, w)))
	wantOnce(t, d, Markdown, "3 iterations · before", "5 iterations · after")
	if strings.Contains(d.detail, "Tried") {
		t.Errorf("an edit passes for a fix: %s", d.detail)
	}
}

func TestAnAnswerKeepsTheWarningsOfAllItsRuns(t *testing.T) {
	const warning = "Another process is using this GPU."
	sweep, err := experiment.Variation{Field: workload.FieldCount, Values: []string{"1", "2", "4"}}.Run(t.Context(), labelled("step"),
		func(_ context.Context, w workload.Workload) (*result.Result, error) { return simulate(t, w), nil })
	check(t, err)
	before, after := sweep.Points[0].Result, sweep.Points[1].Result
	after.Warnings, sweep.Points[2].Result.Warnings = []string{warning}, []string{warning}
	for _, d := range []Document{Result(after), Comparison(experiment.Compare(before, after)), Sweep(sweep)} {
		wantOnce(t, d, Markdown, "**Note:** "+warning)
	}
}

func TestAnAnswersTableSaysWhatIsASumOrABound(t *testing.T) {
	w := labelled("step")
	wantOnce(t, Result(simulate(t, w)), Markdown, "| Step |", "| Transfer |")
	w.Iterations = 20
	r := simulate(t, w)
	r.Breakdown.CopyIsBound = true
	wantOnce(t, Result(r), Markdown, "| Step, sum of 20 iterations |", "| Transfer, at most |")
}
