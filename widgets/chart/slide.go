package chart

import (
	"image/color"
	"math"
)

// Zoom enlarges a figure's text, bars and gaps, within the same width.
func Zoom(factor float64, figure Figure) Figure {
	return func(c Canvas) float64 {
		c.zoom, c.Width = c.zoom*factor, c.Width/factor
		return factor * figure(c)
	}
}

// Columns puts two figures side by side, the left taking a share of the width.
// Where either would be too narrow, the right goes under the left.
func Columns(share float64, left, right Figure) Figure {
	return func(c Canvas) float64 {
		const gap, narrowest = 28, 300
		width := (c.Width - gap) * share
		if min(width, c.Width-gap-width) < narrowest {
			return Stack(16, left, right)(c)
		}
		return max(left(c.Sub(0, 0, width)), right(c.Sub(width+gap, 0, c.Width-width-gap)))
	}
}

// Voice is what a piece of prose is for, which decides how it is set.
type Voice uint8

// The voices.
const (
	Plain   Voice = iota
	Heading       // a slide's title
	Stress        // a question, or a subtitle
	Maxim         // the one thing to remember
	Aside
	Warning
)

func (c Canvas) prosePen(voice Voice) Pen {
	p := c.Palette
	return [...]Pen{
		Plain:   {Size: leadSize, Color: p.Text},
		Heading: {Face: Bold, Size: 21, Color: p.Text},
		Stress:  {Face: Bold, Size: 16, Color: p.Text},
		Maxim:   {Size: 20, Color: p.Text},
		Aside:   {Size: bodySize, Color: p.Muted},
		Warning: {Face: Bold, Size: bodySize, Color: p.Danger},
	}[voice]
}

// Prose is text that wraps and is never shortened.
func Prose(voice Voice, value string) Figure {
	return func(c Canvas) float64 { return c.paragraph(value, c.prosePen(voice), math.MaxInt) }
}

// heightOf is what a figure would take, for drawing something behind it first.
func (c Canvas) heightOf(figure Figure) float64 {
	c.drawing = &Drawing{}
	return figure(c)
}

// Mark says how an answer stands.
type Mark uint8

// The marks.
const (
	Unmarked Mark = iota
	Chosen
	Correct
	Incorrect
)

func (p Palette) markHue(mark Mark) color.NRGBA {
	return [...]color.NRGBA{Unmarked: p.Border, Chosen: p.Accent, Correct: p.Copy, Incorrect: p.Danger}[mark]
}

// Boxed sets a figure in a rounded box, tinted by the mark. A click on it selects index.
func Boxed(mark Mark, index int, figure Figure) Figure {
	return func(c Canvas) float64 {
		const across, down, radius = 14, 9, 8
		inner := c.Sub(across, down, c.Width-2*across)
		box := Rect{W: c.Width, H: inner.heightOf(figure) + 2*down}
		hue, fill, edge := c.Palette.markHue(mark), c.Palette.Panel, 1.0
		if mark != Unmarked {
			fill, edge = mix(c.Palette.Background, hue, 0.1), 1.5
		}
		c.Round(box, radius, hue)
		c.Round(Rect{edge, edge, box.W - 2*edge, box.H - 2*edge}, radius-edge, fill)
		if index != NoIndex {
			c.Hover(box, "", index)
		}
		figure(inner)
		return box.H
	}
}

// Keyed puts a disc before a figure. It holds the key that chooses an answer,
// or else a tick or a cross, so that no mark rests on colour alone.
func Keyed(mark Mark, key string, figure Figure) Figure {
	return func(c Canvas) float64 {
		const size, gap = 20, 10
		c.drawMark(mark, key, Rect{W: size, H: size})
		return max(size, figure(c.Sub(size+gap, 0, c.Width-size-gap)))
	}
}

func (c Canvas) drawMark(mark Mark, key string, disc Rect) {
	hue := c.Palette.markHue(mark)
	ink, stroke := c.Palette.On(hue), disc.W/10
	at := func(x, y float64) Point { return Point{disc.X + x*disc.W, disc.Y + y*disc.H} }
	c.Round(disc, disc.W/2, hue)
	switch mark {
	case Correct:
		c.Line(at(0.26, 0.5), at(0.46, 0.7), stroke, ink)
		c.Line(at(0.41, 0.71), at(0.75, 0.32), stroke, ink)
	case Incorrect:
		c.Line(at(0.3, 0.3), at(0.7, 0.7), stroke, ink)
		c.Line(at(0.7, 0.3), at(0.3, 0.7), stroke, ink)
	default:
		c.Text(disc.X+disc.W/2, disc.Y+disc.H/2, key, Pen{Face: Bold, Size: noteSize, Color: ink, Align: Center})
	}
}
