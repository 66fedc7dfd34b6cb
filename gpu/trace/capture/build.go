package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

const none = timeline.None

// builder holds a capture while it becomes a timeline.
type builder struct {
	*Capture
	out      *timeline.Timeline
	warnings []string

	calls    []call   // those that matter, by thread and then by start
	byThread [][]call // slices of calls
	issuer   []int32  // the call of each piece of Work, or none
	position []int32  // of each piece of Work on its stream
	queues   []queue  // for each stream
	places   table[place]
	passes   map[int64][]time.Duration // when each process began each of its steps
	waits    map[int64][]time.Duration // when each process made some stream wait, in order
	recorded map[Correlation]time.Duration
}

// Timeline uses the capture up. The warnings say what the file lacks.
func (c *Capture) Timeline(ctx context.Context) (t *timeline.Timeline, warnings []string, err error) {
	if err := c.CheckLimits(); err != nil {
		return nil, nil, err
	}
	b := &builder{Capture: c, out: &timeline.Timeline{}}
	if b.setClock(); len(c.Work) == 0 {
		return nil, nil, errors.New("the trace holds no GPU activity, so it cannot show where the GPU's time went. " + c.NoWorkHint)
	}
	for _, stage := range []func(){
		b.pairCalls, b.findSteps, b.placeCalls, b.joinCopySyncs, b.fillQueues, b.decideBlocking, b.findStartup, b.findJoins,
		b.nameCalls, b.emit, b.describe,
	} {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		stage()
	}
	if err := b.out.Check(); err != nil {
		return nil, nil, fmt.Errorf("the trace is damaged: %w", err)
	}
	return b.out, b.warnings, nil
}

func (b *builder) text(name int32) string { return b.names.rows[name] }

// setClock makes the first record time zero. It drops records that lie days
// from the rest: CUPTI writes a zero where it failed to take a timestamp.
func (b *builder) setClock() {
	const farthest = 100 * time.Hour
	if len(b.Work) == 0 {
		return
	}
	slices.SortStableFunc(b.Work, func(x, y Work) int { return cmp.Compare(x.Start, y.Start) })
	middle := b.Work[len(b.Work)/2].Start
	origin := middle
	stray := func(s Span) bool {
		if s.Start < middle-farthest || s.End > middle+farthest || s.End < s.Start {
			return true
		}
		origin = min(origin, s.Start)
		return false
	}
	before := len(b.Work) + len(b.Calls)
	b.Work = slices.DeleteFunc(b.Work, func(w Work) bool { return stray(w.Span) })
	b.Calls = slices.DeleteFunc(b.Calls, func(c Call) bool { return stray(c.Span) })
	b.Regions = slices.DeleteFunc(b.Regions, func(r Region) bool { return stray(r.Span) })
	b.Overheads = slices.DeleteFunc(b.Overheads, func(o Overhead) bool { return stray(o.Span) })
	if dropped := before - len(b.Work) - len(b.Calls); dropped > 0 {
		b.warnings = append(b.warnings, "Left out "+units.Plural(dropped, "record")+" with impossible times.")
	}
	shift(b.Work, origin)
	shift(b.Calls, origin)
	shift(b.Regions, origin)
	shift(b.Overheads, origin)
}

func (s *Span) rebase(origin time.Duration) { s.Start, s.End = s.Start-origin, s.End-origin }

func shift[T any, P interface {
	*T
	rebase(time.Duration)
}](rows []T, origin time.Duration) {
	for i := range rows {
		P(&rows[i]).rebase(origin)
	}
}

// describe names the devices, and the streams that ran anything.
func (b *builder) describe() {
	var used []int32
	var devices []int64
	for i := range b.queues {
		if len(b.queues[i].work) > 0 {
			used, devices = append(used, int32(i)), append(devices, b.streams.rows[i].Device)
		}
	}
	slices.Sort(devices)
	devices = slices.Compact(devices)
	for _, device := range devices {
		name := b.deviceName(device)
		if len(devices) > 1 {
			name = fmt.Sprintf("GPU %d: %s", device, name)
		}
		b.out.Devices = append(b.out.Devices, name)
	}
	b.out.Source = timeline.Source{Origin: timeline.Imported, Device: b.deviceName(devices[0]), Details: b.Details}
	if len(devices) > 1 {
		b.out.Source.Details = append([]string{units.Plural(len(devices), "GPU")}, b.Details...)
	}
	b.describeStreams(used, devices)
	if len(b.calls) == 0 {
		b.warnings = append(b.warnings, "The trace holds no CUDA API calls, so it cannot show what the CPU waited for.")
	}
}

// deviceName falls back on any name: ROCm numbers devices one way in events and another in the header.
func (b *builder) deviceName(device int64) string {
	name := b.DeviceNames[device]
	if name == "" {
		for _, other := range b.DeviceNames {
			name = max(name, other)
		}
	}
	return cmp.Or(b.text(b.Name(name)), "unnamed GPU")
}

func (b *builder) describeStreams(used []int32, devices []int64) {
	ids := b.streams.rows
	slices.SortFunc(used, func(x, y int32) int {
		return cmp.Or(cmp.Compare(ids[x].Device, ids[y].Device), cmp.Compare(ids[x].Process, ids[y].Process), cmp.Compare(ids[x].Stream, ids[y].Stream))
	})
	shared := slices.ContainsFunc(used, func(s int32) bool { return ids[s].Process != ids[used[0]].Process })
	renumbered := slices.Repeat([]int32{none}, len(ids))
	for at, stream := range used {
		id := ids[stream]
		name := strconv.FormatInt(id.Stream, 10)
		if shared {
			name += fmt.Sprintf(" of process %d", id.Process)
		}
		renumbered[stream] = int32(at)
		b.out.Streams = append(b.out.Streams, timeline.Stream{Name: name, Device: int32(slices.Index(devices, id.Device)),
			Legacy: b.kinds[id] == Legacy, Blocking: b.kinds[id] == Blocking})
	}
	for i := range b.out.Activities {
		b.out.Activities[i].Stream = renumbered[b.out.Activities[i].Stream]
	}
	for i := range b.out.Calls {
		if call := &b.out.Calls[i]; call.Stream != none {
			call.Stream = renumbered[call.Stream]
		}
	}
}
