// Package dataflow tells whether a change to a workload gives its steps the data of other iterations than before.
// That is a wrong result which no race shows: more lanes give each its own weights, in perfect order.
package dataflow

import (
	"fmt"
	"slices"

	"syncscope/gpu/workload"
)

// Altered is a buffer that some iteration reads in both workloads, and finds filled by different iterations; or empty.
// What the CPU reads goes no further, so it may come later.
func Altered(before, after workload.Workload) string {
	var names numbering
	was, is := follow(before, &names), follow(after, &names)
	if len(names.all) == 0 {
		return ""
	}
	was.start(len(names.all))
	is.start(len(names.all))
	// By then each step has run in every lane that it ever will.
	horizon := (workload.MaxLanes + 1) * max(was.longestPeriod, is.longestPeriod)
	for iteration := range min(before.Iterations, after.Iterations, horizon) {
		was.run(iteration)
		for _, buffer := range is.run(iteration) {
			old := was.firstReads[buffer]
			if old.iteration == iteration && old.writer != undefined && old != is.firstReads[buffer] {
				return names.all[buffer]
			}
		}
	}
	return ""
}

// Split is a buffer whose data would take another way through a workload with so many lanes, or empty.
func Split(w workload.Workload, lanes int) string {
	if lanes == w.Lanes {
		return ""
	}
	other := w
	other.Lanes = lanes
	return Altered(w, other)
}

// SplitBetween is a buffer that carries data between iterations, where two workloads that both have one differ in
// their lanes; or empty.
func SplitBetween(a, b *workload.Workload) string {
	if a == nil || b == nil || Split(*a, b.Lanes) == "" {
		return ""
	}
	return Split(*b, a.Lanes)
}

// Carries is the reason that lanes change what becomes of a buffer.
func Carries(buffer string) string {
	return fmt.Sprintf("%q carries data from one iteration to a later one, and each lane has a copy of its own", buffer)
}

// Writers that are no iteration.
const (
	initial   = -1 // what the buffer held before the run
	undefined = -2 // new memory, which may hold anything
)

type numbering struct {
	all   []string
	index map[string]int
}

func (n *numbering) of(names []string) (numbers []int) {
	if n.index == nil {
		n.index = map[string]int{}
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		if _, known := n.index[name]; !known {
			n.index[name] = len(n.all)
			n.all = append(n.all, name)
		}
		numbers = append(numbers, n.index[name])
	}
	return numbers
}

// access is what one step does to named buffers.
type access struct {
	step          *workload.Step
	reads, writes []int
}

// reading is an iteration's first read of a buffer.
type reading struct{ iteration, writer int }

// flow is a workload's buffers, iteration by iteration.
type flow struct {
	accesses      []access
	lanes         int
	longestPeriod int

	writers    []int     // the last, by buffer and then lane
	firstReads []reading // the latest, by buffer
	read       []int     // the buffers that the last iteration read
}

func follow(w workload.Workload, names *numbering) *flow {
	f := &flow{lanes: max(w.Lanes, 1)}
	for i := range w.Steps {
		step := &w.Steps[i]
		a := access{step: step, reads: names.of(step.Reads), writes: names.of(step.Writes)}
		switch step.Op {
		case workload.Upload:
			if len(step.Writes) > 0 { // otherwise the workload does not say that anything uses the data
				a.reads = append(a.reads, names.of([]string{step.Buffer})...)
			}
		case workload.Download, workload.Write, workload.Alloc:
			a.writes = append(a.writes, names.of([]string{step.Buffer})...)
		default:
		}
		if len(a.reads)+len(a.writes) > 0 && step.Period() <= w.Iterations {
			f.accesses = append(f.accesses, a)
			f.longestPeriod = max(f.longestPeriod, step.Period())
		}
	}
	return f
}

func (f *flow) start(buffers int) {
	f.writers = slices.Repeat([]int{initial}, buffers*f.lanes)
	f.firstReads = slices.Repeat([]reading{{iteration: initial}}, buffers)
}

// run goes through an iteration, and returns the buffers that it read.
func (f *flow) run(iteration int) []int {
	lane := iteration % f.lanes
	f.read = f.read[:0]
	for _, a := range f.accesses {
		if !a.step.RunsIn(iteration) {
			continue
		}
		for _, buffer := range a.reads {
			if f.firstReads[buffer].iteration != iteration {
				f.firstReads[buffer] = reading{iteration, f.writers[buffer*f.lanes+lane]}
				f.read = append(f.read, buffer)
			}
		}
		writer := iteration
		if a.step.Op == workload.Alloc {
			writer = undefined
		}
		for _, buffer := range a.writes {
			f.writers[buffer*f.lanes+lane] = writer
		}
	}
	return f.read
}
