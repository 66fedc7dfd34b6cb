package app

import (
	"context"
	"errors"
	"time"

	"syncscope/app/job"
	"syncscope/gpu/program"
	"syncscope/gpu/timeline"
	"syncscope/gpu/workload"
)

// current reports whether the result on show is of the workload as the editor has it.
func (b *workbench) current() bool {
	r := b.view.shown
	return r != nil && r.Workload != nil && b.draft.Holds(*r.Workload) && len(b.editor.Problems()) == 0
}

func (b *workbench) edited() {
	b.window.note("") // "Saved" and "Finished" no longer hold
	// A measurement took a GPU to make, so it stays until the user asks for another.
	b.live = b.live || b.view.shown == nil || b.view.shown.Source().Origin != timeline.Measured
	b.preview()
}

func (b *workbench) retarget() {
	b.view.refresh()
	if b.live {
		b.preview()
	}
}

// preview simulates the workload if the result follows the editor, and
// otherwise only looks for the problems that show when it is expanded.
func (b *workbench) preview() {
	defer b.markAge()
	if len(b.editor.Problems()) > 0 {
		b.previews.Drop()
		return
	}
	w, on, live := b.draft.Workload(), b.window.targets.simulator(), b.live
	b.previews.Start(func(ctx context.Context, report job.Report) (func(), error) {
		if !live {
			_, err := program.Expand(w)
			return func() {}, err
		}
		defer b.markIfSlow(ctx).Stop()
		r, err := execute(ctx, b.window.engine, on, w, report)
		return func() { b.view.show(r) }, err
	}, func(err error) {
		if !b.reported(err) {
			b.view.markOutOfDate(err.Error())
		}
	})
}

// markIfSlow dims the old result once a simulation has taken long enough to
// notice. Dimming at once would flicker at every keystroke.
func (b *workbench) markIfSlow(simulation context.Context) *time.Timer {
	return time.AfterFunc(200*time.Millisecond, func() {
		b.window.post(func() {
			if simulation.Err() == nil {
				b.view.markOutOfDate("simulating…")
			}
		})
	})
}

func (b *workbench) markAge() {
	switch {
	case len(b.editor.Problems()) > 0:
		b.view.markOutOfDate("the workload has an error")
	case !b.live && !b.current():
		b.view.markOutOfDate("the workload has changed; run it again")
	case b.current():
		b.view.markOutOfDate("")
	}
	b.window.update()
}

// reported shows an error in the editor if it is the workload's fault.
func (b *workbench) reported(err error) bool {
	problems, ok := errors.AsType[workload.Problems](err)
	if ok {
		b.editor.Report(problems)
		b.markAge()
	}
	return ok
}
