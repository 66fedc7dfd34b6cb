package chart

import (
	"image/color"
	"math"
	"slices"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/internal/account"
)

// ComparedStreams is a small timeline of each of two runs, to one scale. It shows what the bars cannot: which stream
// ran when. Runs with many streams stand side by side, to fit a slide.
func ComparedStreams(before, after *result.Result) Figure {
	const mostStacked = 6 // streams
	end := max(before.Breakdown.Wall, after.Breakdown.Wall)
	was, now := titledRun{"Before", before}, titledRun{"After", after}
	if len(usedStreams(before.Timeline))+len(usedStreams(after.Timeline)) > mostStacked {
		return Columns(0.5, stackedRuns(end, was), stackedRuns(end, now))
	}
	return stackedRuns(end, was, now)
}

type titledRun struct {
	title string
	*result.Result
}

// stackedRuns puts whole runs over one axis and one legend.
func stackedRuns(end time.Duration, runs ...titledRun) Figure {
	return func(c Canvas) float64 {
		const titleHeight, gap = 17, 3
		gutter := float64(leastLaneGutter)
		for _, run := range runs {
			gutter = gutterFor(run.Timeline, usedStreams(run.Timeline), lanePrefix, gutter)
		}
		a := laneAxis(c, gutter, end)
		lanes, y := pastLanes{now: math.MaxInt64, cpuTitle: "CPU", height: 13, gap: 2}, 0.0
		for _, run := range runs {
			streams := usedStreams(run.Timeline)
			lanes.analysis, lanes.streams = run.Analysis, streams[:min(len(streams), momentStreams)]
			c.Text(0, y+titleHeight/2, run.title, c.titlePen())
			y += titleHeight + lanes.draw(c.Sub(0, y+titleHeight, c.Width), a) + gap
		}
		return lanes.drawFoot(c, a, y-gap)
	}
}

// pastLanes is what the CPU and some streams did up to a time.
type pastLanes struct {
	analysis *analysis.Analysis
	streams  []int32
	now      time.Duration
	cpuTitle string
	height   float64 // of one lane
	gap      float64 // between lanes

	keys []key // of the whole run, so that the legend holds still while it plays
}

const lanePrefix, leastLaneGutter = "GPU · ", 100

func laneAxis(c Canvas, gutter float64, end time.Duration) axis {
	return axis{x: gutter, width: c.Width - gutter, end: end}
}

func (l *pastLanes) draw(c Canvas, a axis) (bottom float64) {
	t := l.analysis.Timeline()
	start, _ := t.Extent()
	newLane := func(row int, title string) *pastLane {
		y := float64(row) * (l.height + l.gap)
		c.Text(0, y+l.height/2, c.notePen().Fit(title, a.x-gutterGap), c.notePen())
		c.Fill(Rect{a.x, y, a.width, l.height}, c.Palette.Panel)
		return &pastLane{c: c, axis: a, start: start, now: l.now, box: Rect{Y: y, H: l.height}}
	}
	l.paintCalls(newLane(0, l.cpuTitle))
	for i, stream := range l.streams {
		l.paintStream(newLane(i+1, lanePrefix+t.Streams[stream].Name), stream)
	}
	return float64(len(l.streams))*(l.height+l.gap) + l.height
}

func (l *pastLanes) paintCalls(lane *pastLane) {
	t := l.analysis.Timeline()
	for i := range t.Calls {
		if account.IsTouch(t.Calls[i]) && l.analysis.Stall(int32(i)).Unmodelled {
			continue
		}
		spans, _ := l.analysis.Explain(int32(i))
		for _, span := range spans {
			part := account.ShownPart(t, &t.Calls[i], span.Part)
			name, fill := PartName(part), lane.c.Palette.Part(part)
			if t.Calls[i].Kind == timeline.Startup {
				name = "start-up"
			}
			l.paint(lane, span.Start, span.End, key{text: name, color: fill})
		}
	}
	lane.flush()
}

func (l *pastLanes) paintStream(lane *pastLane, stream int32) {
	for _, activity := range l.analysis.Timeline().Activities {
		if activity.Stream == stream {
			shade := shadeOf(&activity)
			l.paint(lane, activity.Start, activity.End, key{text: shade.name(), color: lane.c.Palette.shade(shade)})
		}
	}
	lane.flush()
}

func (l *pastLanes) paint(lane *pastLane, from, to time.Duration, as key) {
	lane.add(from, to, as.color)
	l.explain(as)
	const noticeable = 20
	if lane.fill == as.color && lane.faint() && lane.box.W > noticeable {
		const typical = 0.3
		l.explain(key{text: as.text + ", with gaps", color: mix(lane.c.Palette.Panel, lane.fill, typical)})
	}
}

func (l *pastLanes) explain(k key) {
	if !slices.Contains(l.keys, k) {
		l.keys = append(l.keys, k)
	}
}

// drawFoot puts the axis and the legend under the lanes, and returns where they end.
func (l *pastLanes) drawFoot(c Canvas, a axis, y float64) float64 {
	a.draw(c, y, nil)
	return y + axisHeight + legend(l.keys)(c.Sub(a.x, y+axisHeight, a.width))
}

// pastLane paints stretches of time up to now. Those of one colour that are thinner than a pixel are joined, and
// are as much paler as they have gaps: a GPU that is given a little work very often must not look busy.
type pastLane struct {
	c          Canvas
	axis       axis
	start, now time.Duration
	box        Rect
	covered    float64 // the part of the box's width that is not gaps
	fill       color.NRGBA
}

func (l *pastLane) add(from, to time.Duration, fill color.NRGBA) {
	if from >= l.now {
		return
	}
	left, right := l.axis.x+l.axis.length(from-l.start), l.axis.x+l.axis.length(min(to, l.now)-l.start)
	if fill != l.fill || !l.joins(left, right) {
		l.flush()
		l.box.X, l.fill, l.covered = left, fill, 0
	}
	l.box.W = max(right-l.box.X, 0.01)
	l.covered += right - left
}

// joins reports whether a stretch belongs to the box in hand. A solid box takes only what keeps it solid, and a
// faint one only what is too thin to draw by itself.
func (l *pastLane) joins(left, right float64) bool {
	const onePixel, widestGap = 1, 4
	gap, width := left-(l.box.X+l.box.W), right-left
	if l.faint() || l.box.W < onePixel {
		return width < onePixel && gap < widestGap
	}
	return gap < min(width/10, onePixel)
}

func (l *pastLane) faint() bool { return l.covered < 0.9*l.box.W }

func (l *pastLane) flush() {
	if !l.faint() {
		l.c.paint(l.box, l.fill)
		return
	}
	const faintest = 0.15
	l.c.Fill(l.box, mix(l.c.Palette.Panel, l.fill, max(l.covered/l.box.W, faintest)))
}
