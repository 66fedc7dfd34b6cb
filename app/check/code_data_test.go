//go:build gpucheck

package check

import (
	"math"
	"strings"
	"testing"
	"time"

	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// dataCase is a workload whose feature decides how long one step takes.
type dataCase struct {
	name     string
	workload workload.Workload
	step     int           // from 1
	atLeast  time.Duration // what the step's timer must read if the feature works
	atMost   time.Duration
}

func dataCases(t *testing.T) []dataCase {
	const (
		ms      = time.Millisecond
		managed = `op = "alloc", buffer = "a", size = "64 MiB", memory = "managed"`
		use     = `op = "kernel", time = "1 ms", reads = ["a"], writes = ["a"]`
		write   = `op = "write", buffer = "a"`
		read    = `op = "read", buffer = "a"`
		sync    = `op = "sync"`
		free    = `op = "free", buffer = "a"`
	)
	const copies = `size = "16 MiB", memory = "pinned", blocking = false`
	return []dataCase{
		// Twelve kernels take turns on the one stream that the lanes share, though two would fit on the GPU.
		{"shared-streams", parse(t, "iterations = 12\nlanes = 2\nshared_streams = ['copy', 'compute']",
			`op = "wait", event = "used", stream = "copy"`,
			`op = "upload", stream = "copy", writes = ["x"], `+copies,
			`op = "record", event = "up", stream = "copy"`,
			`op = "wait", event = "up", stream = "compute"`,
			`op = "kernel", time = "3 ms", share = 0.25, stream = "compute", reads = ["x"], writes = ["y"]`,
			`op = "record", event = "used", stream = "compute"`,
			`op = "download", size = "4 kB", memory = "pinned", blocking = false, stream = "compute", reads = ["y"]`,
			`op = "sync", every = 12`), 8, 30 * ms, 45 * ms},
		// Four streams have 2 ms kernels waiting. The urgent one waits only for the one that runs.
		{"priority", parse(t, "high_priority_streams = ['urgent']",
			`op = "kernel", time = "2 ms", count = 3, stream = "a"`,
			`op = "kernel", time = "2 ms", count = 3, stream = "b"`,
			`op = "kernel", time = "2 ms", count = 3, stream = "c"`,
			`op = "kernel", time = "2 ms", count = 3, stream = "d"`,
			`op = "kernel", time = "100 us", stream = "urgent"`,
			`op = "sync", stream = "urgent"`, sync), 6, 0, 5 * ms},
		// A plain free would wait for 20 ms of kernels.
		{"pool", parse(t, "iterations = 4",
			`op = "alloc", buffer = "a", size = "64 MiB", stream = "s"`,
			`op = "kernel", time = "5 ms", stream = "s", writes = ["a"]`,
			`op = "copy", size = "64 MiB", stream = "s", reads = ["a"], writes = ["b"]`,
			free+`, stream = "s"`), 4, 0, 2 * ms},
		{"poll", parse(t, "", `op = "kernel", time = "10 ms"`, `op = "record", event = "e"`,
			`op = "kernel", time = "5 ms"`, `op = "poll", event = "e"`), 4, 9 * ms, 11 * ms},
		// No link moves 64 MiB in under 100 µs, and nothing is left to move after a prefetch.
		{"managed", parse(t, "", managed, write, use, sync, read, free), 5, ms / 10, time.Second},
		{"prefetch", parse(t, "", managed, write, `op = "prefetch", buffer = "a"`, use,
			`op = "prefetch", buffer = "a", to = "cpu"`, sync, read, free), 7, 0, ms},
	}
}

// TestGeneratedCodeForDeviceData checks that each feature has its effect in the generated programs, and that they
// take about as long as the app's own run.
func TestGeneratedCodeForDeviceData(t *testing.T) {
	needCompilers(t)
	features := dataCases(t)
	var cases []codeCase
	for _, feature := range features {
		w := feature.workload
		cases = append(cases, codeCase{name: feature.name, workload: w, programs: programsOf(t, w)})
	}
	prepare(t, cases)
	for i, feature := range features {
		t.Run(feature.name, func(t *testing.T) {
			timers := map[string]string{}
			for _, p := range cases[i].programs {
				printed, err := p.run()
				if err != nil || strings.Contains(printed, "timer is unusable") {
					t.Errorf("%s: %v\n%s", p.name, err, printed)
					continue
				}
				steps, _ := readTimers(printed)
				took, timed := steps[feature.step]
				expect(t, timed && took >= feature.atLeast && took <= feature.atMost, "%s: step %d took %s, of %s to %s",
					p.name, feature.step, units.Duration(took),
					units.Duration(feature.atLeast), units.Duration(feature.atMost))
				timers[p.name] = printed
			}
			compareTotals(t, feature.workload, timers)
		})
	}
}

func compareTotals(t *testing.T, w workload.Workload, printedBy map[string]string) {
	tolerance := 0.15
	if usesManaged(w) {
		tolerance = 0.25
	}
	own := measured(t, w)
	for name, printed := range printedBy {
		_, total := readTimers(printed)
		off := units.Ratio(total, own.Breakdown.Wall) - 1
		near := math.Abs(off) <= tolerance
		expect(t, near, "%s: %s against the app's %s (%+.1f%%)",
			name, units.Duration(total), units.Duration(own.Breakdown.Wall), 100*off)
		if !near {
			t.Logf("%sThe app's timers: %v", printed, ownTimers(own))
		}
	}
}
