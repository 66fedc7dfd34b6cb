package calibrate

import (
	"cmp"
	"slices"
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// Probes of allocating and freeing.

func (s *session) allocation() {
	curves := &s.profile.Curves
	pinned, sizes := s.upTo(fewSizes, 4, func(size int64) [2]workload.Step {
		return [2]workload.Step{transfer(workload.Upload, workload.PinEachTime, size), sync}
	})
	curves.PinnedAlloc = pointsOf(pinned, sizes, callOf(timeline.Alloc))
	curves.PinnedFree = pointsOf(pinned, sizes, callOf(timeline.Free))
	curves.HostCopy = pointsOf(pinned, sizes, callOf(timeline.HostCopy))

	s.deviceAllocation()
}

func allocAndFree(size int64) [2]workload.Step {
	name := units.Bytes(size)
	alloc := workload.Step{Op: workload.Alloc, Buffer: name, Size: units.Size{Bytes: size}}
	return [2]workload.Step{alloc, {Op: workload.Free, Buffer: name}}
}

func (s *session) deviceAllocation() {
	curves := &s.profile.Curves
	all, sizes := s.upTo(allSizes[:slices.Index(allSizes, 128<<20)], 5, allocAndFree)
	curves.DeviceAlloc = pointsOf(all, sizes, callOf(timeline.Alloc))
	curves.DeviceFree = pointsOf(all, sizes, func(p probe, step int) time.Duration {
		return p.call(step+1, timeline.Free)
	})

	for _, size := range []int64{150e6, 600e6, 2e9} {
		p, ran := s.tightLoop(size, 3)
		if !ran {
			return
		}
		// The typical calls give the ratio of the two, and the whole loop their sum.
		alloc, free := plainCall(p, timeline.Alloc), plainCall(p, timeline.Free)
		pair := mean(p.calls(0, timeline.Alloc)) + mean(p.calls(1, timeline.Free)) - s.reclaimedEach(p, size)
		scale := profile.Micros(units.Ratio(pair, alloc+free))
		curves.DeviceAlloc = append(curves.DeviceAlloc, profile.Point{Size: size, Time: scale * profile.Of(alloc)})
		curves.DeviceFree = append(curves.DeviceFree, profile.Point{Size: size, Time: scale * profile.Of(free)})
	}
}

// tightLoop allocates and frees, and no more in all than is free, or it would wait for the driver.
func (s *session) tightLoop(size int64, repeats int) (p probe, ran bool) {
	iterations := min(s.freeMemory()/size, min(max(8<<30/size, 6), 20))
	if iterations < 2 {
		return p, false
	}
	steps := allocAndFree(size)
	p = s.run(repeated(int(iterations), steps[:]...), repeats)
	return p, !s.forgive() && s.err == nil
}

// reclaimedEach is what taking freed memory back added to an iteration of a tight loop, on average.
func (s *session) reclaimedEach(p probe, size int64) time.Duration {
	freed, gigabytes := s.profile.Freed, profile.Micros(size)/1e9
	frees := callsOf(p, timeline.Free)
	last := len(frees) - 1
	blocks := min(int((frees[last].Start-frees[0].Start)/max((gigabytes*freed.Gigabyte).Duration(), 1)), last)
	return (gigabytes * freed.Reclaim).Duration() * time.Duration(blocks) / time.Duration(len(frees))
}

func callsOf(p probe, kind timeline.CallKind) []timeline.Call {
	return slices.DeleteFunc(slices.Clone(p.Calls), func(c timeline.Call) bool { return c.Kind != kind })
}

// plainCall is the length of one that took no freed memory back. In a tight loop, up to half of them do.
func plainCall(p probe, kind timeline.CallKind) time.Duration {
	calls := callsOf(p, kind)
	slices.SortFunc(calls, func(a, b timeline.Call) int { return cmp.Compare(a.Duration(), b.Duration()) })
	return calls[len(calls)/3].Duration()
}

// freeMemory is the GPU's, or its whole memory where that is unknown.
func (s *session) freeMemory() int64 {
	if s.gpu == nil {
		return 8 << 30 // a simulated one has no limit
	}
	return cmp.Or(s.gpu.MemoryFree, s.gpu.MemoryTotal)
}

// freedMemory frees memory faster than the driver can take it back, until allocations have to wait for that.
func (s *session) freedMemory() {
	const parts, iterations, fewestWaits = 40, 80, 3
	size := s.freeMemory() / parts
	if size < 1<<20 {
		return
	}
	steps := allocAndFree(size)
	p := s.run(repeated(iterations, steps[:]...), 1)
	if s.forgive() || s.err != nil {
		return
	}
	limit := 2*plainCall(p, timeline.Alloc) + time.Millisecond
	waits := slices.DeleteFunc(callsOf(p, timeline.Alloc), func(call timeline.Call) bool {
		return call.Iteration < parts || call.Duration() < limit
	})
	if len(waits) < fewestWaits {
		return
	}
	// An allocation that waited ends when the backlog is at its limit. In between, the driver never rests.
	first, last := waits[0], waits[len(waits)-1]
	each := (last.End - first.End) / time.Duration(last.Iteration-first.Iteration)
	s.profile.Freed = profile.Freed{
		Gigabyte: profile.Of(each) * 1e9 / profile.Micros(size),
		Backlog:  profile.Of(each*time.Duration(last.Iteration) - (last.End - p.Calls[0].End)),
	}
	s.reclaiming(min(8*size, 512<<20))
}

// reclaiming pauses until the driver is done with each block, so that every iteration takes one back.
func (s *session) reclaiming(size int64) {
	tight, ran := s.tightLoop(size, 1)
	if !ran {
		return
	}
	freed, gigabytes := &s.profile.Freed, profile.Micros(size)/1e9
	steps := allocAndFree(size)
	pause := workload.Step{Op: workload.Host, Time: min((2 * gigabytes * freed.Gigabyte).Duration(), 50*time.Millisecond)}
	p := s.run(repeated(20, steps[0], steps[1], pause), 1)
	if s.forgive() {
		return
	}
	both := p.call(0, timeline.Alloc) + p.call(1, timeline.Free)
	freed.Reclaim = profile.Of(both-plainCall(tight, timeline.Alloc)-plainCall(tight, timeline.Free)) / gigabytes
}
