package account

import (
	"cmp"
	"slices"

	"syncscope/gpu/timeline"
	"syncscope/internal/order"
)

// byStart merges the streams, which are mostly in order each, as that is far quicker than sorting them together.
func byStart(t *timeline.Timeline) []int32 {
	sooner := func(a, b int32) int {
		if x, y := t.Activities[a].Start, t.Activities[b].Start; x != y {
			return cmp.Compare(x, y)
		}
		return cmp.Compare(a, b)
	}
	all := make([]int32, len(t.Activities))
	for i := range all {
		all[i] = int32(i)
	}
	if slices.IsSortedFunc(all, sooner) {
		return all
	}
	lists := order.ByStream(t)
	for _, list := range lists {
		slices.SortFunc(list, sooner)
	}
	for len(lists) > 1 {
		lists = append(lists[2:], mergeSorted(lists[0], lists[1], sooner))
	}
	return lists[0]
}

func mergeSorted[T any](a, b []T, compare func(T, T) int) []T {
	merged := make([]T, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if compare(b[0], a[0]) < 0 {
			a, b = b, a
		}
		merged, a = append(merged, a[0]), a[1:]
	}
	return append(append(merged, a...), b...)
}
