package chart

import (
	"cmp"
	"math"
	"slices"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
)

// Selection is a call, with the device work that it waited for and that it queued.
type Selection struct {
	Call       int32 // in Timeline.Calls
	Start, End time.Duration

	thread      int32
	description string
	streams     []stretch // all that it waited through on each stream
	awaited     []stretch // the longest runs of one step within those
	queued      []stretch // on each stream
}

// stretch is some of a stream's work.
type stretch struct {
	start, end   time.Duration
	stream, step int32
	inferred     bool
}

// Select finds what a frame draws round a call.
func (l *Lanes) Select(call int32) *Selection {
	const mostArrows = 200 // of which a frame draws those that there is room for
	t := l.timeline
	s := &Selection{Call: call, Start: t.Calls[call].Start, End: t.Calls[call].End, thread: t.Calls[call].Thread, description: l.describeCall(call)}
	_, awaited := l.analysis.Explain(call)
	slices.SortStableFunc(awaited, func(a, b analysis.Awaited) int {
		return cmp.Compare(t.Activities[a.Activity].Stream, t.Activities[b.Activity].Stream)
	})
	for _, work := range awaited {
		activity := &t.Activities[work.Activity]
		s.streams = joined(s.streams, stretch{work.Start, work.End, activity.Stream, timeline.None, work.Inferred})
		s.awaited = joined(s.awaited, stretch{work.Start, work.End, activity.Stream, activity.Step, work.Inferred})
	}
	slices.SortStableFunc(s.awaited, func(a, b stretch) int { return cmp.Compare(b.end-b.start, a.end-a.start) })
	s.awaited = s.awaited[:min(len(s.awaited), mostArrows)]
	for i := range t.Activities {
		if activity := &t.Activities[i]; activity.Call == call && len(s.queued) < mostArrows {
			s.queued = joined(s.queued, stretch{activity.Start, activity.End, activity.Stream, timeline.None, false})
		}
	}
	return s
}

// joined appends a stretch, or extends the last if it is of the same kind.
func joined(all []stretch, next stretch) []stretch {
	if last := len(all) - 1; last >= 0 && all[last].stream == next.stream && all[last].step == next.step && all[last].inferred == next.inferred {
		all[last].end = max(all[last].end, next.end)
		return all
	}
	return append(all, next)
}

// Description says what the call's time holds and what it waited for, and what the arrows mean.
func (s *Selection) Description() string {
	if slices.ContainsFunc(s.streams, func(on stretch) bool { return on.inferred }) {
		return s.description + " A dashed arrow is inferred from timing: the trace does not record that order."
	}
	return s.description
}

func (f *Frame) laneOf(isThread bool, id int32) int {
	return slices.IndexFunc(f.lanes, func(l *lane) bool { return l.isThread == isThread && l.id == id })
}

// area is where a stretch of a lane is drawn, at least wide enough to see.
func (f *Frame) area(lane int, start, end time.Duration) (Rect, bool) {
	const narrowest = 2
	bar := f.bar(lane)
	bar.W = min(f.plot.W, max(narrowest, math.Floor(f.x(end))-math.Floor(f.x(start))))
	bar.X = min(math.Floor(f.x(start)), f.plot.X+f.plot.W-bar.W)
	return bar, lane >= 0 && start <= f.End && end >= f.Start
}

func (f *Frame) drawSelection(c Canvas) {
	s := f.Selection
	if s == nil {
		return
	}
	call, callShown := f.area(f.laneOf(true, s.thread), s.Start, s.End)
	for _, work := range s.streams {
		if area, shown := f.area(f.laneOf(false, work.stream), work.start, work.end); shown && area.H > 0 {
			c.Fill(Rect{area.X, area.Y - 2, area.W, 3}, c.Palette.Wait)
			c.Fill(Rect{area.X, area.Y + area.H - 1, area.W, 3}, c.Palette.Wait)
		}
	}
	for _, work := range s.queued {
		if area, shown := f.area(f.laneOf(false, work.stream), work.start, work.end); shown {
			c.ring(area, 1)
		}
	}
	if callShown {
		c.ring(call, 2)
		f.drawArrows(c, call)
	}
}

// ring goes round the outside of an area, so that it hides no sliver at its ends.
func (c Canvas) ring(area Rect, width float64) {
	if area.H > 0 {
		left, right := area.X-width, min(c.Width, area.X+area.W+width)
		c.outline(Rect{left, area.Y - width, right - left, area.H + 2*width}, width, c.Palette.Text)
	}
}

// drawArrows points at the longest runs that the call waited for: at least one on each stream, where they differ in
// time, and never so many that they crowd.
func (f *Frame) drawArrows(c Canvas, call Rect) {
	const mostOnStream, spacing, clearance = 5, 60, 9
	type arrow struct {
		x      float64
		stream int32
	}
	var drawn []arrow
	for _, work := range f.Selection.awaited {
		target, shown := f.area(f.laneOf(false, work.stream), work.start, work.end)
		x := math.Round(target.X + target.W - min(target.W/2, 24)) // clear of the labels, at the left and in the middle
		onStream, crowded := 0, false
		for _, other := range drawn {
			if other.stream == work.stream {
				onStream++
				crowded = crowded || math.Abs(other.x-x) < spacing
			}
		}
		if !shown || crowded || onStream == mostOnStream {
			continue
		}
		for x-clearance > target.X && slices.ContainsFunc(drawn, func(other arrow) bool { return math.Abs(other.x-x) < clearance }) {
			x -= clearance
		}
		drawn = append(drawn, arrow{x, work.stream})
		if target.Y > call.Y {
			c.arrow(x, call.Y+call.H, target.Y-1, work.inferred)
		} else {
			c.arrow(x, call.Y, target.Y+target.H+1, work.inferred)
		}
	}
}

// arrow is vertical: a call waits at the same time as the work runs.
func (c Canvas) arrow(x, from, to float64, dashed bool) {
	const head, halfHead, dash, gap = 7, 4.5, 3, 3
	direction, length := math.Copysign(1, to-from), math.Abs(to-from)
	if length == 0 {
		return
	}
	shaft := max(0, length-head)
	for at := 0.0; at < shaft; at += dash + gap {
		piece := min(dash, shaft-at)
		if !dashed {
			piece = min(dash+gap, shaft-at)
		}
		c.Fill(Rect{x - 1, min(from+direction*at, from+direction*(at+piece)), 2, piece}, c.Palette.Text)
	}
	x, base := min(x, c.Width-halfHead), to-direction*head
	c.Polygon(c.Palette.Text, Point{x - halfHead, base}, Point{x + halfHead, base}, Point{x, to})
}

// Revealing is the viewport with its lanes scrolled until the selected call's thread is on show.
func (f *Frame) Revealing(s *Selection) Viewport {
	view := f.Viewport
	if lane := f.laneOf(true, s.thread); lane < f.FirstLane || lane >= f.FirstLane+f.shown {
		view.FirstLane = lane
	}
	return view
}
