package chart

import (
	"fmt"
	"image/color"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/units"
)

const criticalPathMeaning = "The critical path is the chain of CPU and GPU work that sets the total time."

// CriticalPath is a thin bar of what the critical path is made of, over a legend with the times.
func CriticalPath(b *analysis.Breakdown) Figure {
	b = b.MeanStep()
	return func(c Canvas) float64 {
		const height, gap = 8, 3
		title := CriticalPathTitle(b)
		segments := c.Palette.criticalPathBar(b)
		if len(segments) == 0 {
			return 0
		}
		left := c.titlePen().Width(title) + columnGap
		a := axis{x: left, width: max(1, c.Width-left), end: b.Wall}
		c.Text(0, legendPitch/2, title, c.titlePen())
		c.Hover(Rect{W: left, H: legendPitch}, criticalPathMeaning, NoIndex)
		const top = (legendPitch - height) / 2
		c.drawBar(place(segments, a), top, height)
		var keys []key
		for _, s := range segments {
			keys = append(keys, key{text: s.caption(), color: s.color, explain: s.explain})
		}
		const y = top + height + gap
		return y + legend(keys)(c.Sub(a.x, y, a.width))
	}
}

// CriticalPathTitle says whether the path of a breakdown's MeanStep is for a step.
func CriticalPathTitle(b *analysis.Breakdown) string {
	if b.PerStep > 0 {
		return "Critical path of a step"
	}
	return "Critical path"
}

// CriticalPathText is the same in words: "kernels 21.0 ms, launching 5.00 ms".
func CriticalPathText(b *analysis.Breakdown) string {
	var parts []string
	for _, s := range Light().criticalPathBar(b) {
		parts = append(parts, s.caption())
	}
	return strings.Join(parts, ", ")
}

// criticalPathBar has the GPU's parts, then the CPU's.
func (p Palette) criticalPathBar(b *analysis.Breakdown) []segment {
	var segments []segment
	add := func(name string, value time.Duration, hue color.NRGBA) {
		if value <= 0 {
			return
		}
		share := units.Percent(units.Ratio(value, b.Wall))
		explain := fmt.Sprintf("%s Of it, %s (%s) is %s.", criticalPathMeaning, units.Duration(value), share, name)
		segments = append(segments, segment{name: name, value: value, color: hue, explain: explain, index: NoIndex})
	}
	path := b.CriticalPath
	add("kernels", path.Kernel, p.Kernel)
	add("copies", path.Copy, p.Copy)
	add("communication", path.Communication, p.Communication)
	add("launching", path.Launch, p.Launch)
	add("allocation", path.Alloc, p.Alloc)
	add("host work", path.Work, p.Work)
	add("unexplained", path.Unexplained, p.Unexplained)
	return segments
}
