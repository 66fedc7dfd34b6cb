package calibrate

import (
	"slices"
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/hardware"
)

// Probes of memory that not every GPU has. A profile goes without what its GPU refuses.

func (s *session) pool() {
	alloc := workload.Step{Op: workload.Alloc, Buffer: "scratch", Size: units.Size{Bytes: 8 << 20}, Stream: "s"}
	free := workload.Step{Op: workload.Free, Buffer: "scratch", Stream: "s"}
	p := s.run(repeated(inRow, alloc, on("s", kernel(short, 1)), free), repeats)
	if !s.forgive() {
		s.profile.Pool.Alloc = profile.Of(p.callInRow(0, timeline.Alloc))
		s.profile.Pool.Free = profile.Of(p.callInRow(2, timeline.Free))
		s.profile.Pool.Gap = max(p.gap(1)-s.profile.Device.KernelGap, 0)
	}
}

var managedSizes = []int64{4 << 10, 256 << 10, 1 << 20, 2 << 20, 4 << 20, 8 << 20, 32 << 20}

// managedCost is a step of a probe, and how a curve is read off it. Most steps only set the scene.
type managedCost struct {
	step  workload.Step
	curve *profile.Curve
	read  func(p probe, step int) time.Duration
}

// pages is the typical length of a step's moves of managed pages.
func (p probe) pages(step int) time.Duration {
	var samples []time.Duration
	for _, activity := range p.Activities {
		if int(activity.Step) == step && activity.Memory == timeline.Managed {
			samples = append(samples, activity.Duration())
		}
	}
	return typical(samples)
}

const managedName = "pages"

var (
	freePages  = workload.Step{Op: workload.Free, Buffer: managedName}
	readPages  = workload.Step{Op: workload.Read, Buffer: managedName}
	writePages = workload.Step{Op: workload.Write, Buffer: managedName}
	usePages   = workload.Step{Op: workload.Kernel, Time: short, Writes: []string{managedName}}
	toGPU      = workload.Step{Op: workload.Prefetch, Buffer: managedName}
	toCPU      = workload.Step{Op: workload.Prefetch, Buffer: managedName, To: workload.CPU}
)

func allocPages(size int64) workload.Step {
	return workload.Step{Op: workload.Alloc, Buffer: managedName, Size: units.Size{Bytes: size}, Memory: workload.Managed}
}

// managedProbe moves pages back and forth only twice in an allocation's life, so that they are not throttled.
func managedProbe(costs *profile.Managed, size int64) []managedCost {
	alloc, freeing := allocPages(size), callOf(timeline.Free)
	return []managedCost{
		{alloc, &costs.Alloc, callOf(timeline.Alloc)},
		{writePages, &costs.FirstOnCPU, callOf(timeline.Write)},
		{usePages, &costs.FaultToGPU, probe.pages}, {step: sync},
		{readPages, &costs.ReadToCPU, probe.pages},
		{step: usePages}, {step: sync},
		{writePages, &costs.WriteToCPU, probe.pages},
		{freePages, &costs.FreeOnCPU, freeing},

		{step: alloc}, {step: writePages},
		{toGPU, &costs.PrefetchToGPU, probe.pages}, {step: sync},
		{toCPU, &costs.PrefetchToCPU, probe.pages}, {step: sync},
		{toGPU, &costs.PrefetchHold, callOf(timeline.Copy)}, {step: sync},
		{freePages, &costs.FreeOnGPU, freeing},

		{step: alloc},
		{usePages, &costs.FirstOnGPU, probe.pages}, {step: sync},
		{step: freePages},

		{step: alloc},
		{toGPU, &costs.PrefetchNew, probe.pages}, {step: sync},
		{step: freePages},

		{step: alloc},
		{freePages, &costs.FreeUntouched, freeing},
	}
}

// managed runs each size alone, since a small one is several times slower just after a large one.
func (s *session) managed() {
	var costs profile.Managed
	for _, size := range managedSizes {
		all := managedProbe(&costs, size)
		var steps []workload.Step
		for _, cost := range all {
			steps = append(steps, cost.step)
		}
		p := s.run(repeated(int(min(max(64<<20/size, 3), 8)), steps...), 1)
		if s.forgive() || s.err != nil {
			return
		}
		for i, cost := range all {
			if cost.curve != nil {
				*cost.curve = append(*cost.curve, profile.Point{Size: size, Time: profile.Of(cost.read(p, i))})
			}
		}
	}

	const size = 2 << 20
	queued := s.run(repeated(8, allocPages(size), writePages, kernel(time.Millisecond, 1), toGPU, usePages, toCPU, freePages), 1)
	moving := costs.PrefetchToGPU.At(size) + costs.PrefetchToCPU.At(size)
	costs.Deferral = profile.Of((queued.pages(3) + queued.pages(5) - moving) / 2)
	costs.PrefetchCall = profile.Of(queued.call(5, timeline.Copy))
	costs.FirstUse = s.firstUse()
	costs.WriteThrottle = s.throttle(writePages, costs.FaultToGPU, costs.WriteToCPU)
	costs.ReadThrottle = s.throttle(readPages, costs.FaultToGPU, costs.ReadToCPU)
	s.profile.Managed = costs
}

// firstUse is by how much the first life of a page in a run is longer than the next.
func (s *session) firstUse() profile.Micros {
	const lives = 4
	p := s.run(repeated(lives, allocPages(managedSizes[0]), writePages, usePages, sync, readPages, freePages), repeats)
	var lengths [lives]time.Duration
	for _, call := range p.Calls {
		lengths[min(int(call.Iteration), lives-1)] += call.Duration()
	}
	return profile.Of(lengths[0] - typical(lengths[1:]))
}

// throttle sends pages back and forth without a pause, and sees how much longer their moves become.
func (s *session) throttle(touch workload.Step, out, back profile.Curve) (curve profile.Curve) {
	const counted, largest = 8, 4 << 20
	trip := []workload.Step{usePages, sync, touch}
	for _, size := range managedSizes[:slices.Index(managedSizes, largest)+1] {
		start := slices.Concat([]workload.Step{allocPages(size), writePages}, slices.Repeat(trip, hardware.FreeTrips))
		steps := slices.Concat(start, slices.Repeat(trip, counted), []workload.Step{freePages})
		p := s.run(repeated(1, steps...), 3)
		var moving time.Duration
		for step := len(start); step < len(steps); step++ {
			moving += p.pages(step)
		}
		curve = append(curve, profile.Point{Size: size, Time: profile.Of(moving/counted - out.At(size) - back.At(size))})
	}
	return curve
}
