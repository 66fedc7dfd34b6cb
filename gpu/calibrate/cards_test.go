package calibrate_test

import (
	"math"
	"testing"

	"syncscope/gpu/calibrate"
	"syncscope/gpu/device"
	"syncscope/gpu/measure"
	"syncscope/gpu/profile"
	"syncscope/gpu/result"
	"syncscope/gpu/target"
	"syncscope/gpu/workload"
)

func shipped(t *testing.T, name string) *profile.Profile {
	t.Helper()
	card, err := profile.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

// calibrateCard has a profile stand in for a card, which refuses what the worker would.
func calibrateCard(t *testing.T, card *profile.Profile, gpu device.Info) *profile.Profile {
	t.Helper()
	got, err := calibrate.Run(func(w workload.Workload, _ int) (*result.Result, error) {
		if err := measure.CheckDisplay(w, gpu); err != nil {
			return nil, err
		}
		for _, step := range w.Steps {
			if err := measure.CheckRoom("GPU", step.Size.Bytes, gpu.MemoryFree); err != nil {
				return nil, err
			}
		}
		r, err := target.Simulate(w, card)
		if err == nil {
			r.GPU = &gpu
		}
		return r, err
	}, quietly)
	if err != nil {
		t.Fatal(err)
	}
	data, _ := got.Encode()
	if _, err := profile.Parse(data); err != nil {
		t.Fatal(err)
	}
	return got
}

func TestASmallDisplayCardSkipsWhatItRefuses(t *testing.T) {
	got := calibrateCard(t, shipped(t, "pcie3"), device.Info{Processors: 5, Display: true, MemoryFree: 200 << 20}).Curves
	for name, c := range map[string]struct {
		curve   profile.Curve
		largest int64
	}{
		"matmul":   {got.Matmul, 2 * 1024 * 1024 * 1024},
		"pinned":   {got.PinnedUpload, 32 << 20},
		"pageable": {got.PageableDownload, 32 << 20},
		"alloc":    {got.DeviceAlloc, 32 << 20},
	} {
		if largest := c.curve[len(c.curve)-1].Size; largest != c.largest {
			t.Errorf("%s ends at %d, want %d", name, largest, c.largest)
		}
	}
}

func TestCopyEnginesAreTheCardsOrElseWhatTheProbeShows(t *testing.T) {
	for _, c := range []struct {
		profile    string
		says, want int
	}{{"one-engine", 1, 1}, {"one-engine", 0, 1}, {"one-engine", 2, 2}, {"pcie3", 3, 2}, {"pcie3", 1, 1}} {
		got := calibrateCard(t, shipped(t, c.profile), device.Info{CopyEngines: c.says, MemoryFree: 8 << 30})
		if got.Device.CopyEngines != c.want {
			t.Errorf("%+v: got %d", c, got.Device.CopyEngines)
		}
	}
}

func TestRecoversCostsThatDependOnHistory(t *testing.T) {
	want := shipped(t, "pcie4")
	want.Host.BlockingCall = 2.5
	want.Freed = profile.Freed{Gigabyte: 8000, Backlog: 600_000, Reclaim: 200}
	want.Cache = profile.Cache{Fades: 8000, Upload: profile.Curve{
		{Size: 64 << 10, Time: 20}, {Size: 1 << 20, Time: 90}, {Size: 6 << 20, Time: 350}, {Size: 8 << 20, Time: 750},
	}}
	want.Managed.FirstUse = 450
	want.Managed.ReadThrottle = profile.Curve{{Size: 4 << 10, Time: 200}, {Size: 1 << 20, Time: 800}, {Size: 4 << 20}}
	got := calibrateCard(t, want, device.Info{MemoryFree: 80e9})
	for name, read := range map[string]func(*profile.Profile) float64{
		"blocking call": func(p *profile.Profile) float64 { return float64(p.Host.BlockingCall) },
		"gigabyte":      func(p *profile.Profile) float64 { return float64(p.Freed.Gigabyte) },
		"backlog":       func(p *profile.Profile) float64 { return float64(p.Freed.Backlog) },
		"reclaim":       func(p *profile.Profile) float64 { return float64(p.Freed.Reclaim) },
		"large free":    func(p *profile.Profile) float64 { return float64(p.Curves.DeviceFree.At(900e6)) },
		"first use":     func(p *profile.Profile) float64 { return float64(p.Managed.FirstUse) },
		"throttle":      func(p *profile.Profile) float64 { return float64(p.Managed.ReadThrottle.At(1 << 20)) },
		"fades":         func(p *profile.Profile) float64 { return float64(p.Cache.Fades) },
		"cached":        func(p *profile.Profile) float64 { return float64(p.Cache.Upload.At(4 << 20)) },
		"uncached":      func(p *profile.Profile) float64 { return float64(p.Curves.PageableUpload.At(4 << 20)) },
		"cache size":    func(p *profile.Profile) float64 { return float64(p.Cache.Upload[len(p.Cache.Upload)-1].Size) },
	} {
		if math.Abs(read(got)/read(want)-1) > 0.02 {
			t.Errorf("%s: got %v, want %v", name, read(got), read(want))
		}
	}
}
