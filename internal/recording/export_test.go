package recording

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"slices"
	"time"

	"syncscope/gpu/timeline"
)

// WithChecksums returns a copy of a file in which each chunk that fits passes its check.
func WithChecksums(file []byte) []byte {
	file = slices.Clone(file)
	for rest := file; ; {
		at := bytes.Index(rest, []byte(chunkMark))
		if at < 0 || len(rest) < at+chunkHeaderBytes {
			return file
		}
		header, content := rest[at:], rest[at+chunkHeaderBytes:]
		length := min(int(binary.LittleEndian.Uint32(header[8:])), len(content))
		binary.LittleEndian.PutUint32(header[8:], uint32(length))
		binary.LittleEndian.PutUint32(header[12:], adler32.Checksum(content[:length]))
		rest = content[length:]
	}
}

// writer writes records as the recorder does.
type writer struct {
	content []byte
	time    time.Duration
	lastID  uint64
}

func (w *writer) add(k kind, at time.Duration, numbers ...uint64) {
	w.content = binary.AppendVarint(append(w.content, byte(k)), int64(at-w.time))
	w.time = at
	for _, number := range numbers {
		w.content = binary.AppendUvarint(w.content, number)
	}
}

func (w *writer) define(k kind, numbers ...uint64) uint64 {
	w.lastID++
	w.add(k, w.time, append([]uint64{w.lastID}, numbers...)...)
	return w.lastID
}

func (w *writer) text(text string) uint64 {
	id := w.define(textRecord, uint64(len(text)))
	w.content = append(w.content, text...)
	return id
}

// SmallSample has every kind of record in a few hundred bytes, where a fuzzer's changes count for more.
func SmallSample() []byte {
	const ms, main, autograd, library = uint64(time.Millisecond), 1, 2, 3
	var w writer
	w.add(processRecord, 0, main, 0, 0)
	line := func(file string, number, caller uint64) uint64 {
		return w.define(stackRecord, w.define(pythonFrameRecord, w.text(file), 0, number), caller)
	}
	first, second := line("a.py", 1, 0), line("a.py", 2, 0)
	backward := line("/torch/autograd/graph.py", 9, first)
	native := w.define(stackRecord, w.define(nativeFrameRecord, w.text("/lib/x.so"), 16), 0)
	launch, fetch := w.text("cuLaunchKernel"), w.text("cuMemcpyDtoHAsync")
	record, wait, sync := w.text("cuEventRecord"), w.text("cuStreamWaitEvent"), w.text("cuCtxSynchronize")
	w.add(threadRecord, 0, autograd, autograd, w.text("pt_autograd_0"))
	w.add(streamRecord, 0, 7, 0, 2)
	w.add(deviceRecord, 0, 0, launch)
	for step := range uint64(5) {
		at := func(tenths uint64) time.Duration { return time.Duration((100*step + tenths + 10) * ms / 10) }
		id := 10 * (step + 1)
		w.add(rangeBeginRecord, at(0), main, 0, sync)
		w.add(callRecord, at(0), 5000, main, launch, id, first)
		w.add(rangeEndRecord, at(1), main, 0)
		w.add(kernelRecord, at(1), 5*ms, id, 0, 7, launch)
		w.add(sampleRecord, at(2), main, backward, 1)
		w.add(callRecord, at(2), 5000, autograd, launch, id+1, native)
		w.add(orderingCallRecord, at(4), 900, main, record, id+2, first, 8, 1, 0)
		w.add(orderingCallRecord, at(5), 900, library, wait, id+3, native, 9, 1, 0)
		for tenths := uint64(15); tenths < 60; tenths += 10 {
			w.add(sampleRecord, at(tenths), main, second, 1)
		}
		w.add(callRecord, at(53), 9000, library, fetch, id+4, native)
		w.add(transferRecord, at(54), 2000, id+4, 0, 8, 2, 2, 4)
		w.add(orderingCallRecord, at(70), 900, main, sync, id+5, second, 0, 0, 1)
		w.add(overheadRecord, at(2), 1000, autograd, 1)
	}
	w.add(noteRecord, 0, uint64(exited), 0, 0)
	code := Addition{Lines: []Line{{"a.py", 1, "x"}}, Symbols: []Symbol{{Address{"/lib/x.so", 16}, []Location{{"f", "x.c", 3}}}}}
	return slices.Concat(Start(Launch{Command: "python a.py"}), chunkOf(1, w.content), code.Chunk())
}

// SampleJob has a rank for each number of steps. In each step, a rank runs a kernel and an all-reduce, and waits.
// Rank 1 begins every step 5 ms after the others.
func SampleJob(steps ...int) []byte {
	const ms, stream = time.Millisecond, 7
	file := Start(Launch{Command: "torchrun a.py"})
	for rank := range uint64(len(steps)) {
		var w writer
		tid := rank + 1
		w.add(processRecord, 0, tid, rank+1, uint64(len(steps)))
		launch, sync := w.text("cuLaunchKernel"), w.text("cuCtxSynchronize")
		gemm, reduce := w.text("gemm"), w.text("ncclDevKernel_AllReduce_Sum_f32_RING_LL")
		for step := range steps[rank] {
			start := time.Duration(step+1)*20*ms + time.Duration(step*step%7)*ms/4
			done := start + 12*ms
			if rank == 1 {
				start += 5 * ms
			}
			id := uint64(3*step + 1)
			w.add(callRecord, start, 5000, tid, launch, id, 0)
			w.add(kernelRecord, start+ms/10, uint64(3*ms), id, rank, stream, gemm)
			w.add(callRecord, start+ms/10, 5000, tid, launch, id+1, 0)
			w.add(kernelRecord, start+4*ms, uint64(done-start-4*ms), id+1, rank, stream, reduce)
			w.add(orderingCallRecord, start+ms, uint64(done-start-ms)+5000, tid, sync, id+2, 0, 0, 0, rank+1)
		}
		w.add(noteRecord, 0, uint64(exited), 0, 0)
		file = append(file, chunkOf(uint32(tid), w.content)...)
	}
	return file
}

// MakeJob repeats the first process as every rank of a job.
func (r *Recording) MakeJob(ranks int) {
	first := *r.working()[0]
	r.processes = nil
	for number := range ranks {
		p := first
		p.rank = &timeline.Rank{Number: number, Of: ranks}
		r.processes = append(r.processes, &p)
	}
}

// Shorten leaves out the last part of the run of the first process.
func (r *Recording) Shorten(by time.Duration) {
	p := r.working()[0]
	end := p.work[len(p.work)-1].End - by
	p.calls = p.calls[:slices.IndexFunc(p.calls, func(c call) bool { return c.End > end })]
	p.targets = slices.DeleteFunc(p.targets, func(t target) bool { return t.call >= len(p.calls) })
	p.work = slices.DeleteFunc(p.work, func(w work) bool { return w.End > end })
	p.samples = slices.DeleteFunc(p.samples, func(s sample) bool { return s.at > end })
}
