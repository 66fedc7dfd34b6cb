package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"syncscope/gpu/analysis"
	"syncscope/gpu/units"
)

// Bars is the three stacked bars on one axis: what the timers read, what the CPU did and what the GPU did.
// Whatever is too thin for a label gets a call-out, or else a line in the legend.
// A region's index is a step in Timeline.Steps.
func Bars(b *analysis.Breakdown) Figure {
	return func(c Canvas) float64 {
		rows := barRows{end: b.Wall, height: 40, gap: 10, rows: c.Palette.threeBars(b)}
		a := rows.axis(c)
		bars := rows.place(a)
		timers, cpu, gpu := bars[0], bars[1], bars[2]

		top := 0.0
		if above := arrange(c.timerCallouts(timers), a.x, c.Width); len(above) > 0 {
			top = calloutHeight
			c.drawCallouts(above, calloutText/2)
		}
		bottom := top + 3*rows.height + 2*rows.gap
		below := arrange(c.partCallouts(cpu, gpu, bottom-rows.height-rows.gap, bottom), a.x, c.Width)
		c.drawCallouts(below, bottom+axisHeight+legendPitch/2)
		rows.draw(c, a, bars, top)

		a.draw(c, bottom, below)
		return c.drawUnnamed(unnamed(bars, below), below, a.x, bottom+axisHeight)
	}
}

func (p Palette) threeBars(b *analysis.Breakdown) []barRow {
	timers := "what you would print"
	if b.IterationCount > 1 {
		timers = "sum of " + units.Plural(b.IterationCount, "iteration")
	}
	return []barRow{
		{title: "Your timers", note: timers, segments: p.timerBar(b)},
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

// timerCallouts names the longest of the timers that have no room for their label.
func (c Canvas) timerCallouts(bar []placed) []callout {
	const most, labelWidth = 4, 150
	var wanted []callout
	for _, p := range bar {
		if p.code && !p.named {
			text := p.captionAs(calloutPen().Fit(p.name, labelWidth))
			wanted = append(wanted, callout{placed: p, text: text, ink: c.Palette.Muted, from: calloutHeight})
		}
	}
	slices.SortStableFunc(wanted, func(x, y callout) int { return cmp.Compare(y.value, x.value) })
	return wanted[:min(most, len(wanted))]
}

// partCallouts names a thin copy, kernel or wait. The copy's two sides share a call-out, since both are usually
// slivers at the same spot.
func (c Canvas) partCallouts(cpu, gpu []placed, cpuBottom, gpuBottom float64) []callout {
	thin := func(bar []placed, from float64) []callout {
		var calls []callout
		for _, p := range bar {
			if p.major && !p.named {
				calls = append(calls, callout{placed: p, covers: []segment{p.segment}, text: p.caption(), ink: c.Palette.Ink(p.color), from: from})
			}
		}
		return calls
	}
	isCopy := func(call callout) bool { return call.color == c.Palette.Copy }
	onCPU, onGPU := thin(cpu, cpuBottom), thin(gpu, gpuBottom)
	i, j := slices.IndexFunc(onCPU, isCopy), slices.IndexFunc(onGPU, isCopy)
	switch {
	case i >= 0 && j >= 0:
		onGPU[j].text = fmt.Sprintf("copy: %s on the CPU, %s%s on the GPU", units.Duration(onCPU[i].value),
			onGPU[j].amount(), strings.TrimPrefix(onGPU[j].name, onCPU[i].name))
		onGPU[j].explain = onCPU[i].explain + " " + onGPU[j].explain
		onGPU[j].covers = append(onGPU[j].covers, onCPU[i].segment)
		onCPU = slices.Delete(onCPU, i, i+1)
	case i >= 0:
		onCPU[i].text += " on the CPU"
	case j >= 0:
		onGPU[j].text += " on the GPU"
	}
	return append(onGPU, onCPU...)
}

// unnamed lists the parts that neither a label nor a call-out names.
func unnamed(bars [][]placed, calls []callout) []key {
	var keys []key
	for i, bar := range bars {
		for _, p := range bar {
			called := slices.ContainsFunc(calls, func(c callout) bool { return slices.Contains(c.covers, p.segment) })
			switch {
			case p.named || p.code || called:
			case i > 0:
				owner := ""
				if i == 2 {
					owner = "GPU "
				}
				keys = append(keys, key{owner + p.caption(), p.color, p.explain})
			case len(keys) == 0 && p.width >= sliverWidth && !slices.ContainsFunc(bar, func(q placed) bool { return q.named && !q.code }):
				keys = append(keys, key{p.name, p.color, p.explain})
			}
		}
	}
	return keys
}
