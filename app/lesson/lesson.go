// Package lesson reads lessons: a question about some code, a prediction to
// commit to, a workload that answers it, and a fix to compare it with.
//
// A lesson is data. Its code is only shown, and its text takes numbers from a
// run through the few measures in measure.go, so nothing in a file is executed.
package lesson

import (
	"fmt"
	"slices"
	"strings"

	"syncscope/gpu/profile"
	"syncscope/gpu/result"
	"syncscope/gpu/target"
	"syncscope/gpu/workload"
)

// Lesson is one question, and all that teaches its answer.
type Lesson struct {
	ID             string
	Title          string
	Topic          string // the heading that it is listed under
	Story          string
	Reconstruction bool // of a real question, whose kernel times are not known
	Code           Code
	Workload       workload.Workload // named by Title unless the file names it
	Prediction     Prediction
	Reveal         Text
	ByIteration    bool // the reveal draws a bar for each iteration
	Fix            Fix
	Takeaway       Text
	Expressions    bool // the table of PyTorch expressions goes with it
}

// Prediction is what the student commits to while the result is hidden.
type Prediction struct {
	Question string
	Choices  []string
	Answer   int     // an index into Choices
	Claims   []Claim // what a run must show for the answer to be right
}

// Fix is the changed program.
type Fix struct {
	Title    string
	Code     Code
	Also     []Code // the same in other languages
	Text     Text
	Claims   []Claim
	Workload workload.Workload
	OtherGPU *OtherGPU // nil unless the gain depends on the card
}

// OtherGPU is what the fix gives on a different kind of card, which is always simulated.
type OtherGPU struct {
	Profile string // one of the shipped ones
	Text    Text
	Claims  []Claim
}

// Runs are a lesson's two workloads, run on one target.
type Runs struct{ Main, Fixed *result.Result }

// Claims lists all that the lesson says a run will show.
func (l Lesson) Claims() []Claim { return slices.Concat(l.Prediction.Claims, l.Fix.Claims) }

// Failures words each claim that the runs do not bear out.
func (l Lesson) Failures(runs Runs) []string { return failuresOf(l.Claims(), runs) }

// Failures words each claim that the runs on the other card do not bear out.
func (o OtherGPU) Failures(runs Runs) []string { return failuresOf(o.Claims, runs) }

// Simulate runs both workloads on a profile, given by its name or its path.
func (l Lesson) Simulate(profileName string) (runs Runs, err error) {
	on, err := profile.Open(profileName)
	if err != nil {
		return Runs{}, err
	}
	if runs.Main, err = target.Simulate(l.Workload, on); err != nil {
		return Runs{}, fmt.Errorf("workload: %w", err)
	}
	if runs.Fixed, err = target.Simulate(l.Fix.Workload, on); err != nil {
		return Runs{}, fmt.Errorf("fix.workload: %w", err)
	}
	return runs, nil
}

func failuresOf(claims []Claim, runs Runs) (failures []string) {
	for _, claim := range claims {
		if holds, found := claim.Check(runs); !holds {
			failures = append(failures, claim.String()+", but the run gave "+found)
		}
	}
	return failures
}

// Code is a listing.
type Code struct {
	Language string `toml:"language"`
	Text     string `toml:"code"`
}

// NoLine is the line of a step that a listing does not show.
const NoLine = -1

// Lines splits the listing.
func (c Code) Lines() []string { return strings.Split(c.Text, "\n") }

// StepLines gives each step's line, from 0: the next one that contains its
// label, or else an earlier one, or else NoLine.
func (c Code) StepLines(w workload.Workload) []int {
	lines, found, next := c.Lines(), make([]int, len(w.Steps)), 0
	for i, step := range w.Steps {
		found[i] = NoLine
		if i > 0 && isOneCall(w.Steps[i-1], step) {
			found[i] = found[i-1]
			continue
		}
		for offset := range lines {
			if at := (next + offset) % len(lines); strings.Contains(lines[at], step.Title()) {
				found[i], next = at, at+1
				break
			}
		}
	}
	return found
}

// isOneCall reports two steps that spell PyTorch's wait_stream.
func isOneCall(first, second workload.Step) bool {
	sameLine := first.Label == second.Label && first.Label != ""
	return sameLine && first.Op == workload.Record && second.Op == workload.Wait && first.Event == second.Event
}
