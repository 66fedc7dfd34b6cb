package cli

import (
	"strings"
	"time"

	"syncscope/app/cli/terminal"
	"syncscope/app/export"
	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/bars"
	"syncscope/internal/listing"
	"syncscope/internal/prose"
	"syncscope/widgets/chart"
)

// Rows that text shows. JSON and CSV have more.
const (
	mostSteps      = 20
	mostIterations = 8
)

func resultAnswer(r *result.Result) answer {
	return answer{
		text:     func(p *terminal.Printer) { printResult(p, r) },
		json:     func() any { return r.Report() },
		document: func() export.Document { return export.Result(r) },
	}
}

func printResult(p *terminal.Printer, r *result.Result) {
	b := r.Breakdown
	p.Paragraph(0, terminal.Plain, r.Title)
	p.Paragraph(0, terminal.Dim, sourceLine(r.Source(), r.Extent()))
	if r.Source().Origin == timeline.Predicted {
		p.Paragraph(0, terminal.Plain, "Predicted: "+changesOf(r)+".")
	}
	printCaveats(p, r)
	printHeadline(p, b.Headline, b.Detail)
	if b.PerStep > 0 {
		p.Paragraph(0, terminal.Dim, "One step, the mean of "+units.Count(b.PerStep)+".")
	}
	p.Bars(threeBars(bars.ThisRun, b.MeanStep(), bars.TopTitle(b), "CPU", "GPU")...)
	p.Blank()
	if len(b.Lines) > 0 {
		printSource(p, listing.Of(r, mostSteps, 1))
	} else {
		printSteps(p, b)
	}
	printIterations(p, b)
	p.Blank()
	p.Paragraph(0, terminal.Plain, summary(r))
	printLoop(p, r)
	if path := chart.CriticalPathText(b.MeanStep()); path != "" {
		p.Paragraph(0, terminal.Plain, chart.CriticalPathTitle(b)+": "+path+".")
	}
	for _, card := range b.Cards {
		printFinding(p, r, card)
	}
	printAssumptions(p, r)
	if r.Source().Traced() {
		printKernels(p, b)
		printIdle(p, b)
	}
}

func sourceLine(source timeline.Source, extent string) string {
	return strings.TrimSuffix(strings.ToUpper(string(source.Origin))+" · "+source.Caption()+" · "+extent, " · ")
}

// printCaveats prints each result's reasons for doubt, none twice.
func printCaveats(p *terminal.Printer, results ...*result.Result) {
	said := map[string]bool{}
	for _, r := range results {
		for _, caveat := range append([]string{r.Fallback}, r.Warnings...) {
			if !said[caveat] {
				said[caveat] = true
				p.Paragraph(0, terminal.Plain, caveat)
			}
		}
	}
}

func printHeadline(p *terminal.Printer, headline, detail string) {
	p.Blank()
	p.Paragraph(0, terminal.Bold, headline)
	p.Paragraph(0, terminal.Plain, detail)
	p.Blank()
}

func printSteps(p *terminal.Printer, b *analysis.Breakdown) {
	var rows [][]string
	for _, s := range chart.StepRows(b, mostSteps) {
		rows = append(rows, []string{stepName(s), cell(s.Host), cell(s.Waited()), cell(s.CPU.Copy), cell(s.Transfer), cell(s.QueuedKernel)})
	}
	p.Table(numberColumns("Step", "Timer", "Sync wait", "Copy", "Transfer", "Kernels queued"), rows)
	p.Paragraph(0, terminal.Plain, prose.Plain(bars.Unmodelled(b)))
}

func stepName(s analysis.StepTime) string {
	switch {
	case s.Line.Line > 0:
		return placeAndCode(s.Line)
	case s.Site != "":
		return s.Label + " in " + s.Site
	case s.Untimed && !s.Added:
		return s.Label + " (untimed)"
	}
	return s.Label
}

// numberColumns is a column of labels, then columns of numbers.
func numberColumns(titles ...string) []terminal.Column {
	columns := make([]terminal.Column, len(titles))
	for i, title := range titles {
		columns[i] = terminal.Column{Title: title, Numeric: i > 0}
	}
	return columns
}

func cell(d time.Duration) string {
	if d == 0 {
		return "–"
	}
	return units.Duration(d)
}

func printIterations(p *terminal.Printer, b *analysis.Breakdown) {
	if len(b.Iterations) < 2 {
		return
	}
	var rows []terminal.Bar
	for _, it := range b.Iterations[:min(len(b.Iterations), mostIterations)] {
		bar := iterationBar("Iteration "+units.Count(it.Number), &it)
		bar.Note = units.Duration(it.Wall)
		rows = append(rows, bar)
	}
	p.Blank()
	if b.IterationCount > len(rows) {
		p.Paragraph(0, terminal.Dim, "The first "+units.Count(len(rows))+" of "+units.Plural(b.IterationCount, "iteration"))
	}
	p.Rows(rows...)
}

func summary(r *result.Result) string {
	b := r.Breakdown
	text := "Verdict: " + string(b.Verdict) + ". Total " + units.Duration(b.Wall)
	if r.Items() > 1 {
		text += ", " + units.Duration(r.PerItem()) + " per item"
	}
	if b.Paused > 0 {
		text += ", leaving out " + units.Duration(b.Paused) + " of untimed sleep"
	}
	return text + "."
}
