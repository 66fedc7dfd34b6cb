package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/account"
	"syncscope/internal/bars"
	"syncscope/internal/prose"
)

// Part is the colour of a part of the CPU's time.
func (p Palette) Part(part analysis.Part) color.NRGBA {
	return [...]color.NRGBA{
		analysis.Wait: p.Wait, analysis.Copy: p.Copy, analysis.Launch: p.Launch,
		analysis.Alloc: p.Alloc, analysis.Work: p.Work, analysis.Unexplained: p.Unexplained, analysis.Done: p.Done,
	}[part]
}

// PartName is what figures call a part of the CPU's time.
func PartName(part analysis.Part) string { return bars.PartName(part) }

func partActivity(part analysis.Part) string {
	return [...]string{
		analysis.Wait:        "blocked while the GPU finished earlier work",
		analysis.Copy:        "on copies themselves, apart from any wait",
		analysis.Launch:      "queuing work for the GPU, the framework's cost included",
		analysis.Alloc:       "allocating, freeing or starting up",
		analysis.Work:        "on its own work, outside CUDA calls",
		analysis.Unexplained: "blocked while nothing recorded was running",
		analysis.Done:        "past the last step, while the GPU finished what was queued. No call waited",
	}[part]
}

func withShare(d time.Duration, b *analysis.Breakdown) string {
	return fmt.Sprintf("%s (%s of the total)", units.Duration(d), units.Percent(units.Ratio(d, b.Wall)))
}

// mostNamed is how many steps an explanation lists.
const mostNamed = 3

// largestSteps is a sentence that names the steps with the most of something.
func largestSteps(b *analysis.Breakdown, of func(*analysis.StepTime) time.Duration) string {
	var steps []*analysis.StepTime
	timers := bars.Timers(b)
	for i := range timers {
		if of(&timers[i]) > 0 && !timers[i].Unmodelled {
			steps = append(steps, &timers[i])
		}
	}
	if len(steps) == 0 {
		return ""
	}
	slices.SortStableFunc(steps, func(x, y *analysis.StepTime) int { return cmp.Compare(of(y), of(x)) })
	return " By step: " + listed(steps, func(s *analysis.StepTime) string {
		return lineOrLabel(s.Line, s.Label) + " " + units.Duration(of(s))
	}) + "."
}

func listed[T any](items []T, word func(T) string) string {
	var words []string
	for _, item := range items[:min(len(items), mostNamed)] {
		words = append(words, word(item))
	}
	if len(items) > mostNamed {
		words = append(words, "and "+units.Count(len(items)-mostNamed)+" more")
	}
	return strings.Join(words, ", ")
}

// brief keeps a label short enough to stand in a sentence.
func brief(label string) string { return Pen{Size: bodySize}.Fit(label, 420) }

// briefLabel is brief, in the code font if the label is code.
func briefLabel(label string) string { return brief(prose.Label(label)) }

// lineOrLabel names a step in a sentence, which a line's code would run into.
func lineOrLabel(line timeline.SourceLine, label string) string {
	if line.Line > 0 {
		return brief(prose.Code(line.Place()))
	}
	return briefLabel(label)
}

// explainStep says what a step's timer holds.
func explainStep(s *analysis.StepTime) string {
	if s.Closing {
		return fmt.Sprintf("The program was done, and the GPU needed %s more.", units.Duration(s.Host))
	}
	name := briefLabel(s.Label)
	if s.Unmodelled {
		return name + " " + onlyMarks
	}
	if s.Site != "" {
		name += " in " + briefLabel(s.Site)
	}
	text := fmt.Sprintf("A timer around %s reads %s", name, units.Duration(s.Host))
	if s.Line.Line > 0 {
		text = fmt.Sprintf("%s, %s, took %s", prose.Code(s.Line.Place()), brief(prose.Code(s.Label)), units.Duration(s.Host))
	}
	if s.Untimed {
		text = fmt.Sprintf("%s is outside every timer, and took %s", name, units.Duration(s.Host))
	}
	if s.Calls > 1 {
		text += " over " + units.Plural(s.Calls, "call")
	}
	if s.Host > 0 {
		text += ": " + listShown(s.CPU, s.Done())
	}
	return text + "." + typesetCauses(s.WaitedFor) + explainQueued(s)
}

func listParts(cpu analysis.CPU) string { return listShown(cpu, analysis.CPU{}) }

// listShown is listParts for CPU time of which some came after the last step.
func listShown(all, done analysis.CPU) string {
	var parts []string
	for _, part := range account.TypicalOrder() {
		if value := account.Shown(all, done, part); value > 0 {
			parts = append(parts, PartName(part)+" "+units.Duration(value))
		}
	}
	return strings.Join(parts, ", ")
}

func explainCauses(causes []analysis.Cause) string { return prose.Plain(typesetCauses(causes)) }

func typesetCauses(causes []analysis.Cause) string {
	if len(causes) == 0 {
		return ""
	}
	return " It waited for " + listed(causes, func(c analysis.Cause) string {
		amount := units.Duration(c.Time())
		if c.Inferred {
			amount += ", inferred"
		}
		return fmt.Sprintf("%s (%s)", lineOrLabel(c.Line, c.Label), amount)
	}) + "."
}

func explainQueued(s *analysis.StepTime) string {
	text := ""
	if s.Kernels > 0 {
		text += fmt.Sprintf(" It queued %s that ran for %s.", units.Plural(s.Kernels, "kernel"), units.Duration(s.QueuedKernel))
	}
	if s.Transfers > 0 {
		text += fmt.Sprintf(" Moving its %s took the GPU %s.", units.Bytes(s.Bytes), units.Duration(s.Transfer))
	}
	return text
}
