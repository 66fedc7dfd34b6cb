package replay

import (
	"slices"
	"strings"
	"sync"
	"time"

	"syncscope/internal/account"
)

// Trials replays edits for one scope, none twice. It is safe for concurrent use.
type Trials struct {
	recording *Recording
	scope     account.Scope
	wall      time.Duration

	mutex sync.Mutex
	tried map[string]func() (trial, error)
	turns chan struct{}
}

type trial struct {
	saving time.Duration
	waits  []time.Duration
}

// Trials starts with the wall time of a scope. The findings and the suggestions of a scope share theirs.
func (g *Recording) Trials(scope account.Scope, wall time.Duration) *Trials {
	const atOnce = 2 // each holds a copy of every time
	if last := g.lastTrials.Load(); last != nil && last.scope == scope && last.wall == wall {
		return last
	}
	t := &Trials{recording: g, scope: scope, wall: wall, tried: map[string]func() (trial, error){}, turns: make(chan struct{}, atOnce)}
	g.lastTrials.Store(t)
	return t
}

func (t *Trials) try(edits []Edit) (trial, error) {
	key := strings.Join(Args(edits), "\x00")
	t.mutex.Lock()
	if t.tried[key] == nil {
		t.tried[key] = sync.OnceValues(func() (trial, error) { return t.replay(edits) })
	}
	result := t.tried[key]
	t.mutex.Unlock()
	return result()
}

func (t *Trials) replay(edits []Edit) (trial, error) {
	t.turns <- struct{}{}
	defer func() { <-t.turns }()
	own := t.recording.spare.Get().(*tables)
	defer t.recording.spare.Put(own)
	outcome, err := t.recording.replayIn(own, edits)
	if err != nil {
		return trial{}, err
	}
	return trial{t.wall - outcome.Wall(t.scope), outcome.Waits(t.scope)}, nil
}

// Saving is how much shorter the scope gets. It is negative if it gets longer.
func (t *Trials) Saving(edits []Edit) (time.Duration, error) {
	result, err := t.try(edits)
	return result.saving, err
}

// NotWaiting is the edits that stop some steps from blocking. A large copy also needs pinned memory for that.
func (g *Recording) NotWaiting(steps []int32) (edits []Edit) {
	t := g.timeline
	staged := make([]bool, len(t.Steps))
	for _, call := range g.blocking {
		if own := g.index.OwnTransfer(call); own != nil && own.Memory.IsPageable() && own.Bytes > account.SmallCopy {
			staged[t.Calls[call].Step] = true
		}
	}
	for _, step := range slices.Sorted(slices.Values(steps)) {
		place := t.PlaceOf(step)
		if pin := (Edit{Kind: Pin, Place: place}); staged[step] && !slices.Contains(edits, pin) {
			edits = append(edits, pin)
		}
		if noWait := (Edit{Kind: NoWait, Place: place}); !slices.Contains(edits, noWait) {
			edits = append(edits, noWait)
		}
	}
	return edits
}

// Blocked is how long each step blocked in the scope as it was recorded, on any thread of its process.
func (t *Trials) Blocked() []time.Duration {
	g := t.recording
	return g.sumBlocking(t.scope, func(call int32) time.Duration { return g.timeline.Calls[call].Duration() })
}

// Together is the fewest steps that get most of what not waiting at some steps can give.
// A wait that goes often only moves to the next call that blocks, so it follows it there.
// The result has every step that shares a name with one of them, since an edit cannot tell those apart.
func (t *Trials) Together(seeds []int32) []int32 {
	const rounds, mostSteps = 5, 12
	recorded, worthwhile := t.Blocked(), max(t.wall/100, account.MaxGap)
	best, bestSaving := seeds, time.Duration(0)
	for round, steps := 0, seeds; round < rounds && len(steps) <= mostSteps; round++ {
		result, err := t.try(t.recording.NotWaiting(steps))
		if err != nil {
			break
		}
		if round == 0 || result.saving > bestSaving+worthwhile {
			best, bestSaving = steps, result.saving
		}
		more := slices.Clone(steps)
		for step, wait := range result.waits {
			if wait-recorded[step] > worthwhile {
				more = append(more, int32(step))
			}
		}
		if len(more) == len(steps) {
			break
		}
		steps = more
	}
	if bestSaving > worthwhile {
		best = t.fewest(best, bestSaving)
	}
	return t.recording.namesakes(best)
}

// fewest drops the steps that add little to a saving, the last first.
func (t *Trials) fewest(steps []int32, saving time.Duration) []int32 {
	enough := saving - saving/20
	for i := len(steps) - 1; i >= 0 && len(steps) > 1; i-- {
		without := slices.Delete(slices.Clone(steps), i, i+1)
		if left, err := t.Saving(t.recording.NotWaiting(without)); err == nil && left >= enough {
			steps = without
		}
	}
	return steps
}

func (g *Recording) namesakes(steps []int32) (all []int32) {
	names := map[string]bool{}
	for _, step := range steps {
		names[g.timeline.PlaceOf(step)] = true
	}
	for i := range g.timeline.Steps {
		if names[g.timeline.PlaceOf(int32(i))] {
			all = append(all, int32(i))
		}
	}
	return all
}
