package cli

import (
	"time"

	"syncscope/app/cli/terminal"
	"syncscope/gpu/analysis"
	"syncscope/internal/account"
	"syncscope/internal/bars"
)

// The fills follow the figures' colours.
var (
	cpuFills = [...]terminal.Fill{
		analysis.Alloc:       terminal.NewFill('+', "178"),
		analysis.Work:        terminal.NewFill('=', "132"),
		analysis.Launch:      terminal.NewFill('░', "246"),
		analysis.Wait:        terminal.NewFill('▒', "214"),
		analysis.Copy:        terminal.NewFill('▓', "36"),
		analysis.Unexplained: terminal.NewFill('?', "244"),
		analysis.Done:        terminal.NewFill('_', "245"),
	}
	gpuFills = [...]terminal.Fill{
		analysis.GPUIdle:          terminal.NewFill('·', "245"),
		analysis.GPUKernel:        terminal.NewFill('█', "32"),
		analysis.GPUCommunication: terminal.NewFill('≡', "175"),
		analysis.GPUUpload:        terminal.NewFill('▲', "36"),
		analysis.GPUDownload:      terminal.NewFill('▽', "114"),
		analysis.GPUBothWays:      terminal.NewFill('↕', "78"),
		analysis.GPUCopy:          cpuFills[analysis.Copy],
		analysis.GPUBoth:          terminal.NewFill('▚', "74"),
	}
)

// threeBars is a run's bars, with the warning above them if it has a race.
func threeBars(run string, b *analysis.Breakdown, timers, cpu, gpu string) []terminal.Bar {
	top := timerBar(timers, b)
	top.Warning = bars.Race(run, b)
	return []terminal.Bar{top, cpuBar(cpu, b), gpuBar(gpu, b)}
}

func timerBar(title string, b *analysis.Breakdown) terminal.Bar {
	bar := terminal.Bar{Title: title}
	for _, piece := range bars.Places(b) {
		segment := terminal.Segment{Value: piece.Time}
		switch step := piece.Of.Step; {
		case piece.Of.Blank:
		case step == nil:
			segment.Name = bars.Rest
		case step.Untimed:
			segment.Name, segment.Fill = stepName(*step), gpuFills[analysis.GPUIdle]
		case step.Line.Line > 0:
			segment.Name = bars.LineName(b, step)
		default:
			segment.Name = stepName(*step)
		}
		bar.Segments = append(bar.Segments, segment)
	}
	return bar
}

func cpuBar(title string, b *analysis.Breakdown) terminal.Bar {
	bar := terminal.Bar{Title: title}
	for _, piece := range bars.CPU(b) {
		bar.Segments = append(bar.Segments, cpuSegment(piece.Of, piece.Time))
	}
	return bar
}

func cpuSegment(part analysis.Part, value time.Duration) terminal.Segment {
	return terminal.Segment{Name: bars.PartName(part), Value: value, Fill: cpuFills[part]}
}

func gpuBar(title string, b *analysis.Breakdown) terminal.Bar {
	bar := terminal.Bar{Title: title}
	for _, piece := range bars.GPU(b) {
		segment := terminal.Segment{Name: bars.OccupationName(piece.Of), Value: piece.Time, Fill: gpuFills[piece.Of]}
		bar.Segments = append(bar.Segments, segment)
	}
	return bar
}

// iterationBar has no other bar to line up with, so it shows sums.
func iterationBar(title string, it *analysis.Iteration) terminal.Bar {
	bar := terminal.Bar{Title: title}
	for _, part := range account.TypicalOrder() {
		bar.Segments = append(bar.Segments, cpuSegment(part, account.Shown(it.CPU, it.Done, part)))
	}
	return bar
}
