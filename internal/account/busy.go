package account

import (
	"cmp"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

type interval struct{ start, end time.Duration }

func (i interval) compare(other interval) int { return cmp.Compare(i.start, other.start) }

// busy is a union of intervals that answers "how much of this range?" by bisection.
type busy struct {
	intervals []interval
	before    []time.Duration // the total length of the intervals before each
}

// newBusy takes over its argument, which is in order of start.
func newBusy(intervals []interval) busy {
	merged := intervals[:0]
	for _, next := range intervals {
		if last := len(merged) - 1; last >= 0 && next.start <= merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	before := make([]time.Duration, len(merged)+1)
	for i, each := range merged {
		before[i+1] = before[i] + each.end - each.start
	}
	return busy{merged, before}
}

// from is the index of the first interval that is not over at t.
func (b busy) from(t time.Duration) int {
	return sort.Search(len(b.intervals), func(i int) bool { return b.intervals[i].end > t })
}

func (b busy) until(t time.Duration) time.Duration {
	i := b.from(t)
	if i < len(b.intervals) && b.intervals[i].start < t {
		return b.before[i] + t - b.intervals[i].start
	}
	return b.before[i]
}

func (x *Index) computeOn(device int32) busy {
	t := x.Timeline
	var kernels []interval
	for _, i := range x.ByStart {
		if a := &t.Activities[i]; a.Kind == timeline.Kernel && !a.Collective && t.Streams[a.Stream].Device == device {
			kernels = append(kernels, interval{a.Start, a.End})
		}
	}
	return newBusy(kernels)
}

func (b busy) within(start, end time.Duration) time.Duration {
	return b.until(max(start, end)) - b.until(start)
}

func (b busy) absent(start, end time.Duration) time.Duration {
	return max(end-start, 0) - b.within(start, end)
}

// deviceBusy is when one device ran kernels (memsets too), transfers, or either.
type deviceBusy struct {
	kernels, transfers, either busy
	compute                    busy // kernels but for collectives; where there are any, not memsets either
	collectives                busy
	uploads, downloads         busy
}

func (x *Index) busyDevices() []deviceBusy {
	t := x.Timeline
	kernels, copies := make([][]interval, len(t.Devices)), make([][]interval, len(t.Devices))
	collectives := make([][]interval, len(t.Devices))
	uploads, downloads := make([][]interval, len(t.Devices)), make([][]interval, len(t.Devices))
	kernels[0] = make([]interval, 0, len(t.Activities))
	for _, i := range x.ByStart {
		activity := &t.Activities[i]
		into := kernels
		switch {
		case activity.Kind == timeline.Upload:
			into = uploads
		case activity.Kind == timeline.Download:
			into = downloads
		case activity.Kind.IsTransfer():
			into = copies
		case activity.Collective:
			into = collectives
		}
		device := t.Streams[activity.Stream].Device
		into[device] = append(into[device], interval{activity.Start, activity.End})
	}
	devices := make([]deviceBusy, len(t.Devices))
	for i := range devices {
		d := &devices[i]
		d.uploads, d.downloads = newBusy(uploads[i]), newBusy(downloads[i])
		d.kernels, d.transfers = newBusy(kernels[i]), d.uploads.with(d.downloads).with(newBusy(copies[i]))
		d.either = d.kernels.with(d.transfers)
		d.compute, d.collectives = d.kernels, newBusy(collectives[i])
		if len(collectives[i]) > 0 {
			d.compute = x.computeOn(int32(i))
			d.kernels = d.kernels.with(d.collectives)
			d.either = d.kernels.with(d.transfers)
		}
	}
	return devices
}

func (b busy) with(other busy) busy {
	return newBusy(mergeSorted(b.intervals, other.intervals, interval.compare))
}

// rivals is the work that competes with an activity for the same hardware.
func (x *Index) rivals(activity *timeline.Activity) busy {
	device := &x.devices[x.Timeline.Streams[activity.Stream].Device]
	if activity.Kind.IsTransfer() {
		return device.transfers
	}
	return device.kernels
}

func (d deviceBusy) bar(start, end time.Duration) GPU {
	kernels, transfers, either := d.kernels.within(start, end), d.transfers.within(start, end), d.either.within(start, end)
	return GPU{Kernel: either - transfers, Copy: either - kernels, Both: kernels + transfers - either, Idle: end - start - either}
}

// Idle is how long a device ran nothing within a range.
func (x *Index) Idle(device int32, start, end time.Duration) time.Duration {
	return x.devices[device].either.absent(start, end)
}

// endOr is when the last interval ended, or the given time if that is later.
func (b busy) endOr(at time.Duration) time.Duration {
	if len(b.intervals) == 0 {
		return at
	}
	return max(at, b.intervals[len(b.intervals)-1].end)
}
