//go:build cuda

package cuda

import (
	"cmp"
	"slices"
	"time"

	"gorgonia.org/cu"

	"syncscope/gpu/timeline"
)

// smallestCopy is what a copy of a few bytes is taken to last. Events cannot
// tell it from their own cost; Nsight Systems shows 1.2 to 2.9 µs.
const smallestCopy = 2 * time.Microsecond

// costs is what a launch takes, and what a pair of events adds to the work between them.
type costs struct {
	launchCost time.Duration
	emptyPair  time.Duration

	// A pair around a copy also holds the hand-over to the copy engine, which
	// depends on what the stream was doing.
	copyWhenIdle, copyAfterKernel, copyAfterCopy time.Duration
}

func (s *session) measureCosts() error {
	scratch, err := allocDevice(8)
	if err != nil {
		return err
	}
	short, long := s.timedKernel(time.Nanosecond, 1), s.timedKernel(150*time.Microsecond, 1)
	var launches []time.Duration
	launch := func() error {
		start := s.now()
		err := short.launch(cu.NoStream)
		launches = append(launches, s.now()-start)
		return err
	}
	kernel := func() error { return long.launch(cu.NoStream) }
	download := func() error { return cu.MemcpyDtoHAsync(addressOf(s.mailbox), scratch, 8, cu.NoStream) }
	pair := func(lead, work func() error) (length time.Duration) {
		if err == nil {
			length, err = s.timePairs(lead, work)
		}
		return length
	}
	s.emptyPair = pair(func() error { return cmp.Or(kernel(), launch()) }, func() error { return nil })
	s.copyWhenIdle = pair(cu.Synchronize, download) - smallestCopy
	s.copyAfterKernel = pair(kernel, download) - smallestCopy
	s.copyAfterCopy = pair(func() error { return cmp.Or(kernel(), download()) }, download) - smallestCopy
	if err == nil {
		s.launchCost = median(launches)
	}
	return cmp.Or(err, cu.MemFree(scratch))
}

// timePairs is the median time between two events around work, with lead queued just before.
func (s *session) timePairs(lead, work func() error) (time.Duration, error) {
	var lengths [eventRounds]time.Duration
	var err error
	for i := 0; i < eventRounds && err == nil; i++ {
		err = cmp.Or(lead(), s.before[i].Record(cu.NoStream), work(), s.after[i].Record(cu.NoStream))
	}
	err = cmp.Or(err, cu.Synchronize())
	for i := 0; i < eventRounds && err == nil; i++ {
		lengths[i], err = between(s.before[i], s.after[i])
	}
	return median(lengths[:]), err
}

func median(samples []time.Duration) time.Duration {
	slices.Sort(samples)
	return samples[len(samples)/2]
}

// overheadOf is the part of an activity's event time that is not its own.
func (c costs) overheadOf(t *timeline.Timeline, index int, previous int32) time.Duration {
	switch activity := &t.Activities[index]; {
	case activity.Memory == timeline.UnknownMemory || activity.Memory.IsPageable():
		return c.emptyPair
	case previous == timeline.None || t.Activities[previous].End < t.Calls[activity.Call].Start:
		return c.copyWhenIdle
	case t.Activities[previous].Kind == activity.Kind:
		return c.copyAfterCopy
	}
	return c.copyAfterKernel
}
