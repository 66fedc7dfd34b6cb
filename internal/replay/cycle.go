package replay

import (
	"errors"
	"slices"
	"time"

	"syncscope/gpu/timeline"
)

// ErrCycle says that a timeline cannot be replayed.
var ErrCycle = errors.New("the file is damaged: its order runs in a cycle, with work that waits for itself, so it cannot be replayed")

const cycleWarning = "The recorded order runs in a cycle, with work that waits for itself. The file is damaged, and no saving can be predicted from it."

// Warn adds to some warnings that the recording cannot be replayed, if that is so and they do not say it yet.
func (g *Recording) Warn(warnings []string) []string {
	if !slices.Contains(warnings, cycleWarning) && g.circular() {
		return append(warnings, cycleWarning)
	}
	return warnings
}

// circular reports whether the recording cannot be replayed at all.
func (g *Recording) circular() bool {
	if !g.contradictsClock() {
		return false
	}
	own := g.spare.Get().(*tables)
	defer g.spare.Put(own)
	_, err := g.replayIn(own, nil)
	return errors.Is(err, ErrCycle)
}

// contradictsClock reports an edge that does not lead forward in the order of issue. A cycle needs one.
func (g *Recording) contradictsClock() bool {
	t := g.timeline
	issued := func(activity int32) time.Duration {
		if call := t.Activities[activity].Call; call != none {
			return t.Calls[call].Start
		}
		return t.Activities[activity].Start
	}
	for i := range int32(len(t.Activities)) {
		if before := g.index.Before(i); before != none && issued(before) > issued(i) {
			return true
		}
	}
	backwardJoin := func(join timeline.Join) bool { return issued(join.After) >= issued(join.Activity) }
	backwardLink := func(link timeline.Link) bool { return issued(link.Activity) > t.Calls[link.Call].Start }
	return slices.ContainsFunc(g.joins, backwardJoin) || slices.ContainsFunc(t.Links, backwardLink)
}
