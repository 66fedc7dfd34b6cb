package sim_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/units"
	"syncscope/gpu/workload/workloadtest"
)

func near(got, want time.Duration) bool { return math.Abs(units.Ratio(got, want)-1) < 0.01 }

func TestBlockingPageableCopiesTakeWhatTheirCurvesSay(t *testing.T) {
	for _, name := range profile.Names() {
		on := open(t, name)
		on.Cache = profile.Cache{}
		curves := map[string]profile.Curve{"upload": on.Curves.PageableUpload, "download": on.Curves.PageableDownload}
		for op, curve := range curves {
			for _, point := range curve {
				w := workloadtest.Parse(t, "", fmt.Sprintf(`op = %q, size = %d, count = 3`, op, point.Size))
				if got := simulate(t, w, on).Calls[2].Duration(); !near(got, point.Time.Duration()) {
					t.Errorf("%s: the %s of %d bytes takes %v, not %v µs", name, op, point.Size, got, point.Time)
				}
			}
		}
	}
}

func TestASourceIsFasterWhileItIsCached(t *testing.T) {
	const size, upload = 1 << 20, `op = "upload", size = "1 MiB", count = 2`
	on := open(t, "pcie4")
	uncached, cached := on.Curves.PageableUpload.At(size), 70*time.Microsecond
	on.Cache = profile.Cache{Fades: 4000}
	on.Cache.Upload = profile.Curve{{Size: size, Time: profile.Of(cached)}, {Size: 8 * size, Time: 800}}
	for between, want := range map[string]time.Duration{
		`op = "sync"`:                      cached,
		`op = "download", size = "4 MiB"`:  (cached + uncached) / 2,
		`op = "download", size = "16 MiB"`: uncached,
		`op = "host", time = "2 ms"`:       (cached + uncached) / 2,
		`op = "host", time = "9 ms"`:       uncached,
	} {
		calls := simulate(t, workloadtest.Parse(t, "iterations = 2", upload, between), on).Calls
		for _, first := range []int{0, 3} {
			if got, again := calls[first].Duration(), calls[first+1].Duration(); !near(got, want) || !near(again, cached) {
				t.Errorf("after %s: %v then %v, want %v then %v", between, got, again, want, cached)
			}
		}
	}
}

func TestAllocationsWaitOnlyOnceFreedMemoryHasPiledUp(t *testing.T) {
	const alloc, free = `op = "alloc", buffer = "b", size = "1 GB"`, `op = "free", buffer = "b"`
	on := open(t, "pcie4")
	on.Freed = profile.Freed{Gigabyte: 5000, Backlog: 50_000, Reclaim: 200}
	plain := on.Curves.DeviceAlloc.At(1e9)

	tight := simulate(t, workloadtest.Parse(t, "iterations = 40", alloc, free), on).Calls
	if early, pace := tight[4].Duration(), tight[78].End-tight[76].End; early != plain || !near(pace, 5*time.Millisecond) {
		t.Errorf("an early allocation takes %v, and a late iteration %v", early, pace)
	}
	spaced := simulate(t, workloadtest.Parse(t, "iterations = 40", alloc, free, `op = "host", time = "5 ms"`), on).Calls
	if late := spaced[117].Duration(); late != plain+200*time.Microsecond {
		t.Errorf("with time to catch up, an allocation takes %v, and %v alone", late, plain)
	}
}

func TestPagesThatKeepChangingSidesAreThrottled(t *testing.T) {
	const firstUse, throttle = 400 * time.Microsecond, 900 * time.Microsecond
	plain, on := open(t, "pcie4"), open(t, "pcie4")
	plain.Managed.ReadThrottle = nil
	on.Managed.FirstUse = profile.Of(firstUse)
	on.Managed.ReadThrottle = profile.Curve{{Size: 2 << 20, Time: profile.Of(throttle)}}
	for _, c := range []struct {
		size, kernel, touch string
		trips               int
		want                time.Duration
	}{
		{"1 MiB", "1 us", "read", 2, 0},
		{"1 MiB", "1 us", "read", 6, 4 * throttle},
		{"1 MiB", "750 us", "read", 4, 0},
		{"1 MiB", "750 us", "read", 6, throttle},
		{"1 MiB", "2 ms", "read", 6, 0},
		{"8 MiB", "1 us", "read", 6, 0},
		{"1 MiB", "1 us", "write", 6, 0},
	} {
		steps := []string{
			fmt.Sprintf(`op = "alloc", buffer = "b", memory = "managed", size = %q`, c.size),
			`op = "write", buffer = "b"`,
		}
		for range c.trips {
			steps = append(steps, fmt.Sprintf(`op = "kernel", time = %q, writes = ["b"]`, c.kernel),
				`op = "sync"`, fmt.Sprintf(`op = %q, buffer = "b"`, c.touch))
		}
		w := workloadtest.Parse(t, "", append(steps, `op = "free", buffer = "b"`)...)
		_, without := simulate(t, w, plain).Extent()
		_, with := simulate(t, w, on).Extent()
		if added := with - without - firstUse; (added - c.want).Abs() > c.want/25 {
			t.Errorf("%+v: throttling adds %v", c, added)
		}
	}
}

func TestTheCaptionSaysWhatIsAssumed(t *testing.T) {
	on := open(t, "pcie4")
	on.Details = []string{"copy speeds from a trace"}
	const want = "PCIe 4 desktop GPU · 25 GB/s link · estimated profile · copy speeds from a trace"
	if got := simulate(t, workloadtest.Parse(t, "", `op = "sync"`), on).Source.Caption(); got != want {
		t.Errorf("got %q", got)
	}
}
