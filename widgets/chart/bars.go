package chart

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/units"
	"syncscope/internal/bars"
)

// Bars is the three stacked bars on one axis: what the timers read, what the CPU did and what the GPU did.
// What stands above one another happened at the same time. A run with a race says so above them.
// Whatever is too thin for a label gets a call-out, or else a line in the legend.
// A region's index is a step in Timeline.Steps.
func Bars(b *analysis.Breakdown) Figure {
	return Stack(6, raceWarning(bars.ThisRun, b), fullBars(b.MeanStep()))
}

// raceWarning draws nothing for a run without a race.
func raceWarning(run string, b *analysis.Breakdown) Figure {
	warning := bars.Race(run, b)
	if warning == "" {
		return nil
	}
	return Keyed(Incorrect, "", func(c Canvas) float64 {
		const lowered = 1 // to the middle of the mark
		return lowered + Prose(Warning, warning)(c.Sub(0, lowered, c.Width))
	})
}

func fullBars(b *analysis.Breakdown) Figure {
	return func(c Canvas) float64 {
		rows := barRows{end: b.Wall, height: 40, gap: 10, rows: c.Palette.threeBars(b)}
		a := rows.axis(c)
		laid := rows.place(a)
		timers, cpu, gpu := laid[0], laid[1], laid[2]

		top := 0.0
		if above := c.timerCallouts(timers, a.x); len(above) > 0 {
			top = calloutHeight
			c.drawCallouts(above, calloutText/2)
		}
		bottom := top + 3*rows.height + 2*rows.gap
		below := arrange(c.partCallouts(cpu, gpu, bottom-rows.height-rows.gap, bottom), a.x, c.Width)
		c.drawCallouts(below, bottom+axisHeight+legendPitch/2)
		rows.draw(c, a, laid, top)

		a.draw(c, bottom, below)
		return c.drawUnnamed(unnamed(b, laid, below), below, a.x, bottom+axisHeight)
	}
}

func (p Palette) threeBars(b *analysis.Breakdown) []barRow {
	timers := "what you would print"
	if b.IterationCount > 1 {
		timers = "sum of " + units.Plural(b.IterationCount, "iteration")
	}
	switch {
	case b.PerStep > 0:
		timers = "an average step"
	case len(b.Lines) > 0 && b.IterationCount <= 1:
		timers = "where the CPU was"
	}
	return []barRow{
		{title: bars.TopTitle(b), note: timers, segments: p.timerBar(b)},
		{title: "CPU", note: "what it was doing", segments: p.cpuBar(b)},
		{title: "GPU", note: "what it was doing", segments: p.gpuBar(b)},
	}
}

// drawUnnamed puts the legend beside the call-outs if it fits there, else under them, and returns where both end.
func (c Canvas) drawUnnamed(keys []key, below []callout, left, y float64) float64 {
	end := y
	if len(below) > 0 {
		end += legendPitch
		if free := min(below[0].left, below[0].middle()) - calloutGap - left; c.legendWidth(keys) > free {
			y = end
		}
	}
	return max(end, y+legend(keys)(c.Sub(left, y, c.Width-left)))
}

// timerCallouts names the longest of the timers that have no room for their label, between left and the right edge.
// A name is shortened, in a call-out or in the bar, only where the call-outs have no room for them all whole.
func (c Canvas) timerCallouts(bar []placed, left float64) []callout {
	const labelWidth = 190
	// A line of source keeps its start in the bar, as it is shown whole below.
	cut := func(p placed) bool { return p.code && p.short == "" && p.shortened() }
	thin := func(p placed) bool { return p.code && !p.named && (p.major || p.width >= sliverWidth) }
	wanted := c.nameTimers(bar, c.Width, func(p placed) bool { return cut(p) || thin(p) })
	row := arrange(wanted, left, c.Width)
	if len(row) < len(wanted) {
		return arrange(c.nameTimers(bar, labelWidth, thin), left, c.Width)
	}
	for i, p := range bar {
		if cut(p) && slices.ContainsFunc(row, func(call callout) bool { return call.x == p.x }) {
			bar[i].lines, bar[i].named = []string{p.amount()}, false
		}
	}
	return row
}

// nameTimers has a call-out for each of the longest timers that needs one.
func (c Canvas) nameTimers(bar []placed, nameWidth float64, needs func(placed) bool) []callout {
	const most = 4
	var wanted []callout
	for _, p := range bar {
		if needs(p) {
			text := p.captionAs(calloutPen().Fit(p.name, nameWidth))
			wanted = append(wanted, callout{placed: p, text: text, ink: c.Palette.Muted, from: calloutHeight})
		}
	}
	slices.SortStableFunc(wanted, func(x, y callout) int { return cmp.Compare(y.value, x.value) })
	return wanted[:min(most, len(wanted))]
}

// partCallouts names a thin copy, kernel or wait. The two sides of a copy share a call-out where they are slivers at
// the same spot.
func (c Canvas) partCallouts(cpu, gpu []placed, cpuBottom, gpuBottom float64) []callout {
	const near = 4 * sliverWidth
	onGPU := c.thinParts(gpu, gpuBottom, true)
	var onCPU []callout
	for _, call := range c.thinParts(cpu, cpuBottom, false) {
		if call.color != c.Palette.Copy {
			onCPU = append(onCPU, call)
			continue
		}
		call.text += " on the CPU"
		at := slices.IndexFunc(onGPU, func(other callout) bool {
			return other.copies && len(other.gives) == 1 && math.Abs(other.middle()-call.middle()) < near
		})
		if at < 0 {
			onCPU = append(onCPU, call)
			continue
		}
		both := &onGPU[at]
		both.text = call.text + ", " + both.text
		if !both.ambiguous {
			both.text += " on the GPU"
		}
		both.explain = call.explain + " " + both.explain
		maps.Copy(both.gives, call.gives)
	}
	return c.afterWaitFirst(append(onGPU, onCPU...), cpu)
}

// afterWaitFirst gives first claim to the copy that ends the longest wait, as that is the one which gets the blame.
func (c Canvas) afterWaitFirst(calls []callout, cpu []placed) []callout {
	var wait placed
	for _, p := range cpu {
		if p.color == c.Palette.Wait && p.width > wait.width {
			wait = p
		}
	}
	end := wait.middle() + wait.width/2
	at := slices.IndexFunc(calls, func(call callout) bool {
		return wait.width > 0 && call.copies && math.Abs(call.middle()-end) < 4*sliverWidth
	})
	if at > 0 {
		blamed := calls[at]
		calls = slices.Insert(slices.Delete(calls, at, at+1), 0, blamed)
	}
	return calls
}

// thinParts has a call-out for each notable piece of the parts that no label names. A part's only one gives its total.
func (c Canvas) thinParts(bar []placed, from float64, onGPU bool) (calls []callout) {
	for i, p := range bar {
		if !p.major || namedTime(bar, p.segment) > 0 {
			continue
		}
		call := callout{placed: p, text: p.caption(), ink: c.Palette.Ink(p.color), from: from}
		another := func(q placed) bool { return q.major && q.samePart(p.segment) }
		if !slices.ContainsFunc(bar[:i], another) && !slices.ContainsFunc(bar[i+1:], another) {
			call.text, call.value = p.totalCaption(!p.isWhole()), p.total
		}
		if p.ambiguous {
			call.text = "GPU " + call.text
		}
		call.gives = map[barPart]time.Duration{{p.name, onGPU}: call.value}
		calls = append(calls, call)
	}
	return calls
}

// barPart is a part of the CPU's bar or of the GPU's.
type barPart struct {
	name  string
	onGPU bool
}

// totalCaption names a segment's part with its total.
func (s segment) totalCaption(inPieces bool) string {
	if inPieces {
		return s.whole().caption() + " in all"
	}
	return s.whole().caption()
}

// unnamed lists the parts whose total neither a label nor a call-out gives.
// The bars are the timers', the CPU's and the GPU's.
func unnamed(b *analysis.Breakdown, laid [][]placed, calls []callout) (keys []key) {
	for _, p := range laid[0] {
		if !p.named && !p.code && p.name != "" && p.width >= sliverWidth {
			keys = append(keys, key{text: p.caption(), color: p.color, explain: p.explain})
		}
	}
	cpu := laid[1]
	if onlyMarksWork(b) {
		cpu = slices.DeleteFunc(slices.Clone(cpu), func(p placed) bool { return p.name == PartName(analysis.Work) })
	}
	keys = slices.Concat(keys, unnamedParts(cpu, calls, false), unnamedParts(laid[2], calls, true))
	if remark := bars.Unmodelled(b); remark != "" && len(laid[0]) > 0 {
		keys = append(keys, key{text: remark, remark: true, explain: "A read or a write step " + onlyMarks})
	}
	return keys
}

func unnamedParts(bar []placed, calls []callout, onGPU bool) (keys []key) {
	for i, p := range bar {
		var calledOut time.Duration
		for _, call := range calls {
			calledOut += call.gives[barPart{p.name, onGPU}]
		}
		listed := slices.ContainsFunc(bar[:i], func(q placed) bool { return q.samePart(p.segment) })
		labelled := slices.ContainsFunc(bar, func(q placed) bool {
			return q.named && q.samePart(p.segment) && q.nearlyAll(q.value)
		})
		if listed || labelled || p.nearlyAll(calledOut) {
			continue
		}
		text := p.totalCaption(calledOut+namedTime(bar, p.segment) > 0)
		if p.ambiguous {
			text = "GPU " + text
		}
		keys = append(keys, key{text: text, color: p.color, explain: p.explain})
	}
	return keys
}
