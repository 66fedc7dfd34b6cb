package replay

import (
	"time"

	"syncscope/internal/account"
)

// Idle is what a GPU stood idle behind, on whichever thread. It adds up to the idle time.
type Idle struct {
	Path
	Steps  []Path        // for each of the timeline's steps; time between calls is in none
	Stacks []Path        // likewise for its stacks
	Late   time.Duration // of Unexplained, the part in which launched work did not start
}

// IdleBehind follows each pause of a scope's device back from the launch that ended it.
func (g *Recording) IdleBehind(scope account.Scope) Idle {
	t := g.timeline
	w := g.newWalker(scope)
	w.steps = make([]Path, len(t.Steps))
	w.stacks = make([]Path, len(t.Facts.Stacks))
	var late time.Duration
	busyUntil := scope.Start
	for _, index := range g.index.ByStart {
		activity := &t.Activities[index]
		if busyUntil >= scope.End {
			break
		}
		if t.Streams[activity.Stream].Device != scope.Device {
			continue
		}
		if activity.Start > busyUntil {
			w.from(busyUntil, min(activity.Start, scope.End))
			if activity.Migration && activity.Call == none { // nothing launched it: the CPU touched the page
				w.walkThread(scope.Thread)
			} else {
				late += w.walkFromLaunch(index)
			}
		}
		busyUntil = max(busyUntil, activity.End)
	}
	if busyUntil < scope.End {
		w.from(busyUntil, scope.End)
		w.walkThread(scope.Thread)
	}
	return Idle{Path: w.path, Steps: w.steps, Stacks: w.stacks, Late: late}
}

// walkFromLaunch returns how much of the pause came after the launch, for no recorded reason.
func (w *walker) walkFromLaunch(index int32) (late time.Duration) {
	activity, pace := &w.timeline.Activities[index], &w.paces[index]
	before := w.path.Unexplained
	w.stack = 0
	if activity.Call != none {
		w.stack = w.timeline.Calls[activity.Call].Stack
	}
	if pace.after != none && w.doneAt(pace.after) > w.floor { // it ran on another GPU
		w.spendBefore(index, w.doneAt(pace.after))
		w.spend(account.Unexplained, activity.Step, pace.issuedAt)
	} else {
		w.spendBefore(index, pace.issuedAt)
		late = w.path.Unexplained - before
	}
	w.walk(point{activity.Call, none})
	return late
}
