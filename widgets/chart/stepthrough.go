package chart

import (
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/prose"
)

const momentStreams = 8 // more would not fit on a screen

// StepThrough draws a run at one moment. Beside the code go the CPU's position
// and what each stream holds, and below both, what has happened so far.
func StepThrough(a *analysis.Analysis, m Moment, code Figure) Figure {
	t := a.Timeline()
	streams := usedStreams(t)
	var rest Figure
	if extra := len(streams) - momentStreams; extra > 0 {
		streams, rest = streams[:momentStreams], Note(units.Plural(extra, "more stream")+" not shown.")
	}
	const leastGutter = 76
	gutter := gutterFor(t, streams, "", leastGutter)
	rows, queues := []Figure{cpuPosition(m, gutter)}, m.Queues(t)
	for _, stream := range streams {
		rows = append(rows, streamQueue(t, stream, queues[stream], gutter))
	}
	return Stack(10, Columns(0.47, code, Stack(7, append(rows, rest)...)), soFar(a, streams, m))
}

func usedStreams(t *timeline.Timeline) (streams []int32) {
	used := make([]bool, len(t.Streams))
	for _, a := range t.Activities {
		used[a.Stream] = true
	}
	for stream := range used {
		if used[stream] {
			streams = append(streams, int32(stream))
		}
	}
	return streams
}

const gutterGap = 8

// gutterFor is room for the names of streams, each after a lead.
func gutterFor(t *timeline.Timeline, streams []int32, lead string, least float64) float64 {
	const most = 170
	gutter := least
	for _, stream := range streams {
		gutter = max(gutter, Pen{Size: noteSize}.Width(lead+t.Streams[stream].Name)+gutterGap)
	}
	return min(gutter, most)
}

func (c Canvas) drawGutter(title, note string, gutter float64) {
	barRow{title: title, note: note}.drawTitle(c, queueHeight/2, gutter-gutterGap)
}

const queueHeight = 38

func cpuPosition(m Moment, gutter float64) Figure {
	return func(c Canvas) float64 {
		fill, state := c.Palette.Timer, "free"
		if m.Blocked {
			fill, state = c.Palette.Wait, "blocked"
		} else if m.State != "" {
			state = m.State
			if m.Part != analysis.Done { // which has no colour
				fill = c.Palette.Part(m.Part)
			}
		}
		c.drawGutter("CPU", state, gutter)
		pen := Pen{Face: Bold, Size: bodySize, Color: c.Palette.On(fill)}
		box := Rect{gutter, 0, c.Width - gutter, queueHeight}
		c.Round(box, 6, fill)
		c.Text(box.X+10, queueHeight/2, pen.Fit(m.Doing, box.W-20), pen)
		return queueHeight
	}
}

// streamQueue draws a queue with its head at the left: what runs is solid, and what waits its turn is pale.
func streamQueue(t *timeline.Timeline, stream int32, queue []Queued, gutter float64) Figure {
	return func(c Canvas) float64 {
		const inset, gap, moreWidth = 3, 4, 74
		c.drawGutter("Stream", t.Streams[stream].Name, gutter)
		c.Round(Rect{gutter, 0, c.Width - gutter, queueHeight}, 6, c.Palette.Panel)
		if len(queue) == 0 {
			c.Text(gutter+10, queueHeight/2, "empty", c.notePen())
		}
		x, left := gutter+inset, 0
		for _, q := range queue {
			left += q.Count
		}
		for i, q := range queue {
			room := c.Width - inset - x
			if i+1 < len(queue) {
				room -= moreWidth
			}
			width := c.drawQueued(t.Label(q.Step), q, Rect{x, inset, room, queueHeight - 2*inset}, i == 0)
			if width == 0 {
				c.Text(x+2, queueHeight/2, c.notePen().Fit("+"+units.Count(left)+" more", c.Width-x-2), c.notePen())
				break
			}
			x, left = x+width+gap, left-q.Count
		}
		c.drawBelt(queue, Rect{gutter + inset, queueHeight + 1, c.Width - gutter - 2*inset, 4})
		return queueHeight
	}
}

// drawBelt is a dash for each piece of work in a queue. They move towards the head as the first one runs.
func (c Canvas) drawBelt(queue []Queued, belt Rect) {
	const pitch, dash = 14, 11
	x := belt.X
	for _, q := range queue {
		x -= q.Done * pitch
		for range q.Count {
			if x+dash > belt.X+belt.W {
				return
			}
			left := max(x, belt.X)
			c.Round(Rect{left, belt.Y, x + dash - left, belt.H}, belt.H/2, c.Palette.Activity(q.Kind))
			x += pitch
		}
	}
}

// drawQueued returns the width that it took of the room: none, if that is too little. Only the head of a queue is
// shortened to fit, since half a name (memcp…ync) does not say which step it is.
func (c Canvas) drawQueued(label string, q Queued, room Rect, isHead bool) float64 {
	const padding = 7
	fill := c.Palette.Activity(q.Kind)
	if q.Faulting {
		fill = c.Palette.Upload
	} else if !q.Running {
		fill = mix(c.Palette.Panel, fill, 0.25)
	}
	name := Pen{Face: Mono, Size: 11.5, Color: c.Palette.On(fill)}
	note := Pen{Face: Bold, Size: 11, Color: c.Palette.On(fill)}
	inner := room.W - 2*padding
	if !isHead && max(name.Width(label), note.Width(q.state())) > inner {
		return 0
	}
	shown, state := name.Fit(label, inner), note.Fit(q.state(), inner)
	room.W = max(name.Width(shown), note.Width(state)) + 2*padding
	c.Round(room, 4, fill)
	c.Round(Rect{room.X, room.Y, room.W * q.Done, room.H}, 4, mix(fill, c.Palette.On(fill), 0.18))
	c.Text(room.X+padding, room.Y+9, shown, name)
	c.Text(room.X+padding, room.Y+room.H-8.5, state, note)
	c.Hover(room, prose.Label(label)+": "+q.state()+".", NoIndex)
	return room.W
}

// soFar is a lane for the CPU and for each stream, painted up to the moment.
func soFar(an *analysis.Analysis, streams []int32, m Moment) Figure {
	return func(c Canvas) float64 {
		t := an.Timeline()
		start, end := t.Extent()
		lanes := pastLanes{analysis: an, streams: streams, now: m.At, cpuTitle: "CPU so far", gap: 4}
		lanes.height = min(24, max(14, 64/float64(len(streams)+1)))
		a := laneAxis(c, gutterFor(t, streams, lanePrefix, leastLaneGutter), min(m.horizon(t, start), max(end-start, 1)))
		bottom := lanes.draw(c, a)
		c.Fill(Rect{min(a.x+a.length(m.At-start), c.Width-2), -3, 2, bottom + 3}, c.Palette.Text)
		return lanes.drawFoot(c, a, bottom)
	}
}

// horizon is a round time by which all that has been queued is done. An axis
// as long as the whole run would leave its first calls too thin to see.
func (m Moment) horizon(t *timeline.Timeline, start time.Duration) time.Duration {
	until := m.At
	for _, a := range t.Activities {
		if a.Call < m.Issued {
			until = max(until, a.End)
		}
	}
	return time.Duration(roundUp(float64(max(until-start, time.Millisecond))))
}
