package trace_test

import (
	"bytes"
	"os"
	"testing"

	"syncscope/gpu/trace"
	"syncscope/gpu/trace/standin"
	"syncscope/gpu/workload"
)

// openAnything holds any file to this: an error, or a result whose bars add up.
func openAnything(t *testing.T, content []byte) {
	r, err := trace.Open(t.Context(), write(t, "fuzz", content), nil)
	if err != nil {
		return
	}
	ranges := trace.Ranges(r.Timeline)
	for _, chosen := range ranges[:min(len(ranges), 4)] {
		scoped := trace.Within(r, chosen)
		if b := scoped.Breakdown; b.CPU.Total() != b.Wall || min(b.CPU.Wait, b.CPU.Copy, b.CPU.Launch, b.CPU.Work, b.CPU.Unexplained, b.GPU.Idle) < 0 {
			t.Errorf("%s: %+v does not add up to %v", chosen.Name, b.CPU, b.Wall)
		}
		if s, err := standin.Make(scoped); err == nil {
			if _, err := workload.Parse(must(s.Workload.MarshalText())); err != nil {
				t.Errorf("the workload made from %s does not open: %v", chosen.Name, err)
			}
		}
	}
}

const smallTrace = `{"traceEvents":[
{"ph":"X","cat":"user_annotation","name":"ProfilerStep#1","tid":1,"ts":0,"dur":999},
{"ph":"X","cat":"python_function","name":"a.py(1): f","tid":1,"ts":1,"dur":990},
{"ph":"X","cat":"cpu_op","name":"aten::mm","tid":1,"ts":2,"dur":30},
{"ph":"X","cat":"overhead","name":"Lazy Function Loading","ts":4,"dur":3},
{"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","tid":1,"ts":3,"dur":9,"args":{"correlation":1}},
{"ph":"X","cat":"kernel","name":"k","ts":15.5,"dur":800,"args":{"correlation":1,"stream":8,"device":0}},
{"ph":"X","cat":"cuda_runtime","name":"cudaEventRecord","tid":1,"ts":35,"dur":1,"args":{"correlation":2}},
{"ph":"X","cat":"cuda_runtime","name":"cudaStreamWaitEvent","tid":1,"ts":40,"dur":1,"args":{"correlation":3}},
{"ph":"X","cat":"cuda_sync","name":"w","ts":40,"dur":1,"args":{"correlation":3,"stream":7,"device":0,"wait_on_stream":8,"wait_on_cuda_event_record_corr_id":2}},
{"ph":"X","cat":"cuda_runtime","name":"cudaMemcpyAsync","tid":1,"ts":50,"dur":780,"args":{"correlation":4}},
{"ph":"X","cat":"gpu_memcpy","name":"Memcpy DtoH (Device -> Pageable)","ts":820,"dur":2,"args":{"correlation":4,"stream":7,"device":0,"bytes":400000}},
{"ph":"X","cat":"cuda_runtime","name":"cudaStreamSynchronize","tid":1,"ts":831,"dur":5,"args":{"correlation":5}},
{"ph":"X","cat":"cuda_runtime","name":"cudaFree","tid":2,"ts":100,"dur":750,"args":{"correlation":6}}]}`

func FuzzPyTorch(f *testing.F) {
	f.Add([]byte(smallTrace))
	f.Add(gzipped([]byte(smallTrace)))
	f.Add([]byte(`[{"ph":"X","cat":"Kernel","name":"a"b\","pid":0,"tid":"stream 7","ts":1e3,"dur":-1},]`))
	f.Add([]byte(`[{"ph":"X","cat":"kernel","ts":1,"dur":0}]`))
	for cut := 0; cut < len(smallTrace); cut += 37 {
		f.Add([]byte(smallTrace[:cut]))
		f.Add([]byte(smallTrace[:cut] + smallTrace[min(cut+2, len(smallTrace)):]))
	}
	f.Fuzz(openAnything)
}

// FuzzNsight overwrites part of a real export, since random bytes are never a database.
func FuzzNsight(f *testing.F) {
	export := must(os.ReadFile(nsightSample))
	for at := 16; at < len(export); at += 8190 {
		f.Add(uint(at), []byte{0xff, 0, 0x7f, 1})
	}
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		content := bytes.Clone(export)
		copy(content[at%uint(len(content)):], patch)
		openAnything(t, content)
	})
}
