package shell

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"syncscope/app/job"
	"syncscope/gpu/experiment"
	"syncscope/gpu/profile"
	"syncscope/gpu/result"
	"syncscope/gpu/target"
	"syncscope/gpu/trace"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/ranks"
)

// Engine is what the window needs of a target.Runner.
type Engine interface {
	List(ctx context.Context) target.Choices
	GPUs(ctx context.Context, on target.Target) ([]target.Choice, error)
	CopyWorker(ctx context.Context, on target.Target) error
	Run(ctx context.Context, on target.Target, w workload.Workload, report target.Reporter) (*result.Result, error)
	Calibrate(ctx context.Context, on target.Target, report target.Reporter) (*profile.Profile, error)
}

// Run is a result, and what the window knows about where it came from.
type Run struct {
	*result.Result
	On    *target.Target            // nil for a result from a file
	Name  string                    // in the history
	Fixed map[int]workload.Workload // by index of card, where its fix can be tried
}

// NewRun is called off the window's thread: checking a fix expands the whole workload.
func NewRun(r *result.Result, on *target.Target, name string) *Run {
	fixed := map[int]workload.Workload{}
	for i, finding := range r.Breakdown.Cards {
		if r.Workload == nil {
			break
		}
		if changed, err := experiment.Apply(*r.Workload, finding); err == nil {
			fixed[i] = changed
		}
	}
	return &Run{Result: r, On: on, Name: name, Fixed: fixed}
}

// LoadRun reads a saved result or a trace, off the window's thread.
func LoadRun(ctx context.Context, in ranks.Input, report job.Report) (*Run, error) {
	r, err := in.OpenTrace(ctx, trace.Progress(report))
	if err != nil {
		return nil, err
	}
	return NewRun(r, nil, filepath.Base(in.Path)), nil
}

// Execute runs a workload, off the window's thread. A nil target is the default one, for when Run is pressed
// before the GPUs have been listed.
func (c *Targets) Execute(
	ctx context.Context, on *target.Target, w workload.Workload, report job.Report,
) (*Run, error) {
	if on == nil {
		on = new(c.engine.List(ctx).Default())
	}
	r, err := c.engine.Run(ctx, *on, w, reporter(report))
	if err != nil {
		return nil, err
	}
	return NewRun(r, on, r.Title), nil
}

// Calibrate measures a GPU's costs, off the window's thread.
func (c *Targets) Calibrate(ctx context.Context, on target.Target, report job.Report) (*profile.Profile, error) {
	return c.engine.Calibrate(ctx, on, reporter(report))
}

func reporter(report job.Report) target.Reporter {
	return func(p target.Progress) { report(p.Stage, p.Fraction) }
}

// Share reports the progress of one of several equal parts of a job.
func Share(report job.Report, stage string, index, parts int) job.Report {
	report(stage, float64(index)/float64(parts))
	return func(_ string, fraction float64) { report(stage, (float64(index)+fraction)/float64(parts)) }
}

// History is the latest runs, oldest first.
type History struct {
	runs    []*Run
	dropped int // so that a run keeps its number
}

// Add lists a run, unless it is listed, and drops the oldest to make room.
func (h *History) Add(r *Run) {
	const mostRuns, mostCalls = 20, 2 * workload.MaxCalls
	if slices.Contains(h.runs, r) {
		return
	}
	h.runs = append(h.runs, r)
	for len(h.runs) > mostRuns || (len(h.runs) > 2 && h.calls() > mostCalls) {
		h.runs = slices.Delete(h.runs, 0, 1)
		h.dropped++
	}
}

// Runs lists the runs, oldest first.
func (h *History) Runs() []*Run { return h.runs }

func (h *History) calls() (total int) {
	for _, r := range h.runs {
		total += len(r.Timeline.Calls)
	}
	return total
}

// Describe names a run in a list. No two in the history get the same words.
func (h *History) Describe(r *Run, otherwise string) string {
	place := otherwise
	if index := slices.Index(h.runs, r); index >= 0 {
		place = fmt.Sprintf("#%d", h.dropped+index+1)
	}
	return fmt.Sprintf("%s · %s %s · %s", place, units.Duration(r.Breakdown.Wall), r.Source().Origin, Brief(r.Name))
}
