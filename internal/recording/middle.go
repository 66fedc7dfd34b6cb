package recording

import (
	"slices"
	"sort"

	"syncscope/gpu/trace/capture"
)

// Calls is how many the recording holds.
func (r *Recording) Calls() (count int) {
	for _, p := range r.working() {
		count += len(p.calls)
	}
	return count
}

// Middle returns the stretch in the middle of the run that holds about some number of calls,
// as if --skip and --for had chosen it. It returns the whole run if that stretch would lack one of a job's ranks.
func (r *Recording) Middle(calls int) *Recording {
	all := r.Calls()
	if all <= calls {
		return r
	}
	busiest := slices.MaxFunc(r.working(), func(a, b *process) int { return len(a.calls) - len(b.calls) }).calls
	margin := (len(busiest) - len(busiest)*calls/all) / 2
	window := capture.Span{Start: busiest[margin].End, End: busiest[len(busiest)-1-margin].End}

	part := *r
	part.processes = nil
	for _, p := range r.processes {
		part.processes = append(part.processes, p.within(window))
	}
	if !slices.Equal(part.Ranks(), r.Ranks()) {
		return r
	}
	return &part
}

// within relies on the order of the calls, which is that of their ends.
func (p *process) within(window capture.Span) *process {
	from := sort.Search(len(p.calls), func(i int) bool { return p.calls[i].End >= window.Start })
	to := max(from, sort.Search(len(p.calls), func(i int) bool { return p.calls[i].End > window.End }))
	part := *p
	part.calls = p.calls[from:to]
	part.targets = kept(p.targets, func(t *target) bool { return t.call >= from && t.call < to })
	for i := range part.targets {
		part.targets[i].call -= from
	}

	var lastCall uint32
	for i := range part.calls {
		lastCall = max(lastCall, part.calls[i].correlation)
	}
	part.work = kept(p.work, func(w *work) bool {
		queuedInTime := w.correlation <= lastCall && (w.correlation != 0 || w.Start <= window.End)
		return queuedInTime && w.End >= window.Start
	})
	part.samples = kept(p.samples, func(s *sample) bool { return s.at >= window.Start && s.at <= window.End })
	part.marks = kept(p.marks, func(m *mark) bool { return m.at >= window.Start && m.at <= window.End })
	part.overheads = kept(p.overheads, func(o *overhead) bool { return o.Start >= window.Start && o.End <= window.End })
	return &part
}

func kept[T any](all []T, keep func(*T) bool) (some []T) {
	for i := range all {
		if keep(&all[i]) {
			some = append(withRoom(some), all[i])
		}
	}
	return some
}
