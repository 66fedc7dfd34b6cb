package cli

import (
	"errors"
	"fmt"
	"strings"

	"syncscope/app/cli/terminal"
	"syncscope/app/export"
	"syncscope/gpu/experiment"
	"syncscope/gpu/result"
	"syncscope/gpu/workload"
	"syncscope/internal/ranks"
)

type compareCommand struct {
	Before string   `arg:"" help:"A saved result or a trace, or a lesson or .toml file to run."`
	After  string   `arg:"" help:"Another."`
	Range  []string `sep:"none" placeholder:"NAME|FROM..TO" help:"The part of each trace to compare, as for explain. Give it twice for one range in each."`
	Device []string `sep:"none" placeholder:"N" help:"The GPU in each trace. Give it twice for one in each."`
	Rank   []int    `sep:"none" placeholder:"N" help:"Of a job: the rank to compare. By default the first one's late rank, or else its first. Give it twice for one in each."`
	gateFlags
	targetFlag
	outputFlags

	taken *int // the rank that was read from a job
}

func (c *compareCommand) Run(s *session) error {
	if len(c.Range) > 2 || len(c.Device) > 2 || len(c.Rank) > 2 {
		return errors.New("give --rank, --range and --device once for both traces, or twice for one each")
	}
	if err := c.check(export.OfComparison, c.Before, c.After); err != nil {
		return err
	}
	results, err := c.load(s)
	if err != nil {
		return err
	}
	comparison := experiment.Compare(results[0], results[1])
	gates, err := c.judge(comparison)
	if err != nil {
		return err
	}

	a := comparisonAnswer(comparison, c.Before, c.After)
	a.text = func(p *terminal.Printer) {
		printComparison(p, comparison, c.Before, c.After)
		printGates(p, gates)
	}
	a.json = func() any {
		report := reportComparison(comparison)
		report.Gates = reportGates(gates)
		return report
	}
	return errors.Join(c.deliver(s, a), gateFailure(gates))
}

// load reads both before either runs, so that a fault in the second costs no GPU time.
func (c *compareCommand) load(s *session) (results [2]*result.Result, err error) {
	var workloads [2]workload.Workload
	for i, name := range []string{c.Before, c.After} {
		if namesWorkload(name) {
			workloads[i], err = loadWorkload(name)
		} else {
			results[i], err = c.read(s, name, i)
		}
		if err != nil {
			return results, err
		}
	}
	if len(c.Rank) > 0 && c.taken == nil {
		return results, errNoRanks
	}
	isTrace := func(r *result.Result) bool { return r != nil && r.Source().Traced() }
	if len(c.Range)+len(c.Device) > 0 && !isTrace(results[0]) && !isTrace(results[1]) {
		return results, errors.New("--range and --device are for traces, and neither of these is one")
	}

	var run experiment.RunFunc
	if results[0] == nil || results[1] == nil {
		run, err = c.runOn(s)
	}
	for i := range results {
		if results[i] == nil && err == nil {
			results[i], err = run(s.ctx, workloads[i])
		}
	}
	return results, err
}

func (c *compareCommand) read(s *session, path string, side int) (*result.Result, error) {
	in := ranks.Look(path)
	if in.IsFolder() && len(c.Rank) == 0 {
		return nil, fmt.Errorf("%s is a folder, and compare takes one trace a side: give the file of the same rank "+
			"from each job. `syncscope explain` on the folder lists its ranks, and names a late one", path)
	}
	r, err := c.readRank(s, in, side)
	if err != nil || !r.Source().Traced() {
		return r, err
	}
	r, err = scopeFlags{Range: valueFor(side, c.Range), Device: valueFor(side, c.Device)}.narrow(r)
	return r, inFile(path, explainsList(err))
}

// readRank takes the same rank from two jobs, unless it is told otherwise.
func (c *compareCommand) readRank(s *session, in ranks.Input, side int) (*result.Result, error) {
	chosen := c.taken
	if len(c.Rank) > 0 {
		chosen = &c.Rank[min(side, len(c.Rank)-1)]
	}
	if !takesRank(in, chosen) {
		return loadResult(s, in)
	}
	v, err := openJob(s, in, ranks.Options{}, chosen)
	if err != nil {
		return nil, err
	}
	if len(c.Rank) == 0 && c.taken != nil {
		v.why = "it is the one taken before"
	}
	c.taken = &v.rank.Number
	return v.alone(), nil
}

// valueFor is one side's value of a flag that is given once for both, or once for each.
func valueFor(side int, values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[min(side, len(values)-1)]
}

// explainsList points a message about --list to the command that has that flag.
func explainsList(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.Replace(err.Error(), seeList, "`syncscope explain --list` shows what there is", 1))
}
