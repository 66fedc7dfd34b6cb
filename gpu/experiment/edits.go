package experiment

import (
	"slices"

	"syncscope/gpu/analysis"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

func insertSync(w *workload.Workload, before int, label, stream string) {
	sync := workload.Step{Op: workload.Sync, Label: label, Stream: stream, Every: w.Steps[before].Every}
	w.Steps = slices.Insert(w.Steps, before, sync)
}

func addSync(w *workload.Workload, step int) {
	if step >= 0 {
		insertSync(w, step, "synchronize()", "")
	}
}

// pinOnce gives every transfer a pinned buffer that lasts the whole run.
func pinOnce(w *workload.Workload, _ int) {
	before := w.Clone()
	w.Steps = slices.DeleteFunc(w.Steps, func(s workload.Step) bool {
		return (s.Op == workload.Alloc || s.Op == workload.Free) && isCopied(before, s.Buffer)
	})
	for i := range w.Steps {
		if w.Steps[i].Op.CrossesLink() {
			w.Steps[i].Memory = workload.Pinned
		}
	}
}

func isCopied(w workload.Workload, buffer string) bool {
	return slices.ContainsFunc(w.Steps, func(s workload.Step) bool { return s.Op.CrossesLink() && s.Buffer == buffer })
}

// reuseBuffer keeps the step's buffer: its pages stay touched, and it is not freed.
func reuseBuffer(w *workload.Workload, step int) {
	if step < 0 {
		return
	}
	buffer, memory := w.Steps[step].Buffer, w.MemoryOf(w.Steps[step])
	if memory == workload.Fresh {
		memory = workload.Pageable
	}
	for i := range w.Steps {
		if s := &w.Steps[i]; s.Op.CrossesLink() && (i == step || (buffer != "" && s.Buffer == buffer)) {
			s.Memory = memory
		}
	}
	w.Steps = slices.DeleteFunc(w.Steps, func(s workload.Step) bool {
		return (s.Op == workload.Alloc || s.Op == workload.Free) && s.Buffer == buffer
	})
}

// batchCopies makes one copy of each step's small copies, and of neighbours that are alike.
func batchCopies(w *workload.Workload, _ int) {
	var batched []workload.Step
	open := false // the last step is a batch that can take more
	for _, step := range w.Steps {
		small := (step.Op.CrossesLink() || step.Op == workload.Copy) && step.Size.Bytes <= analysis.SmallCopy
		if small && step.Repeats() > 1 {
			step.Size, step.Count = units.Size{Bytes: step.Size.Bytes * int64(step.Repeats())}, 0
		}
		if last := len(batched) - 1; small && open && sameRoute(batched[last], step) {
			batched[last].Size = units.Size{Bytes: batched[last].Size.Bytes + step.Size.Bytes}
			continue
		}
		batched, open = append(batched, step), small
	}
	w.Steps = batched
}

func sameRoute(a, b workload.Step) bool {
	return a.Op == b.Op && a.Memory == b.Memory && a.StreamName() == b.StreamName() && a.Period() == b.Period() && a.Buffer == b.Buffer
}

// readLess gathers values on the GPU and reads ten at a time.
func readLess(w *workload.Workload, step int) {
	const batch = 10
	if step < 0 {
		return
	}
	s := &w.Steps[step]
	if gathered := min(batch, w.Iterations/s.Period()); gathered > 1 {
		s.Every, s.Size = s.Period()*gathered, units.Size{Bytes: s.Size.Bytes * int64(gathered)}
	}
}

// pipeline gives each of three iterations in flight its own stream and pinned buffers.
func pipeline(w *workload.Workload, _ int) {
	const inFlight = 3 // one uploading, one computing, one downloading
	pinOnce(w, -1)
	w.Lanes, w.BlockingStreams = max(w.Lanes, inFlight), nil
	w.Steps = slices.DeleteFunc(w.Steps, func(s workload.Step) bool { return s.Op == workload.Sync })
	for i := range w.Steps {
		step := &w.Steps[i]
		step.Async = step.Op.CrossesLink()
		if slices.Contains(step.Op.Fields(), workload.FieldStream) && step.StreamName() == workload.DefaultStream {
			step.Stream = "lane"
		}
	}
}

// halveWork halves every kernel and copy, as half the batch would. The cost of
// each call stays, which is why the time per item can rise.
func halveWork(w *workload.Workload, _ int) {
	if w.Items%2 == 0 {
		w.Items /= 2
	}
	for i := range w.Steps {
		step := &w.Steps[i]
		if step.Op == workload.Kernel && step.Kind == workload.Timed {
			step.Time = max(step.Time/2, 1)
		} else if step.Size.Bytes > 0 {
			step.Size = halved(step.Size, step.Kind == workload.Matmul)
		}
	}
}

func halved(size units.Size, keepShape bool) units.Size {
	const smallest = 4 // one float32
	for i, side := range size.Shape {
		if side%2 == 0 || (keepShape && side > 1) {
			size.Shape = slices.Clone(size.Shape)
			size.Shape[i], size.Bytes = side/2, size.Bytes/side*(side/2)
			return size
		}
	}
	if keepShape || size.Bytes < 2*smallest {
		return size
	}
	return units.Size{Bytes: size.Bytes / 2}
}
