package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"syncscope/app/cli/terminal"
	"syncscope/app/export"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/trace"
	"syncscope/gpu/units"
	"syncscope/internal/ranks"
)

// jobView is a job, and the one rank that is reported in full.
type jobView struct {
	*ranks.Job
	rank   ranks.Rank
	why    string
	result *result.Result
}

func (c *explainCommand) explainJob(s *session, in ranks.Input) error {
	if err := c.checkJobFiles(); err != nil {
		return err
	}
	var options ranks.Options
	if c.Range != "" && !c.List {
		options.Range = c.namedRange
	}
	v, err := openJob(s, in, options, c.Rank)
	if err != nil {
		return err
	}
	if c.List {
		return c.deliver(s, choicesAnswer(v.result.Timeline))
	}
	if v.result, err = c.narrow(v.result); err != nil {
		return err
	}
	return c.deliver(s, answer{
		text:     v.print,
		json:     func() any { return v.report() },
		document: func() export.Document { return export.Job(v.Job) },
	})
}

// isOfOneRank reports whether something is asked for that a job as a whole does not have.
func (c *explainCommand) isOfOneRank() bool {
	ofOneRank := func(path string) bool { return hasExtension(path, ".toml") || hasExtension(path, ".json") }
	return c.Table != "" || c.Simulator != "" || slices.ContainsFunc(c.Output, ofOneRank)
}

func (c *explainCommand) checkJobFiles() error {
	switch {
	case c.Table != "":
		return errors.New("--table is of one rank: name that rank's file, not the folder, or give --rank")
	case c.List && len(c.Output) > 0:
		return errors.New("--list writes no files: leave out -o")
	case c.isOfOneRank():
		return errors.New("a workload, a profile or a saved result is of one rank: name that rank's file, not the folder, or give --rank")
	}
	return c.check(export.OfJob)
}

// namedRange refuses times, which would mean another moment on each rank.
func (c *explainCommand) namedRange(t *timeline.Timeline) (timeline.Range, error) {
	chosen, err := findRange(t, strings.TrimSpace(c.Range))
	if err != nil {
		return chosen, fmt.Errorf("--range: %w", err)
	}
	if chosen == trace.Between(chosen.Start, chosen.End) {
		return chosen, errors.New("--range: each rank has its own clock, so name a step or an annotation, not times")
	}
	return chosen, nil
}

func (v jobView) print(p *terminal.Printer) {
	v.printOverview(p, "--rank N")
	printResult(p, v.result)
	printStalls(p, v.result)
}

// printOverview is all that comes before the one rank.
func (v jobView) printOverview(p *terminal.Printer, picker string) {
	p.Paragraph(0, terminal.Plain, v.Title)
	p.Paragraph(0, terminal.Dim, sourceLine(v.Source, v.Extent()))
	for _, warning := range v.Warnings {
		p.Paragraph(0, terminal.Plain, warning.String())
	}
	printHeadline(p, v.Headline, v.Detail)
	v.printRanks(p)
	for _, finding := range v.Findings {
		p.Blank()
		p.Paragraph(0, terminal.Bold, finding.Title+" ["+string(finding.ID)+"]")
		p.Paragraph(2, terminal.Plain, v.Beyond(finding))
	}
	if v.Recipe != nil {
		printRecipe(p, *v.Recipe)
	}
	p.Blank()
	p.Paragraph(0, terminal.Dim, fmt.Sprintf("The rest is about rank %d alone: %s. %s picks another.", v.rank.Number, v.why, picker))
	p.Blank()
}

func (v jobView) printRanks(p *terminal.Printer) {
	const mostRanks = 128
	var rows [][]string
	for _, r := range v.Rows(mostRanks) {
		name := strconv.Itoa(r.Number)
		if r.Late {
			name += " (late)"
		}
		if v.ByOrder {
			name += " " + r.File()
		}
		rows = append(rows, []string{name, cell(r.Median), cell(r.Communication), cell(r.Exposed), cmp.Or(r.Lateness(), "–"), cell(r.Waited)})
	}
	p.Table(numberColumns("Rank", "Step", "Communication", "Exposed", "Came last", "Others waited"), rows)
	p.Paragraph(0, terminal.Dim, "Step is the median. The other times are totals for the range.")
	if len(rows) < len(v.Ranks) {
		p.Paragraph(0, terminal.Dim, "These include the ranks that were waited for longest. --json lists all "+units.Count(len(v.Ranks))+".")
	}
}
