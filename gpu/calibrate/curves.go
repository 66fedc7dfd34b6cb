package calibrate

import (
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// Probes of costs that depend on a size.

var (
	allSizes = []int64{4, 4 << 10, 16 << 10, 64 << 10, 256 << 10, 1 << 20, 2 << 20, 4 << 20, 8 << 20, 16 << 20, 32 << 20, 128 << 20}
	fewSizes = []int64{4, 64 << 10, 1 << 20, 4 << 20, 32 << 20}
)

// curve runs each size's step in one workload, with a sync after it, and reads each point with cost.
func (s *session) curve(sizes []int64, step func(size int64) workload.Step, cost func(p probe, step int) time.Duration) profile.Curve {
	const iterations = 4
	var steps []workload.Step
	for _, size := range sizes {
		steps = append(steps, step(size), sync)
	}
	return pointsOf(s.run(repeated(iterations, steps...), 1), sizes, cost)
}

func pointsOf(p probe, sizes []int64, cost func(p probe, step int) time.Duration) (curve profile.Curve) {
	for i, size := range sizes {
		curve = append(curve, profile.Point{Size: size, Time: profile.Of(cost(p, 2*i))})
	}
	return curve
}

// copies makes more of the small ones, whose time is noisier and costs nothing to take.
func copies(op workload.Op, memory workload.Memory) func(int64) workload.Step {
	return func(size int64) workload.Step {
		step := transfer(op, memory, size)
		step.Count = int(min(max(4<<20/size, 1), 16))
		return step
	}
}

func callOf(kind timeline.CallKind) func(probe, int) time.Duration {
	return func(p probe, step int) time.Duration { return p.call(step, kind) }
}

func (s *session) pinnedCopies() {
	curves := &s.profile.Curves
	curves.PinnedUpload = s.curve(allSizes, copies(workload.Upload, workload.Pinned), probe.length)
	curves.PinnedDownload = s.curve(allSizes, copies(workload.Download, workload.Pinned), probe.length)
	curves.DeviceCopy = s.curve(allSizes, copies(workload.Copy, ""), probe.length)
}

func (s *session) duplex() {
	const size, takingTurns = 32 << 20, 0.55
	both := s.run(repeated(16, on("up", transfer(workload.Upload, workload.Pinned, size)),
		on("down", transfer(workload.Download, workload.Pinned, size))), repeats)
	if s.err != nil {
		return
	}
	device, curves := &s.profile.Device, &s.profile.Curves
	up, down := curves.PinnedUpload.At(size), curves.PinnedDownload.At(size)
	device.UploadShare, device.DownloadShare = min(units.Ratio(up, both.length(0)), 1), min(units.Ratio(down, both.length(1)), 1)
	device.CopyEngines = 2
	if start, end := both.Extent(); units.Ratio(16*max(up, down), end-start) < takingTurns {
		device.CopyEngines, device.UploadShare, device.DownloadShare = 1, 1, 1
	}
}

func (s *session) pageableCopies() {
	curves, call := &s.profile.Curves, callOf(timeline.Copy)
	// Each size runs alone, as in a real loop, because what fits the CPU's caches copies faster.
	for _, size := range allSizes {
		p := s.run(repeated(int(min(max(32<<20/size, 2), 32)), transfer(workload.Upload, workload.Pageable, size),
			transfer(workload.Download, workload.Pageable, size)), 1)
		curves.PageableUpload = append(curves.PageableUpload, profile.Point{Size: size, Time: profile.Of(call(p, 0))})
		curves.PageableDownload = append(curves.PageableDownload, profile.Point{Size: size, Time: profile.Of(call(p, 1))})
	}
	curves.FreshUpload = s.curve(fewSizes, copies(workload.Upload, workload.Fresh), call)
	curves.FreshDownload = s.curve(fewSizes, copies(workload.Download, workload.Fresh), call)
}

// staging finds the largest upload that returns while a kernel is ahead of it, which fills both slots.
func (s *session) staging() {
	sizes := []int64{256 << 10, 512 << 10, 1 << 20, 2 << 20, 4 << 20, 8 << 20}
	var steps []workload.Step
	for _, size := range sizes {
		upload := transfer(workload.Upload, workload.Pageable, size)
		upload.Async = true
		steps = append(steps, headStart, upload, sync)
	}
	behind := s.run(repeated(1, steps...), 1)
	s.profile.Host.StagingSlot = sizes[0] / 2
	for i, size := range sizes {
		if behind.call(3*i+1, timeline.Copy) < headStart.Time*9/10 {
			s.profile.Host.StagingSlot = size / 2
		}
	}
}

func (s *session) allocation() {
	var steps []workload.Step
	for _, size := range fewSizes {
		steps = append(steps, transfer(workload.Upload, workload.PinEachTime, size), sync)
	}
	pinned, curves := s.run(repeated(4, steps...), 1), &s.profile.Curves
	curves.PinnedAlloc, curves.PinnedFree = pointsOf(pinned, fewSizes, callOf(timeline.Alloc)), pointsOf(pinned, fewSizes, callOf(timeline.Free))
	curves.HostCopy = pointsOf(pinned, fewSizes, callOf(timeline.HostCopy))

	steps = nil
	for _, size := range allSizes {
		name := units.Bytes(size)
		steps = append(steps, workload.Step{Op: workload.Alloc, Buffer: name, Size: units.Size{Bytes: size}}, workload.Step{Op: workload.Free, Buffer: name})
	}
	device := s.run(repeated(5, steps...), 1)
	curves.DeviceAlloc = pointsOf(device, allSizes, callOf(timeline.Alloc))
	curves.DeviceFree = pointsOf(device, allSizes, func(p probe, step int) time.Duration { return p.call(step+1, timeline.Free) })
}

func (s *session) realKernels() {
	curves := &s.profile.Curves
	curves.Elementwise = s.curve(allSizes, func(size int64) workload.Step {
		return workload.Step{Op: workload.Kernel, Kind: workload.Elementwise, Size: units.Size{Bytes: size}, Count: 4}
	}, probe.length)

	sideOf := map[int64]int64{}
	var operations []int64
	for _, side := range []int64{16, 128, 256, 512, 1024, 2048} {
		operations = append(operations, 2*side*side*side)
		sideOf[2*side*side*side] = side
	}
	curves.Matmul = s.curve(operations, func(count int64) workload.Step {
		side := sideOf[count]
		size := units.Size{Bytes: 4 * side * side, Shape: []int64{side, side}, DType: "float32"}
		return workload.Step{Op: workload.Kernel, Kind: workload.Matmul, Size: size}
	}, probe.length)
}
