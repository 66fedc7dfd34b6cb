package account_test

import (
	"slices"
	"testing"
	"time"

	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/account"
)

func stepsWhere(w workload.Workload, is func(step int32) bool) (steps []int32) {
	for step := range int32(len(w.Steps)) {
		if is(step) {
			steps = append(steps, step)
		}
	}
	return steps
}

func TestOnlyARecordAndItsWaitUnderOneLabelAreOneLine(t *testing.T) {
	record := func(label, event string) workload.Step {
		return workload.Step{Op: workload.Record, Label: label, Event: event, Stream: "a"}
	}
	wait := func(label, event string) workload.Step {
		return workload.Step{Op: workload.Wait, Label: label, Event: event, Stream: "b"}
	}
	kernel := workload.Step{Op: workload.Kernel, Label: "k", Time: ms}
	w := workload.New("", kernel, kernel,
		record("wait_stream", "e"), wait("wait_stream", "e"), wait("wait_stream", "e"),
		record("", "f"), wait("", "f"),
		record("same", "g"), wait("same", "e"))
	w.Iterations = 2
	if got := stepsWhere(w, account.New(simulated(t, w)).Continues); !slices.Equal(got, []int32{3}) {
		t.Errorf("the steps %v continue a line", got)
	}
}

func TestATouchIsModelledOnlyWhereItPaysForManagedPages(t *testing.T) {
	touch := func(op workload.Op, buffer string) workload.Step { return workload.Step{Op: op, Buffer: buffer} }
	size := units.Size{Bytes: 1 << 24}
	w := workload.New("",
		workload.Step{Op: workload.Alloc, Buffer: "m", Size: size, Memory: workload.Managed},
		touch(workload.Write, "m"),
		touch(workload.Read, "m"),
		workload.Step{Op: workload.Kernel, Time: ms, Reads: []string{"m"}},
		workload.Step{Op: workload.Sync},
		touch(workload.Read, "m"),
		workload.Step{Op: workload.Alloc, Buffer: "p", Size: size, Memory: workload.Pinned},
		touch(workload.Write, "p"),
		workload.Step{Op: workload.Upload, Buffer: "p", Size: size})
	x := account.New(simulated(t, w))
	if got := stepsWhere(w, x.Unmodelled); !slices.Equal(got, []int32{2, 7}) {
		t.Errorf("the steps %v are not modelled", got)
	}
	for _, step := range x.Tally(x.Whole()).Steps {
		if step.Unmodelled != (step.Host < time.Microsecond) {
			t.Errorf("step %d took %v", step.Step, step.Host)
		}
	}
}
