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
	p, sizes := s.upTo(sizes, 4, func(size int64) [2]workload.Step { return [2]workload.Step{step(size), sync} })
	return pointsOf(p, sizes, cost)
}

// upTo runs two steps for each size in one workload. It leaves out the largest
// sizes if the GPU refuses them, and returns those that ran.
func (s *session) upTo(sizes []int64, iterations int, pair func(size int64) [2]workload.Step) (probe, []int64) {
	for {
		var steps []workload.Step
		for _, size := range sizes {
			both := pair(size)
			steps = append(steps, both[:]...)
		}
		p := s.run(repeated(iterations, steps...), 1)
		if len(sizes) == 1 || !s.forgive() {
			return p, sizes
		}
		sizes = sizes[:len(sizes)-1]
	}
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
	s.blockingCopies()
}

// blockingCopies finds what is left of a small blocking copy beside its transfer and the wake after it.
// That is less than an async call, whose last part runs while the transfer does.
func (s *session) blockingCopies() {
	const size = 4 << 10
	host, curves := &s.profile.Host, &s.profile.Curves
	up, down := transfer(workload.Upload, workload.Pinned, size), transfer(workload.Download, workload.Pinned, size)
	up.Async, down.Async = false, false
	up.Count, down.Count = inRow, inRow
	p := s.run(repeated(1, up, down), repeats)
	calls := p.callInRow(0, timeline.Copy) + p.callInRow(1, timeline.Copy)
	transfers := curves.PinnedUpload.At(size) + curves.PinnedDownload.At(size)
	host.BlockingCall = profile.Of((calls-transfers)/2 - (s.profile.Device.CopyLatency + host.Wake).Duration())
}

func (s *session) duplex() {
	const size, takingTurns = 32 << 20, 0.55
	device, curves := &s.profile.Device, &s.profile.Curves
	device.CopyEngines, device.UploadShare, device.DownloadShare = 1, 1, 1
	engines := 0
	if s.gpu != nil {
		engines = s.gpu.CopyEngines
	}
	if engines == 1 {
		return
	}
	both := s.run(repeated(16, on("up", transfer(workload.Upload, workload.Pinned, size)),
		on("down", transfer(workload.Download, workload.Pinned, size))), repeats)
	if s.err != nil {
		return
	}
	up, down := curves.PinnedUpload.At(size), curves.PinnedDownload.At(size)
	start, end := both.Extent()
	if engines == 0 && units.Ratio(16*max(up, down), end-start) < takingTurns {
		return
	}
	device.CopyEngines = 2
	device.UploadShare = min(units.Ratio(up, both.length(0)), 1)
	device.DownloadShare = min(units.Ratio(down, both.length(1)), 1)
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
