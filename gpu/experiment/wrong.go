package experiment

import (
	"fmt"
	"slices"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/dataflow"
)

// noteCorrectness puts a race before any change in time, and lets no run that has one win.
func (c *Comparison) noteCorrectness() {
	fault, was := c.Before.Breakdown.Wrong()
	_, is := c.After.Breakdown.Wrong()
	if !was && !is {
		c.noteSplit()
		return
	}
	timing := c.Headline + " " + c.Detail
	switch {
	case is && c.Outcome == Faster:
		timing = c.disqualify("a run with a race does not count as faster")
	case was && c.Outcome == Slower:
		timing = c.disqualify("the quicker run has a race, so its time does not count")
	}
	switch {
	case was && is:
		c.Headline, c.Detail = "The data can still be wrong.", timing
	case is:
		c.Headline, c.Detail = "The data can now be wrong.", timing
	case !showsRaces(c.After, fault):
		c.Headline = "Cannot tell whether the data is now right."
		c.Detail = "The first run has a race, and the second does not say which steps use which buffers. " + timing
	case !c.noteSplit():
		c.Headline, c.Detail = "The data is now right.", timing
	}
}

// disqualify takes the win from the quicker run, and returns the sentence that says why.
func (c *Comparison) disqualify(reason string) string {
	c.Outcome = WrongResult
	return fmt.Sprintf("It takes %s instead of %s, but %s.",
		units.Duration(c.Total.After), units.Duration(c.Total.Before), reason)
}

// showsRaces reports whether a run says enough of its data for a race like this one to be found.
func showsRaces(r *result.Result, like analysis.Finding) bool {
	t := r.Timeline
	if like.ID == analysis.Race {
		return slices.ContainsFunc(t.Facts.Uses, func(use timeline.Use) bool { return use.Activity != timeline.None })
	}
	return !t.Source.Traced() || len(t.Buffers) > 0
}

// noteSplit lets no run win by lanes that split data which the other hands on. It reports whether there are such.
func (c *Comparison) noteSplit() bool {
	buffer := dataflow.SplitBetween(c.Before.Workload, c.After.Workload)
	if buffer == "" {
		return false
	}
	timing := c.Headline
	gained := c.After.Workload.Lanes > c.Before.Workload.Lanes
	if (gained && c.Outcome == Faster) || (!gained && c.Outcome == Slower) || c.Outcome == WrongResult {
		timing = c.disqualify("those are the times of different results")
	}
	c.Headline = "The two do not compute the same."
	c.Detail = fmt.Sprintf("The lanes go from %d to %d, but %s. %s",
		c.Before.Workload.Lanes, c.After.Workload.Lanes, dataflow.Carries(buffer), timing)
	return true
}
