package calibrate

import (
	"slices"
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// Probes of pageable copies. A download's rate hardly depends on the CPU's caches, and an upload's can double.

var (
	// A download of part of a cache line takes longer, so two of the sizes are not round.
	smallSizes  = []int64{4, 24, 600, 4 << 10, 16 << 10, 32 << 10, 64 << 10}
	middleSizes = []int64{256 << 10, 1 << 20, 3 << 19, 2 << 20, 4 << 20, 6 << 20, 8 << 20, 12 << 20, 16 << 20, 32 << 20}
	largeSizes  = slices.Concat(middleSizes, []int64{128 << 20})
	// A server's cache can hold over 100 MB.
	cachedSizes = slices.Concat(middleSizes, []int64{64 << 20, 128 << 20})
)

func pageableUpload(size int64) workload.Step {
	return transfer(workload.Upload, workload.Pageable, size)
}

func (s *session) pageableCopies() {
	curves, call := &s.profile.Curves, callOf(timeline.Copy)
	large := s.curve(largeSizes, copies(workload.Download, workload.Pageable), call)
	curves.PageableDownload = slices.Concat(s.smallCopies(workload.Download), large)
	curves.FreshUpload = s.curve(fewSizes, copies(workload.Upload, workload.Fresh), call)
	curves.FreshDownload = s.curve(fewSizes, copies(workload.Download, workload.Fresh), call)

	small := s.smallCopies(workload.Upload)
	uncached := s.curve(largeSizes, pageableUpload, call) // each source is pushed out by the others
	curves.PageableUpload = slices.Concat(small, uncached)
	s.profile.Cache.Upload = slices.Concat(small, s.cachedUploads(uncached))
	s.profile.Cache.Fades = s.fading()
}

// smallCopies makes each size in a row, which is where their cost matters.
func (s *session) smallCopies(op workload.Op) profile.Curve {
	var steps []workload.Step
	for _, size := range smallSizes {
		row := transfer(op, workload.Pageable, size)
		row.Count = inRow
		steps = append(steps, row, sync)
	}
	return pointsOf(s.run(repeated(1, steps...), 3), smallSizes, func(p probe, step int) time.Duration {
		return p.callInRow(step, timeline.Copy)
	})
}

// cachedUploads repeats one upload of each size, up to the first that gains next to nothing by it.
func (s *session) cachedUploads(uncached profile.Curve) (cached profile.Curve) {
	const noGain, alwaysFits = 0.85, 1 << 20
	for _, size := range cachedSizes {
		if size > uncached[len(uncached)-1].Size {
			break
		}
		iterations := int(min(max(48<<20/size, 3), 32))
		took := profile.Of(s.run(repeated(iterations, pageableUpload(size)), 1).call(0, timeline.Copy))
		slow := profile.Of(uncached.At(size))
		cached = append(cached, profile.Point{Size: size, Time: min(took, slow)})
		if size > alwaysFits && took > noGain*slow {
			break
		}
	}
	return cached
}

// fading sees how much of the gain is lost in a pause.
func (s *session) fading() profile.Micros {
	const size, pause, leastLost = 1 << 20, 2 * time.Millisecond, 0.01
	after := s.run(repeated(16, workload.Step{Op: workload.Host, Time: pause}, pageableUpload(size)), 1)
	cached := s.profile.Cache.Upload.At(size)
	lost := units.Ratio(after.call(1, timeline.Copy)-cached, s.profile.Curves.PageableUpload.At(size)-cached)
	return profile.Of(pause) / profile.Micros(min(max(lost, leastLost), 1))
}

// staging finds the largest upload that returns while a kernel is ahead of it, which fills both slots.
func (s *session) staging() {
	sizes := []int64{256 << 10, 512 << 10, 1 << 20, 2 << 20, 4 << 20, 8 << 20}
	var steps []workload.Step
	for _, size := range sizes {
		upload := pageableUpload(size)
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
