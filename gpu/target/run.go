package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/calibrate"
	"syncscope/gpu/profile"
	"syncscope/gpu/program"
	"syncscope/gpu/result"
	"syncscope/gpu/sim"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/worker"
	"syncscope/gpu/workload"
	"syncscope/internal/dataflow"
)

// Progress is how far a job has got.
type Progress struct {
	Stage    string  // "Warming up", "Run 3 of 9"
	Fraction float64 // from 0 to 1
}

// Reporter hears of progress, on the goroutine that asked for the job. It may be nil.
type Reporter func(Progress)

func (report Reporter) say(stage string, done, total int) {
	if report != nil {
		report(Progress{stage, float64(done) / float64(max(total, 1))})
	}
}

// Simulate runs a workload on a profile. Errors in the workload are workload.Problems.
func Simulate(w workload.Workload, on *profile.Profile) (*result.Result, error) {
	p, err := program.Expand(w)
	if err != nil {
		return nil, err
	}
	return resultOf(p.Workload, sim.Run(p, on), on), nil
}

func resultOf(w workload.Workload, t *timeline.Timeline, simulatedOn *profile.Profile) *result.Result {
	r := result.OfRun(w, t, simulatedOn)
	r.Title = cmp.Or(w.Name, "Untitled workload")
	r.Warnings = w.Warnings()
	if buffer := dataflow.Split(w, 1); buffer != "" {
		r.Warnings = append(r.Warnings, "One lane would compute something else: "+dataflow.Carries(buffer)+".")
	}
	return r
}

// Run runs a workload on a target. Errors in the workload are workload.Problems.
func (r *Runner) Run(ctx context.Context, on Target, w workload.Workload, report Reporter) (*result.Result, error) {
	if !on.Simulated() {
		return r.Measure(ctx, on, w, 0, report)
	}
	p, err := on.OpenProfile()
	if err != nil {
		return nil, err
	}
	simulated, err := Simulate(w, p)
	if err != nil {
		return nil, err
	}
	simulated.Fallback = on.Fallback
	return simulated, ctx.Err()
}

// Measure runs a workload on a GPU a number of times; zero picks one that suits its length.
func (r *Runner) Measure(ctx context.Context, on Target, w workload.Workload, repeats int, report Reporter) (*result.Result, error) {
	p, err := program.Expand(w)
	if err != nil {
		return nil, err
	}
	job, measure := worker.Job{Workload: w, Device: on.Index, Repeats: repeats}, r.measureWarm
	if w.Cold {
		measure = r.measureCold
	}
	report.say("Starting", 0, 1)
	m, err := measure(ctx, on, job, r.setUpLimit+runLimit(p), report)
	if err != nil {
		return nil, err
	}
	t, err := m.Timeline(p)
	if err != nil {
		r.Close() // so that the next run gets another worker
		return nil, on.blame(err)
	}
	t.Facts.Devices[0].OneCopyEngine = m.Device.CopyEngines == 1
	measured := resultOf(p.Workload, t, nil)
	measured.Warnings = slices.Concat(measured.Warnings, m.Device.Warnings(), m.Warnings)
	if problem := m.Device.NVMLProblem; problem != "" {
		advice := "; to mend it, check that nvidia-smi works."
		if m.Device.Integrated { // NVML hardly knows those
			advice = "."
		}
		measured.Warnings = append(measured.Warnings, problem+". The times do not depend on it"+advice)
	}
	if !m.StandIn {
		measured.GPU, measured.Clock = &m.Device, &m.Clock
	}
	for _, wall := range m.Walls {
		measured.Walls = append(measured.Walls, max(wall-measured.Breakdown.Paused, 0))
	}
	return measured, nil
}

// runLimit is how long one run may take before the GPU counts as hung: far
// longer than on the slowest shipped profile.
func runLimit(p *program.Program) time.Duration {
	const margin = 20
	slowest, err := profile.Open("pcie3")
	if err != nil {
		return margin * workload.MaxRunTime
	}
	start, end := sim.Run(p, slowest).Extent()
	return margin * (end - start)
}

func (r *Runner) measureWarm(ctx context.Context, on Target, job worker.Job, limit time.Duration, report Reporter) (*worker.Measurement, error) {
	return r.measure(ctx, on, job, limit, func(p worker.Progress) {
		stage := fmt.Sprintf("Run %d of %d", p.Done, p.Total-1)
		if p.Done == 0 {
			stage = "Warming up"
		}
		report.say(stage, p.Done, p.Total)
	})
}

// measureCold takes a new process for each repeat.
func (r *Runner) measureCold(ctx context.Context, on Target, job worker.Job, limit time.Duration, report Reporter) (*worker.Measurement, error) {
	const coldRepeats = 3
	runs := make([]*worker.Measurement, cmp.Or(job.Repeats, coldRepeats))
	for i := range runs {
		report.say(fmt.Sprintf("Run %d of %d", i+1, len(runs)), i, len(runs))
		m, err := r.measure(ctx, on, job, limit, nil)
		if err != nil {
			return nil, err
		}
		runs[i] = m
	}
	return worker.Median(runs), nil
}

func (r *Runner) measure(ctx context.Context, on Target, job worker.Job, limit time.Duration, report func(worker.Progress)) (m *worker.Measurement, err error) {
	how := launch{on: on, launchBlocking: job.Workload.LaunchBlocking, once: job.Workload.Cold}
	err = r.withWorker(ctx, how, func(client *worker.Client) (err error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		watchdog := time.AfterFunc(limit, func() {
			cancel(fmt.Errorf("a run did not finish in %s, so it was stopped: check nvidia-smi, then run again", units.Duration(limit)))
		})
		defer watchdog.Stop()
		done := 0
		m, err = client.Measure(ctx, job, func(p worker.Progress) {
			if p.Done > done {
				done = p.Done
				watchdog.Reset(limit)
			}
			if report != nil {
				report(p)
			}
		})
		return err
	})
	return m, err
}

// Calibrate measures a GPU into a profile for the simulator.
func (r *Runner) Calibrate(ctx context.Context, on Target, report Reporter) (*profile.Profile, error) {
	if on.Simulated() {
		return nil, errors.New(strings.TrimSpace("calibrating measures a real GPU, and the simulator is not one. " + on.Fallback))
	}
	return calibrate.Run(func(w workload.Workload, repeats int) (*result.Result, error) {
		measured, err := r.Measure(ctx, on, w, repeats, nil)
		if err == nil && measured.Source().Origin != timeline.Measured {
			return nil, errors.New("calibrating measures a real GPU, and this worker has none")
		}
		return measured, err
	}, report.say)
}
