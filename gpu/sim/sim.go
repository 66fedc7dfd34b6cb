// Package sim is a deterministic discrete-event simulator of CUDA's ordering
// rules. It gives each call and activity of a program a start and an end, and
// nothing else: waits are found by the same analysis as for a real GPU.
//
// The host (this file) goes through the calls in order, and hands their work to
// the model of the hardware, with a profile's costs (device.go).
package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/program"
	"syncscope/gpu/timeline"
	"syncscope/gpu/workload"
	"syncscope/internal/hardware"
)

// Run simulates a program on a profile.
func Run(p *program.Program, on *profile.Profile) *timeline.Timeline {
	source := timeline.Source{Origin: timeline.Simulated, Device: on.Name}
	source.Details = []string{linkSpeed(on), on.Provenance()}
	if !on.Measured { // its details say where the estimates come from
		source.Details = append(source.Details, on.Details...)
	}
	return fill(p.NewTimeline(source), p, on)
}

// linkSpeed is the rates of a large pinned copy in the two directions. Hosts with the same card differ in them by half.
func linkSpeed(on *profile.Profile) string {
	const large = 128 << 20
	up, down := on.Curves.PinnedUpload.At(large), on.Curves.PinnedDownload.At(large)
	var rates []string
	for _, took := range []time.Duration{max(up, down), min(up, down)} {
		gigabytesPerSecond, format := large/float64(max(took, 1)), "%.0f"
		if gigabytesPerSecond < 10 {
			format = "%.2g"
		}
		rates = append(rates, fmt.Sprintf(format, gigabytesPerSecond))
	}
	return strings.Join(slices.Compact(rates), "–") + " GB/s link"
}

// RunInPlace is Run for a program that is not needed again: it writes the times into its plan, and saves a copy of that.
func RunInPlace(p *program.Program, on *profile.Profile) *timeline.Timeline {
	p.Plan.Source = timeline.Source{Origin: timeline.Simulated, Device: on.Name}
	p.Plan.Devices = []string{on.Name}
	return fill(&p.Plan, p, on)
}

func fill(t *timeline.Timeline, p *program.Program, on *profile.Profile) *timeline.Timeline {
	h := host{program: p, costs: &on.Host, curves: &on.Curves, gpu: newDevice(t, &on.Device, p.Workload.Graph), links: t.Links, allocated: make([]int64, len(t.Buffers))}
	h.pooled, h.pages = make([]bool, len(t.Buffers)), make([]pageHistory, len(t.Buffers))
	h.borrowCosts(t, on)
	h.cache = newCache(p, &on.Cache)
	h.freed = backlog{Freed: on.Freed}
	for i := range int32(len(t.Calls)) {
		call := &t.Calls[i]
		call.Start = h.now
		h.perform(i, call)
		call.End = h.now
	}
	h.gpu.drain()
	return t
}

type host struct {
	program   *program.Program
	costs     *profile.Host
	curves    *profile.Curves
	pool      profile.Pool
	managed   profile.Managed
	cache     cache
	freed     backlog
	gpu       *device
	now       time.Duration
	links     []timeline.Link // those of this call and later ones
	staged    []int32         // the upload in each staging slot that was filled, oldest first; all streams share them
	allocated []int64         // each buffer's present size
	pooled    []bool          // and whether it is from the pool
	pages     []pageHistory   // or, if it is managed, its history
}

func (h *host) spend(cost profile.Micros) { h.now += cost.Duration() }

func (h *host) perform(index int32, call *timeline.Call) {
	instruction := h.program.Instructions[index]
	switch instruction.Do {
	case program.LaunchKernel:
		h.launch(call, instruction.Activity)
	case program.LaunchGraph:
		h.replay(call, instruction)
	case program.Upload, program.Download, program.DeviceCopy:
		h.copy(call, instruction.Activity)
	case program.SyncDevice, program.SyncStream, program.SyncEvent, program.PollEvent:
		h.spend(h.costs.Sync)
	case program.RecordEvent:
		h.spend(h.costs.Record)
	case program.WaitEvent:
		h.spend(h.costs.Wait)
	case program.Compute, program.Sleep:
		h.now += h.program.Step(call.Step).Time
	case program.Read, program.Write:
		h.touch(call, instruction.Pages)
	case program.Alloc:
		h.allocated[call.Buffer], h.pooled[call.Buffer] = h.program.Step(call.Step).Size.Bytes, false
		h.now += h.memoryCost(call, instruction.Pages, h.curves.DeviceAlloc, h.curves.PinnedAlloc)
	case program.Free:
		h.awaitLinks(index, call)
		h.now += h.memoryCost(call, instruction.Pages, h.curves.DeviceFree, h.curves.PinnedFree)
	case program.AllocOnStream, program.FreeOnStream, program.Prefetch, program.FaultIn, program.FaultOut:
		h.manage(call, instruction)
	case program.FillPinned:
		h.now += h.curves.HostCopy.At(h.program.Step(call.Step).Size.Bytes)
	case program.InitDriver:
		h.spend(h.costs.Driver)
	case program.CreateContext:
		h.spend(h.costs.Context)
	case program.LoadModule:
		h.spend(h.costs.Module)
	}
	h.awaitLinks(index, call)
}

func (h *host) memoryCost(call *timeline.Call, pages program.Pages, onDevice, pinned profile.Curve) time.Duration {
	switch bytes := h.allocated[call.Buffer]; h.program.Buffers[call.Buffer].Memory {
	case workload.Device:
		if h.pooled[call.Buffer] {
			return (h.costs.Sync + h.pool.Free).Duration()
		}
		if call.Kind == timeline.Free {
			return h.freed.free(bytes, onDevice.At(bytes), h.now)
		}
		return h.freed.alloc(onDevice.At(bytes), h.now)
	case workload.Managed:
		return h.managedCost(call, pages)
	default:
		return pinned.At(bytes)
	}
}

func (h *host) awaitLinks(index int32, call *timeline.Call) {
	for ; len(h.links) > 0 && h.links[0].Call == index; h.links = h.links[1:] {
		if call.Returns == timeline.WhenDone {
			h.await(h.links[0].Activity)
		}
	}
}

func (h *host) await(activity int32) {
	h.now = max(h.now, h.gpu.endOf(activity)+h.costs.Wake.Duration())
}

// enqueue is a call that puts one command in a stream's queue, once there is room.
func (h *host) enqueue(stream int32, cost time.Duration) {
	if oldest := h.gpu.InTheWay(stream, h.costs.QueueDepth); oldest != timeline.None {
		h.now = max(h.now, h.gpu.endOf(oldest))
	}
	h.now += cost
}

// lead is the framework's part of a call.
func (h *host) lead(call *timeline.Call) {
	call.Lead = program.Lead(h.program.Step(call.Step), h.costs.Launch.Duration())
	h.now += call.Lead
}

func (h *host) launch(call *timeline.Call, activity int32) {
	h.lead(call)
	h.enqueue(call.Stream, h.costs.Launch.Duration())
	h.gpu.submit(activity, h.now, h.kernel(h.program.Step(call.Step)))
}

// replay pays no framework cost for the graph's kernels: that is what a graph is for.
func (h *host) replay(call *timeline.Call, instruction program.Instruction) {
	kernels := h.program.Graphs[instruction.Graph].Kernels
	h.enqueue(call.Stream, (h.costs.GraphLaunch + h.costs.GraphNode*profile.Micros(kernels)).Duration())
	for i := range kernels {
		activity := instruction.Activity + i
		job := h.kernel(h.program.Step(h.program.Plan.Activities[activity].Step))
		job.FollowsNode = i > 0
		h.gpu.submit(activity, h.now, job)
	}
}

func (h *host) kernel(step *workload.Step) hardware.Job {
	switch step.Kind {
	case workload.Elementwise:
		return hardware.Job{Uses: hardware.Processors, Work: h.curves.Elementwise.At(step.Size.Bytes), Share: hardware.WholeGPU}
	case workload.Matmul:
		m, k, n := step.MatmulShape()
		return hardware.Job{Uses: hardware.Processors, Work: h.curves.Matmul.At(2 * m * k * n), Share: hardware.WholeGPU}
	default:
		share := hardware.ShareOf(step.GPUShare())
		return hardware.Job{Uses: hardware.Processors, Work: step.Time + h.gpu.costs.KernelExtra.Duration(), Share: share}
	}
}
