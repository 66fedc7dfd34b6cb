//go:build gpucheck

package check

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"testing"
	"time"

	"syncscope/gpu/result"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

var (
	seed      = flag.Uint64("seed", 2026, "for the random workloads")
	perFamily = flag.Int("cases", 40, "how many random workloads of each kind")
)

func TestCalibration(t *testing.T) {
	calibration.profile = nil // a shared host's speed drifts, and the next check relies on this one
	p := calibrated(t)
	expect(t, calibration.took < 20*time.Second, "calibrating %s took %v", p.Name, calibration.took)
}

// prediction is one workload, measured and simulated.
type prediction struct {
	name         string
	onGPU, model *result.Result
}

func (p prediction) miss() float64 {
	return math.Abs(units.Ratio(p.model.Breakdown.Wall, p.onGPU.Breakdown.Wall) - 1)
}

func TestSimulatorPredicts(t *testing.T) {
	copyBound := func(memory workload.Memory) func(dice) workload.Workload {
		return func(d dice) workload.Workload { return d.copyBound(memory) }
	}
	for i, family := range []struct {
		name  string
		make  func(dice) workload.Workload
		noisy bool
	}{
		{"launch-bound", dice.launchBound, false},
		{"kernel-bound", dice.kernelBound, false},
		{"pinned-copy-bound", copyBound(workload.Pinned), false},
		{"multi-stream", dice.multiStream, false},
		{"pageable", copyBound(workload.Pageable), true},
		{"fresh", copyBound(workload.Fresh), true},
	} {
		t.Run(family.name, func(t *testing.T) {
			cases := *perFamily
			if family.noisy {
				cases /= 2
			}
			d := dice{rand.New(rand.NewPCG(*seed, uint64(i)))}
			judge(t, predict(t, cases, func() workload.Workload { return family.make(d) }), family.noisy)
		})
	}
}

// predict visits every workload three times, seconds apart, and keeps the median
// visit. On a shared host the cost of a launch drifts by a fifth from one second to the next.
func predict(t *testing.T, cases int, next func() workload.Workload) (all []prediction) {
	t.Helper()
	const shortest, longest, visits, repeats = 2200 * time.Microsecond, 40 * time.Millisecond, 3, 3
	for len(all) < cases {
		if model := simulated(t, next()); model.Breakdown.Wall >= shortest && model.Breakdown.Wall <= longest {
			all = append(all, prediction{name: fmt.Sprintf("%s-%d", path.Base(t.Name()), len(all)), model: model})
		}
	}
	results := make([][]*result.Result, cases)
	for range visits {
		for i, p := range all {
			results[i] = append(results[i], must(runner.Measure(t.Context(), gpu, *p.model.Workload, repeats, nil))(t))
		}
	}
	for i, visited := range results {
		slices.SortFunc(visited, func(a, b *result.Result) int { return cmp.Compare(a.Breakdown.Wall, b.Breakdown.Wall) })
		all[i].onGPU = visited[visits/2]
		all[i].onGPU.Walls = slices.Concat(visited[0].Walls, visited[1].Walls, visited[2].Walls)
		keep(t, all[i].name+".json", all[i].onGPU.Encode)
	}
	return all
}

func judge(t *testing.T, all []prediction, noisy bool) {
	t.Helper()
	var misses, spreads []float64
	agreed := 0
	for _, p := range all {
		fastest, slowest := p.onGPU.Spread()
		misses, spreads = append(misses, 100*p.miss()), append(spreads, 100*units.Ratio(slowest-fastest, p.onGPU.Breakdown.Wall))
		if p.model.Breakdown.Verdict == p.onGPU.Breakdown.Verdict {
			agreed++
		}
	}
	median, tail := quantile(misses, 0.5), quantile(misses, 0.95)
	expect(t, (noisy && median <= 15) || (median <= 3 && tail <= 10 && 100*agreed >= 95*len(all)),
		"%d workloads: error median %.2f%%, 95th percentile %.2f%%; verdict agrees on %d; the GPU's own spread has a median of %.2f%%",
		len(all), median, tail, agreed, quantile(spreads, 0.5))

	slices.SortFunc(all, func(a, b prediction) int { return cmp.Compare(b.miss(), a.miss()) })
	for _, p := range all[:min(len(all), 5)] {
		fastest, slowest := p.onGPU.Spread()
		t.Logf("  %s: %.1f%%: simulated %v, measured %v (%v to %v)", p.name, 100*p.miss(), p.model.Breakdown.Wall, p.onGPU.Breakdown.Wall, fastest, slowest)
	}
}
