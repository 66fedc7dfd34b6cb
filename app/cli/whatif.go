package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"syncscope/app/cli/terminal"
	"syncscope/app/export"
	"syncscope/gpu/experiment"
	"syncscope/gpu/result"
	"syncscope/gpu/units"
	"syncscope/internal/ranks"
	"syncscope/internal/replay"
	"syncscope/internal/whatif"
	"syncscope/widgets/chart"
)

type whatifCommand struct {
	File string `arg:"" help:"A recording, a trace or a saved result, or a lesson or .toml file to run first."`

	NoWait        []string `group:"Edits" sep:"none" placeholder:"PLACE" help:"Its syncs go and its copies return at once. A place is FILE:LINE, a step's label, the name of an op, an annotation or a function, or all."`
	Pin           []string `group:"Edits" sep:"none" placeholder:"PLACE" help:"Its pageable transfers run at the pinned rate."`
	Graph         []string `group:"Edits" sep:"none" placeholder:"PLACE" help:"Its launches become one graph launch."`
	Host          []string `group:"Edits" sep:"none" placeholder:"PLACE=FACTOR" help:"Scale the CPU's own time in it; 0 removes that."`
	Kernels       []string `group:"Edits" sep:"none" placeholder:"PLACE=FACTOR" help:"Scale its kernels."`
	Copies        []string `group:"Edits" sep:"none" placeholder:"PLACE=FACTOR" help:"Scale its transfers."`
	Communication []string `group:"Edits" sep:"none" placeholder:"PLACE=FACTOR" help:"Scale its collectives, which --kernels leaves alone."`

	Rank *int `placeholder:"N" help:"Of a job: the rank to replay. By default the late one, or else the first."`
	scopeFlags
	targetFlag
	outputFlags
}

func (c *whatifCommand) Run(s *session) error {
	edits, err := c.edits()
	if err != nil {
		return err
	}
	if err := c.check(export.OfPrediction, c.File); err != nil {
		return err
	}
	before, err := c.load(s)
	if err != nil {
		return err
	}
	prediction, err := whatif.Predict(before, edits)
	if refused, ok := errors.AsType[*replay.EditError](err); ok {
		return fmt.Errorf("%s: %w", refused.Edit.Kind.Flag(), err)
	} else if err != nil {
		return inFile(c.File, err)
	}
	if c.JSON || len(c.Output) > 0 {
		prediction = whatif.Settle(prediction)
	}
	a := comparisonAnswer(prediction, before.Title, changesOf(prediction.After))
	a.document = func() export.Document { return export.Prediction(prediction) }
	a.text = func(p *terminal.Printer) {
		if len(edits) == 0 {
			printSuggestions(p, prediction)
			return
		}
		printComparison(p, prediction, before.Title, changesOf(prediction.After))
		p.Blank()
		was, is := prediction.Bars()
		p.Paragraph(0, terminal.Plain, "Critical path before: "+chart.CriticalPathText(was)+".")
		p.Paragraph(0, terminal.Plain, "Critical path after: "+chart.CriticalPathText(is)+".")
	}
	return c.deliver(s, a)
}

func (c *whatifCommand) edits() (edits []replay.Edit, err error) {
	values := [...][]string{
		replay.NoWait: c.NoWait, replay.Pin: c.Pin, replay.Graph: c.Graph,
		replay.Host: c.Host, replay.Kernels: c.Kernels, replay.Copies: c.Copies, replay.Communication: c.Communication,
	}
	for _, kind := range replay.Kinds() {
		for _, value := range values[kind] {
			edit, err := replay.ParseEdit(kind, value)
			if err != nil {
				return nil, err
			}
			edits = append(edits, edit)
		}
	}
	return edits, nil
}

func (c *whatifCommand) load(s *session) (*result.Result, error) {
	if namesWorkload(c.File) {
		return c.runWorkload(s)
	}
	r, err := loadRank(s, ranks.Look(c.File), c.Rank)
	switch {
	case err != nil:
		return nil, err
	case r.Source().Traced():
		return c.narrow(r)
	case c.scopeFlags != scopeFlags{}:
		return nil, errScopeOfRun
	}
	return r, nil
}

func (c *whatifCommand) runWorkload(s *session) (*result.Result, error) {
	if c.Rank != nil {
		return nil, errNoRanks
	}
	if c.scopeFlags != (scopeFlags{}) {
		return nil, errors.New("--range, --thread and --device are for traces, and this is a workload")
	}
	w, err := loadWorkload(c.File)
	if err != nil {
		return nil, err
	}
	run, err := c.runOn(s)
	if err != nil {
		return nil, err
	}
	return run(s.ctx, w)
}

func changesOf(predicted *result.Result) string {
	if changes := predicted.Source().Changes; len(changes) > 0 {
		return "with " + strings.Join(changes, "; ")
	}
	return "replayed with no edit"
}

func printAssumptions(p *terminal.Printer, r *result.Result) {
	if len(r.Source().Assumes) == 0 {
		return
	}
	p.Blank()
	p.Line(0, terminal.Dim, "The prediction assumes:")
	for _, assumed := range r.Source().Assumes {
		p.Paragraph(2, terminal.Plain, assumed)
	}
}

// printSuggestions follows the replay with no edit, which shows how well it gives the recording back.
func printSuggestions(p *terminal.Printer, unedited experiment.Comparison) {
	r := unedited.Before
	p.Paragraph(0, terminal.Plain, r.Title)
	p.Paragraph(0, terminal.Dim, sourceLine(r.Source(), r.Extent()))
	printCaveats(p, r)
	p.Paragraph(0, terminal.Plain, "It took "+r.Breakdown.Cost(unedited.Total.Before)+", and replays with no edit in "+r.Breakdown.Cost(unedited.Total.After)+".")
	p.Blank()
	suggestions := whatif.Suggest(r)
	if len(suggestions) == 0 {
		p.Paragraph(0, terminal.Plain, "No edit is suggested: none that was tried saves 0.5%. `syncscope whatif --help` lists the edits.")
		return
	}
	p.Line(0, terminal.Bold, "Edits to try, by their predicted saving")
	for _, each := range suggestions {
		p.Blank()
		share := units.Percent(units.Ratio(each.Saving, r.Breakdown.Wall))
		p.Line(0, terminal.Plain, each.Title+": "+r.Breakdown.Cost(each.Saving)+" ("+share+")")
		printPlaces(p, r, each, 2)
	}
}

// printPlaces gives a suggestion's lines of code, where it has any, over its flags.
func printPlaces(p *terminal.Printer, r *result.Result, suggestion whatif.Suggestion, indent int) {
	const longest = 76
	for _, place := range suggestion.Places {
		if line, found := r.Analysis.Recording().LineAt(place); found && line.Code() != "" {
			p.Line(indent, terminal.Plain, units.Shorten(placeAndCode(line), longest))
		}
	}
	p.Line(indent, terminal.Dim, shellWords(replay.Args(suggestion.Edits)))
}

var plainWord = regexp.MustCompile(`^[\w./:=+-]+$`)

// shellWords quotes arguments for a POSIX shell.
func shellWords(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if !plainWord.MatchString(arg) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
