package experiment

import (
	"fmt"
	"math"
	"slices"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/units"
	"syncscope/internal/prose"
)

// Comparison is two results and what changed between them.
type Comparison struct {
	Before, After *result.Result
	Total         Change
	Latency       Change
	PerItem       Change // zero unless both have a workload
	Outcome       Outcome
	Headline      string
	Detail        string
	Warning       string // set where the two come from different sources, or may be different programs

	// Steps is set where both are traces with steps. The outcome then goes by the median step, and not by Total.
	Steps *ByStep
	// Unrelated is set for two traces with nothing in common.
	Unrelated bool

	Typeset *prose.Typesetting // where Detail has code, for this module to draw
}

// Change is one figure, before and after.
type Change struct{ Before, After time.Duration }

// Relative is the change as a part of Before: −0.5 for half the time.
func (c Change) Relative() float64 { return units.Ratio(c.After-c.Before, c.Before) }

// String words the change: "118 ms → 59.1 ms (−49.9%)".
func (c Change) String() string {
	return fmt.Sprintf("%s → %s (%s)", units.Duration(c.Before), units.Duration(c.After), c.Amount())
}

// Amount is the size of the change alone: "−49.9%", or "120×" where a percentage would be hard to read.
func (c Change) Amount() string {
	const tenfold = 9
	switch relative := c.Relative(); {
	case relative == 0:
		return "no change"
	case math.Abs(relative) < 0.001:
		return "under 0.1%"
	case relative < 0:
		return fmt.Sprintf("−%.1f%%", -100*relative)
	case relative >= tenfold:
		return factorText(1 + relative)
	default:
		return fmt.Sprintf("+%.1f%%", 100*relative)
	}
}

func factorText(factor float64) string {
	if factor >= 100 {
		return units.Count(int(math.Round(factor))) + "×"
	}
	return fmt.Sprintf("%.1f×", factor)
}

// Outcome is what a comparison can conclude about the total time, or the median step.
type Outcome string

// The outcomes.
const (
	Faster     Outcome = "faster"
	Slower     Outcome = "slower"
	Same       Outcome = "same"
	WaitMoved  Outcome = "wait-moved"
	CannotTell Outcome = "cannot-tell"
	// WrongResult says that the run that would have won has a race, or lanes that change its result.
	WrongResult Outcome = "wrong-result"
)

// negligible is the relative change below which two totals count as the same.
const negligible = 0.01

// Compare says what changed from one result to another.
func Compare(before, after *result.Result) Comparison {
	c := Comparison{Before: before, After: after,
		Total:   Change{before.Breakdown.Wall, after.Breakdown.Wall},
		Latency: Change{before.Breakdown.Latency, after.Breakdown.Latency}}
	if before.Items() > 0 && after.Items() > 0 {
		c.PerItem = Change{before.PerItem(), after.PerItem()}
	}
	if a, b := before.Source(), after.Source(); a.Origin != b.Origin || a.Device != b.Device {
		c.Warning = fmt.Sprintf("One is %s (%s) and the other %s (%s), so the difference is not the workload's alone.",
			a.Origin, a.Device, b.Origin, b.Device)
	}
	if areRecordings(before, after) {
		c.judgeTraces()
	} else {
		c.judge()
		c.noteItems()
	}
	c.noteCorrectness()
	c.Typeset = &prose.Typesetting{}
	c.Detail = c.Typeset.Keep(c.Detail)
	return c
}

func (c *Comparison) judge() {
	from, to := units.Duration(c.Told().Before), units.Duration(c.Told().After)
	each := ""
	if c.PerStep() > 0 {
		each = " a step"
	}
	difference, noise := (c.Total.After - c.Total.Before).Abs(), c.Noise()
	small := func(d time.Duration) bool { return float64(d) <= negligible*float64(c.Total.Before) }
	c.Detail = c.verdicts()

	switch was, is := mainWait(c.Before.Breakdown), mainWait(c.After.Breakdown); {
	case difference <= noise && !small(noise):
		c.Outcome, c.Headline = CannotTell, "Cannot tell from the noise."
		c.Detail = fmt.Sprintf("%s against %s, but repeats of the same workload differ by %s.", from, to, units.Duration(noise))
	case small(difference) && was.Label != is.Label && !small(was.CPU.Wait) && !small(is.CPU.Wait):
		c.Outcome, c.Headline = WaitMoved, "No faster: the wait only moved."
		if was.Closing || is.Closing {
			c.Headline = "No faster: the GPU takes as long either way."
		}
		before, after := c.Bars()
		c.Detail = movedWaitDetail(mainWait(before), mainWait(after))
	case small(difference):
		c.Outcome, c.Headline = Same, fmt.Sprintf("No faster: %s before, %s after.", from+each, to)
	case c.Total.After < c.Total.Before:
		c.Outcome, c.Headline = Faster, fmt.Sprintf("%s: from %s to %s.", byHowMuch(c.Total.After, c.Total.Before, "as fast", c.Total, "less time"), from, to+each)
	default:
		c.Outcome, c.Headline = Slower, fmt.Sprintf("%s: from %s to %s.", byHowMuch(c.Total.Before, c.Total.After, "as slow", c.Total, "more time"), from, to+each)
	}
}

// movedWaitDetail speaks of no wait after the last step, where no call waits.
func movedWaitDetail(was, is analysis.StepTime) string {
	before, after := units.Duration(was.CPU.Wait), units.Duration(is.CPU.Wait)
	from, to := prose.Label(was.Label), prose.Label(is.Label)
	if was.Line.Line > 0 && is.Line.Line > 0 {
		from, to = prose.Code(was.Line.Place()), prose.Code(is.Line.Place())
	}
	switch {
	case is.Closing:
		return fmt.Sprintf("%s waited %s; now the program ends %s before the GPU does.", from, before, after)
	case was.Closing:
		return fmt.Sprintf("The program ended %s before the GPU did; now %s waits %s.", before, to, after)
	}
	return fmt.Sprintf("%s waited %s; now %s waits %s.", from, before, to, after)
}

func (c *Comparison) verdicts() string {
	was, is := c.Before.Breakdown.Verdict, c.After.Breakdown.Verdict
	if was == is {
		return fmt.Sprintf("The run is %s.", is)
	}
	return fmt.Sprintf("The verdict goes from %s to %s.", was, is)
}

func byHowMuch(short, long time.Duration, times string, total Change, percent string) string {
	const worthAFactor = 1.5
	if factor := units.Ratio(long, short); factor >= worthAFactor {
		return factorText(factor) + " " + times
	}
	return fmt.Sprintf("%.1f%% %s", 100*math.Abs(total.Relative()), percent)
}

// noiseOf is the range of the middle half of a result's repeats, which one slow repeat does not move.
func noiseOf(r *result.Result) time.Duration {
	if len(r.Walls) < 2 {
		return 0
	}
	walls := slices.Sorted(slices.Values(r.Walls))
	return walls[len(walls)-1-len(walls)/4] - walls[len(walls)/4]
}

func mainWait(b *analysis.Breakdown) (longest analysis.StepTime) {
	for _, step := range b.Steps {
		if step.CPU.Wait > longest.CPU.Wait {
			longest = step
		}
	}
	return longest
}

// noteItems keeps a smaller job from passing as a faster one.
func (c *Comparison) noteItems() {
	const muchLess = 0.6
	kernels := Change{c.Before.Breakdown.Totals.Kernel, c.After.Breakdown.Totals.Kernel}
	switch was, is := bytesMoved(c.Before), bytesMoved(c.After); {
	case c.PerItem.Before == 0:
	case c.Before.Items() != c.After.Items():
		c.Detail = fmt.Sprintf("It handles %s instead of %s. Time per item: %s.",
			units.Plural(c.After.Items(), "item"), units.Count(c.Before.Items()), c.PerItem)
	case c.Before.Breakdown.Verdict == analysis.KernelBound && kernels.Relative() < muchLess-1:
		c.Detail = fmt.Sprintf("That is less work, not the same work done faster: kernels went from %s to %s.",
			units.Duration(kernels.Before), units.Duration(kernels.After))
	case c.Before.Breakdown.Verdict == analysis.CopyBound && float64(is) < muchLess*float64(was):
		c.Detail = fmt.Sprintf("That is less data, not the same data moved faster: %s instead of %s.", units.Bytes(is), units.Bytes(was))
	}
}

func bytesMoved(r *result.Result) (bytes int64) {
	for _, step := range r.Breakdown.Steps {
		bytes += step.Bytes
	}
	return bytes
}
