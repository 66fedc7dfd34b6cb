package chart

import (
	"fmt"

	"syncscope/gpu/analysis"
	"syncscope/gpu/estimate"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// EstimateBadge says that the numbers come from no run at all.
func EstimateBadge() Figure {
	return Badge(timeline.Source{Origin: "estimated", Device: "From your timers and tensor sizes. Nothing was run."})
}

// Estimate is a bar for each timed line, divided into what its timer most likely measured.
func Estimate(e estimate.Estimate) Figure {
	return func(c Canvas) float64 {
		rows := barRows{height: 34, gap: 8}
		for i, r := range e.Readings {
			if r.Timer > 0 {
				rows.end = max(rows.end, r.Timer)
				rows.rows = append(rows.rows, barRow{title: fmt.Sprintf("%d. %s", i+1, r.Code), note: readingNote(r),
					total: units.Duration(r.Timer), segments: c.Palette.readingSegments(r, e.Explain(i))})
			}
		}
		if len(rows.rows) == 0 {
			return 0
		}
		return rows.figure(c)
	}
}

func readingNote(r estimate.Reading) string {
	if !r.Role.Copies() {
		return string(r.Role)
	}
	return fmt.Sprintf("%s: %s to %s", units.Bytes(r.Size.Bytes), units.Duration(r.Least), units.Duration(r.Most))
}

func (p Palette) readingSegments(r estimate.Reading, explain string) []segment {
	whole := segment{name: PartName(analysis.Launch), value: r.Timer, color: p.Launch, explain: explain, index: NoIndex, major: true}
	first, second := whole, whole
	switch {
	case r.Verdict == estimate.Waiting:
		first.name, first.value, first.color = "sync wait, at least", r.Wait, p.Wait
		second.name, second.value, second.color = "copy, at most", r.Timer-r.Wait, p.Copy
		return []segment{first, second}
	case r.Verdict == estimate.Either:
		first.name, first.value, first.color = "copy or wait", r.Timer-r.Least, p.Unexplained
		second.name, second.value, second.color = "copy, at least", r.Least, p.Copy
		return []segment{first, second}
	case r.Verdict == estimate.Copying:
		whole.name, whole.color = "copy, at most", p.Copy
	case r.Role == estimate.Host:
		whole.name, whole.color = PartName(analysis.Work), p.Work
	}
	return []segment{whole}
}
