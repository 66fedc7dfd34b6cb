package chart

import (
	"image/color"
	"strings"
	"time"
)

// barRow is a stacked bar with the words beside it.
type barRow struct {
	title, note string // to the left
	total       string // to the right
	segments    []segment
	explain     string
}

// barRows is several stacked bars on one axis.
type barRows struct {
	rows        []barRow
	end         time.Duration
	height, gap float64
}

const columnGap = 14

// axis leaves room on each side for the rows' words.
func (b barRows) axis(c Canvas) axis {
	var left, total float64
	for _, row := range b.rows {
		left = max(left, c.titlePen().Width(row.title), c.notePen().Width(row.note))
		total = max(total, c.totalPen().Width(row.total))
	}
	left = min(left, c.Width/4) + columnGap
	return axis{x: left, width: max(1, c.Width-left-withGap(total)), end: b.end}
}

func withGap(width float64) float64 {
	if width == 0 {
		return 0
	}
	return width + columnGap
}

func (c Canvas) totalPen() Pen { return Pen{Size: bodySize, Color: c.Palette.Text, Align: Right} }

func (b barRows) place(a axis) [][]placed {
	bars := make([][]placed, len(b.rows))
	for i, row := range b.rows {
		bars[i] = labelled(place(row.segments, a), b.height)
	}
	return bars
}

// draw paints the rows from y down, and returns where the last one ends.
func (b barRows) draw(c Canvas, a axis, bars [][]placed, y float64) float64 {
	for i, row := range b.rows {
		if row.explain != "" {
			c.Hover(Rect{0, y, c.Width, b.height}, row.explain, NoIndex)
		}
		middle := y + b.height/2
		row.drawTitle(c, middle, a.x-columnGap)
		c.drawBar(bars[i], y, b.height)
		c.Text(c.Width, middle, row.total, c.totalPen())
		y += b.height + b.gap
	}
	return y - b.gap
}

func (r barRow) drawTitle(c Canvas, middle, width float64) {
	const halfPitch = 9
	title, note := c.titlePen(), c.notePen()
	if r.note == "" {
		title = c.totalPen().aligned(Left)
	} else {
		c.Text(0, middle+halfPitch, note.Fit(r.note, width), note)
		middle -= halfPitch
	}
	c.Text(0, middle, title.Fit(r.title, width), title)
}

// figure is the rows over their axis, with a legend of the colours that they use.
func (b barRows) figure(c Canvas) float64 {
	a := b.axis(c)
	y := b.draw(c, a, b.place(a), 0)
	a.draw(c, y, nil)
	y += axisHeight + 2
	return y + legend(b.keys())(c.Sub(a.x, y, c.Width-a.x))
}

// keys names each colour once. The user's own labels are no part of a legend.
func (b barRows) keys() []key {
	var keys []key
	seen := map[color.NRGBA]bool{}
	for _, row := range b.rows {
		for _, s := range row.segments {
			if s.value > 0 && !s.code && !seen[s.color] {
				seen[s.color] = true
				keys = append(keys, key{text: strings.TrimSuffix(s.name, aloneSuffix), color: s.color})
			}
		}
	}
	return keys
}
