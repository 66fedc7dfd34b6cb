package analysis

import (
	"slices"
	"time"

	"github.com/sourcegraph/conc"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/account"
	"syncscope/internal/prose"
	"syncscope/internal/replay"
)

type stepFacts = account.StepFacts

// evidence is the numbers of one scope, which findings and the headline are read off.
type evidence struct {
	*account.Tally
	analysis *Analysis
	scope    Scope
	loop     Loop
	windows  []replay.Window // beside the loop's passes
	path     Path
	idle     replay.Idle
	verdict  Verdict
	hostWork []HostWork
	faults   pageFaults

	passesWith  []int // see countPasses
	tellsTotals bool  // see about
}

func (a *Analysis) gather(scope Scope) *evidence {
	e := &evidence{analysis: a, scope: scope}
	var summing conc.WaitGroup
	summing.Go(func() { e.Tally = a.index.TallyInColumns(scope) })
	summing.Go(func() { e.loop, e.windows = e.outlineLoop() })
	summing.Go(func() { e.path = a.Recording().CriticalPath(scope) })
	summing.Go(func() { e.idle = a.Recording().IdleBehind(scope) })
	summing.Wait()
	e.faults = e.sumPageFaults()
	e.passesWith = e.countPasses()
	e.verdict = e.judge()
	e.hostWork = e.findHostWork()
	return e
}

func (e *evidence) conclude(drafts []*draft) *Breakdown {
	b := &Breakdown{
		Scope: e.Scope, Wall: e.Wall, Paused: e.Paused, Startup: e.Startup, Latency: e.Latency,
		CPU: e.CPU, GPU: e.GPU, Outside: e.Outside, CopyIsBound: e.CopyIsBound,
		Columns: e.Columns, Done: e.Done,
		Steps: e.Steps, Iterations: e.Iterations, IterationCount: e.IterationCount,
		Totals: e.Totals, Stalls: e.Stalls, CriticalPath: e.path,
		Loop: e.loop, Communication: e.Communication, Verdict: e.verdict,
		HostWork: e.hostWork, Lines: e.lineTable(), PerStep: e.stepsTold(),
	}
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return d.routine && !e.noticeable(d.Saving) })
	story := e.headline()
	b.Headline, b.Detail = story.headline, story.detail
	b.Line, b.LineNote = story.line, story.note
	rank(drafts, story)
	for _, each := range drafts {
		b.Findings = append(b.Findings, e.finding(each, each.Text))
	}
	b.Cards = e.cards(drafts)
	b.unmark()
	return b
}

// unmark leaves the breakdown's sentences as plain text, and keeps their marks aside.
func (b *Breakdown) unmark() {
	b.Typeset = &prose.Typesetting{}
	b.Headline, b.Detail = b.Typeset.Keep(b.Headline), b.Typeset.Keep(b.Detail)
	b.LineNote = b.Typeset.Keep(b.LineNote)
	for _, findings := range [][]Finding{b.Findings, b.Cards} {
		for i := range findings {
			findings[i].Title, findings[i].Text = b.Typeset.Keep(findings[i].Title), b.Typeset.Keep(findings[i].Text)
		}
	}
}

// Shares of the wall time from which a cost is worth a finding.
const (
	noticeableShare = 0.02
	largeShare      = 0.1
)

func (e *evidence) noticeable(d time.Duration) bool {
	return d > MaxGap && units.Ratio(d, e.Wall) >= noticeableShare
}

func (e *evidence) large(d time.Duration) bool {
	return d > MaxGap && units.Ratio(d, e.Wall) >= largeShare
}

// most returns the step with the largest measure, or nil if every one is zero.
func (e *evidence) most(measure func(*StepTime, *stepFacts) time.Duration) (step *StepTime, facts *stepFacts) {
	var largest time.Duration
	for i := range e.Steps {
		if value := measure(&e.Steps[i], &e.Facts[i]); value > largest {
			largest, step, facts = value, &e.Steps[i], &e.Facts[i]
		}
	}
	return step, facts
}

// idleBehind returns the user's step, on any thread, behind which the GPU idled longest in some way, or timeline.None.
// Steps of one name count together, as they are one place to an edit.
func (e *evidence) idleBehind(part func(Path) time.Duration) (step int32, idle time.Duration) {
	step = timeline.None
	sums := map[string]time.Duration{}
	for i, behind := range e.idle.Steps {
		if part(behind) == 0 || e.Timeline.Steps[i].Added {
			continue
		}
		name := e.nameOf(int32(i))
		sums[name] += part(behind)
		if sums[name] > idle {
			step, idle = int32(i), sums[name]
		}
	}
	return step, idle
}

func (e *evidence) nameOf(step int32) string { return e.Timeline.PlaceOf(step) }

// kernelTime is the time in which kernels ran that are not collectives.
func (e *evidence) kernelTime() time.Duration {
	return e.GPU.Kernel + e.GPU.Both - e.Communication.Exposed
}

// movesLittle reports whether a step's copies are small on average.
func movesLittle(s *StepTime) bool { return s.Bytes <= SmallCopy*int64(s.Transfers) }

// copying is the time that a step's copies cost, on whichever side it shows.
func copying(s *StepTime) time.Duration { return max(s.CPU.Copy, s.Transfer) }

func stepOrNone(step *StepTime) int32 {
	if step == nil {
		return timeline.None
	}
	return step.Step
}
