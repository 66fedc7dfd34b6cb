package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"syncscope/app/cli/terminal"
	"syncscope/app/export"
	"syncscope/app/safefile"
	"syncscope/gpu/profile"
	"syncscope/gpu/result"
	"syncscope/gpu/tomlfile"
	"syncscope/gpu/trace/standin"
	"syncscope/gpu/units"
	"syncscope/internal/ranks"
)

type explainCommand struct {
	File string `arg:"" help:"A recording, a PyTorch trace (.json, .json.gz), an Nsight Systems export (.sqlite), a saved result, or a folder with a trace for each rank of a job."`
	List bool   `help:"List the ranges, threads and devices to choose from."`
	Rank *int   `placeholder:"N" help:"Of a job: the rank to report in full. By default the late one, or else the first."`
	scopeFlags
	outputFlags
	Table     string `placeholder:"steps|kernels|idle" help:"Print only this table, with every row. With -o, write it instead."`
	Simulator string `placeholder:"PROFILE.toml" help:"With a trace and -o FILE.toml, which writes a workload made from it: also write the simulator profile to run that on."`
}

var errScopeOfRun = errors.New("--range, --thread and --device are for traces, and this is a saved run")

func (c *explainCommand) Run(s *session) error {
	in := ranks.Look(c.File)
	switch {
	case in.IsJob() && (!c.isOfOneRank() || !takesRank(in, c.Rank)):
		return c.explainJob(s, in)
	case c.Table != "":
		return c.explainTable(s, in)
	}
	workloads, err := c.checkFiles()
	if err != nil {
		return err
	}
	r, err := loadRank(s, in, c.Rank)
	if err != nil {
		return err
	} else if c.List {
		return c.deliver(s, choicesAnswer(r.Timeline))
	}
	switch {
	case r.Source().Traced():
		if r, err = c.narrow(r); err != nil {
			return err
		}
		return c.explainTrace(s, r, workloads)
	case c.scopeFlags != scopeFlags{}:
		return errScopeOfRun
	case len(workloads) > 0 || c.Simulator != "":
		return errors.New("only a trace can be made into a workload: open a saved run in the window to get its own")
	}
	return c.deliver(s, resultAnswer(r))
}

// checkFiles takes the workloads out of the outputs, which then are all exports.
func (c *explainCommand) checkFiles() (workloads []string, err error) {
	if c.List && (len(c.Output) > 0 || c.Simulator != "") {
		return nil, errors.New("--list writes no files: leave out -o and --simulator")
	} else if c.Simulator != "" && slices.Contains(c.Output, c.Simulator) {
		return nil, fmt.Errorf("cannot save both a workload and a profile as %s: choose two names", c.Simulator)
	}
	isWorkload := func(path string) bool { return hasExtension(path, ".toml") }
	workloads = slices.DeleteFunc(slices.Clone(c.Output), func(path string) bool { return !isWorkload(path) })
	c.Output = slices.DeleteFunc(c.Output, isWorkload)
	tomls := fileFlags{Output: slices.Clone(workloads)}
	if c.Simulator != "" {
		tomls.Output = append(tomls.Output, c.Simulator)
	}
	return workloads, cmp.Or(c.check(export.OfResult, c.File), tomls.check(export.OfProfile, c.File))
}

func (c *explainCommand) explainTrace(s *session, r *result.Result, workloads []string) error {
	asked := len(workloads) > 0 || c.Simulator != ""
	var made *standin.StandIn
	if asked || c.JSON {
		var err error
		if made, err = standin.Make(r); err != nil && asked {
			return err
		}
	}
	var saved []string
	var failures error
	if asked {
		replaced := holdsOtherProfile(c.Simulator, made.Profile())
		saved, failures = c.saveStandIn(made, workloads)
		if replaced && slices.Contains(saved, c.Simulator) {
			complain(s.stderr, "warning: "+c.Simulator+" held other speeds, and now holds this trace's: "+
				"give each trace's profile a name of its own to run both workloads")
		}
	}
	a := resultAnswer(r)
	a.json = func() any { return traceReport{r.Report(), reportStandIn(made)} }
	a.text = func(p *terminal.Printer) {
		printResult(p, r)
		printStalls(p, r)
		p.Blank()
		if asked {
			p.Paragraph(0, terminal.Plain, made.Summary())
			p.Paragraph(0, terminal.Dim, c.standInHint(made))
		} else {
			p.Paragraph(0, terminal.Dim, "`syncscope whatif` predicts what a change would save. --list shows the ranges, threads and devices to choose from.")
		}
		for _, path := range saved {
			p.Line(0, terminal.Plain, "Saved "+path)
		}
	}
	return errors.Join(failures, c.deliver(s, a))
}

// holdsOtherProfile reports whether a file holds a profile, but not this one.
func holdsOtherProfile(path string, fitted *profile.Profile) bool {
	old, err := tomlfile.Read(path)
	if err != nil || !tomlfile.Has(old, "curves") {
		return false
	}
	fresh, err := fitted.Encode()
	return err == nil && !bytes.Equal(old, fresh)
}

func (c *explainCommand) standInHint(made *standin.StandIn) string {
	if made.Fitted != nil && c.Simulator == "" {
		return "--simulator PROFILE.toml writes that simulator, for run --on sim:PROFILE.toml."
	}
	return "Run it with --on sim:" + cmp.Or(c.Simulator, profile.Default) + " to get that figure."
}

func (c *explainCommand) saveStandIn(made *standin.StandIn, workloads []string) (saved []string, failures error) {
	write := func(path string, encode func() ([]byte, error)) {
		data, err := encode()
		if err == nil {
			err = safefile.Write(path, data)
		}
		if failures = errors.Join(failures, err); err == nil {
			saved = append(saved, path)
		}
	}
	for _, path := range workloads {
		write(path, made.Workload.MarshalText)
	}
	if c.Simulator != "" {
		write(c.Simulator, made.Profile().Encode)
	}
	return saved, failures
}

type traceReport struct {
	result.Report
	StandIn *standInReport `json:"stand_in,omitempty"`
}

type standInReport struct {
	Range     string  `json:"range"`
	Steps     int     `json:"steps"`
	Traced    float64 `json:"traced_us"`
	Simulated float64 `json:"simulated_us"`
	Fitted    bool    `json:"fitted"`
	Text      string  `json:"text"`
}

func reportStandIn(s *standin.StandIn) *standInReport {
	if s == nil {
		return nil
	}
	return &standInReport{s.Range.Name, len(s.Workload.Steps), units.Micros(s.Traced), units.Micros(s.Simulated.Breakdown.Wall), s.Fitted != nil, s.Summary()}
}

func printStalls(p *terminal.Printer, r *result.Result) {
	const mostStalls = 5
	stalls := r.Breakdown.Stalls
	var rows [][]string
	for _, s := range stalls[:min(len(stalls), mostStalls)] {
		name := s.Label
		if s.Site != "" {
			name += " in " + s.Site
		}
		rows = append(rows, []string{nameOr(s.Line, name), cell(s.Host), cell(s.CPU.Wait), cell(s.CPU.Copy), cell(s.Transfer), cell(s.CPU.Unexplained)})
	}
	if len(rows) > 0 {
		p.Blank()
		p.Table(numberColumns("Longest stalls in the file", "Timer", "Sync wait", "Copy", "Transfer", "Unexplained"), rows)
	}
}
