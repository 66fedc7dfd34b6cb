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
	seed      = flag.Uint64("seed", 2027, "for the random workloads")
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
	spread       float64 // of its visits, in percent
}

// off is the simulator's error in percent.
func (p prediction) off() float64 {
	return 100 * (units.Ratio(p.model.Breakdown.Wall, p.onGPU.Breakdown.Wall) - 1)
}

// family is a kind of workload, and the errors in percent that the simulator is allowed on it.
type family struct {
	name         string
	make         func(dice) workload.Workload
	noisy        bool    // it gets half the cases, and its verdicts may differ
	median, tail float64 // the tail is the 95th percentile
}

func TestSimulatorPredicts(t *testing.T) {
	copyBound := func(memory workload.Memory) func(dice) workload.Workload {
		return func(d dice) workload.Workload { return d.copyBound(memory) }
	}
	for i, f := range []family{
		{"launch-bound", dice.launchBound, false, 3, 10},
		{"kernel-bound", dice.kernelBound, false, 3, 10},
		{"pinned-copy-bound", copyBound(workload.Pinned), false, 3, 10},
		{"multi-stream", dice.multiStream, false, 3, 10},
		{"pageable", copyBound(workload.Pageable), true, 15, 25},
		{"fresh", copyBound(workload.Fresh), true, 15, 25},
		{"tiny-copies", dice.tinyCopies, true, 5, 15},
		{"allocation", dice.allocation, true, 5, 15},
	} {
		t.Run(f.name, func(t *testing.T) {
			cases := *perFamily
			if f.noisy {
				cases /= 2
			}
			d := dice{rand.New(rand.NewPCG(*seed, uint64(i)))}
			f.judge(t, predict(t, cases, func() workload.Workload { return f.make(d) }))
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
		fastest, slowest := visited[0].Breakdown.Wall, visited[visits-1].Breakdown.Wall
		all[i].spread = 100 * units.Ratio(slowest-fastest, all[i].onGPU.Breakdown.Wall)
		keep(t, all[i].name+".json", all[i].onGPU.Encode)
	}
	return all
}

func (f family) judge(t *testing.T, all []prediction) {
	t.Helper()
	var misses, spreads []float64
	agreed := 0
	for _, p := range all {
		misses = append(misses, math.Abs(p.off()))
		spreads = append(spreads, p.spread)
		if p.model.Breakdown.Verdict == p.onGPU.Breakdown.Verdict {
			agreed++
		}
	}
	weigh(t, "median", figure{quantile(misses, 0.5), f.median, quantile(spreads, 0.5)}, "%d workloads", len(all))
	weigh(t, "95th percentile", figure{quantile(misses, 0.95), f.tail, quantile(spreads, 0.95)}, "%d workloads", len(all))
	expect(t, f.noisy || 100*agreed >= 95*len(all), "the verdict agrees on %d", agreed)

	slices.SortFunc(all, func(a, b prediction) int { return cmp.Compare(math.Abs(b.off()), math.Abs(a.off())) })
	for _, p := range all[:min(len(all), 5)] {
		t.Logf("  %s: %+.1f%%: simulated %v, measured %v with a spread of %.1f%%",
			p.name, p.off(), p.model.Breakdown.Wall, p.onGPU.Breakdown.Wall, p.spread)
	}
}
