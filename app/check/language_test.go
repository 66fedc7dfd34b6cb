//go:build gpucheck

package check

import (
	"strings"
	"testing"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
)

// TestWhatBlocks makes each call while a 10 ms kernel runs.
func TestWhatBlocks(t *testing.T) {
	const (
		async    = `blocking = false, op = `
		kernel   = `op = "kernel", time = "10 ms"`
		onStream = kernel + `, stream = "s"`
		blocking = `blocking_streams = ["s"]`
		upload   = async + `"upload", size = "600 kB"`
		alloc    = `op = "alloc", buffer = "b", size = "1 MiB"`
		free     = `op = "free", buffer = "b"`
	)
	for _, row := range []struct {
		name, settings string
		steps          []string // the last is the call in question
		blocks         bool
	}{
		{"async pinned upload", "", []string{kernel, async + `"upload", size = "64 MiB", memory = "pinned"`}, false},
		{"async pinned download", "", []string{kernel, async + `"download", size = "64 MiB", memory = "pinned"`}, false},
		{"device copy", "", []string{kernel, `op = "copy", size = "64 MiB"`}, false},
		{"device alloc", "", []string{kernel, alloc}, false},
		{"pinned alloc", "", []string{kernel, alloc + `, memory = "pinned"`}, false},
		{"async pageable download of 4 B", "", []string{kernel, async + `"download", size = 4`}, true},
		{"async pageable download of 4 MiB", "", []string{kernel, async + `"download", size = "4 MiB"`}, true},
		{"async pageable download on another stream", "", []string{onStream, async + `"download", size = "600 kB", stream = "t"`}, false},
		{"async pageable upload of 2 MiB", "", []string{kernel, async + `"upload", size = "2 MiB"`}, false},
		{"async pageable upload of 4 MiB", "", []string{kernel, async + `"upload", size = "4 MiB"`}, true},
		{"second 600 kB upload", "", []string{kernel, upload, upload}, false},
		{"third 600 kB upload", "", []string{kernel, upload, upload, upload}, true},
		{"blocking upload of 4 B", "", []string{kernel, `op = "upload", size = 4`}, true},
		{"default-stream download beside a blocking stream", blocking, []string{onStream, `op = "download", size = 4`}, true},
		{"default-stream download beside a non-blocking stream", "", []string{onStream, `op = "download", size = 4`}, false},
		{"default-stream sync beside a blocking stream", blocking, []string{onStream, `op = "sync", stream = "default"`}, true},
		{"device free", "", []string{alloc, kernel, free}, true},
		{"pinned free", "", []string{alloc + `, memory = "pinned"`, kernel, free}, true},
		{"launch under launch blocking", "launch_blocking = true", []string{kernel}, true},
		{"graph under launch blocking", "launch_blocking = true\ngraph = true", []string{kernel}, true},
	} {
		t.Run(row.name, func(t *testing.T) {
			w := parse(t, row.settings, row.steps...)
			last := func(r *result.Result) analysis.StepTime { return r.Breakdown.Steps[len(w.Steps)-1] }
			model := last(simulated(t, w))
			onGPU := last(measured(t, w))
			agrees := func(s analysis.StepTime) bool {
				return (s.Host > 8*time.Millisecond) == row.blocks && (s.CPU.Wait > 5*time.Millisecond) == row.blocks
			}
			expect(t, agrees(onGPU) && agrees(model), "blocks: %v; measured %v (wait %v), simulated %v", row.blocks, onGPU.Host, onGPU.CPU.Wait, model.Host)
		})
	}
}

// TestFindingsOnTheGPU runs every kind of step, so every kind of data is verified too.
func TestFindingsOnTheGPU(t *testing.T) {
	const (
		kernel = `op = "kernel", time = "2 ms"`
		pinned = `size = "1 MiB", memory = "pinned", blocking = false, buffer = "b"`
	)
	for _, row := range []struct {
		id       analysis.FindingID
		says     string
		settings string
		steps    []string
	}{
		{analysis.StaleRead, "really was wrong, in 3 of 3", "iterations = 3", []string{kernel, `op = "download", ` + pinned, `op = "read", buffer = "b"`, `op = "sync"`}},
		{analysis.StaleRead, "happened to be right", "", []string{`op = "download", ` + pinned, `op = "host", time = "2 ms"`, `op = "read", buffer = "b"`}},
		{analysis.OverwrittenSource, "really was wrong, in 3 of 3", "iterations = 3", []string{kernel, `op = "upload", ` + pinned, `op = "write", buffer = "b"`, `op = "sync"`}},
		{analysis.OverwrittenSource, "happened to be right", "iterations = 3", []string{`op = "upload", ` + pinned, `op = "host", time = "2 ms"`, `op = "write", buffer = "b"`}},
		{analysis.FirstTouch, "", "iterations = 2", []string{`op = "upload", size = "1 MiB", memory = "fresh"`, `op = "download", size = "64 MiB", memory = "fresh"`}},
		{analysis.PinEachTime, "", "iterations = 3", []string{`op = "upload", size = "32 MB", memory = "pin-each-time"`, `op = "download", size = "1 MB", memory = "pin-each-time"`}},
		{analysis.SmallCopies, "", "", []string{`op = "upload", size = "1 kB", count = 500`}},
		{analysis.ReadbackInLoop, "", "iterations = 50", []string{`op = "kernel", time = "20 us", count = 5, host = "15 us"`, `op = "download", size = 4`}},
		{analysis.FreeSyncs, "", "iterations = 3", []string{`op = "alloc", buffer = "b", size = "8 MiB"`, kernel, `op = "free", buffer = "b"`}},
		{analysis.QueueFull, "", "", []string{`op = "kernel", time = "50 us", count = 2000`}},
		{analysis.DefaultStream, "", `blocking_streams = ["s"]`, []string{kernel + `, share = 0.5, stream = "s"`, kernel + `, share = 0.5`}},
		{analysis.NoOverlap, "", "", []string{kernel + `, stream = "a"`, kernel + `, stream = "b"`}},
		{analysis.LaunchBlocking, "", "launch_blocking = true", []string{`op = "upload", ` + pinned, kernel + ", count = 5"}},
		{analysis.ColdStart, "", "cold = true", []string{`op = "upload", size = "600 kB"`, kernel}},
		{analysis.LaunchLimit, "", "", []string{`op = "kernel", time = "2 us", count = 500, host = "20 us"`}},
		{analysis.KernelLimit, "", "graph = true\niterations = 6\nlanes = 2", []string{`op = "kernel", kind = "matmul", size = "500x300x701 float32", count = 3, stream = "s"`,
			`op = "kernel", kind = "elementwise", size = "[1001, 333] float32", stream = "s"`, `op = "copy", size = "3 MB", stream = "s"`,
			`op = "record", event = "e", stream = "s"`, `op = "wait", event = "e"`, kernel, `op = "sync", event = "e"`, `op = "host", time = "1 ms", sleep = true`}},
	} {
		t.Run(string(row.id), func(t *testing.T) {
			w := parse(t, row.settings, row.steps...)
			model, onGPU := simulated(t, w), measured(t, w)
			f, found := finding(onGPU, row.id)
			_, predicted := finding(model, row.id)
			expect(t, found && predicted && strings.Contains(f.Text, row.says), "%v, simulated %v: %s", onGPU.Breakdown.Wall, model.Breakdown.Wall, f.Text)
		})
	}
}
