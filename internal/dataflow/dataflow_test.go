package dataflow_test

import (
	"testing"

	"syncscope/gpu/workload/workloadtest"
	"syncscope/internal/dataflow"
)

func TestWhatLanesSplit(t *testing.T) {
	const (
		upload   = `op = "upload", size = 8, buffer = "in", writes = ["x"]`
		model    = `op = "kernel", time = "1 ms", reads = ["x", "w"], writes = ["y"]`
		train    = `op = "kernel", time = "1 ms", reads = ["y"], writes = ["w"]`
		download = `op = "download", size = 8, reads = ["y"], buffer = `
		alloc    = `op = "alloc", buffer = "w", size = 8`
		free     = `op = "free", buffer = "w"`
	)
	for _, c := range []struct {
		name, settings string
		steps          []string
		want           string
	}{
		{"weights that are only read", "iterations = 9", []string{upload, model}, ""},
		{"weights that are trained", "iterations = 9", []string{upload, model, train}, "w"},
		{"one iteration", "", []string{upload, model, train}, ""},
		{"from more lanes to fewer", "iterations = 4\nlanes = 4", []string{upload, model, train}, "w"},
		{"a rare update", "iterations = 500\nlanes = 2", []string{upload, model, train + ", every = 400"}, "w"},
		{"an input that lasts", "iterations = 9", []string{upload + ", every = 4", model}, "x"},
		{"a result that is the next input", "iterations = 9", []string{upload, model, download + `"in"`}, "in"},
		{"one host buffer both ways, with no device data", "iterations = 9",
			[]string{`op = "upload", size = 8, buffer = "b"`, `op = "download", size = 8, buffer = "b"`}, ""},
		{"a result that is read late", "iterations = 9",
			[]string{`op = "read", buffer = "out"`, upload, model, download + `"out"`}, ""},
		{"scratch memory", "iterations = 9", []string{alloc, upload, model, train, free}, ""},
	} {
		if got := dataflow.Split(workloadtest.Parse(t, c.settings, c.steps...), 3); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
