package sim

import (
	"math/bits"
	"slices"
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/program"
	"syncscope/gpu/timeline"
	"syncscope/gpu/workload"
	"syncscope/internal/hardware"
)

// borrowCosts looks up those that a profile may lack, if the workload needs them. The caption says what was borrowed.
func (h *host) borrowCosts(t *timeline.Timeline, on *profile.Profile) {
	borrowed := false
	if slices.ContainsFunc(h.program.Workload.Steps, workload.Step.StreamOrdered) {
		h.pool = on.PoolCosts()
		borrowed = !on.HasPool()
	}
	if slices.ContainsFunc(h.program.Buffers, func(b program.Buffer) bool { return b.Memory == workload.Managed }) {
		h.managed = on.ManagedCosts()
		borrowed = borrowed || !on.HasManaged()
	}
	if borrowed && on.Measured {
		t.Source.Details = append(t.Source.Details, "estimated memory costs")
	}
}

// manage makes the calls of stream-ordered allocation and of managed memory.
func (h *host) manage(call *timeline.Call, instruction program.Instruction) {
	costs, index, bytes := &h.managed, instruction.Activity, h.allocated[call.Buffer]
	switch step := h.program.Step(call.Step); instruction.Do {
	case program.AllocOnStream:
		h.allocated[call.Buffer], h.pooled[call.Buffer] = step.Size.Bytes, true
		h.spend(h.pool.Alloc)
	case program.FreeOnStream:
		h.spend(h.pool.Free)
		h.gpu.owed[call.Stream] += h.pool.Gap.Duration()
	case program.FaultIn:
		curve := costs.FaultToGPU
		if instruction.Pages == program.Untouched {
			curve = costs.FirstOnGPU
		}
		h.enqueue(call.Stream, h.costs.Launch.Duration())
		// The kernel's blocks keep their places while they wait for the pages.
		job := hardware.Job{Uses: hardware.Processors, Share: hardware.WholeGPU, Work: byBlock(curve, bytes) + h.firstUse()}
		history := &h.pages[call.Buffer]
		history.move(h.now - history.backAt)
		history.leftAt, history.leaving = h.now, job.Work
		h.gpu.submit(index, h.now, job)
	case program.FaultOut:
		curve, throttle := costs.WriteToCPU, costs.WriteThrottle
		if step.Op == workload.Read {
			curve, throttle = costs.ReadToCPU, costs.ReadThrottle
		}
		history := &h.pages[call.Buffer]
		work := byBlock(curve, bytes) + history.delay(throttle, bytes, h.now)
		if !history.mapped { // the CPU's first touch has a fixed cost, wherever the pages are
			work += costs.FirstOnCPU.At(1)
		}
		h.gpu.Submit(index, h.now, hardware.Job{Uses: hardware.Nothing, Work: work})
		h.now = h.gpu.endOf(index)
		history.move(call.Start - history.leftAt)
		history.backAt = h.now
	default:
		h.now += h.firstUse()
		h.prefetch(call, instruction)
	}
}

// firstUse is a cost that only the run's first move or touch of managed pages pays.
func (h *host) firstUse() time.Duration {
	cost := h.managed.FirstUse.Duration()
	h.managed.FirstUse = 0
	return cost
}

// prefetch is async only behind other work. On an idle stream the driver does most of it in the call.
func (h *host) prefetch(call *timeline.Call, instruction program.Instruction) {
	costs, index, bytes := &h.managed, instruction.Activity, h.allocated[call.Buffer]
	toCPU := h.program.Step(call.Step).Destination() == workload.CPU
	var work, hold time.Duration
	switch untouched := instruction.Pages == program.Untouched; {
	case untouched && toCPU:
		work = costs.FirstOnCPU.At(bytes)
		hold = work
	case index == timeline.None:
		hold = costs.PrefetchCall.Duration()
	case untouched:
		work = costs.PrefetchNew.At(bytes)
		hold = work
	case toCPU:
		work = costs.PrefetchToCPU.At(bytes)
		hold = work
	default:
		work = costs.PrefetchToGPU.At(bytes)
		hold = min(costs.PrefetchHold.At(bytes), work)
	}
	if !h.gpu.idleAt(h.now, call.Stream, index) {
		work += costs.Deferral.Duration()
		hold = costs.PrefetchCall.Duration()
	}
	if index != timeline.None {
		h.gpu.submit(index, h.now, hardware.Job{Uses: hardware.Nothing, Work: work})
	}
	h.now += hold
}

// byBlock is the cost of pages that the driver handles in blocks of 2 MiB. What
// is left over is a block of its own, and costs as the next power of two does.
func byBlock(curve profile.Curve, bytes int64) (cost time.Duration) {
	const block = 2 << 20
	rest := bytes % block
	if bytes > rest {
		cost += curve.At(bytes - rest)
	}
	if rest > 0 {
		cost += curve.At(1 << bits.Len64(uint64(rest-1)))
	}
	return cost
}

func (h *host) touch(call *timeline.Call, pages program.Pages) {
	const cacheMisses = 100 * time.Nanosecond
	h.now += cacheMisses
	if pages == program.Untouched && h.program.Buffers[call.Buffer].Memory == workload.Managed {
		h.now += byBlock(h.managed.FirstOnCPU, h.allocated[call.Buffer]) + h.firstUse()
		h.pages[call.Buffer].backAt = h.now
	}
	h.pages[call.Buffer].mapped = true
}

// managedCost is that of an alloc, or of a free, which depends on where the pages are.
func (h *host) managedCost(call *timeline.Call, pages program.Pages) time.Duration {
	costs, bytes := &h.managed, h.allocated[call.Buffer]
	h.pages[call.Buffer] = pageHistory{}
	switch {
	case call.Kind == timeline.Alloc:
		return costs.Alloc.At(bytes)
	case pages == program.OnCPU:
		return byBlock(costs.FreeOnCPU, bytes)
	case pages == program.OnGPU:
		return byBlock(costs.FreeOnGPU, bytes)
	}
	return costs.FreeUntouched.At(bytes)
}
