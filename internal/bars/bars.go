// Package bars reads the three bars off a breakdown's columns, and names their pieces, for figures and the terminal.
package bars

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/internal/prose"
)

// Rest names the time in no step, and in those too cheap to name.
const Rest = "the rest"

// Piece is a run of neighbouring columns that are alike in one bar.
type Piece[K comparable] struct {
	Of      K
	Time    time.Duration
	Total   time.Duration // of all the pieces of its kind
	Notable bool          // it is the largest of those, or a good part of them
}

func pieces[K comparable](columns []analysis.Column, kind func(analysis.Column) K) []Piece[K] {
	var all []Piece[K]
	totals := map[K]time.Duration{}
	for _, column := range columns {
		of := kind(column)
		if len(all) == 0 || all[len(all)-1].Of != of {
			all = append(all, Piece[K]{Of: of})
		}
		all[len(all)-1].Time += column.Time
		totals[of] += column.Time
	}
	largest := map[K]int{}
	for i, piece := range all {
		const goodFraction = 4
		all[i].Total = totals[piece.Of]
		all[i].Notable = piece.Time >= all[i].Total/goodFraction
		if best, seen := largest[piece.Of]; !seen || piece.Time > all[best].Time {
			largest[piece.Of] = i
		}
	}
	for _, i := range largest {
		all[i].Notable = true
	}
	return all
}

// Place is what the top bar shows.
type Place struct {
	Step  *analysis.StepTime // nil for the rest
	Blank bool               // nothing is drawn: the program has ended, or the step's time is not modelled
}

// Places is the top bar.
func Places(b *analysis.Breakdown) []Piece[Place] {
	timers := Timers(b)
	startup, payer := whoPaysForStartup(b, timers)
	return pieces(b.Columns, func(c analysis.Column) Place {
		step := timerOf(b, timers, c.Step)
		if c.CPU == analysis.Done || (step != nil && (step.Closing || step.Unmodelled)) {
			return Place{Blank: true}
		}
		if payer != nil && (c.Step == startup || step == timerOf(b, timers, payer.Step)) {
			return Place{Step: payer}
		}
		return Place{Step: step}
	})
}

// Timers is a breakdown's steps, with those that are one line of the program as one.
func Timers(b *analysis.Breakdown) []analysis.StepTime {
	timers := make([]analysis.StepTime, 0, len(b.Steps))
	for _, step := range b.Steps {
		if !step.Continues {
			timers = append(timers, step)
			continue
		}
		line := &timers[len(timers)-1]
		line.Host += step.Host
		line.CPU.Add(step.CPU)
	}
	return timers
}

// timerOf finds the timer that covers a step, or else returns nil.
func timerOf(b *analysis.Breakdown, timers []analysis.StepTime, step int32) *analysis.StepTime {
	row := b.Step(step)
	if step == timeline.None || row == nil {
		return nil
	}
	if row.Continues {
		step--
	}
	return &timers[slices.IndexFunc(timers, func(s analysis.StepTime) bool { return s.Step == step })]
}

// NotModelled stands in for the timer of a step that only marks a read or a write.
const NotModelled = "time not modelled"

// Unmodelled is the remark that names those steps, with its code marked. It is empty where there are none.
func Unmodelled(b *analysis.Breakdown) string {
	var names []string
	for _, step := range b.Steps {
		if step.Unmodelled {
			names = append(names, prose.Label(step.Label))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return prose.List(names) + ": " + NotModelled
}

// whoPaysForStartup returns a cold workload's added step, and its first step as a timer around it would read:
// a program starts CUDA inside its first call. That is nil unless the first step is a timed CUDA call.
func whoPaysForStartup(b *analysis.Breakdown, timers []analysis.StepTime) (startup int32, payer *analysis.StepTime) {
	at := slices.IndexFunc(b.Steps, func(s analysis.StepTime) bool { return s.Added && !s.Closing })
	first := timerOf(b, timers, 0)
	if b.Startup == 0 || at < 0 || first == nil || first.Untimed || first.CPU.Work == first.Host {
		return timeline.None, nil
	}
	charged := *first
	charged.Host += b.Steps[at].Host
	charged.CPU.Alloc += b.Steps[at].Host
	return b.Steps[at].Step, &charged
}

// CPU is the CPU's bar.
func CPU(b *analysis.Breakdown) []Piece[analysis.Part] {
	return pieces(b.Columns, func(c analysis.Column) analysis.Part { return c.CPU })
}

// GPU is the GPU's bar.
func GPU(b *analysis.Breakdown) []Piece[analysis.Occupation] {
	return pieces(b.Columns, func(c analysis.Column) analysis.Occupation { return c.GPU })
}

// PartName is what a part of the CPU's time is called.
func PartName(part analysis.Part) string {
	return [...]string{
		analysis.Wait: "sync wait", analysis.Copy: "copy", analysis.Launch: "launch", analysis.Alloc: "allocation",
		analysis.Work: "host work", analysis.Unexplained: "unexplained", analysis.Done: "done",
	}[part]
}

// OccupationName is what a part of the GPU's time is called.
func OccupationName(gpu analysis.Occupation) string {
	return [...]string{
		analysis.GPUIdle: "idle", analysis.GPUKernel: "kernel", analysis.GPUCommunication: "communication",
		analysis.GPUUpload: "upload", analysis.GPUDownload: "download", analysis.GPUBothWays: "upload + download",
		analysis.GPUCopy: "copy", analysis.GPUBoth: "kernel + copy",
	}[gpu]
}

// Overlaps reports whether some of an occupation's work is counted elsewhere, as it ran beside other work.
func Overlaps(b *analysis.Breakdown, gpu analysis.Occupation) bool {
	has := func(other analysis.Occupation) bool {
		return slices.ContainsFunc(b.Columns, func(c analysis.Column) bool { return c.GPU == other })
	}
	switch gpu {
	case analysis.GPUKernel, analysis.GPUCopy:
		return has(analysis.GPUBoth)
	case analysis.GPUUpload, analysis.GPUDownload:
		return has(analysis.GPUBoth) || has(analysis.GPUBothWays)
	default:
		return false
	}
}

// WrongResult stands in for the verdict of a run with a race.
const WrongResult = "wrong result"

// ThisRun is how Race names a run that stands alone.
const ThisRun = "This run"

// Race is the warning that stands above the bars of a run with a race, which it calls by a name.
// It is empty for other runs.
func Race(run string, b *analysis.Breakdown) string {
	finding, wrong := b.Wrong()
	if !wrong {
		return ""
	}
	return run + " has a race. " + strings.TrimSuffix(finding.Title, ".") + "."
}

// Verdict is a run's verdict, unless a race outranks it.
func Verdict(b *analysis.Breakdown) string {
	if _, wrong := b.Wrong(); wrong {
		return WrongResult
	}
	return string(b.Verdict)
}

// TopTitle is what the top bar is called.
func TopTitle(b *analysis.Breakdown) string {
	if len(b.Lines) > 0 {
		return "Your lines"
	}
	return "Your timers"
}

// LineName names a step that is a line: its number and its code, and its file unless the bar has only that one.
func LineName(b *analysis.Breakdown, step *analysis.StepTime) string {
	where := strconv.Itoa(step.Line.Line)
	for _, piece := range Places(b) {
		if other := piece.Of.Step; other != nil && other.Line.Line > 0 && other.Line.File != step.Line.File {
			where = path.Base(step.Line.Place())
		}
	}
	return where + " " + cmp.Or(strings.TrimRight(step.Line.Code(), ":;{ "), step.Label)
}
