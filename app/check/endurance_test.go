//go:build gpucheck

package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"syncscope/gpu/target"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// cancelled runs a workload, cancels it some time into its warm-up, and returns how long stopping took.
func cancelled(t *testing.T, w workload.Workload, after time.Duration) time.Duration {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var at time.Time
	_, err := runner.Run(ctx, gpu, w, func(p target.Progress) {
		if p.Stage == "Warming up" {
			at = time.Now().Add(after)
			time.AfterFunc(after, cancel)
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("the run ended with %v", err)
	}
	return time.Since(at)
}

func TestCancel(t *testing.T) {
	for _, step := range []string{`op = "kernel", time = "50 ms", count = 400`, `op = "host", time = "20 s", sleep = true`} {
		took := cancelled(t, parse(t, "", step), 200*time.Millisecond)
		expect(t, took < time.Second, "cancelling {%s} took %v", step, took)
		measured(t, parse(t, "", `op = "kernel", time = "1 ms"`))
	}
}

func TestTooLargeIsRefused(t *testing.T) {
	_, err := runner.Run(t.Context(), gpu, parse(t, "", `op = "copy", size = "200 GiB"`), nil)
	expect(t, err != nil && strings.Contains(err.Error(), "of GPU memory"), "%v", err)
}

// workerMemory is the process id and resident size of this process's one worker.
func workerMemory(t *testing.T) (pid, bytes int64) {
	t.Helper()
	for _, path := range must(filepath.Glob("/proc/[0-9]*/status"))(t) {
		status, _ := os.ReadFile(path) // processes come and go
		field := func(name string) (value int64) {
			_, rest, _ := strings.Cut(string(status), "\n"+name+":")
			_, _ = fmt.Sscan(rest, &value) // absent for kernel threads
			return value
		}
		if field("PPid") == int64(os.Getpid()) && field("VmRSS") > 0 {
			return field("Pid"), field("VmRSS") << 10
		}
	}
	t.Fatal("no worker is running")
	return 0, 0
}

func TestMemoryStaysFlat(t *testing.T) {
	const runs, settled, allowance = 500, 100, 16 << 20
	w := parse(t, "iterations = 4\nlanes = 2\ngraph = true",
		`op = "upload", size = "1 MiB", memory = "pinned", blocking = false, stream = "s"`, `op = "alloc", buffer = "b", size = "4 MiB"`,
		`op = "kernel", time = "50 us", count = 4, stream = "s"`, `op = "record", event = "e", stream = "s"`, `op = "free", buffer = "b"`,
		`op = "download", size = "256 KiB", memory = "fresh"`, `op = "download", size = "64 KiB", memory = "pin-each-time"`)
	long := w.Clone()
	long.Iterations = 200
	var firstPid, firstHost, firstFree int64
	for run := range runs {
		if run%5 == 2 {
			cancelled(t, long, time.Duration(run%7)*time.Millisecond)
			continue
		}
		free := must(runner.Measure(t.Context(), gpu, w, 1, nil))(t).GPU.MemoryFree
		switch run {
		case settled:
			firstPid, firstHost = workerMemory(t)
			firstFree = free
		case runs - 1:
			pid, host := workerMemory(t)
			expect(t, pid == firstPid && host-firstHost < allowance && firstFree-free < allowance,
				"from run %d to run %d, a fifth of them cancelled, in one worker (%v): its memory %s to %s, free GPU memory changed by %d bytes",
				settled, runs, pid == firstPid, units.Bytes(firstHost), units.Bytes(host), free-firstFree)
		}
	}
}
