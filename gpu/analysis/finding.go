package analysis

import (
	"cmp"
	"slices"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// Finding is one thing worth knowing about a run, in the user's labels and numbers.
type Finding struct {
	ID     FindingID
	Step   int32  // in Timeline.Steps, or timeline.None
	Label  string // the step's
	Title  string
	Text   string
	Part   Part          // the CPU part that it is about, unless OnGPU
	OnGPU  bool          // it is about the kernels
	Wrong  bool          // the program can compute a wrong result
	Saving time.Duration // the most that fixing it could save, short of doing less work
	Fix    Fix           // empty where there is nothing to try
}

// FindingID names a kind of finding.
type FindingID string

// The kinds of finding.
const (
	HiddenWait        FindingID = "hidden-wait"
	ExplicitWait      FindingID = "explicit-wait"
	StaleRead         FindingID = "stale-read"
	OverwrittenSource FindingID = "overwritten-source"
	PageableAsync     FindingID = "pageable-async"
	FirstTouch        FindingID = "first-touch"
	PinEachTime       FindingID = "pin-each-time"
	SmallCopies       FindingID = "small-copies"
	ReadbackInLoop    FindingID = "readback-in-loop"
	FreeSyncs         FindingID = "free-syncs"
	QueueFull         FindingID = "queue-full"
	DefaultStream     FindingID = "default-stream"
	NoOverlap         FindingID = "no-overlap"
	LaunchBlocking    FindingID = "launch-blocking"
	ColdStart         FindingID = "cold-start"
	UnexplainedTime   FindingID = "unexplained"
	KernelLimit       FindingID = "kernel-bound"
	CopyLimit         FindingID = "copy-bound"
	LaunchLimit       FindingID = "launch-bound"
	HostLimit         FindingID = "host-bound"
)

// Fix names a change to a workload. Package experiment makes the change.
type Fix string

// The fixes.
const (
	AddSync          Fix = "add-sync"
	PinOnce          Fix = "pin-once"
	ReuseBuffer      Fix = "reuse-buffer"
	BatchCopies      Fix = "batch-copies"
	ReadLess         Fix = "read-less"
	Pipeline         Fix = "pipeline"
	UseGraph         Fix = "use-graph"
	HalveWork        Fix = "halve-work"
	NonBlocking      Fix = "non-blocking-streams"
	NoLaunchBlocking Fix = "no-launch-blocking"
	StartWarm        Fix = "start-warm"
)

// detector looks for one kind of finding.
type detector struct {
	id     FindingID
	detect func(*evidence) []Finding
}

// detectors are in the order that breaks ties: causes before general limits.
var detectors = []detector{
	{StaleRead, staleReads},
	{OverwrittenSource, overwrittenSources},
	{ColdStart, whole(coldStart)},
	{LaunchBlocking, whole(launchBlocking)},
	{FirstTouch, eachStep(firstTouch)},
	{PinEachTime, eachStep(pinEachTime)},
	{PageableAsync, eachStep(pageableAsync)},
	{ReadbackInLoop, eachStep(readbackInLoop)},
	{SmallCopies, whole(smallCopies)},
	{FreeSyncs, eachStep(freeSyncs)},
	{DefaultStream, whole(defaultStream)},
	{HiddenWait, eachStep(hiddenWait)},
	{ExplicitWait, eachStep(explicitWait)},
	{QueueFull, eachStep(queueFull)},
	{NoOverlap, whole(noOverlap)},
	{UnexplainedTime, whole(unexplained)},
	{LaunchLimit, whole(launchBound)},
	{HostLimit, whole(hostBound)},
	{CopyLimit, whole(copyBound)},
	{KernelLimit, whole(kernelBound)},
}

// mostOfAKind keeps a trace with hundreds of call sites readable.
const mostOfAKind = 3

func (e *evidence) findings() []Finding {
	var all []Finding
	for _, d := range detectors {
		found := d.detect(e)
		for _, finding := range found[:min(len(found), mostOfAKind)] {
			finding.ID = d.id
			if finding.Step != timeline.None {
				finding.Label = e.timeline.Label(finding.Step)
			}
			all = append(all, finding)
		}
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(e.rank(b), e.rank(a)) })
	return all
}

// rank ignores savings too small to matter, so that noise does not reorder findings.
func (e *evidence) rank(f Finding) time.Duration {
	switch {
	case f.Wrong:
		return e.Wall + 1
	case units.Ratio(f.Saving, e.Wall) < noticeableShare:
		return 0
	}
	return f.Saving
}

func whole(detect func(*evidence) (Finding, bool)) func(*evidence) []Finding {
	return func(e *evidence) []Finding {
		if finding, found := detect(e); found {
			return []Finding{finding}
		}
		return nil
	}
}

// eachStep asks about every step, and puts the slowest first.
func eachStep(detect func(*evidence, *StepTime, *stepFacts) (Finding, bool)) func(*evidence) []Finding {
	return func(e *evidence) (all []Finding) {
		for i := range e.Steps {
			if finding, found := detect(e, &e.Steps[i], &e.facts[i]); found {
				finding.Step = e.Steps[i].Step
				all = append(all, finding)
			}
		}
		slices.SortStableFunc(all, func(a, b Finding) int {
			return cmp.Compare(e.Steps[e.row[b.Step]].Host, e.Steps[e.row[a.Step]].Host)
		})
		return all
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
		if value := measure(&e.Steps[i], &e.facts[i]); value > largest {
			largest, step, facts = value, &e.Steps[i], &e.facts[i]
		}
	}
	return step, facts
}
