package chart

import (
	"fmt"
	"strconv"

	"syncscope/gpu/analysis"
	"syncscope/gpu/units"
	"syncscope/internal/bars"
	"syncscope/internal/prose"
)

// timerBar is each step's host time as a timer would print it. It ends with the program.
func (p Palette) timerBar(b *analysis.Breakdown) []segment {
	var segments []segment
	for _, piece := range bars.Places(b) {
		s := segment{value: piece.Time, color: p.Idle, index: NoIndex}
		switch step := piece.Of.Step; {
		case piece.Of.Blank:
			s.color = transparent
		case step == nil:
			s.name = bars.Rest
			s.explain = fmt.Sprintf("Places too cheap to name, and the time between calls, took %s.",
				withShare(piece.Time, b))
		case step.Untimed:
			s.name, s.explain, s.index = untimedName(step), explainStep(step), int(step.Step)
			s.code = true
		default:
			s.name, s.explain, s.index = prose.Label(step.Label), explainStep(step), int(step.Step)
			s.major, s.code = true, true
			if step.Line.Line > 0 {
				s.name = prose.Code(bars.LineName(b, step))
				s.short = "line " + strconv.Itoa(step.Line.Line)
			}
			if step.Line.Line > 0 && units.Duration(piece.Total) != units.Duration(step.Host) {
				s.explain = fmt.Sprintf("%s took %s, with the work that it calls for.", lineOrLabel(step.Line, ""), withShare(piece.Total, b))
			}
		}
		segments = append(segments, s)
	}
	p.alternate(segments)
	return segments
}

func untimedName(step *analysis.StepTime) string {
	if step.Added {
		return step.Label
	}
	return briefLabel(step.Label) + " (untimed)"
}

// alternate shades neighbouring timers differently, and the longest darker.
func (p Palette) alternate(segments []segment) {
	longest := 0
	for i, s := range segments {
		if s.major && (s.value > segments[longest].value || !segments[longest].major) {
			longest = i
		}
	}
	for i := range segments {
		if segments[i].major {
			segments[i].color = p.Timer
			if i%2 == longest%2 {
				segments[i].color = p.TimerAlt
			}
		}
	}
}

const onlyMarks = "marks when the CPU uses a buffer. How long that takes is not modelled."

// onlyMarksWork reports that all the host work is of steps whose time is not modelled. Its total would be read as their time.
func onlyMarksWork(b *analysis.Breakdown) bool {
	work := b.CPU.Work
	for i := range b.Steps {
		if b.Steps[i].Unmodelled {
			work -= b.Steps[i].CPU.Work
		}
	}
	return work == 0
}
