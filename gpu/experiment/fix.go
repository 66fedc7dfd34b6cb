// Package experiment changes a workload and compares the outcomes: fixes,
// comparisons and sweeps.
package experiment

import (
	"errors"
	"fmt"
	"slices"

	"syncscope/gpu/analysis"
	"syncscope/gpu/program"
	"syncscope/gpu/workload"
)

// change is a fix: its words on a button, and its edit. The step is the
// finding's, or -1 where that is not one of the workload's.
type change struct {
	fix   analysis.Fix
	label string
	edit  func(w *workload.Workload, step int)
}

var changes = []change{
	{analysis.AddSync, "add a sync", addSync},
	{analysis.PinOnce, "pin once", pinOnce},
	{analysis.ReuseBuffer, "reuse the buffer", reuseBuffer},
	{analysis.BatchCopies, "batch the copies", batchCopies},
	{analysis.ReadLess, "read back less often", readLess},
	{analysis.Pipeline, "pipeline", pipeline},
	{analysis.UseGraph, "use a graph", func(w *workload.Workload, _ int) { w.Graph = true }},
	{analysis.HalveWork, "halve the work", halveWork},
	{analysis.NonBlocking, "non-blocking streams", func(w *workload.Workload, _ int) { w.BlockingStreams = nil }},
	{analysis.NoLaunchBlocking, "unblock the launches", func(w *workload.Workload, _ int) { w.LaunchBlocking = false }},
	{analysis.StartWarm, "warm up first", func(w *workload.Workload, _ int) { w.Cold = false }},
}

// Fixes lists every fix.
func Fixes() (fixes []analysis.Fix) {
	for _, c := range changes {
		fixes = append(fixes, c.fix)
	}
	return fixes
}

func changeOf(fix analysis.Fix) (change, bool) {
	if at := slices.IndexFunc(changes, func(c change) bool { return c.fix == fix }); at >= 0 {
		return changes[at], true
	}
	return change{}, false
}

// Label is a fix in words, as after "Try: ".
func Label(fix analysis.Fix) string {
	c, _ := changeOf(fix)
	return c.label
}

// Apply returns the workload with a finding's fix made. It fails where the fix
// would change nothing, so a button is worth offering only if Apply succeeds.
func Apply(w workload.Workload, finding analysis.Finding) (workload.Workload, error) {
	c, known := changeOf(finding.Fix)
	if !known {
		return w, errors.New("this finding has no change to try")
	}
	step := int(finding.Step)
	if step >= len(w.Steps) {
		step = -1
	}
	changed := w.Clone()
	c.edit(&changed, step)
	if changed.Equal(w) {
		return w, fmt.Errorf("%q would change nothing in this workload", c.label)
	}
	if err := keepCorrect(&changed, w); err != nil {
		return w, fmt.Errorf("%q does not fit this workload: %w", c.label, err)
	}
	return changed, nil
}

// keepCorrect puts a sync before each step that the change left racing, so that
// no fix buys its speed with wrong data. Races that the original had are the user's.
func keepCorrect(changed *workload.Workload, original workload.Workload) error {
	before, err := program.Expand(original)
	if err != nil {
		return err
	}
	known := analysis.Hazards(&before.Plan)
	for range workload.MaxStreams { // a step can race with a copy on each
		after, err := program.Expand(*changed)
		if err != nil {
			return err
		}
		added := slices.DeleteFunc(analysis.Hazards(&after.Plan), func(h analysis.Hazard) bool {
			return slices.ContainsFunc(known, func(k analysis.Hazard) bool { return sameUse(before.Step(k.Step), after.Step(h.Step)) })
		})
		if len(added) == 0 {
			return nil
		}
		slices.SortFunc(added, func(a, b analysis.Hazard) int { return int(b.Step - a.Step) })
		for _, hazard := range added {
			copied := after.Step(after.Plan.Activities[hazard.Transfer].Step)
			insertSync(changed, int(hazard.Step), copied.StreamName())
		}
	}
	return errors.New("it would leave a buffer in use by two steps at once")
}

func sameUse(a, b *workload.Step) bool {
	return a.Op == b.Op && a.Label == b.Label && a.Buffer == b.Buffer
}
