package trace_test

import (
	"bytes"
	"fmt"
	"testing"
)

// loop writes a trace of steps of 20 launches and a blocking download, 62 events and one annotation each.
func loop(steps int) []byte {
	var text bytes.Buffer
	id := 0
	event := func(category, name string, start, length int) {
		fmt.Fprintf(&text, `{"ph": "X", "cat": %q, "name": %q, "pid": 1, "tid": 1, "ts": %d.125, "dur": %d.5, `+
			`"args": {"device": 0, "stream": 7, "correlation": %d, "bytes": 4}},`+"\n", category, name, start, length, id)
	}
	text.WriteString(`{"traceEvents": [`)
	for step := range steps {
		start := 1000 * step
		event("user_annotation", fmt.Sprint("ProfilerStep#", step), start, 990)
		for i := range 20 {
			id++
			event("cpu_op", "aten::mm", start+10*i, 8)
			event("cuda_runtime", "cudaLaunchKernel", start+10*i+2, 4)
			event("kernel", "gemm", start+10+40*i, 38)
		}
		id++
		event("cuda_runtime", "cudaMemcpy", start+210, 620)
		event("gpu_memcpy", "Memcpy DtoH (Device -> Pageable)", start+815, 2)
	}
	return append(text.Bytes(), "{}]}"...)
}

// BenchmarkScaling opens and analyses a trace, and one with ten times the events.
func BenchmarkScaling(b *testing.B) {
	for _, steps := range []int{2000, 20000} {
		b.Run(fmt.Sprintf("%d-events", 63*steps), func(b *testing.B) {
			content := loop(steps)
			path := write(b, "loop.json", content)
			b.SetBytes(int64(len(content)))
			b.ReportAllocs()
			for b.Loop() {
				open(b, path)
			}
		})
	}
}
