//go:build linux

package target

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/worker"
	"syncscope/gpu/worker/workertest"
	"syncscope/gpu/workload"
)

func TestMain(m *testing.M) { workertest.Main(m) }

// bench is a runner whose worker is the stand-in.
type bench struct {
	*Runner
	workertest.StandIn
	t  *testing.T
	on Target
}

func newBench(t *testing.T) *bench {
	b := &bench{StandIn: workertest.Install(t), Runner: NewRunner(), t: t, on: Target{Kind: GPU}}
	t.Cleanup(b.Close)
	return b
}

// run runs one kernel, under a workload's switches.
func (b *bench) run(ctx context.Context, switches string) (*result.Result, error) {
	w, err := workload.Parse([]byte(switches + "\n[[step]]\nop = 'kernel'\ntime = '1 us'\n"))
	if err != nil {
		return nil, err
	}
	return b.Run(ctx, b.on, w, nil)
}

func (b *bench) works(switches string) *result.Result {
	b.t.Helper()
	r, err := b.run(b.t.Context(), switches)
	if err != nil || r.Breakdown.Wall <= 0 {
		b.t.Fatalf("the run gave %v, %v", r, err)
	}
	return r
}

func (b *bench) fails(want string) error {
	b.t.Helper()
	_, err := b.run(b.t.Context(), "")
	if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 1000 || strings.ContainsFunc(err.Error(), unicode.IsControl) {
		b.t.Fatalf("got %q, want a short line with %q", err, want)
	}
	return err
}

// cancelled starts a run, cancels it once it is under way, and returns how long that took.
func (b *bench) cancelled(underWay func()) time.Duration {
	b.t.Helper()
	ctx, cancel := context.WithCancel(b.t.Context())
	ended := make(chan error, 1)
	go func() {
		_, err := b.run(ctx, "")
		ended <- err
	}()
	underWay()
	asked := time.Now()
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		b.t.Fatalf("the cancelled run gave %v", err)
	}
	return time.Since(asked)
}

func TestEachFaultSaysWhatToDoAndTheNextRunWorks(t *testing.T) {
	const unreadable = "cannot be read, so it was stopped: run again"
	for fault, test := range map[workertest.Fault]struct {
		want     string
		patience worker.Patience
		setUp    time.Duration
	}{
		workertest.Killed:        {want: "stopped unexpectedly (signal: killed): run again"},
		workertest.CutShort:      {want: "stopped unexpectedly (signal: killed): run again"},
		workertest.Mute:          {want: "did not answer for 1s", patience: worker.Patience{Start: time.Second}},
		workertest.Frozen:        {want: "did not answer for 1s", patience: worker.Patience{Silence: time.Second}},
		workertest.Stuck:         {want: "did not finish in", setUp: time.Second},
		workertest.Treadmill:     {want: "did not finish in", setUp: time.Second},
		workertest.Garbage:       {want: unreadable},
		workertest.Flood:         {want: unreadable},
		workertest.Babbling:      {want: unreadable},
		workertest.BabblingLine:  {want: unreadable},
		workertest.WrongReply:    {want: unreadable},
		workertest.WrongTimes:    {want: "times cannot be right"},
		workertest.OtherProtocol: {want: fmt.Sprintf("protocol 999 and this SyncScope protocol %d: install both", worker.Protocol)},
		workertest.NoDriver:      {want: "(ssh:HOST). The worker said: syncscope-worker: error while"},
		workertest.OldDriver:     {want: "driver is too old for the worker: update it"},
		workertest.NoDevice:      {want: "check nvidia-smi and CUDA_VISIBLE_DEVICES"},
		workertest.OutOfMemory:   {want: "8 GiB of GPU memory and 1 GiB is free: use smaller sizes"},
	} {
		t.Run(string(fault), func(t *testing.T) {
			b := newBench(t)
			usual := b.setUpLimit
			if b.patience = test.patience; test.setUp > 0 {
				b.setUpLimit = test.setUp
			}
			b.FailNext(fault)
			_ = b.fails(test.want)
			b.AwaitExits()
			b.FailNext("") // on a busy machine, it may have been stopped before it took its fault
			b.patience, b.setUpLimit = worker.Patience{}, usual
			b.works("")
		})
	}
}

func TestWithoutAWorkingGPUTheDefaultIsTheSimulatorAndSaysWhy(t *testing.T) {
	for fault, want := range map[workertest.Fault]string{workertest.NoDevice: "CUDA sees no GPU", workertest.Stuck: "did not answer"} {
		b := newBench(t)
		if b.FailNext(fault); fault == workertest.Stuck {
			b.patience.Start = time.Second
		}
		if on := b.Default(t.Context()); !on.Simulated() || !strings.Contains(on.Fallback, want) {
			t.Errorf("%s: the default is %+v", fault, on)
		}
		b.FailNext("")
		b.patience = worker.Patience{}
		if on := b.Default(t.Context()); on.String() != "gpu:0" {
			t.Errorf("after %s: the default is %+v", fault, on)
		}
	}
}

func TestABannerIsSkipped(t *testing.T) {
	b := newBench(t)
	b.FailNext(workertest.Banner)
	b.works("")
}

func TestWithoutNVMLTheRunWorksAndSaysSo(t *testing.T) {
	b := newBench(t)
	b.FailNext(workertest.NoNVML)
	if warnings := strings.Join(b.works("").Warnings, " "); !strings.Contains(warnings, "NVML is not installed. The times do not depend on it") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestTheStandInNeverPassesAsMeasured(t *testing.T) {
	b := newBench(t)
	if r := b.works(""); r.Source().Origin != timeline.Simulated || r.GPU != nil {
		t.Errorf("the result is %s, on %v", r.Source().Origin, r.GPU)
	}
	if p, err := b.Calibrate(t.Context(), b.on, nil); err == nil || !strings.Contains(err.Error(), "a real GPU") {
		t.Errorf("calibrating gave %v, %v", p, err)
	}
}

func TestCancelTakesUnderASecond(t *testing.T) {
	for _, fault := range []workertest.Fault{workertest.Slow, workertest.Stuck, workertest.Frozen, workertest.Mute} {
		t.Run(string(fault), func(t *testing.T) {
			b := newBench(t)
			took := time.Hour
			for try := 0; try < 3 && took > time.Second; try++ { // a busy machine may hold one try up
				b.Close()
				b.FailNext(fault)
				took = b.cancelled(b.AwaitStuck)
			}
			if took > time.Second {
				t.Errorf("cancelling took %v", took)
			}
			if fault == workertest.Slow {
				b.Close() // it obeyed and was kept, fault and all
			}
			b.AwaitExits()
			b.works("")
		})
	}
}

func TestAWorkerThatDiedBetweenRunsIsReplaced(t *testing.T) {
	b := newBench(t)
	b.works("")
	kill(t, b.Starts()[0].PID)
	b.AwaitExits()
	b.works("")
	kill(t, b.Starts()[1].PID) // and one whose death is not known yet
	b.works("")
}

func TestFiftyRunsAtOnceShareOneWorker(t *testing.T) {
	b := newBench(t)
	var runs sync.WaitGroup
	for range 50 {
		runs.Go(func() {
			if _, err := b.run(t.Context(), ""); err != nil {
				t.Error(err)
			}
		})
	}
	if runs.Wait(); len(b.Starts()) != 1 {
		t.Errorf("the workers were %v", b.Starts())
	}
	b.Close()
	b.AwaitExits()
}

func TestLaunchBlockingAndColdStartGetTheirOwnProcesses(t *testing.T) {
	t.Setenv("CUDA_LAUNCH_BLOCKING", "1")
	newBench(t).checkFreshProcesses()
}

func (b *bench) checkFreshProcesses() {
	b.t.Helper()
	for _, switches := range []string{"", "", "launch_blocking = true", "cold = true", ""} {
		b.works(switches)
	}
	var got []string
	for _, start := range b.Starts() {
		got = append(got, start.LaunchBlocking)
	}
	if want := []string{"0", "1", "0", "0", "0", "0"}; !slices.Equal(got, want) {
		b.t.Errorf("the processes had CUDA_LAUNCH_BLOCKING %q, want %q", got, want)
	}
}
