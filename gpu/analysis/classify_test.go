package analysis_test

import (
	"testing"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/workload/workloadtest"
)

const us = time.Microsecond

// work is an activity from one microsecond to another.
func work(kind timeline.ActivityKind, stream int32, start, end time.Duration) timeline.Activity {
	return timeline.Activity{Kind: kind, Stream: stream, Start: start * us, End: end * us, Call: timeline.None, Step: timeline.None}
}

func ownCopy(start, end time.Duration) timeline.Activity {
	activity := work(timeline.Download, 0, start, end)
	activity.Call, activity.Step, activity.Bytes = 0, 0, 4
	return activity
}

// blocked is one call of 10 ms, behind one of some activities unless that is timeline.None.
func blocked(kind timeline.CallKind, behind int32, activities ...timeline.Activity) *timeline.Timeline {
	t := &timeline.Timeline{
		Source: timeline.Source{Origin: timeline.Imported}, Steps: []timeline.Step{{Label: "call"}},
		Threads: []string{"main"}, Devices: []string{"gpu"}, Streams: []timeline.Stream{{Name: "own"}, {Name: "other"}},
		Calls:      []timeline.Call{{Kind: kind, End: 10_000 * us, Returns: timeline.WhenDone, Buffer: timeline.None}},
		Activities: activities,
	}
	if behind != timeline.None {
		t.Links = []timeline.Link{{Activity: behind}}
	}
	return t
}

func TestOneCall(t *testing.T) {
	const kernel = timeline.Kernel
	for _, row := range []struct {
		name     string
		timeline *timeline.Timeline
		want     analysis.CPU
	}{
		{"a gap of 50 µs is waiting", blocked(timeline.Sync, 1, work(kernel, 0, 0, 4000), work(kernel, 0, 4050, 9990)),
			analysis.CPU{Wait: 9990 * us, Launch: 10 * us}},
		{"a gap of 51 µs is unexplained", blocked(timeline.Sync, 1, work(kernel, 0, 0, 4000), work(kernel, 0, 4051, 10_000)),
			analysis.CPU{Wait: 9949 * us, Unexplained: 51 * us}},
		{"awaited work queues behind another stream", blocked(timeline.Sync, 1, work(kernel, 1, 0, 6000), work(kernel, 0, 6000, 10_000)),
			analysis.CPU{Wait: 10_000 * us}},
		{"a busy unrelated stream is no wait", blocked(timeline.Copy, timeline.None, work(kernel, 1, 0, 10_000), ownCopy(9990, 9992)),
			analysis.CPU{Copy: 10 * us, Unexplained: 9990 * us}},
		{"later work on its stream is no wait", blocked(timeline.Sync, 0, work(kernel, 0, 0, 1000), work(kernel, 0, 1000, 10_000)),
			analysis.CPU{Wait: 1000 * us, Unexplained: 9000 * us}},
		{"a copy keeps the rest", blocked(timeline.Copy, 0, work(kernel, 0, 0, 9900), ownCopy(9910, 9912)),
			analysis.CPU{Wait: 9900 * us, Copy: 100 * us}},
		{"but not more than its size explains", blocked(timeline.Copy, 0, work(kernel, 0, 0, 1000), ownCopy(1010, 1012)),
			analysis.CPU{Wait: 1000 * us, Copy: 12 * us, Unexplained: 8988 * us}},
		{"a free keeps the rest", blocked(timeline.Free, 0, work(kernel, 0, 0, 3000)), analysis.CPU{Wait: 3000 * us, Alloc: 7000 * us}},
	} {
		if err := row.timeline.Check(); err != nil {
			t.Fatal(err)
		}
		b := analysis.Analyze(row.timeline)
		if b.CPU != row.want || b.Stalls[0].CPU != row.want || b.Totals.Wait != row.want.Wait {
			t.Errorf("%s: got %+v, want %+v", row.name, b.CPU, row.want)
		}
		if reported := find(b, analysis.UnexplainedTime) >= 0; reported != (row.want.Unexplained > time.Millisecond) {
			t.Errorf("%s: unexplained time reported: %v", row.name, reported)
		}
	}
}

func TestScopeCutsCallsButNotTotals(t *testing.T) {
	a := analysis.New(blocked(timeline.Copy, 0, work(timeline.Kernel, 0, 0, 9900), ownCopy(9910, 9912), work(timeline.Upload, 1, 9000, 9500)))
	b := a.Breakdown(analysis.Scope{Start: 8000 * us, End: 12_000 * us})
	wantCPU := analysis.CPU{Wait: 1900 * us, Copy: 100 * us, Work: 2000 * us}
	wantGPU := analysis.GPU{Kernel: 1400 * us, Both: 500 * us, Copy: 2 * us, Idle: 2098 * us}
	wantTotals := analysis.Totals{Kernel: 9900 * us, Copy: 502 * us, Wait: 9900 * us}
	if b.CPU != wantCPU || b.GPU != wantGPU || b.Totals != wantTotals {
		t.Errorf("got %+v, %+v, %+v", b.CPU, b.GPU, b.Totals)
	}
}

func TestAnInterruptedLaunchIsNoWait(t *testing.T) {
	tl := workloadtest.Simulate(t, workloadtest.Parse(t, "", model+", count = 300")).Timeline
	tl.Calls[299].End += 80 * us
	tl.Calls[300].Start += 80 * us
	if step := analysis.Analyze(tl).Steps[0]; step.CPU.Wait != 0 {
		t.Errorf("no kernel ended during the launch, yet it waited %v for room", step.CPU.Wait)
	}
}

func TestASlowLaunchIsAWaitOnlyIfTheNextOnesMeetALimitToo(t *testing.T) {
	for period, waits := range map[int]bool{1000: false, 3: true} {
		tl := workloadtest.Simulate(t, workloadtest.Parse(t, "", `op = "kernel", time = "100 us", count = 400`)).Timeline
		var delay time.Duration
		for i := range 400 {
			call := &tl.Calls[i]
			if call.Start += delay; i >= 300 && (i-300)%period == 0 {
				delay += 120 * us // so a kernel ends meanwhile
			}
			call.End += delay
		}
		tl.Calls[400].Start += delay
		if step := analysis.Analyze(tl).Steps[0]; (step.CPU.Wait > 0) != waits {
			t.Errorf("with one slow launch in %d, they wait %v", period, step.CPU.Wait)
		}
	}
}

func TestPausesAreLeftOut(t *testing.T) {
	b := example{"iterations = 2", model, `op = "host", time = "1 s", sleep = true, timed = false`}.breakdown(t)
	if b.Wall.Milliseconds() != 20 || (b.Wall+b.Paused).Milliseconds() != 2000 || b.Latency.Milliseconds() != 10 {
		t.Errorf("wall %v, paused %v, latency %v; want only the sleep that the kernels overlap", b.Wall, b.Paused, b.Latency)
	}
}

func TestRowsAreLimited(t *testing.T) {
	b := example{"iterations = 150", model, toCPU}.breakdown(t)
	if len(b.Iterations) != analysis.MaxIterations || b.IterationCount != 150 || len(b.Stalls) != analysis.MaxStalls || b.Steps[1].Calls != 150 {
		t.Errorf("%d of %d iterations, %d stalls, %d calls", len(b.Iterations), b.IterationCount, len(b.Stalls), b.Steps[1].Calls)
	}
}
