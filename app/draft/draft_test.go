package draft

import (
	"slices"
	"testing"

	"syncscope/gpu/workload"
)

func threeSteps() *Draft {
	return New(workload.New("test", workload.NewStep(workload.Upload), workload.NewStep(workload.Kernel), workload.NewStep(workload.Download)))
}

func ops(d *Draft) (list []workload.Op) {
	for _, step := range d.Workload().Steps {
		list = append(list, step.Op)
	}
	return list
}

func TestKeystrokesInOneFieldUndoAsOne(t *testing.T) {
	d, size := threeSteps(), Place{0, workload.FieldSize}
	before := d.Workload()
	for _, text := range []string{"6", "64", "64 M", "64 MiB"} {
		d.Type(size, text)
	}
	if got := d.Workload().Steps[0].Size.Bytes; got != 64<<20 || !d.Unsaved() {
		t.Fatalf("size = %d, unsaved = %v", got, d.Unsaved())
	}
	if before.Steps[0].Size.Bytes != 600_000 {
		t.Error("typing changed a workload that had been handed out")
	}
	if d.Undo(); d.CanUndo() || d.Unsaved() {
		t.Errorf("one undo left %q", d.Text(size))
	}
	if step := d.Redo(); step != 0 || d.Text(size) != "64 MiB" {
		t.Errorf("redo gave %q in step %d", d.Text(size), step)
	}
}

func TestRejectedTextFollowsItsStep(t *testing.T) {
	d := threeSteps()
	d.Type(Place{1, workload.FieldTime}, "3 parsecs")
	for _, change := range []struct {
		name string
		do   func()
		step int
	}{
		{"swap", func() { d.Swap(1, 2) }, 2},
		{"duplicate above", func() { d.Duplicate(0) }, 3},
		{"delete above", func() { d.Delete(0) }, 2},
		{"undo", func() { d.Undo() }, 3},
	} {
		change.do()
		problems := d.Problems()
		if len(problems) != 1 || problems[0].Step != change.step || d.Text(Place{change.step, workload.FieldTime}) != "3 parsecs" {
			t.Fatalf("after %s: %v, want one problem in step %d", change.name, problems, change.step+1)
		}
	}
	if d.Delete(3); len(d.Problems()) != 0 {
		t.Errorf("a deleted step left %v", d.Problems())
	}
}

func TestAnEditDropsWhatWasUndone(t *testing.T) {
	d := threeSteps()
	d.Delete(0)
	d.Undo()
	d.Swap(0, 2)
	if want := []workload.Op{workload.Download, workload.Kernel, workload.Upload}; d.CanRedo() || !slices.Equal(ops(d), want) {
		t.Errorf("steps = %v, can redo = %v", ops(d), d.CanRedo())
	}
}

func TestEveryKernelKindStartsValid(t *testing.T) {
	d := threeSteps()
	for _, kind := range []workload.KernelKind{workload.Matmul, workload.Elementwise, workload.Timed} {
		d.Choose(Place{1, workload.FieldKind}, string(kind))
		if d.Workload().Steps[1].Kind != kind || len(d.Problems()) > 0 {
			t.Errorf("kind %q: %v", kind, d.Problems())
		}
	}
}

func TestSuggestedStepsReferToWhatExists(t *testing.T) {
	d := threeSteps()
	d.Type(Place{2, workload.FieldBuffer}, "y")
	d.Insert(3, workload.Step{Op: workload.Record, Event: "ready"})
	d.Insert(4, d.Suggest(workload.Wait))
	d.Insert(5, d.Suggest(workload.Read))
	if problems := d.Problems(); len(problems) > 0 {
		t.Error(problems)
	}
}
