package fix

import (
	"slices"

	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/account"
	"syncscope/internal/room"
)

// insertSync syncs a stream, or the whole device if none is named.
func insertSync(w *workload.Workload, before int, stream string) {
	sync := workload.Step{Op: workload.Sync, Label: "synchronize()", Stream: stream, Every: w.Steps[before].Every}
	if stream != "" {
		sync.Label = "stream.synchronize()"
	}
	w.Steps = slices.Insert(w.Steps, before, sync)
}

func namedStreams(w *workload.Workload) (names []string) {
	for _, step := range w.Steps {
		if name := step.StreamName(); name != workload.DefaultStream && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// addSync waits for no more than the step needs: where there are several
// streams, those that copy its buffer, or else its own.
func addSync(w *workload.Workload, step int) {
	streams := []string{""}
	if at := w.Steps[step]; len(namedStreams(w)) > 0 {
		streams = nil
		for i, s := range w.Steps {
			usesBuffer := s.Op.CrossesLink() && (i == step || (at.Buffer != "" && s.Buffer == at.Buffer))
			if usesBuffer && !slices.Contains(streams, s.StreamName()) {
				streams = append(streams, s.StreamName())
			}
		}
	}
	for _, stream := range streams {
		insertSync(w, step, stream)
		step++
	}
}

// growAllocs makes room for copies that a fix has made larger, on the host and on the device.
func growAllocs(w *workload.Workload) {
	needs, sizes := map[string]int64{}, room.Sizes{}
	for _, step := range w.Steps {
		if step.Op == workload.Alloc {
			sizes.Allocate(step.Buffer, step.Size.Bytes)
		}
	}
	for _, step := range w.Steps {
		for _, buffers := range [][]string{{step.Buffer}, step.Reads, step.Writes} {
			if lack := sizes.Lack(buffers, step.Size.Bytes); lack > 0 && step.Op.Copies() {
				needs[buffers[0]] = max(needs[buffers[0]], sizes[buffers[0]]+lack)
			}
		}
	}
	for i, step := range w.Steps {
		if step.Op == workload.Alloc && step.Size.Bytes < needs[step.Buffer] {
			w.Steps[i].Size = units.Size{Bytes: needs[step.Buffer]}
		}
	}
}

// pinOnce gives every transfer a pinned buffer that lasts the whole run.
func pinOnce(w *workload.Workload, _ []int) {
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

// reuseBuffers keeps the steps' buffers: their pages stay touched, and they are not freed.
func reuseBuffers(w *workload.Workload, steps []int) {
	var kept []string
	for _, step := range steps {
		if w.MemoryOf(w.Steps[step]) == workload.Managed { // only its alloc says that it is
			continue
		}
		touchBuffer(w, step)
		kept = append(kept, w.Steps[step].Buffer)
	}
	w.Steps = slices.DeleteFunc(w.Steps, func(s workload.Step) bool {
		return (s.Op == workload.Alloc || s.Op == workload.Free) && slices.Contains(kept, s.Buffer)
	})
}

func touchBuffer(w *workload.Workload, step int) {
	memory := w.MemoryOf(w.Steps[step])
	if memory == workload.Fresh {
		memory = workload.Pageable
	}
	setMemory(w, step, memory)
}

// setMemory changes a step's buffer, for every transfer that uses it.
func setMemory(w *workload.Workload, step int, memory workload.Memory) {
	buffer := w.Steps[step].Buffer
	for i := range w.Steps {
		if s := &w.Steps[i]; s.Op.CrossesLink() && (i == step || (buffer != "" && s.Buffer == buffer)) {
			s.Memory = memory
		}
	}
}

// noWait makes the steps' copies async, which takes pinned memory, and drops their syncs.
// With no steps it does that everywhere. Apply then puts a sync where a buffer is next used.
func noWait(w *workload.Workload, steps []int) {
	var kept []workload.Step
	for i := range w.Steps {
		if !w.Steps[i].Op.CrossesLink() || (len(steps) > 0 && !slices.Contains(steps, i)) {
			continue
		}
		w.Steps[i].Async = true
		if memory := w.MemoryOf(w.Steps[i]); memory == workload.Pageable || memory == workload.Fresh {
			setMemory(w, i, workload.Pinned)
		}
	}
	for i, step := range w.Steps {
		blocks := step.Op == workload.Sync || step.Op == workload.Poll
		if !blocks || (len(steps) > 0 && !slices.Contains(steps, i)) {
			kept = append(kept, step)
		}
	}
	w.Steps = kept
}

// batchCopies makes one copy of each step's small copies, and of neighbours that are alike.
func batchCopies(w *workload.Workload, _ []int) {
	var batched []workload.Step
	open := false // the last step is a batch that can take more
	for _, step := range w.Steps {
		small := step.Op.Copies() && step.Size.Bytes <= account.SmallCopy
		if small && step.Repeats() > 1 {
			step.Size, step.Count = units.Size{Bytes: step.Size.Bytes * int64(step.Repeats())}, 0
		}
		if last := len(batched) - 1; small && open && joins(batched[last], step) {
			batched[last].Size = units.Size{Bytes: batched[last].Size.Bytes + step.Size.Bytes}
			batched[last].Reads = union(batched[last].Reads, step.Reads)
			batched[last].Writes = union(batched[last].Writes, step.Writes)
			continue
		}
		batched, open = append(batched, step), small
	}
	w.Steps = batched
	growAllocs(w)
}

func union(names, more []string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// joins reports whether a copy can become part of the one before it: not if it passes on that one's data.
func joins(batch, next workload.Step) bool {
	filled := func(name string) bool { return slices.Contains(batch.Writes, name) }
	return sameRoute(batch, next) && !slices.ContainsFunc(next.Reads, filled)
}

func sameRoute(a, b workload.Step) bool {
	return a.Op == b.Op && a.Memory == b.Memory && a.StreamName() == b.StreamName() && a.Buffer == b.Buffer &&
		a.Period() == b.Period() && a.Async == b.Async && a.Untimed == b.Untimed
}

// readLess gathers values on the GPU and reads about ten at a time: a number
// that divides them evenly, so that none is left unread.
func readLess(w *workload.Workload, step int) {
	s := &w.Steps[step]
	reads := w.Iterations / s.Period()
	gathered := min(10, reads)
	for gathered > 0 && reads%gathered != 0 {
		gathered++
	}
	if gathered < 2 {
		return
	}
	for i, other := range w.Steps {
		if other.Op == workload.Read && other.Buffer == s.Buffer && other.Period() == s.Period() {
			w.Steps[i].Every = s.Period() * gathered
		}
	}
	s.Every, s.Size = s.Period()*gathered, units.Size{Bytes: s.Size.Bytes * int64(gathered)}
	growAllocs(w)
}

// pipeline keeps three iterations in flight, each with its own stream and pinned
// buffers. One stream orders all of an iteration, so its syncs and events can go.
// A result is read when its lane comes round again; sooner would stop the pipeline.
func pipeline(w *workload.Workload, _ []int) {
	const inFlight = 3 // one uploading, one computing, one downloading
	lane := "lane"
	if names := namedStreams(w); len(names) == 1 {
		lane = names[0]
	}
	pinOnce(w, nil)
	w.Lanes, w.BlockingStreams = max(w.Lanes, inFlight), nil
	w.SharedStreams = nil
	if len(namedStreams(w)) != 1 {
		w.HighPriorityStreams = nil
	}
	ordering := []workload.Op{workload.Sync, workload.Record, workload.Wait, workload.Poll}
	var reads, rest []workload.Step
	for _, step := range w.Steps {
		step.Async = step.Op.CrossesLink()
		if step.Queues() {
			step.Stream = lane
		}
		switch {
		case slices.Contains(ordering, step.Op):
		case step.Op == workload.Read && w.MemoryOf(step) != workload.Managed:
			reads = append(reads, step)
		default:
			rest = append(rest, step)
		}
	}
	w.Steps = slices.Concat(reads, rest)
}

// halveWork halves every kernel and copy, as half the batch would. The cost of
// each call stays, which is why the time per item can rise.
func halveWork(w *workload.Workload, _ []int) {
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
	growAllocs(w) // the smallest copies stay as they are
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
