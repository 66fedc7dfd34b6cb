package calibrate

import (
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// Probes of fixed costs.

const (
	short   = 10 * time.Microsecond
	repeats = 5
	inRow   = 200 // small calls
)

func kernel(length time.Duration, count int) workload.Step {
	return workload.Step{Op: workload.Kernel, Time: length, Count: count}
}

func transfer(op workload.Op, memory workload.Memory, bytes int64) workload.Step {
	step := workload.Step{Op: op, Size: units.Size{Bytes: bytes}}
	if op.CrossesLink() {
		step.Memory, step.Async = memory, memory == workload.Pinned
	}
	return step
}

func on(stream string, step workload.Step) workload.Step {
	step.Stream = stream
	return step
}

var sync = workload.Step{Op: workload.Sync}

// headStart keeps the GPU busy while the host queues the steps after it, so
// that the gaps between them are the device's own.
var headStart = kernel(5*time.Millisecond, 1)

func (s *session) launches() {
	host, device := &s.profile.Host, &s.profile.Device
	queued := s.run(repeated(1, headStart, kernel(short, 600)), repeats)
	device.KernelGap, device.KernelExtra = queued.gap(1), profile.Of(queued.length(1)-short)

	row := s.run(repeated(1, kernel(time.Nanosecond, 3000)), 2*repeats+1)
	host.Launch = profile.Of(row.callInRow(0, timeline.Launch))

	alone := s.run(repeated(200, kernel(short, 1), sync, sync), repeats)
	device.KernelLatency, host.Wake, host.Sync = alone.latency(0), alone.wake(0), profile.Of(alone.call(2, timeline.Sync))

	const flood = 4000
	full := s.run(repeated(1, kernel(50*time.Millisecond, 1), kernel(time.Nanosecond, flood)), 1)
	host.QueueDepth = flood
	for i, call := range full.Calls {
		if call.End > full.Activities[0].End {
			host.QueueDepth = max(i, 1)
			break
		}
	}
}

func (s *session) graphs() {
	const few, many = 10, 500
	replays := func(kernels int) probe {
		w := repeated(12, kernel(short, 1), kernel(short, kernels-1))
		w.Graph = true
		return s.run(w, 3)
	}
	small, large := replays(few), replays(many)
	host, device := &s.profile.Host, &s.profile.Device
	device.ReplayGap, device.GraphGap = large.gap(0), large.gap(1)
	host.GraphLaunch = profile.Of(small.call(0, timeline.Launch))
	host.GraphNode = profile.Of((large.call(0, timeline.Launch) - small.call(0, timeline.Launch)) / (many - few))
}

func (s *session) streams() {
	host, device := &s.profile.Host, &s.profile.Device
	record := func(stream, event string) workload.Step {
		return workload.Step{Op: workload.Record, Stream: stream, Event: event}
	}
	wait := func(stream, event string) workload.Step {
		return workload.Step{Op: workload.Wait, Stream: stream, Event: event}
	}
	relay := s.run(repeated(100, on("a", kernel(5*short, 1)), record("a", "a done"), wait("b", "a done"),
		on("b", kernel(5*short, 1)), record("b", "b done"), wait("a", "b done")), repeats)
	device.Join = relay.gap(3)
	host.Record, host.Wait = profile.Of(relay.call(1, timeline.Enqueue)), profile.Of(relay.call(2, timeline.Enqueue))

	up, down := transfer(workload.Upload, workload.Pinned, 1<<20), transfer(workload.Download, workload.Pinned, 1<<20)
	mixed := s.run(repeated(50, up, up, kernel(5*short, 1), down, down, kernel(5*short, 1)), repeats)
	device.KernelToCopy = (mixed.gap(0) + mixed.gap(3)) / 2
	device.CopyGap = (mixed.gap(1) + mixed.gap(4)) / 2
	device.CopyToKernel = (mixed.gap(2) + mixed.gap(5)) / 2
	host.CopyCall = profile.Of((mixed.call(1, timeline.Copy) + mixed.call(3, timeline.Copy)) / 2)

	busy := func(op workload.Op) probe {
		long := on("copy", transfer(op, workload.Pinned, 64<<20))
		long.Count = 4
		return s.run(repeated(1, long, on("work", kernel(5*short, 1)), on("work", kernel(5*short, 60))), 3)
	}
	device.BusyLinkGap = (busy(workload.Upload).gap(2) + busy(workload.Download).gap(2)) / 2

	alone := s.run(repeated(100, up, sync, down, sync, transfer(workload.Copy, "", 1<<20), sync), repeats)
	device.CopyLatency = (alone.latency(0) + alone.latency(2)) / 2
	host.DeviceCopy = profile.Of(alone.call(4, timeline.Copy))
}

func (s *session) startup() {
	w := repeated(1, kernel(short, 1))
	w.Cold = true
	if calls := s.run(w, 1).Calls; len(calls) > 0 {
		host := &s.profile.Host
		host.Driver, host.Context, host.Module = profile.Of(calls[0].Duration()), profile.Of(calls[1].Duration()), profile.Of(calls[2].Duration())
	}
}
