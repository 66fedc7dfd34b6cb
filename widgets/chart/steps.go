package chart

import (
	"fmt"
	"slices"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/units"
	"syncscope/internal/bars"
)

const (
	stepHeaderHeight = 26
	stepRowHeight    = 30
	stepInset        = 6
)

// Steps is the step table, with a bar for each step: its CPU time over the GPU work that it queued. Beyond maxRows
// it shows the costliest steps and sums the rest. The selected step, or NoIndex, is highlighted.
// It and a region's index are steps in Timeline.Steps.
func Steps(b *analysis.Breakdown, selected, maxRows int) Figure {
	steps := StepRows(b, maxRows)
	return func(c Canvas) float64 {
		if len(steps) == 0 {
			return 0
		}
		table := c.layOutSteps(steps)
		table.drawHeader(c)
		y := float64(stepHeaderHeight)
		for i := range steps {
			if selected != NoIndex && int(steps[i].Step) == selected {
				c.Fill(Rect{0, y, c.Width, stepRowHeight}, mix(c.Palette.Background, c.Palette.Accent, 0.12))
			}
			table.drawRow(c, &steps[i], y)
			y += stepRowHeight
		}
		return y
	}
}

type stepColumn struct {
	title, explain string
	of             func(*analysis.StepTime) time.Duration
	right          float64
}

// stepColumns leaves out the transfer unless some copy ran on after its call returned.
func stepColumns(steps []analysis.StepTime) []stepColumn {
	columns := []stepColumn{
		{title: "Timer", explain: "What a host timer around the step reads, summed over iterations.",
			of: func(s *analysis.StepTime) time.Duration { return s.Host }},
		{title: "Sync wait", explain: "The part of the timer spent blocked while the GPU finished earlier work.",
			of: func(s *analysis.StepTime) time.Duration { return s.Waited() }},
		{title: "Copy", explain: "The part of the timer spent on the step's own copies.",
			of: func(s *analysis.StepTime) time.Duration { return s.CPU.Copy }},
	}
	if slices.ContainsFunc(steps, copiesAsync) {
		columns = append(columns, stepColumn{title: "Transfer", explain: "How long the step's copies ran on the GPU.",
			of: func(s *analysis.StepTime) time.Duration { return s.Transfer }})
	}
	return append(columns, stepColumn{
		title: "Kernels queued", explain: "How long the kernels that the step queued ran on the GPU, whenever that was.",
		of: func(s *analysis.StepTime) time.Duration { return s.QueuedKernel },
	})
}

func copiesAsync(s analysis.StepTime) bool { return s.Transfer > s.CPU.Copy }

type stepTable struct {
	labelWidth float64
	columns    []stepColumn
	bars       axis
}

func (c Canvas) stepPen() Pen { return Pen{Face: Mono, Size: bodySize, Color: c.Palette.Text} }
func (c Canvas) headerPen() Pen {
	return Pen{Face: Bold, Size: noteSize, Color: c.Palette.Muted, Align: Right}
}

func (c Canvas) layOutSteps(steps []analysis.StepTime) stepTable {
	const narrowestColumn, narrowestLabel, usualLabel, narrowestBar, barGap = 60, 130, 220, 50, 20
	t := stepTable{columns: stepColumns(steps), labelWidth: narrowestLabel}
	for i := range steps {
		s := &steps[i]
		t.labelWidth = max(t.labelWidth, c.stepPen().Width(s.Label)+withGap(c.notePen().Width(stepNote(s))))
		t.bars.end = max(t.bars.end, s.Host, s.QueuedKernel+s.Transfer)
	}
	numbers := 0.0
	for i := range t.columns {
		numbers += max(narrowestColumn, c.headerPen().Width(t.columns[i].title)) + columnGap
		t.columns[i].right = numbers
	}
	for len(t.columns) > 1 && numbers > c.Width-narrowestLabel {
		t.columns = t.columns[:len(t.columns)-1]
		numbers = t.columns[len(t.columns)-1].right
	}
	free := c.Width - numbers - 2*stepInset
	// A line of code that can be read matters more than a long bar.
	besideBar := free - barGap - narrowestBar
	if t.labelWidth = min(t.labelWidth, max(narrowestLabel, 0.6*free, min(usualLabel, besideBar))); t.labelWidth > besideBar {
		t.labelWidth = free
	}
	for i := range t.columns {
		t.columns[i].right += stepInset + t.labelWidth
	}
	t.bars.x, t.bars.width = stepInset+t.labelWidth+numbers+barGap, free-t.labelWidth-barGap
	return t
}

func stepNote(s *analysis.StepTime) string {
	if s.Unmodelled {
		return bars.NotModelled
	}
	if s.Untimed && !s.Added {
		return "untimed"
	}
	return s.Site
}

func (t stepTable) drawHeader(c Canvas) {
	pen := c.headerPen()
	for _, column := range t.columns {
		c.Text(column.right, stepHeaderHeight/2, column.title, pen)
		width := pen.Width(column.title)
		c.Hover(Rect{column.right - width, 0, width, stepHeaderHeight}, column.explain, NoIndex)
	}
	if caption := "CPU time, over GPU work queued"; c.notePen().Width(caption) <= t.bars.width {
		c.Text(t.bars.x, stepHeaderHeight/2, caption, c.notePen())
	}
}

func (t stepTable) drawRow(c Canvas, s *analysis.StepTime, y float64) {
	middle := y + stepRowHeight/2
	c.Hover(Rect{0, y, c.Width, stepRowHeight}, explainStep(s), int(s.Step))
	pen := c.stepPen()
	if s.Added {
		pen = Pen{Size: bodySize, Color: c.Palette.Muted}
	}
	label := pen.Fit(s.Label, t.labelWidth)
	c.Text(stepInset, middle, label, pen)
	used := withGap(pen.Width(label))
	c.Text(stepInset+used, middle, c.notePen().Fit(stepNote(s), t.labelWidth-used), c.notePen())
	for _, column := range t.columns {
		if value := column.of(s); value > 0 {
			c.Text(column.right, middle, units.Duration(value), c.totalPen())
		} else {
			c.Text(column.right, middle, "–", c.notePen().aligned(Right))
		}
	}
	if t.bars.width > 0 {
		t.drawBars(c, s, middle)
	}
	c.Fill(Rect{0, y + stepRowHeight - 1, c.Width, 1}, c.Palette.Border)
}

func (t stepTable) drawBars(c Canvas, s *analysis.StepTime, middle float64) {
	const whole, half = 16, 9
	index := int(s.Step)
	cpu := c.Palette.cpuSegments(s.CPU, s.Done(), index, func(part analysis.Part, value time.Duration) string {
		return explainStepPart(s, part, value)
	})
	if len(cpu) == 1 {
		cpu[0].major = true
	}
	if s.QueuedKernel == 0 && !copiesAsync(*s) {
		c.drawBar(place(cpu, t.bars), middle-whole/2, whole)
		return
	}
	queued := briefLabel(s.Label) + ":" + explainQueued(s)
	gpu := []segment{
		{value: s.QueuedKernel, color: c.Palette.Kernel, explain: queued, index: index, major: true},
		{value: s.Transfer, color: c.Palette.Activity(s.Direction), explain: queued, index: index, major: true},
	}
	c.drawBar(place(cpu, t.bars), middle-half-1, half)
	c.drawBar(place(gpu, t.bars), middle+1, half)
}

func explainStepPart(s *analysis.StepTime, part analysis.Part, value time.Duration) string {
	if s.Closing {
		return explainStep(s)
	}
	text := fmt.Sprintf("In %s, the CPU spent %s %s.", briefLabel(s.Label), units.Duration(value), partActivity(part))
	if part == analysis.Wait {
		text += typesetCauses(s.WaitedFor)
	}
	return text
}
