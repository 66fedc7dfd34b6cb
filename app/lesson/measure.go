package lesson

import (
	"slices"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

type unit uint8

const (
	nanoseconds unit = iota
	bytesPerSecond
	count
	factor
	share
)

// measure is a number that a lesson can ask of a run.
type measure struct {
	name     string
	unit     unit
	wholeRun bool // it cannot be narrowed to a step or an iteration
	read     func(selection) float64
}

var measures = []measure{
	ofRun("total", func(r *result.Result) time.Duration { return r.Breakdown.Wall }),
	ofRun("latency", func(r *result.Result) time.Duration { return r.Breakdown.Latency }),
	ofRun("time per item", (*result.Result).PerItem),
	ofRun("start-up", func(r *result.Result) time.Duration { return r.Breakdown.Startup }),
	ofRun("idle", func(r *result.Result) time.Duration { return r.Breakdown.GPU.Idle }),
	ofRun("overlap", func(r *result.Result) time.Duration { return r.Breakdown.GPU.Both }),
	ofSteps("timer", func(s analysis.StepTime) time.Duration { return s.Host }),
	ofSteps("wait", func(s analysis.StepTime) time.Duration { return s.CPU.Wait }),
	ofSteps("copy", func(s analysis.StepTime) time.Duration { return s.CPU.Copy }),
	ofSteps("launch", func(s analysis.StepTime) time.Duration { return s.CPU.Launch }),
	ofSteps("alloc", func(s analysis.StepTime) time.Duration { return s.CPU.Alloc }),
	ofSteps("kernels", func(s analysis.StepTime) time.Duration { return s.QueuedKernel }),
	ofSteps("transfer", func(s analysis.StepTime) time.Duration { return s.Transfer }),
	{name: "span", unit: nanoseconds, read: selection.span},
	{name: "rate", unit: bytesPerSecond, read: selection.rate},
	{name: "unblocked calls", unit: count, read: selection.unblockedCalls},
}

func ofRun(name string, read func(*result.Result) time.Duration) measure {
	return measure{name: name, wholeRun: true, read: func(s selection) float64 { return float64(read(s.run)) }}
}

func ofSteps(name string, read func(analysis.StepTime) time.Duration) measure {
	return measure{name: name, read: func(s selection) (sum float64) {
		for _, row := range s.rows() {
			sum += float64(read(row))
		}
		return sum
	}}
}

// selection is the part of a run that a measure is taken over.
type selection struct {
	run       *result.Result
	steps     []int32
	iteration int // from 1, or 0 for all
}

func (s selection) rows() (rows []analysis.StepTime) {
	all := s.run.Breakdown.Steps
	if s.iteration > 0 {
		all = s.run.Breakdown.Iterations[s.iteration-1].Steps
	}
	for _, row := range all {
		if s.hasStep(row.Step) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (s selection) hasStep(step int32) bool {
	_, found := slices.BinarySearch(s.steps, step)
	return found
}

func (s selection) has(step, iteration int32) bool {
	return s.hasStep(step) && (s.iteration == 0 || int(iteration) == s.iteration-1)
}

// span is from the start of the first device activity to the end of the last,
// which is what a pair of events around them would bracket.
func (s selection) span() float64 {
	t := s.run.Timeline
	var start, end time.Duration
	first := true
	for _, activity := range t.Activities {
		if activity.Call == timeline.None || !s.has(activity.Step, t.Calls[activity.Call].Iteration) {
			continue
		}
		if first {
			start, end, first = activity.Start, activity.End, false
		}
		start, end = min(start, activity.Start), max(end, activity.End)
	}
	return float64(end - start)
}

// rate is bytes over the time of the copy: the CPU's where it blocks, else the transfer's.
func (s selection) rate() float64 {
	var bytes int64
	var took time.Duration
	for _, row := range s.rows() {
		bytes, took = bytes+row.Bytes, took+max(row.CPU.Copy, row.Transfer)
	}
	return float64(bytes) * units.Ratio(time.Second, took)
}

// unblockedCalls counts the calls before the first that waited.
func (s selection) unblockedCalls() (calls float64) {
	for i, call := range s.run.Timeline.Calls {
		if !s.has(call.Step, call.Iteration) {
			continue
		}
		if s.run.Analysis.Stall(int32(i)).CPU.Wait > 0 {
			break
		}
		calls++
	}
	return calls
}
