//go:build cuda

package cuda

import (
	"cmp"
	"errors"
	"time"

	"gorgonia.org/cu"

	"syncscope/gpu/device"
	"syncscope/gpu/measure"
	"syncscope/gpu/program"
	"syncscope/gpu/timeline"
	"syncscope/gpu/worker"
)

// run executes the program once, between two fixes of the GPU's clocks.
func (r *rig) run() (*worker.Measurement, error) {
	t := r.program.NewTimeline(timeline.Source{})
	if err := r.prepareRun(); err != nil {
		return nil, failed("preparing a run", err)
	}
	if err := r.rest(); err != nil {
		return nil, failed("preparing a run", err)
	}
	defer func() {
		if rest := measure.Rest(r.program, r.info); rest > 0 {
			r.restedAt = r.now() + rest
		}
	}()
	var timer, events measure.ClockMap
	if err := r.fixClocks(&timer.First, &events.First, &r.before); err != nil {
		return nil, err
	} else if err := r.execute(t.Calls); err != nil {
		return nil, err
	} else if err := r.fixClocks(&timer.Last, &events.Last, &r.after); err != nil {
		return nil, err
	}
	r.placeStartup(t.Calls)
	if err := cmp.Or(r.readStamps(t, timer), r.readEvents(t, events)); err != nil {
		return nil, failed("reading the GPU's times", err)
	}
	r.placeMoves(t)
	measure.BoundPageable(t, r.queuedAt)
	r.eventCosts.TrimPinned(t, r.queuedAt)
	measure.Reconcile(t)

	m := worker.TimesOf(t)
	m.Clock = device.Clock{Uncertainty: max(events.First.Uncertainty, events.Last.Uncertainty)}
	switch r.timing {
	case worker.Stamps:
		m.Clock = device.Clock{Stamps: true, Tick: r.timerTick, DriftPPM: 1e6 * timer.Drift(), Offset: timer.First.Device,
			Uncertainty: max(timer.First.Uncertainty, timer.Last.Uncertainty)}
		m.Warnings = append(m.Warnings, measure.TickWarnings(t, r.timerTick)...)
	case worker.Events:
		m.Warnings = append(m.Warnings, "Events timed the kernels, because this GPU's own timer was not used. "+
			"That adds a few microseconds to each, and a graph's time is shared out among its kernels.")
	case worker.Untimed:
	}
	return m, failed("checking the data", r.checkWrites(m.Data))
}

// rest lets the driver finish with the memory that the last run freed. The next
// allocation then takes all of that back, and must not be a timed one.
func (r *rig) rest() error {
	const ownPages = 16 << 20 // a small one is cut from a block that the driver keeps
	const warmUps = 8         // the first few after a pause are slow
	if r.restedAt == 0 {
		return nil
	}
	r.spinUntil(r.restedAt) // after a sleep, the CPU is slow for several milliseconds
	r.restedAt = 0
	for range warmUps {
		address, err := allocDevice(ownPages)
		if err == nil {
			err = cu.MemFree(address)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *rig) prepareRun() (err error) {
	if err := r.resetMemory(); err != nil {
		return err
	}
	if r.freshBytes > 0 {
		r.fresh, err = mapPages(r.freshBytes)
	}
	return cmp.Or(err, cu.MemsetD8(r.stamps, 0, r.zeroed), cu.Synchronize())
}

func (r *rig) fixClocks(timer, events *measure.Fix, using *[eventRounds]cu.Event) (err error) {
	const tries = 3
	for try := 0; r.timerWorks && try < tries && (try == 0 || errors.Is(err, errNoAnswer)); try++ {
		*timer, err = r.fixTimer()
	}
	if err == nil {
		*events, err = r.fixEvents(using)
	}
	return failed("reading the GPU's clocks", err)
}

// placeStartup puts a cold run's start-up just before its first step. The time
// between the two went into this rig, which the workload did not ask for.
func (r *rig) placeStartup(calls []timeline.Call) {
	if !r.program.Workload.Cold {
		return
	}
	for i := len(r.startup) - 1; i >= 0; i-- {
		calls[i].Start, calls[i].End = calls[i+1].Start-r.startup[i], calls[i+1].Start
	}
}

func (r *rig) readStamps(t *timeline.Timeline, clock measure.ClockMap) error {
	if r.timing != worker.Stamps || len(t.Activities) == 0 {
		return nil
	}
	stamps := make([][2]time.Duration, len(t.Activities))
	if err := cu.MemcpyDtoH(addressOf(stamps), r.stamps, stampBytes*int64(len(stamps))); err != nil {
		return err
	}
	for i := range t.Activities {
		if activity, stamp := &t.Activities[i], stamps[r.slots[i]]; r.isLaunched(activity) {
			if stamp[0] == 0 || stamp[1] < stamp[0] {
				return errors.New("a kernel of " + t.Label(activity.Step) + " left no times")
			}
			activity.Start, activity.End = clock.Host(stamp[0]), clock.Host(stamp[1])
		}
	}
	return nil
}

func (r *rig) readEvents(t *timeline.Timeline, clock measure.ClockMap) error {
	// Event times are float32 milliseconds, so they are taken from an event nearby.
	const nearby = 2 * time.Second
	anchor, anchorAt := r.before[0], time.Duration(0)
	for i, timer := range r.timers {
		if !timer.used {
			continue
		}
		since, err := between(anchor, timer.start)
		length, lengthErr := between(timer.start, timer.end)
		if err = cmp.Or(err, lengthErr); err != nil {
			return err
		}
		start := clock.Host(anchorAt + since)
		end := start + length
		if t.Activities[i].Memory.IsPinned() {
			t.Activities[i].Start, t.Activities[i].End = start, end
		} else {
			r.shareOut(t, i, max(min(start+r.eventCosts.Empty, end-measure.SmallestCopy), start), end)
		}
		if since > nearby {
			anchor, anchorAt = timer.start, anchorAt+since
		}
	}
	return nil
}

// shareOut gives a stretch of time to the activities of one call, by their stated times.
func (r *rig) shareOut(t *timeline.Timeline, first int, start, end time.Duration) {
	count := 1
	if instruction := r.program.Instructions[t.Activities[first].Call]; instruction.Do == program.LaunchGraph {
		count = int(r.program.Graphs[instruction.Graph].Kernels)
	}
	activities := t.Activities[first : first+count]
	weight := func(a timeline.Activity) float64 { return float64(r.program.Step(a.Step).Time + time.Microsecond) }
	var whole, before float64
	for _, activity := range activities {
		whole += weight(activity)
	}
	for i := range activities {
		activities[i].Start = start + time.Duration(float64(end-start)*before/whole)
		before += weight(activities[i])
		activities[i].End = start + time.Duration(float64(end-start)*before/whole)
	}
}
