package analysis

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/account"
	"syncscope/internal/replay"
)

// Limits on what a Loop lists.
const (
	MaxPasses   = 10_000
	MaxOutliers = 5
)

// Loop is a scope in time per step. A step here is one pass of the program's loop, and not a line of it.
type Loop struct {
	Count       int
	Median, P95 time.Duration
	ByGPU       bool   // the CPU ran ahead, so steps are timed by when the GPU finished each
	Passes      []Pass // the first MaxPasses

	Outliers    []int // in Passes: the first MaxOutliers, the slowest first
	AllOutliers int   // how many there are
	Regime      int   // the pass from which the loop goes at another pace, or zero
	Notes       []string
}

// Pass is one step of a loop.
type Pass struct {
	Range   timeline.Range // that opens it
	Time    time.Duration
	Path    Path   // its part of the critical path; zero in an outline
	Outlier bool   // far slower than the others of its regime
	Cause   string // of a listed outlier: "620 ms more in next(loader)"
}

// outlineLoop returns the loop's figures, and the window of each listed pass.
func (e *evidence) outlineLoop() (Loop, []replay.Window) {
	passes, byGPU := e.analysis.index.Passes(e.scope)
	times := account.Times(passes)
	loop := Loop{Count: len(passes), Median: account.Quantile(times, 0.5), P95: account.Quantile(times, 0.95), ByGPU: byGPU}
	listed := passes[:min(len(passes), MaxPasses)]
	loop.Passes = slices.Grow(loop.Passes, len(listed))
	windows := make([]replay.Window, 0, len(listed))
	for _, pass := range listed {
		loop.Passes = append(loop.Passes, Pass{Range: pass.Range, Time: pass.Time})
		windows = append(windows, replay.Window{Start: pass.Start, End: pass.End})
	}
	times = times[:len(loop.Passes)]
	loop.Regime = account.Regime(times)
	outliers := account.Outliers(times, loop.Regime)
	for _, i := range outliers {
		loop.Passes[i].Outlier = true
	}
	loop.Outliers, loop.AllOutliers = outliers[:min(len(outliers), MaxOutliers)], len(outliers)
	return loop, windows
}

// fillsScope reports whether a loop of several steps is most of the scope, so that a cost can be told per step.
func (e *evidence) fillsScope() bool {
	passes := e.windows
	return e.loop.Count > 1 && (e.loop.Count > len(passes) || passes[len(passes)-1].End-passes[0].Start >= e.Wall*4/5)
}

// passGroup is passes whose costs are added up together.
type passGroup struct {
	costs replay.Costs
	count time.Duration
	time  time.Duration
}

func (g *passGroup) take(pass Pass, window *replay.Window) {
	window.Steps = g.costs
	g.count++
	g.time += pass.Time
}

// explainLoop finds what each listed outlier, and a change of regime, has more of than the usual step.
func (e *evidence) explainLoop() {
	loop := &e.loop
	if loop.Count == 0 {
		return
	}
	newGroup := func() *passGroup { return &passGroup{costs: replay.Costs{}} }
	early, late := newGroup(), newGroup()
	regimeOf := func(pass int) *passGroup {
		if pass < loop.Regime {
			return early
		}
		return late
	}
	for i, pass := range loop.Passes {
		if !pass.Outlier && (loop.Regime > 0 || len(loop.Outliers) > 0) {
			regimeOf(i).take(pass, &e.windows[i])
		}
	}
	outliers := make([]*passGroup, len(loop.Outliers))
	for i, pass := range loop.Outliers {
		outliers[i] = newGroup()
		outliers[i].take(loop.Passes[pass], &e.windows[pass])
	}
	e.analysis.Recording().Divide(e.scope, e.windows)
	for i := range loop.Passes {
		loop.Passes[i].Path = e.windows[i].Path
	}
	for i, pass := range loop.Outliers {
		loop.Passes[pass].Cause = e.excess(outliers[i], regimeOf(pass))
	}
	loop.Notes = e.loopNotes(early, late)
}

func (e *evidence) loopNotes(early, late *passGroup) (notes []string) {
	loop := &e.loop
	if loop.ByGPU {
		notes = append(notes, "The CPU runs ahead of the GPU, so each step is timed by when the GPU finished it.")
	}
	if loop.Regime > 0 {
		slower, faster, whose := late, early, "The later ones have"
		if early.time/early.count > late.time/late.count {
			slower, faster, whose = early, late, "The earlier ones have"
		}
		average := "on average"
		if loop.AllOutliers > 0 {
			average += " without the outliers"
		}
		notes = append(notes, sentence("From %s on, a step takes %s %s, against %s before. %s %s.",
			loop.Passes[loop.Regime].Range.Name, late.time/late.count, average, early.time/early.count, whose, e.excess(slower, faster)))
	}
	for _, i := range loop.Outliers {
		pass := loop.Passes[i]
		note := sentence("Outlier: %s took %s, with %s than is usual.", pass.Range.Name, pass.Time, pass.Cause)
		if i == loop.Count-1 && pass.Path.Work > pass.Time/2 {
			note += " It is the last step, so it may hold what follows the loop."
		}
		notes = append(notes, note)
	}
	if more := loop.AllOutliers - len(loop.Outliers); more > 0 {
		notes = append(notes, sentence("In all, %s are far slower than the rest.", units.Plural(loop.AllOutliers, "step")))
	}
	return notes
}

// excess words what the critical path of one group's step has most more of than another's: a step's part if
// that is much of the difference, and else a part as a whole.
func (e *evidence) excess(slow, usual *passGroup) string {
	more := func(a, b Path, part pathPart) time.Duration {
		return part.of(a)/slow.count - part.of(b)/max(usual.count, 1)
	}
	var slowSum, usualSum Path
	for _, path := range slow.costs {
		slowSum = slowSum.Plus(path)
	}
	for _, path := range usual.costs {
		usualSum = usualSum.Plus(path)
	}
	part := slices.MaxFunc(pathParts, func(a, b pathPart) int { return cmp.Compare(more(slowSum, usualSum, a), more(slowSum, usualSum, b)) })
	all := more(slowSum, usualSum, part)
	for _, step := range slices.Sorted(maps.Keys(slow.costs)) {
		if own := more(slow.costs[step], usual.costs[step], part); step != timeline.None && own > all/2 {
			return sentence("%s more %s in %s", own, part.noun, e.nameOf(step))
		}
	}
	return sentence("%s more %s", max(all, 0), part.noun)
}

// pathPart is one part of a Path.
type pathPart struct {
	name, noun string
	of         func(Path) time.Duration
}

var pathParts = []pathPart{
	{"kernels", "kernel time", func(p Path) time.Duration { return p.Kernel }},
	{"copy", "copying", func(p Path) time.Duration { return p.Copy }},
	{"communication", "communication", func(p Path) time.Duration { return p.Communication }},
	{"launch", "launching", func(p Path) time.Duration { return p.Launch }},
	{"alloc", "allocating", func(p Path) time.Duration { return p.Alloc }},
	{"host work", "host work", func(p Path) time.Duration { return p.Work }},
	{"unexplained", "unexplained time", func(p Path) time.Duration { return p.Unexplained }},
}
