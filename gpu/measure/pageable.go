package measure

import (
	"time"

	"syncscope/gpu/timeline"
)

// InsideItsCall reports whether an activity is a pageable transfer whose call
// waits for it. Events would bound it no better than the call does, and would
// make a loop of small copies 40% slower.
func InsideItsCall(t *timeline.Timeline, activity *timeline.Activity) bool {
	return activity.Memory.IsPageable() && t.Calls[activity.Call].Returns == timeline.WhenDone
}

// BoundPageable gives each such transfer the whole of its call, which Reconcile
// then cuts to the part after the work that it follows. A small upload is
// staged whole before it is sent, so it starts only when its async copy returned.
func BoundPageable(t *timeline.Timeline, queuedAt []time.Duration) {
	const stagedWhole = 1 << 20
	for i := range t.Activities {
		activity := &t.Activities[i]
		if !InsideItsCall(t, activity) {
			continue
		}
		activity.Start, activity.End = t.Calls[activity.Call].Entered(), t.Calls[activity.Call].End
		if activity.Kind == timeline.Upload && activity.Bytes <= stagedWhole {
			activity.Start = queuedAt[i]
		}
	}
}
