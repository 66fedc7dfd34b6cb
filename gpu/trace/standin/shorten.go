package standin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/workload"
)

// workload writes the items as few steps.
func (c *converter) workload() workload.Workload {
	w := workload.New("")
	w.LaunchBlocking = c.blocks
	for i, stream := range c.t.Streams {
		if name := c.streamName(int32(i)); stream.Blocking && slices.ContainsFunc(c.items, func(it item) bool { return it.Stream == name }) {
			w.BlockingStreams = append(w.BlockingStreams, name)
		}
	}
	items, iterations := fold(c.withEvents())
	w.Iterations = iterations
	// Detail finer than this changes no answer.
	m := merger{grain: (c.done - c.scope.Start) / time.Duration(100*iterations), launch: c.profile.Host.Launch.Duration()}
	for _, next := range items {
		m.add(next)
	}
	w.Steps = m.steps
	numberNamesakes(w.Steps)
	return w
}

// numberNamesakes tells apart the kernel steps that share a label, so that a finding points at one of them.
func numberNamesakes(steps []workload.Step) {
	namesakes := map[string][]int{}
	for i, step := range steps {
		if step.Op == workload.Kernel {
			namesakes[step.Label] = append(namesakes[step.Label], i)
		}
	}
	for label, indices := range namesakes {
		for n := 0; len(indices) > 1 && n < len(indices); n++ {
			steps[indices[n]].Label = fmt.Sprintf("%s #%d", label, n+1)
		}
	}
}

// withEvents adds a record and a wait for each order between streams.
func (c *converter) withEvents() []item {
	owner := map[int32]int{}
	for i := range c.items {
		for _, activity := range c.items[i].work {
			owner[activity] = i
		}
	}
	events, waits := map[int]string{}, map[int][]string{}
	eventAfter := func(i int) string {
		if events[i] == "" {
			events[i] = fmt.Sprintf("e%d", len(events)+1)
		}
		return events[i]
	}
	for _, join := range c.t.Joins {
		held, heldInScope := owner[join.Activity]
		if holder, inScope := owner[join.After]; inScope && heldInScope && holder < held && !join.Implicit {
			waits[held] = append(waits[held], eventAfter(holder))
		}
	}
	for i := range c.items {
		if holder, inScope := owner[c.items[i].awaits]; inScope && holder < i {
			c.items[i].Event = eventAfter(holder)
		}
	}
	var all []item
	for i, next := range c.items {
		for _, event := range waits[i] {
			all = append(all, item{Step: workload.Step{Op: workload.Wait, Label: "wait for " + event, Event: event, Stream: next.Stream}})
		}
		if all = append(all, next); events[i] != "" {
			all = append(all, item{Step: workload.Step{Op: workload.Record, Label: "record " + events[i], Event: events[i], Stream: next.Stream}})
		}
	}
	return all
}

func alike(a, b *item) bool {
	return a.Op == b.Op && a.Label == b.Label && a.Stream == b.Stream && a.Size.Bytes == b.Size.Bytes && a.Async == b.Async && a.Event == b.Event
}

// fold turns a loop with a copy or a sync in it into iterations of its mean
// pass. What follows the loop runs in the last iteration only.
func fold(items []item) (folded []item, iterations int) {
	const fewestPasses, longestPass, longestTail = 4, 2000, 4
	shortest := 1 + slices.IndexFunc(items, func(i item) bool { return i.Op != workload.Kernel })
	effort := 20 * len(items) // a near-loop would else be compared again for every multiple of its length
	for period := max(shortest, 1); period <= min(len(items)/fewestPasses, longestPass) && effort > 0; period++ {
		length := period
		for length < len(items) && alike(&items[length], &items[length-period]) {
			length++
		}
		passes := length / period
		effort -= length - period
		tail := items[passes*period:]
		if passes < fewestPasses || len(tail) > longestTail {
			continue
		}
		for i := range period {
			folded = append(folded, meanOf(items[i:passes*period], period))
		}
		for _, last := range tail {
			last.Every = passes
			folded = append(folded, last)
		}
		return folded, passes
	}
	return items, 1
}

func meanOf(items []item, stride int) item {
	mean, count := items[0], time.Duration(1)
	for i := stride; i < len(items); i, count = i+stride, count+1 {
		mean.Time, mean.Host, mean.lead = mean.Time+items[i].Time, mean.Host+items[i].Host, mean.lead+items[i].lead
	}
	mean.Time, mean.Host, mean.lead = mean.Time/count, mean.Host/count, mean.lead/count
	return mean
}

// merger writes items as steps, and a run of launches as a few steps with counts.
type merger struct {
	grain, launch time.Duration
	steps         []workload.Step
	run           []item
	owed          time.Duration // host time too short for a step of its own, so far
}

func (m *merger) add(next item) {
	const longestLaunch = 300 * time.Microsecond // a longer lead is other work than launching
	m.owed += next.lead
	launching := next.Op == workload.Kernel && m.owed <= max(m.grain, longestLaunch)
	if len(m.run) > 0 && (!launching || next.Stream != m.run[0].Stream || next.Every != m.run[0].Every ||
		m.run[0].Label == backlogLabel) {
		m.split(m.run)
		m.run = nil
	}
	if !launching && m.owed > m.grain/2 {
		m.steps = append(m.steps, workload.Step{Op: workload.Host, Label: cmp.Or(next.leadLabel, hostLabel), Time: rounded(m.owed), Every: next.Every})
		m.owed = 0
	}
	switch last := len(m.steps) - 1; {
	case next.Op == workload.Kernel:
		next.Host, m.owed = next.Host+m.owed, 0
		m.run = append(m.run, next)
	case next.Op == workload.Host: // only carries the last lead
	case last >= 0 && alike(&item{Step: m.steps[last]}, &next) && m.steps[last].Every == next.Every:
		m.steps[last].Count = m.steps[last].Repeats() + 1
	default:
		m.steps = append(m.steps, next.Step)
	}
}

// split cuts a run where its mean would misplace the most time, until none is off by much.
func (m *merger) split(run []item) {
	var kernels, host time.Duration
	for i := range run {
		kernels, host = kernels+run[i].Time, host+run[i].Host
	}
	count := time.Duration(len(run))
	kernels, host = kernels/count, host/count
	cut, worst := 0, 3*m.grain
	var kernelsOff, hostOff time.Duration
	for i := range run[:len(run)-1] {
		kernelsOff, hostOff = kernelsOff+run[i].Time-kernels, hostOff+run[i].Host-host
		if off := max(kernelsOff.Abs(), hostOff.Abs()); off > worst {
			cut, worst = i+1, off
		}
	}
	if cut > 0 {
		m.split(run[:cut])
		m.split(run[cut:])
		return
	}
	step := run[0].Step
	step.Label, step.Time, step.Host = runLabel(run), rounded(max(kernels, 1)), rounded(host)
	if step.Host <= m.launch {
		step.Host = 0
	}
	if len(run) > 1 {
		step.Count = len(run)
	}
	m.steps = append(m.steps, step)
}

// runLabel names the ops that took the GPU longest.
func runLabel(run []item) string {
	const named = 2
	times := map[string]time.Duration{}
	for i := range run {
		times[run[i].Label] += run[i].Time
	}
	labels := slices.SortedFunc(maps.Keys(times), func(a, b string) int { return cmp.Or(cmp.Compare(times[b], times[a]), cmp.Compare(a, b)) })
	if len(labels) > named {
		return fmt.Sprintf("%s + %d ops", labels[0], len(labels)-1) // sentences join these labels with "and"
	}
	return strings.Join(labels, ", ")
}

// rounded keeps three digits, as a person would type.
func rounded(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}
