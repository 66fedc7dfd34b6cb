package calibrate_test

import (
	"errors"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"syncscope/gpu/calibrate"
	"syncscope/gpu/profile"
	"syncscope/gpu/result"
	"syncscope/gpu/workload"
	"syncscope/gpu/workload/workloadtest"
)

func quietly(string, int, int) {}

// Calibrating the simulator must give back the profile that it ran on.
func TestRecoversAKnownProfile(t *testing.T) {
	got, err := calibrate.Run(func(w workload.Workload, _ int) (*result.Result, error) { return workloadtest.Simulate(t, w), nil }, quietly)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := profile.Open("pcie4")
	for name, read := range map[string]func(*profile.Profile) float64{
		"launch":         func(p *profile.Profile) float64 { return float64(p.Host.Launch) },
		"wake":           func(p *profile.Profile) float64 { return float64(p.Host.Wake) },
		"context":        func(p *profile.Profile) float64 { return float64(p.Host.Context) },
		"queue depth":    func(p *profile.Profile) float64 { return float64(p.Host.QueueDepth) },
		"staging slot":   func(p *profile.Profile) float64 { return float64(p.Host.StagingSlot) },
		"kernel latency": func(p *profile.Profile) float64 { return float64(p.Device.KernelLatency) },
		"kernel gap":     func(p *profile.Profile) float64 { return float64(p.Device.KernelGap) },
		"busy link gap":  func(p *profile.Profile) float64 { return float64(p.Device.BusyLinkGap) },
		"graph gap":      func(p *profile.Profile) float64 { return float64(p.Device.GraphGap) },
		"join":           func(p *profile.Profile) float64 { return float64(p.Device.Join) },
		"duplex":         func(p *profile.Profile) float64 { return p.Device.UploadShare },
		"engines":        func(p *profile.Profile) float64 { return float64(p.Device.CopyEngines) },
		"pinned":         func(p *profile.Profile) float64 { return float64(p.Curves.PinnedUpload.At(1e9)) },
		"pageable":       func(p *profile.Profile) float64 { return float64(p.Curves.PageableDownload.At(5e6)) },
		"staging":        func(p *profile.Profile) float64 { return float64(p.Curves.PageableUpload.At(1e7)) },
		"fresh":          func(p *profile.Profile) float64 { return float64(p.Curves.FreshDownload.At(5e7)) },
		"pinning":        func(p *profile.Profile) float64 { return float64(p.Curves.PinnedAlloc.At(1e7)) },
		"pool":           func(p *profile.Profile) float64 { return float64(p.Pool.Alloc) },
		"pool gap":       func(p *profile.Profile) float64 { return float64(p.Pool.Gap) },
		"deferral":       func(p *profile.Profile) float64 { return float64(p.Managed.Deferral) },
		"faults":         func(p *profile.Profile) float64 { return float64(p.Managed.FaultToGPU.At(2e7)) },
		"prefetch":       func(p *profile.Profile) float64 { return float64(p.Managed.PrefetchToCPU.At(2e7)) },
		"managed free":   func(p *profile.Profile) float64 { return float64(p.Managed.FreeOnGPU.At(2e7)) },
		"matmul":         func(p *profile.Profile) float64 { return float64(p.Curves.Matmul.At(1e10)) },
	} {
		if math.Abs(read(got)/read(want)-1) > 0.02 {
			t.Errorf("%s: got %v, want %v", name, read(got), read(want))
		}
	}
	data, _ := got.Encode()
	if _, err := profile.Parse(data); err != nil {
		t.Error(err)
	}
}

func TestStopsAtAnyFailedProbe(t *testing.T) {
	lost := errors.New("the GPU was lost")
	for working := range 38 {
		calls := 0
		_, err := calibrate.Run(func(w workload.Workload, _ int) (*result.Result, error) {
			if calls++; calls > working {
				return nil, lost
			}
			return workloadtest.Simulate(t, w), nil
		}, quietly)
		if !errors.Is(err, lost) || calls != working+1 {
			t.Fatalf("after %d good probes: %v, and %d calls", working, err, calls)
		}
	}
}

// One pass has no guard against a disturbance, so the stages that run once must not count against a second.
func TestASlowHostStillGetsASecondPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		takes := map[string]time.Duration{"Launches": 7 * time.Second, "Start-up": 3 * time.Second}
		var stage string
		passes := 0
		_, err := calibrate.Run(func(w workload.Workload, _ int) (*result.Result, error) {
			time.Sleep(takes[stage])
			stage = ""
			return workloadtest.Simulate(t, w), nil
		}, func(name string, _, _ int) {
			if stage = name; name == "Launches" {
				passes++
			}
		})
		if err != nil || passes != 2 {
			t.Errorf("%d passes (%v)", passes, err)
		}
	})
}

func TestFindsTheEndOfALargeCache(t *testing.T) {
	const fits, tooLarge = 64 << 20, 128 << 20
	host, _ := profile.Open("pcie4")
	uncached := host.Curves.PageableUpload
	got, err := calibrate.Run(func(w workload.Workload, _ int) (*result.Result, error) {
		r := workloadtest.Simulate(t, w)
		if len(w.Steps) == 1 && w.Steps[0].Memory == workload.Pageable && w.Steps[0].Size.Bytes <= fits {
			for i := range r.Timeline.Calls {
				call := &r.Timeline.Calls[i]
				call.End -= call.Duration() / 2
			}
		}
		return r, nil
	}, quietly)
	if err != nil {
		t.Fatal(err)
	}
	cached := got.Cache.Upload
	if cached[len(cached)-1].Size != tooLarge || cached.At(fits) > uncached.At(fits)*6/10 {
		t.Errorf("got %v", cached)
	}
}
