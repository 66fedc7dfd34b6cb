//go:build gpucheck

package check

import (
	"strings"
	"testing"

	"syncscope/gpu/analysis"
	"syncscope/gpu/workload/workloadtest"
)

func TestWhatBlocks(t *testing.T) {
	for _, row := range workloadtest.BlockingCases() {
		t.Run(row.Name, func(t *testing.T) {
			w := parse(t, row.Settings, row.Steps...)
			last := len(w.Steps) - 1
			model, onGPU := simulated(t, w).Breakdown.Steps[last], measured(t, w).Breakdown.Steps[last]
			expect(t, row.Agrees(onGPU.Host, onGPU.CPU.Wait) && row.Agrees(model.Host, model.CPU.Wait),
				"%s: blocks: %v; measured %v (wait %v), simulated %v", row.Name, row.Blocks, onGPU.Host, onGPU.CPU.Wait, model.Host)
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
		{analysis.FirstTouch, "", "iterations = 2", []string{`op = "read", buffer = "b"`, `op = "upload", size = "1 MiB", memory = "fresh"`,
			`op = "download", size = "64 MiB", memory = "fresh", buffer = "b"`}},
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
