package gate

import (
	"fmt"
	"math"
	"time"

	"syncscope/gpu/experiment"
	"syncscope/gpu/units"
	"syncscope/internal/bystep"
	"syncscope/internal/dataflow"
)

// MaxSlowdown is missed when the second is slower by more than the limit, and by more than the noise.
// A run that gains a race, or lanes that split its data, misses it too, however fast.
func MaxSlowdown(c experiment.Comparison, limit Limit) Result {
	subject, shift := measure(c)
	change := experiment.Change{Before: shift.Before, After: shift.After}
	allowed := math.Round(float64(limit) * float64(shift.Before))
	slower, chance := float64(shift.Difference()), float64(shift.Noise)
	noise := experiment.NoiseText(shift.Noise, shift.Before)

	r := Result{Gate: "max-slowdown", Status: Passed}
	r.Reason = fmt.Sprintf("%s went from %s to %s (%s), ", subject, units.Duration(shift.Before), units.Duration(shift.After), change.Amount())
	_, wasWrong := c.Before.Breakdown.Wrong()
	_, isWrong := c.After.Breakdown.Wrong()
	split := dataflow.SplitBetween(c.Before.Workload, c.After.Workload)
	switch {
	case split != "" && c.After.Workload.Lanes > c.Before.Workload.Lanes:
		r.Status = Missed
		r.Reason += "but more lanes change the result: " + dataflow.Carries(split) + "."
	case isWrong && !wasWrong:
		r.Status = Missed
		r.Reason += "but the second run has a race, so its time does not count."
	case slower <= allowed:
		r.Reason += fmt.Sprintf("within the limit of %s.", limit)
		if chance > allowed && slower+chance > allowed {
			r.Reason += fmt.Sprintf(" But the noise is %s, and could hide such a slowdown.", noise)
		}
	case c.Steps != nil && !shift.NoiseKnown:
		r.Status = Undecided
		r.Reason += fmt.Sprintf("over the limit of %s. But one step cannot show the noise: record more.", limit)
	case slower <= chance:
		r.Reason += fmt.Sprintf("over the limit of %s but within the noise of %s.", limit, noise)
	case chance > 0:
		r.Status = Missed
		r.Reason += fmt.Sprintf("over the limit of %s and the noise of %s.", limit, noise)
	default:
		r.Status = Missed
		r.Reason += fmt.Sprintf("over the limit of %s.", limit)
	}
	if r.Status != Undecided && c.Before.Source().Traced() && !shift.NoiseKnown {
		r.Reason += " The noise is not known."
	}
	return r
}

// measure is the time that the gate goes by, and its name.
func measure(c experiment.Comparison) (string, bystep.Shift) {
	if c.Steps != nil {
		return "The median step", c.Steps.Step
	}
	before, after := c.Before.Workload, c.After.Workload
	if before == nil || after == nil || before.Iterations == after.Iterations {
		return "The total time", bystep.Shift{Before: c.Total.Before, After: c.Total.After, Noise: c.Noise()}
	}
	shift := bystep.ShiftOf(bystep.LoopOf(c.Before).Times(), bystep.LoopOf(c.After).Times())
	shift.Noise = max(shift.Noise, c.Noise()/time.Duration(max(before.Iterations, after.Iterations)))
	return "The median iteration", shift
}
