package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"syncscope/gpu/program"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/workload"
	"syncscope/internal/dataflow"
	"syncscope/internal/prose"
)

// MaxSweepValues is the most values that a sweep takes.
const MaxSweepValues = 32

// Variation is one field and the values to give it, as a user types them.
type Variation struct {
	Step   int // an index into the steps, or workload.WholeWorkload
	Field  workload.Field
	Values []string
}

// Sweep is one workload, run with each value of a field.
type Sweep struct {
	Subject  string // "size of y.cpu()", "lanes"
	Points   []SweepPoint
	Headline string

	Fastest string  // the value with the least total time and no race; empty if every run has one
	Outcome Outcome // WrongResult if a run with a race would have been the fastest, and else empty

	Typeset *prose.Typesetting // where Subject has code, for this module to draw
}

// SweepPoint is the run for one value.
type SweepPoint struct {
	Value  string
	Result *result.Result
	Flips  bool // its verdict differs from the one before

	// Trimmed is set in a sweep that is too large to keep whole. The result then has its breakdown and
	// its report, but no Analysis, and a Timeline with no calls or activities: run the value again for those.
	Trimmed bool
}

// RunFunc runs a workload on a target that the caller chose.
type RunFunc func(context.Context, workload.Workload) (*result.Result, error)

// Workloads returns the workload for each value, or the first value's problem.
func (v Variation) Workloads(w workload.Workload) ([]workload.Workload, error) {
	if len(v.Values) < 2 || len(v.Values) > MaxSweepValues {
		return nil, fmt.Errorf("a sweep takes from 2 to %d values", MaxSweepValues)
	} else if v.Step < workload.WholeWorkload || v.Step >= len(w.Steps) {
		return nil, fmt.Errorf("there is no step %d: the workload has %d", v.Step+1, len(w.Steps))
	}
	all := make([]workload.Workload, len(v.Values))
	for i, value := range v.Values {
		all[i] = w.Clone()
		set := all[i].Set
		if v.Step != workload.WholeWorkload {
			set = all[i].Steps[v.Step].Set
		}
		if err := set(v.Field, value); err != nil {
			return nil, w.Refuse(v.Step, v.Field, err.Error())
		} else if _, err := program.Expand(all[i]); err != nil {
			return nil, fmt.Errorf("with %s = %s: %w", v.Field, shown(value), err)
		}
		if buffer := dataflow.Split(all[0], all[i].Lanes); buffer != "" {
			return nil, fmt.Errorf("%d and %d lanes do not compute the same: %s. "+
				"If one shared stream has all its uses, leave it out of reads and writes",
				all[0].Lanes, all[i].Lanes, dataflow.Carries(buffer))
		}
	}
	return all, nil
}

// shown names a value. A blank one gives a field its default, such as no high-priority stream.
func shown(value string) string { return cmp.Or(strings.TrimSpace(value), "(blank)") }

// Run checks every value, then runs them in order.
func (v Variation) Run(ctx context.Context, w workload.Workload, run RunFunc) (*Sweep, error) {
	workloads, err := v.Workloads(w)
	if err != nil {
		return nil, err
	}
	sweep := &Sweep{Subject: string(v.Field), Typeset: &prose.Typesetting{}}
	if v.Step != workload.WholeWorkload {
		sweep.Subject = sweep.Typeset.Keep(sweep.Subject + " of " + prose.Label(w.Steps[v.Step].Title()))
	}
	rows := 0
	for i, varied := range workloads {
		r, err := run(ctx, varied)
		if err != nil {
			return nil, fmt.Errorf("with %s = %s: %w", v.Field, shown(v.Values[i]), err)
		}
		flips := i > 0 && r.Breakdown.Verdict != sweep.Points[i-1].Result.Breakdown.Verdict
		sweep.Points = append(sweep.Points, SweepPoint{Value: shown(v.Values[i]), Result: r, Flips: flips})
		rows += len(r.Timeline.Calls) + len(r.Timeline.Activities)
		if rows > mostRowsKept {
			sweep.trim()
		}
	}
	sweep.judge(v.Field)
	return sweep, nil
}

// mostRowsKept bounds the calls and activities that a sweep holds on to, at about 100 bytes each.
const mostRowsKept = 1_000_000

func (s *Sweep) trim() {
	for i := range s.Points {
		if point := &s.Points[i]; !point.Trimmed {
			point.Result = trimmed(point.Result)
			point.Trimmed = true
		}
	}
}

// trimmed is a copy of a result without what grows with the number of its calls.
func trimmed(r *result.Result) *result.Result {
	t := r.Timeline
	kept := *r
	kept.Analysis = nil
	kept.Timeline = &timeline.Timeline{
		Source:  t.Source,
		Steps:   t.Steps,
		Threads: t.Threads,
		Devices: t.Devices,
		Streams: t.Streams,
		Facts:   timeline.Facts{Threads: t.Facts.Threads, Devices: t.Facts.Devices, Warnings: t.Facts.Warnings},
	}
	return &kept
}

// judge lets no run with a race win, and says so before anything else.
func (s *Sweep) judge(field workload.Field) {
	s.Headline = s.verdicts()
	var racing []string
	byTime := func(a, b SweepPoint) int { return cmp.Compare(a.Result.Breakdown.Wall, b.Result.Breakdown.Wall) }
	sound := slices.DeleteFunc(slices.Clone(s.Points), func(point SweepPoint) bool {
		_, wrong := point.Result.Breakdown.Wrong()
		if wrong {
			racing = append(racing, point.Value)
		}
		return wrong
	})
	if len(sound) == 0 {
		s.Outcome = WrongResult
		s.Headline = "Every run has a race, so none of these times counts."
		return
	}
	best := slices.MinFunc(sound, byTime)
	s.Fastest = best.Value
	if byTime(slices.MinFunc(s.Points, byTime), best) < 0 {
		s.Outcome = WrongResult
	}
	if len(racing) > 0 {
		s.Headline = fmt.Sprintf("With %s at %s, the run has a race. The fastest without one is %s.",
			field, prose.List(racing), best.Value)
	}
}

func (s *Sweep) verdicts() string {
	first := s.Points[0].Result.Breakdown.Verdict
	var flips []string
	for i, point := range s.Points {
		if point.Flips {
			flips = append(flips, fmt.Sprintf("to %s between %s and %s", point.Result.Breakdown.Verdict, s.Points[i-1].Value, point.Value))
		}
	}
	if len(flips) == 0 {
		return fmt.Sprintf("The verdict stays %s from %s to %s.", first, s.Points[0].Value, s.Points[len(s.Points)-1].Value)
	}
	return fmt.Sprintf("The verdict flips from %s %s.", first, strings.Join(flips, ", then "))
}
