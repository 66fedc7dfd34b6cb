package workloadtest

import (
	"slices"
	"time"

	"pgregory.net/rapid"

	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// Example is a random workload of either kind: one in four is from WithData, and the others from Any.
func Example(seed int) workload.Workload {
	if seed%4 == 3 {
		return rapid.Custom(WithData).Example(seed)
	}
	return rapid.Custom(Any).Example(seed)
}

// WithData draws a small valid workload whose steps share device buffers, and order some of their uses.
func WithData(t *rapid.T) workload.Workload {
	w := workload.New("random")
	w.Iterations, w.Lanes = rapid.IntRange(1, 3).Draw(t, "iterations"), rapid.IntRange(1, 2).Draw(t, "lanes")
	w.Graph, w.LaunchBlocking = rarely(t, "graph"), rarely(t, "launch blocking")
	w.BlockingStreams = someOf(t, "blocking", "a", "b")
	w.SharedStreams = someOf(t, "shared", "a", "b")
	w.HighPriorityStreams = someOf(t, "urgent", "a", "b")

	buffers := []string{"x", "x", "y"}
	var frees []workload.Step
	size := units.Size{Bytes: 1 << 20}
	for _, name := range someOf(t, "allocated", "pooled", "managed") {
		alloc := workload.Step{Op: workload.Alloc, Buffer: name, Size: size, Memory: workload.Managed}
		free := workload.Step{Op: workload.Free, Buffer: name}
		if name == "pooled" {
			onStream := rapid.SampledFrom([]string{"a", "b", workload.DefaultStream, ""})
			alloc.Memory, alloc.Stream, free.Stream = "", onStream.Draw(t, "alloc on"), onStream.Draw(t, "free on")
		}
		w.Steps, frees, buffers = append(w.Steps, alloc), append(frees, free), append(buffers, name, name)
	}
	recorded := map[string]bool{}
	for range rapid.IntRange(3, 9).Draw(t, "steps") {
		step := stepWithData(t, buffers)
		recorded[step.Event] = recorded[step.Event] || step.Op == workload.Record
		if step.Op.Copies() && slices.Contains(step.DeviceBuffers(), "pooled") {
			step.Size.Bytes = min(step.Size.Bytes, size.Bytes)
		}
		w.Steps = append(w.Steps, step)
	}
	for _, event := range []string{"e", "f"} {
		if done, named := recorded[event]; named && !done {
			w.Steps = append(w.Steps, workload.Step{Op: workload.Record, Event: event, Stream: "a"})
		}
	}
	w.Steps = append(append(w.Steps, frees...), workload.Step{Op: workload.Host, Time: time.Microsecond})
	return w
}

func someOf(t *rapid.T, label string, names ...string) (some []string) {
	for _, name := range names {
		if rapid.IntRange(0, 2).Draw(t, label) == 2 {
			some = append(some, name)
		}
	}
	return some
}

func stepWithData(t *rapid.T, buffers []string) workload.Step {
	ops := []workload.Op{workload.Kernel, workload.Upload, workload.Record, workload.Wait, workload.Kernel,
		workload.Download, workload.Wait, workload.Record, workload.Copy, workload.Sync, workload.Poll}
	unmanaged := buffers
	if buffers[len(buffers)-1] == "managed" {
		ops, unmanaged = append(ops, workload.Read, workload.Write, workload.Prefetch), buffers[:len(buffers)-2]
	}
	// A permutation is drawn evenly, where a sample favours the first choices.
	s := workload.Step{Op: rapid.Permutation(ops).Draw(t, "op")[0]}
	stream := rapid.Permutation([]string{"", "a", "b"}).Draw(t, "stream")[0]
	event := rapid.SampledFrom([]string{"e", "f"}).Draw(t, "event")
	if rarely(t, "every") {
		s.Every = 2
	}
	switch s.Op {
	case workload.Kernel:
		s.Stream, s.Count = stream, rapid.SampledFrom([]int{0, 0, 2}).Draw(t, "count")
		s.Time = 50 * time.Microsecond << rapid.IntRange(0, 5).Draw(t, "time")
		s.Share = rapid.SampledFrom([]float64{0, 0.4}).Draw(t, "share")
		s.Reads, s.Writes = oneOrNone(t, buffers), oneOrNone(t, buffers)
	case workload.Upload, workload.Download, workload.Copy:
		s.Stream, s.Size = stream, units.Size{Bytes: 1 << 10 << rapid.IntRange(0, 13).Draw(t, "size")}
		s.Reads, s.Writes = oneOrNone(t, unmanaged), oneOrNone(t, unmanaged)
		if s.Op.CrossesLink() {
			s.Async = !rarely(t, "blocking")
			s.Memory = rapid.SampledFrom([]workload.Memory{workload.Pinned, workload.Pageable}).Draw(t, "memory")
		}
	case workload.Record, workload.Wait:
		s.Stream, s.Event = stream, event
	case workload.Sync:
		s.Stream = rapid.SampledFrom([]string{"a", "b", workload.DefaultStream, ""}).Draw(t, "synced")
	case workload.Poll:
		s.Event = event
	case workload.Prefetch:
		s.Buffer, s.Stream = "managed", stream
		s.To = rapid.SampledFrom([]workload.Side{workload.GPU, workload.CPU}).Draw(t, "to")
	default:
		s.Buffer = "managed"
	}
	return s
}

func oneOrNone(t *rapid.T, buffers []string) []string {
	if rapid.IntRange(0, 2).Draw(t, "listed") == 2 {
		return nil
	}
	return []string{rapid.Permutation(buffers).Draw(t, "buffer")[0]}
}
