package standin

import (
	"cmp"
	"slices"
	"time"

	"syncscope/gpu/timeline"
)

// partners is the scope's thread and those that share a stream with it, as autograd's does.
func (c *converter) partners() []bool {
	threads, streams := make([]bool, len(c.t.Threads)), make([]bool, len(c.t.Streams))
	threads[c.scope.Thread] = true
	for i := range c.t.Calls {
		if call := &c.t.Calls[i]; call.Thread == c.scope.Thread && call.Stream != timeline.None {
			streams[call.Stream] = true
		}
	}
	for i := range c.t.Calls {
		if call := &c.t.Calls[i]; call.Stream != timeline.None && streams[call.Stream] {
			threads[call.Thread] = true
		}
	}
	return threads
}

// collectWork takes work with no recorded launch as queued with the work before it.
func (c *converter) collectWork(threads []bool) {
	issuers := slices.Repeat([]int32{timeline.None}, len(c.t.Streams))
	var kernels []int32
	for i := range int32(len(c.t.Activities)) {
		activity := &c.t.Activities[i]
		if activity.Call != timeline.None {
			issuers[activity.Stream] = activity.Call
		}
		issuer := issuers[activity.Stream]
		switch {
		case c.t.Streams[activity.Stream].Device != c.scope.Device || activity.End <= c.scope.Start:
			continue
		case issuer != timeline.None && (!threads[c.t.Calls[issuer].Thread] || c.t.Calls[issuer].Start >= c.scope.End):
			continue
		case issuer != timeline.None && c.t.Calls[issuer].Start >= c.scope.Start:
			c.issued[issuer] = append(c.issued[issuer], i)
		case activity.Call == timeline.None && activity.Start >= c.scope.End:
			continue
		default:
			c.backlog[activity.Stream] = append(c.backlog[activity.Stream], i)
		}
		if c.done = max(c.done, activity.End); !activity.Kind.IsTransfer() {
			kernels = append(kernels, i)
		}
	}
	c.shares = shares(c.t, kernels)
}

// shares splits the GPU evenly among the streams whose kernels ran side by side.
func shares(t *timeline.Timeline, kernels []int32) map[int32]float64 {
	slices.SortStableFunc(kernels, func(a, b int32) int { return cmp.Compare(t.Activities[a].Start, t.Activities[b].Start) })
	busy, beside := map[int32]time.Duration{}, map[int32]time.Duration{}
	var longest *timeline.Activity
	for _, index := range kernels {
		kernel := &t.Activities[index]
		busy[kernel.Stream] += kernel.Duration()
		if longest != nil && longest.Stream != kernel.Stream {
			overlap := max(min(longest.End, kernel.End)-kernel.Start, 0)
			beside[kernel.Stream] += overlap
			beside[longest.Stream] += overlap
		}
		if longest == nil || kernel.End > longest.End {
			longest = kernel
		}
	}
	sharing := map[int32]float64{}
	for stream, overlap := range beside {
		if overlap > busy[stream]/10 {
			sharing[stream] = 1
		}
	}
	for stream := range sharing {
		sharing[stream] = float64(max(100/max(len(sharing), 2), 1)) / 100
	}
	return sharing
}
