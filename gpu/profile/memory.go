package profile

import (
	"slices"
	"sync"
)

// Pool is what stream-ordered allocation costs, once the pool holds enough memory.
type Pool struct {
	Alloc Micros `toml:"alloc_us"`
	Free  Micros `toml:"free_us"`
	Gap   Micros `toml:"gap_us" comment:"by which a free delays its stream's next work"`
}

// Managed is what managed memory costs.
type Managed struct {
	PrefetchCall Micros `toml:"prefetch_call_us" comment:"on a stream that is busy"`
	Deferral     Micros `toml:"prefetch_deferral_us" comment:"added to such a prefetch, which a thread of the driver's makes"`
	FirstUse     Micros `toml:"first_use_us,omitempty" comment:"added once in a run"`

	Alloc         Curve `toml:"alloc,inline,multiline"`
	FirstOnCPU    Curve `toml:"first_touch_on_cpu,inline,multiline"`
	FirstOnGPU    Curve `toml:"first_touch_on_gpu,inline,multiline"`
	FaultToGPU    Curve `toml:"faults_to_gpu,inline,multiline"`
	WriteToCPU    Curve `toml:"write_faults_to_cpu,inline,multiline"`
	ReadToCPU     Curve `toml:"read_faults_to_cpu,inline,multiline"`
	PrefetchNew   Curve `toml:"prefetch_untouched,inline,multiline"`
	PrefetchToGPU Curve `toml:"prefetch_to_gpu,inline,multiline"`
	PrefetchHold  Curve `toml:"prefetch_to_gpu_call,inline,multiline" comment:"on a stream that is idle"`
	PrefetchToCPU Curve `toml:"prefetch_to_cpu,inline,multiline"`
	FreeUntouched Curve `toml:"free_untouched,inline,multiline"`
	FreeOnCPU     Curve `toml:"free_on_cpu,inline,multiline"`
	FreeOnGPU     Curve `toml:"free_on_gpu,inline,multiline"`
	WriteThrottle Curve `toml:"write_throttle,omitempty,inline,multiline" comment:"added to a quick round trip by faults"`
	ReadThrottle  Curve `toml:"read_throttle,omitempty,inline,multiline"`
}

// HasPool reports whether the profile has costs of its own for stream-ordered allocation.
func (p *Profile) HasPool() bool { return p.Pool != Pool{} }

// HasManaged reports whether it has them for managed memory.
func (p *Profile) HasManaged() bool { return len(p.Managed.Alloc) > 0 }

// lender is the estimated profile that others borrow what they lack from.
var lender = sync.OnceValue(func() *Profile {
	p, err := Open("pcie4")
	if err != nil {
		panic(err) // it is embedded
	}
	return p
})

// PoolCosts is the profile's Pool, or else an estimate.
func (p *Profile) PoolCosts() Pool {
	if p.HasPool() {
		return p.Pool
	}
	return lender().Pool
}

// ManagedCosts is the profile's Managed, or else an estimate, in which pages cross at the speed of its own link.
func (p *Profile) ManagedCosts() Managed {
	if p.HasManaged() {
		return p.Managed
	}
	relinked := func(moves, theirLink, ourLink Curve) Curve {
		moves = slices.Clone(moves)
		for i, point := range moves {
			moves[i].Time = max(point.Time-Of(theirLink.At(point.Size)), 0) + Of(ourLink.At(point.Size))
		}
		return moves
	}
	costs, theirs, ours := lender().Managed, &lender().Curves, &p.Curves
	costs.FaultToGPU = relinked(costs.FaultToGPU, theirs.PinnedUpload, ours.PinnedUpload)
	costs.PrefetchToGPU = relinked(costs.PrefetchToGPU, theirs.PinnedUpload, ours.PinnedUpload)
	costs.WriteToCPU = relinked(costs.WriteToCPU, theirs.PinnedDownload, ours.PinnedDownload)
	costs.ReadToCPU = relinked(costs.ReadToCPU, theirs.PinnedDownload, ours.PinnedDownload)
	costs.PrefetchToCPU = relinked(costs.PrefetchToCPU, theirs.PinnedDownload, ours.PinnedDownload)
	return costs
}
