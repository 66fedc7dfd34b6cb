package export

import (
	"bytes"
	"slices"
	"strings"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/bars"
	"syncscope/internal/recipe"
	"syncscope/internal/tables"
	"syncscope/widgets/chart"
)

// Result is the document of one run or trace: its bars, and as much of its step table as the page has room for.
func Result(r *result.Result) Document { return resultDocument(r, public(r)) }

// resultDocument shows r, which is the original with nothing private in it.
func resultDocument(original, r *result.Result) Document {
	b, rows := r.Breakdown, len(chart.StepRows(r.Breakdown, 0))
	const mostFindings = 3
	findings := b.Cards[:min(len(b.Cards), mostFindings)]
	leading, fix := firstRecipe(findings, r.Timeline)
	return Document{
		subject: OfResult, sources: []source{sourceOf(r)},
		headline: b.Typeset.Of(b.Headline), detail: b.Typeset.Of(b.Detail),
		body: func(maxRows int) chart.Figure {
			const fewestUseful = 3
			if len(b.Lines) > 0 { // they are the answer, so the page shrinks to hold a few
				return chart.Stack(8, chart.Bars(b), sourceFigure(r, max(maxRows, fewestUseful+1)))
			}
			if maxRows == 0 || maxRows < min(rows, fewestUseful) {
				return chart.Bars(b)
			}
			return chart.Stack(6, chart.Bars(b), chart.Steps(b, chart.NoIndex, maxRows))
		},
		table:   func(maxRows int) table { return stepTable(r, maxRows) },
		lead:    findingRemarks(b, findings[:leading]),
		recipe:  fix,
		remarks: slices.Concat(totalRemarks(b), findingRemarks(b, findings[leading:]), warnings(r)),
		snippet: codeOf(original, "To try it in PyTorch:"),
		saved:   saver(original, r),
	}
}

func saver(original, cleaned *result.Result) func() ([]byte, error) {
	return func() ([]byte, error) {
		var out bytes.Buffer
		err := toKeep(original, cleaned).Encode(&out)
		return out.Bytes(), err
	}
}

// toKeep is the result to save. A run is opened again to be edited, so it keeps every word that the user typed,
// and loses only what the machine added. Nobody typed a trace's.
func toKeep(original, cleaned *result.Result) *result.Result {
	if original.Workload == nil {
		return cleaned
	}
	kept, t := *cleaned, *original.Timeline
	t.Source, t.Devices = cleaned.Timeline.Source, cleaned.Timeline.Devices
	kept.Title, kept.Workload, kept.Timeline, kept.Breakdown = original.Title, original.Workload, &t, original.Breakdown
	return &kept
}

func sourceOf(r *result.Result) source {
	return source{r.Source(), tables.SourceNotes(r)}
}

// firstRecipe returns the first recipe, and how many findings lead up to it and include its own.
// With no recipe, the first finding leads. A prediction has none: beside its numbers, code would pass for its changes.
func firstRecipe(findings []analysis.Finding, t *timeline.Timeline) (leading int, fix *recipe.Recipe) {
	for i, finding := range findings {
		if found, ok := recipe.For(finding, t); ok && t.Source.Origin != timeline.Predicted {
			return i + 1, &found
		}
	}
	return min(len(findings), 1), nil
}

func totalRemarks(b *analysis.Breakdown) []remark {
	remarks := []remark{{"Total", units.Duration(b.Wall) + ", " + string(b.Verdict) + "."}}
	if path := chart.CriticalPathText(b.MeanStep()); path != "" {
		remarks = append(remarks, remark{chart.CriticalPathTitle(b), path + "."})
	}
	return remarks
}

func findingRemarks(b *analysis.Breakdown, findings []analysis.Finding) (remarks []remark) {
	for _, finding := range findings {
		remarks = append(remarks, remark{strings.TrimSuffix(finding.Title, "."), b.Typeset.Of(finding.Text)})
	}
	return remarks
}

// warnings has each of the results' warnings once.
func warnings(results ...*result.Result) (remarks []remark) {
	for _, r := range results {
		for _, warning := range r.Warnings {
			if note := (remark{"Note", warning}); !slices.Contains(remarks, note) {
				remarks = append(remarks, note)
			}
		}
	}
	return remarks
}

func stepTable(r *result.Result, maxRows int) table {
	steps := r.Breakdown.Steps
	if maxRows > 0 && len(r.Breakdown.Lines) > 0 {
		return sourceTable(r, maxRows)
	}
	if maxRows > 0 {
		steps = chart.StepRows(r.Breakdown, maxRows)
	}
	step, site, transfer := "Step", "", "Transfer"
	if n := r.Breakdown.IterationCount; n > 1 { // the headline may quote a single call
		step += ", sum of " + units.Plural(n, "iteration")
	}
	if r.Breakdown.CopyIsBound {
		transfer += ", at most"
	}
	if slices.ContainsFunc(steps, func(s analysis.StepTime) bool { return s.Site != "" }) {
		site = "Called from"
	}
	t := table{columns: slices.Concat([]column{
		textColumn(step, "step"), textColumn(site, "site"), textColumn("", "timed"), numberColumn("", "calls"),
		numberColumn("Timer", "host_us"), numberColumn("Sync wait", "wait_us"), numberColumn("Copy", "copy_us"),
		numberColumn("", "launch_us"), numberColumn("", "alloc_us"), numberColumn("", "work_us"), numberColumn("", "unexplained_us"),
		numberColumn(transfer, "transfer_us"), numberColumn("Kernels queued", "queued_kernel_us"),
	}, sourceColumns())}
	for _, s := range steps {
		label := codeCell(s.Label)
		switch {
		case s.Added:
			label = textCell(s.Label)
		case s.Unmodelled:
			label.markdown += " (" + bars.NotModelled + ")"
		case s.Untimed:
			label.markdown += " (untimed)"
		}
		t.rows = append(t.rows, slices.Concat([]cell{
			label, textCell(s.Site), flagCell(!s.Untimed), countCell(s.Calls),
			timeCell(s.Host), waitCell(s.CPU, s.Done()), timeCell(s.CPU.Copy),
			timeCell(s.CPU.Launch), timeCell(s.CPU.Alloc), timeCell(s.CPU.Work), timeCell(s.CPU.Unexplained),
			timeCell(s.Transfer), timeCell(s.QueuedKernel),
		}, sourceCells(r.Source())))
	}
	return t
}
