package account

import (
	"cmp"
	"math"
	"slices"
)

// The order of the columns within a step. It is the order in time wherever there is one.

// stepCell is a cell among those of all steps.
type stepCell struct {
	step int32
	cell
	minor bool // it makes way for the others, and they take no notice of it
}

func sortByTime(cells []cell) {
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.inStep.offset(), b.inStep.offset()) })
	// A call launches, waits and then copies. Means can hide that, as when a first pass has nothing to wait for.
	for from := len(cells) - 2; from >= 0; from-- {
		moving := cells[from]
		for to := len(cells) - 1; moving.cpu == Copy && to > from; to-- {
			if (cells[to].cpu == Wait || cells[to].cpu == Launch) && moving.mingles(cells[to]) {
				copy(cells[from:], cells[from+1:to+1])
				cells[to] = moving
				break
			}
		}
	}
	sortByData(cells)
}

// sortByData moves each cell ahead of those that it feeds.
func sortByData(cells []cell) {
	for _, gpu := range []Occupation{Computing, Overlapping, Uploading} {
		for from, moving := range cells {
			if to := slices.IndexFunc(cells[:from], moving.feeds); moving.gpu == gpu && to >= 0 {
				copy(cells[to+1:], cells[to:from])
				cells[to] = moving
			}
		}
	}
}

// feeds reports uploads that take turns with kernels and never come last, or kernels that take turns with downloads
// which never come first. So it goes when the CPU waits through several passes, and their means are then all alike.
func (a cell) feeds(b cell) bool {
	if a.cpu != b.cpu || !a.mingles(b) {
		return false
	}
	computes := func(c cell) bool { return c.gpu == Computing || c.gpu == Overlapping }
	if a.gpu == Uploading {
		return computes(b) && a.extent.end <= b.extent.end
	}
	return computes(a) && b.gpu == Downloading && a.extent.start <= b.extent.start
}

// mingles reports two cells whose times are spread through one another.
func (a cell) mingles(b cell) bool {
	return math.Abs(a.inStep.offset()-b.inStep.offset()) < max(a.inStep.spread(), b.inStep.spread())
}

// sortUnordered arranges the cells of many places, which have no order in time, so that few pieces are drawn:
// by the CPU's part, with the GPU's occupations running forwards and backwards in turn.
func sortUnordered(cells []cell) {
	typical := TypicalOrder()
	direction := map[Part]int{}
	next := 1
	for _, part := range typical {
		if slices.ContainsFunc(cells, func(c cell) bool { return c.cpu == part }) {
			direction[part] = next
			next = -next
		}
	}
	slices.SortFunc(cells, func(a, b cell) int {
		byPart := cmp.Compare(slices.Index(typical, a.cpu), slices.Index(typical, b.cpu))
		return cmp.Or(byPart, direction[a.cpu]*cmp.Compare(a.gpu, b.gpu))
	})
}

// TypicalOrder is the CPU's parts as a typical step has them.
func TypicalOrder() []Part { return []Part{Alloc, Work, Launch, Wait, Copy, Unexplained, Done} }

// takesTurns reports two cells of a step that are spread through one another, as kernels and the gaps between them are.
// Neither comes first, whatever their means say.
func (a stepCell) takesTurns(b stepCell) bool {
	if (a.cpu == Copy) != (b.cpu == Copy) { // a copy keeps the place that sortByTime gave it
		return false
	}
	if a.feeds(b.cell) || b.feeds(a.cell) {
		return false
	}
	return a.step == b.step && (a.cpu == Done) == (b.cpu == Done) && a.mingles(b.cell)
}

// tidy moves cells past those that they take turns with, for as long as that joins pieces of a bar.
// Otherwise the gaps between a model's kernels would gather anywhere, and look like a pause in the middle of them.
func tidy(cells []stepCell) {
	for moved := true; moved; {
		moved = false
		for from := range cells {
			moved = tryMoving(cells, from, 1) || tryMoving(cells, from, -1) || moved
		}
	}
}

// tryMoving moves a cell in one direction to the nearest place where the bars have fewer pieces, if there is one.
func tryMoving(cells []stepCell, from, direction int) bool {
	moving := cells[from]
	saved := breaksAround(cells, nearest(cells, from-1, -1), moving, nearest(cells, from+1, 1))
	for to := from + direction; to >= 0 && to < len(cells) && moving.takesTurns(cells[to]); to += direction {
		if cells[to].minor || breaksAround(cells, to, moving, nearest(cells, to+direction, direction)) >= saved {
			continue
		}
		for at := from; at != to; at += direction {
			cells[at] = cells[at+direction]
		}
		cells[to] = moving
		return true
	}
	return false
}

// nearest is the first cell in a direction that is not minor, or else an index past the end.
func nearest(cells []stepCell, at, direction int) int {
	for at >= 0 && at < len(cells) && cells[at].minor {
		at += direction
	}
	return at
}

// breaksAround is how many more pieces the bars have with a cell between two others than without it.
func breaksAround(cells []stepCell, one int, between stepCell, other int) int {
	switch inside := func(i int) bool { return i >= 0 && i < len(cells) }; {
	case inside(one) && inside(other):
		return breaks(cells[one], between) + breaks(between, cells[other]) - breaks(cells[one], cells[other])
	case inside(one):
		return breaks(cells[one], between)
	case inside(other):
		return breaks(between, cells[other])
	}
	return 0
}

// breaks is in how many of the CPU's and the GPU's bars two neighbours differ.
func breaks(a, b stepCell) (count int) {
	if a.cpu != b.cpu {
		count++
	}
	if a.gpu != b.gpu {
		count++
	}
	return count
}
