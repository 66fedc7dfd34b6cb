package capture

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"syncscope/gpu/timeline"
)

// sortedByThread sorts rows by thread, and then by a comparison. Each thread's mostly come in order,
// so dealing them out is far quicker than sorting them together.
func sortedByThread[T any](rows []T, threads int, threadOf func(*T) int32, compare func(x, y T) int) []T {
	starts := make([]int, threads+1)
	grouped := true
	for i := range rows {
		starts[threadOf(&rows[i])+1]++
		grouped = grouped && (i == 0 || threadOf(&rows[i-1]) <= threadOf(&rows[i]))
	}
	for thread := range threads {
		starts[thread+1] += starts[thread]
	}
	if !grouped {
		dealt, next := make([]T, len(rows)), slices.Clone(starts)
		for i := range rows {
			thread := threadOf(&rows[i])
			dealt[next[thread]] = rows[i]
			next[thread]++
		}
		rows = dealt
	}
	for thread := range threads {
		slices.SortFunc(rows[starts[thread]:starts[thread+1]], compare)
	}
	return rows
}

func (b *builder) isAutograd(thread int32) bool {
	count := 0
	for i := range b.byThread[thread] {
		if b.byThread[thread][i].backward {
			count++
		}
	}
	return 4*count > 3*len(b.byThread[thread])
}

// weightOf is a thread's claim to be the one that runs the program. The user's code outweighs any
// number of calls, such as those with which a library's threads compile and tune.
func (b *builder) weightOf(thread int32) int {
	calls := b.byThread[thread]
	if len(b.where) == 1 || b.autograd[thread] {
		return len(calls)
	}
	for i := range calls {
		if shown := b.where[calls[i].Stack].shown; shown != 0 && !b.frameAt(shown).Library {
			return MaxEvents + len(calls)
		}
	}
	return len(calls)
}

// listThreads names the threads that made calls: in each process, the one that ran the loop comes first.
func (b *builder) listThreads() (threads []int32) {
	weight := make([]int, len(b.byThread))
	for thread, calls := range b.byThread {
		if weight[thread] = b.weightOf(int32(thread)); len(calls) > 0 {
			threads = append(threads, int32(thread))
		}
	}
	for _, r := range b.out.Ranges {
		if r.Step {
			weight[r.Thread] = math.MaxInt
		}
	}
	slices.SortStableFunc(threads, func(x, y int32) int {
		return cmp.Or(cmp.Compare(b.process(x), b.process(y)), cmp.Compare(weight[y], weight[x]))
	})
	rows := make([]int32, len(b.byThread)) // a range of a thread with no calls goes to the first
	for row, thread := range threads {
		id := b.threads.rows[thread]
		name := fmt.Sprintf("thread %d", id.Thread)
		if b.process(threads[0]) != b.process(threads[len(threads)-1]) {
			name += fmt.Sprintf(" of process %d", id.Process)
		}
		facts := timeline.Thread{Number: id.Thread, Process: b.processes.add(id.Process), Autograd: b.isAutograd(thread)}
		if facts.Autograd {
			name += " (autograd)"
		}
		b.out.Facts.Threads = append(b.out.Facts.Threads, facts)
		rows[thread], b.out.Threads = int32(row), append(b.out.Threads, name)
	}
	if len(threads) == 0 {
		b.out.Threads = []string{"no recorded thread"}
		b.out.Facts.Threads = []timeline.Thread{{}}
	}
	for i := range b.out.Ranges {
		b.out.Ranges[i].Thread = rows[b.out.Ranges[i].Thread]
	}
	return threads
}
