// Package fix changes a workload in the ways that findings suggest.
package fix

import (
	"errors"
	"fmt"
	"slices"

	"syncscope/gpu/program"
	"syncscope/gpu/workload"
	"syncscope/internal/dataflow"
)

// Fix names a change to a workload.
type Fix string

// The fixes.
const (
	AddSync          Fix = "add-sync"
	NoWait           Fix = "no-wait"
	PinOnce          Fix = "pin-once"
	ReuseBuffer      Fix = "reuse-buffer"
	BatchCopies      Fix = "batch-copies"
	ReadLess         Fix = "read-less"
	Pipeline         Fix = "pipeline"
	UseGraph         Fix = "use-graph"
	HalveWork        Fix = "halve-work"
	NonBlocking      Fix = "non-blocking-streams"
	NoLaunchBlocking Fix = "no-launch-blocking"
	StartWarm        Fix = "start-warm"
	AddWait          Fix = "add-wait"
	AddPrefetch      Fix = "prefetch"
)

// change is a fix: its words on a button, and its edit of some steps.
type change struct {
	fix   Fix
	label string
	edit  func(w *workload.Workload, steps []int)
}

var changes = []change{
	{AddSync, "add a sync", atEach(addSync)},
	{AddWait, "add the missing wait", endRaces},
	{NoWait, "do not wait", noWait},
	{AddPrefetch, "prefetch", addPrefetches},
	{PinOnce, "pin once", pinOnce},
	{ReuseBuffer, "reuse the buffer", reuseBuffers},
	{BatchCopies, "batch the copies", batchCopies},
	{ReadLess, "read back less often", atEach(readLess)},
	{Pipeline, "pipeline", pipeline},
	{UseGraph, "use a graph", func(w *workload.Workload, _ []int) { w.Graph = true }},
	{HalveWork, "halve the work", halveWork},
	{NonBlocking, "non-blocking streams", func(w *workload.Workload, _ []int) { w.BlockingStreams = nil }},
	{NoLaunchBlocking, "unblock the launches", func(w *workload.Workload, _ []int) { w.LaunchBlocking = false }},
	{StartWarm, "warm up first", func(w *workload.Workload, _ []int) { w.Cold = false }},
}

// atEach goes backwards, so that an inserted step moves none of those still to come.
func atEach(edit func(w *workload.Workload, step int)) func(*workload.Workload, []int) {
	return func(w *workload.Workload, steps []int) {
		for _, step := range slices.Backward(steps) {
			edit(w, step)
		}
	}
}

// All lists every fix.
func All() (fixes []Fix) {
	for _, c := range changes {
		fixes = append(fixes, c.fix)
	}
	return fixes
}

func changeOf(fix Fix) (change, bool) {
	if at := slices.IndexFunc(changes, func(c change) bool { return c.fix == fix }); at >= 0 {
		return changes[at], true
	}
	return change{}, false
}

// Label is a fix in words, as after "Try: ".
func Label(fix Fix) string {
	c, _ := changeOf(fix)
	return c.label
}

// Apply returns the program of a workload with a fix made at some of its timeline's steps.
// It fails where the fix would change nothing.
func Apply(w workload.Workload, fix Fix, at []int32) (*program.Program, error) {
	c, exists := changeOf(fix)
	if !exists {
		return nil, errors.New("this finding has no change to try")
	}
	var steps []int
	for _, step := range at {
		if step >= 0 && int(step) < len(w.Steps) {
			steps = append(steps, int(step))
		}
	}
	slices.Sort(steps)
	changed := w.Clone()
	c.edit(&changed, slices.Compact(steps))
	if changed.Equal(w) {
		return nil, fmt.Errorf("%q would change nothing in this workload", c.label)
	}
	if buffer := dataflow.Split(w, changed.Lanes); buffer != "" {
		return nil, fmt.Errorf("%q does not fit this workload: %s", c.label, dataflow.Carries(buffer))
	}
	if buffer := dataflow.Altered(w, changed); buffer != "" {
		return nil, fmt.Errorf("%q does not fit this workload: a step that uses %q would get another iteration's data",
			c.label, buffer)
	}
	fixed, err := keepCorrect(changed, w)
	if err != nil {
		return nil, fmt.Errorf("%q does not fit this workload: %w", c.label, err)
	}
	return fixed, nil
}
