// Package result is an analysed run or trace with all that is shown beside it,
// and its two JSON forms: the report and the saved result.
package result

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/device"
	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// Result is one execution. Make it with New; it does not change once it is shared.
type Result struct {
	Title    string
	Workload *workload.Workload // nil for a trace
	Profile  *profile.Profile   // that the workload was simulated on, where that is known
	Walls    []time.Duration    // of every measured repeat; Timeline is the median one
	GPU      *device.Info       // nil unless measured
	Clock    *device.Clock      // nil unless measured
	Warnings []string
	Fallback string // why the simulator stood in for a GPU, and what to do about it

	Timeline  *timeline.Timeline
	Analysis  *analysis.Analysis
	Breakdown *analysis.Breakdown
}

// New analyses the whole of a timeline.
func New(title string, t *timeline.Timeline) *Result {
	a := analysis.New(t)
	return &Result{Title: title, Timeline: t, Analysis: a, Breakdown: a.Breakdown(a.Whole())}
}

// OfRun analyses a run of a workload. The profile is the one that it was simulated on, or nil.
func OfRun(w workload.Workload, t *timeline.Timeline, simulatedOn *profile.Profile) *Result {
	if simulatedOn != nil && len(t.Facts.Devices) > 0 {
		t.Facts.Devices[0].OneCopyEngine = simulatedOn.Device.CopyEngines == 1
	}
	a := analysis.OfRun(t, &w, simulatedOn)
	return &Result{Title: w.Name, Workload: &w, Profile: simulatedOn, Timeline: t, Analysis: a, Breakdown: a.Breakdown(a.Whole())}
}

// Within returns the same result, accounted for in another scope.
func (r *Result) Within(scope analysis.Scope) *Result {
	scoped := *r
	scoped.Breakdown = r.Analysis.Breakdown(scope)
	return &scoped
}

// Source says whether the result was measured, simulated or imported, and on what.
func (r *Result) Source() timeline.Source { return r.Timeline.Source }

// Spread is the fastest and the slowest repeat.
func (r *Result) Spread() (fastest, slowest time.Duration) {
	if len(r.Walls) == 0 {
		return r.Breakdown.Wall, r.Breakdown.Wall
	}
	return slices.Min(r.Walls), slices.Max(r.Walls)
}

// Items is how many items the run handled, or zero for a trace.
func (r *Result) Items() int {
	if r.Workload == nil {
		return 0
	}
	return r.Workload.Items * r.Workload.Iterations
}

// PerItem is the wall time for each item, or zero for a trace.
func (r *Result) PerItem() time.Duration {
	if r.Items() == 0 {
		return 0
	}
	return r.Breakdown.Wall / time.Duration(r.Items())
}

// scopeText names the thread and the device too, where a trace has several.
func (r *Result) scopeText() string {
	t, scope := r.Timeline, r.Breakdown.Scope
	parts := []string{scope.Label}
	if len(t.Threads) > 1 {
		parts = append(parts, t.Threads[scope.Thread])
	}
	if len(t.Devices) > 1 {
		parts = append(parts, t.DeviceLabel(scope.Device))
	}
	return strings.TrimPrefix(strings.Join(parts, " · "), " · ")
}

// Extent says what the bars cover: "1 iteration · median of 9 runs, 118 ms to 119 ms".
func (r *Result) Extent() string {
	if r.Workload == nil {
		return r.scopeText()
	}
	text := units.Plural(r.Workload.Iterations, "iteration")
	if len(r.Walls) < 2 {
		return text
	}
	text += fmt.Sprintf(" · median of %d runs", len(r.Walls))
	fastest, slowest := r.Spread()
	if from, to := units.Duration(fastest), units.Duration(slowest); from != to {
		return text + ", " + from + " to " + to
	}
	return text + ", within " + units.Duration(slowest-fastest)
}
