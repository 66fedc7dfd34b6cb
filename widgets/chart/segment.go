package chart

import (
	"image/color"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"syncscope/gpu/units"
	"syncscope/internal/prose"
)

const (
	sliverWidth  = 3 // the least that a segment is drawn at, with the hairline that follows it
	labelPadding = 4
	hoverReach   = 3 // how far beside a sliver the pointer still finds it
)

// segment is one part of a stacked bar.
type segment struct {
	name      string
	within    string // the step that it is part of, named where there is room
	short     string // said in place of the name, where that has no room
	remark    string // said in place of the name, where there is room
	value     time.Duration
	total     time.Duration // of its part, where that can lie in several pieces
	covered   time.Duration // other parts' time that it is drawn over
	color     color.NRGBA
	explain   string
	index     int
	major     bool // drawn however thin it is
	copies    bool // it is a transfer on the GPU
	ambiguous bool // the name does not say that it is the GPU's
	atMost    bool // the value is an upper bound
	code      bool // the name is the user's, and may be shortened
}

func (s segment) length() time.Duration { return s.value + s.covered }

func (s segment) caption() string { return s.captionAs(s.name) }

// captionAs puts the value after a name, with a colon where two numbers would run together ("a + 1: 15 µs").
func (s segment) captionAs(name string) string {
	if last, _ := utf8.DecodeLastRuneInString(prose.Plain(name)); unicode.IsDigit(last) {
		name += ":"
	}
	return name + " " + s.amount()
}

func (s segment) amount() string {
	if s.atMost {
		return "≤ " + units.Duration(s.value)
	}
	return units.Duration(s.value)
}

// placed is a segment with its position along the bar.
type placed struct {
	segment
	x, width float64
	lines    []string // the label that fits inside
	named    bool     // the label has both name and value
}

// shortened reports a label that has only a part of the name.
func (p placed) shortened() bool {
	return p.named && !strings.Contains(prose.Plain(p.lines[0]), prose.Plain(oneLine(p.name)))
}

func (p placed) middle() float64 { return p.x + p.width/2 }

// place lays segments along an axis. A sliver takes the room it needs from its neighbours, so all other edges stay
// true to the axis, and so line up from bar to bar.
func place(segments []segment, a axis) []placed {
	var (
		bar   []placed
		sum   time.Duration
		right = a.x
	)
	segments, covered := a.join(segments)
	least := func(p placed) float64 {
		if p.major {
			return min(sliverWidth, a.width/float64(len(segments)))
		}
		return 0
	}
	for _, s := range segments {
		if s.value <= 0 {
			continue
		}
		sum += s.length()
		p := placed{segment: s, x: right}
		p.width = max(least(p), a.x+a.length(sum)-right)
		right += p.width
		bar = append(bar, p)
	}
	limit := a.x + min(a.width, max(a.length(sum), sliverWidth*float64(len(bar))))
	for i := len(bar) - 1; i >= 0 && bar[i].x+bar[i].width > limit; i-- {
		bar[i].x = max(a.x, min(bar[i].x, limit-least(bar[i])))
		bar[i].width = limit - bar[i].x
		limit = bar[i].x
	}
	for _, s := range covered {
		bar = append(bar, placed{segment: s, x: a.x})
	}
	return bar
}

// labelled chooses for each segment the fullest label that fits inside it, in a bar of this height.
func labelled(bar []placed, height float64) []placed {
	for i := range bar {
		bar[i].lines, bar[i].named = bar[i].label(height)
	}
	return bar
}

const twoLineHeight = 36

// labelPen is the type that suits a bar of this height.
func labelPen(height float64, lines int) Pen {
	pen := Pen{Face: Bold, Size: bodySize, Align: Center}
	if height < 20 {
		pen.Size = 11
	} else if height < twoLineHeight || lines > 1 {
		pen.Size = noteSize
	}
	return pen
}

func (p placed) label(height float64) (lines []string, named bool) {
	const shortestUseful = 84 // of a name cut short
	pen, small := labelPen(height, 1), labelPen(height, 2)
	name, value, room := oneLine(p.name), p.amount(), p.width-2*labelPadding
	shortens := p.code && p.major // an untimed step's name ends with that word
	beside := room - pen.Width(": "+value)
	switch full := oneLine(p.within) + ": " + name; {
	case p.short != "" && pen.Width(value) > room && small.Width(p.short) <= room:
		return []string{p.short}, false
	case p.color == transparent || pen.Width(value) > room:
		return nil, false
	case p.remark != "" && pen.Width(p.remark+" ("+value+")") <= room:
		return []string{p.remark + " (" + value + ")"}, true
	case p.within != "" && pen.Width(p.captionAs(full)) <= room:
		return []string{p.captionAs(full)}, true
	case pen.Width(p.captionAs(name)) <= room:
		return []string{p.captionAs(name)}, true
	case height >= twoLineHeight && (small.Width(name) <= room || shortens && room >= shortestUseful):
		return []string{p.fit(small, name, room), value}, true
	case shortens && beside >= shortestUseful:
		return []string{p.captionAs(p.fit(pen, name, beside))}, true
	case p.short != "" && height >= twoLineHeight && small.Width(p.short) <= room:
		return []string{p.short, value}, true
	}
	return []string{value}, false
}

// fit keeps the start of a line of source, which is how it is recognized.
func (p placed) fit(pen Pen, name string, width float64) string {
	if p.short != "" {
		return pen.cut(name, width, 1)
	}
	return pen.Fit(name, width)
}

// drawBar paints placed segments with their labels and hover regions.
func (c Canvas) drawBar(bar []placed, y, height float64) {
	for i, p := range bar {
		area := Rect{p.x, y, p.width, height}
		if i < len(bar)-1 && p.width >= sliverWidth-roundoff {
			area.W--
		}
		if p.major || p.width >= 0.5 {
			c.paint(area, p.color)
		}
		const pitch = 15
		pen := labelPen(height, len(p.lines))
		pen.Color = c.Palette.On(p.color)
		if p.color == c.Palette.Done {
			pen.Face, pen.Color = Regular, c.Palette.Muted
		}
		for j, line := range p.lines {
			middle := y + (height+pitch*float64(2*j+1-len(p.lines)))/2
			if width := pen.Width(line) + labelPadding; c.Palette.striped(p.color) {
				c.Fill(Rect{p.middle() - width/2, middle - pitch/2.0, width, pitch}, p.color)
			}
			c.Text(p.middle(), middle, line, pen)
		}
		if p.explain != "" && p.width > 0 {
			c.Hover(Rect{p.x, y, p.width, height}, p.tip(), p.index)
		}
	}
	c.widenSlivers(bar, y, height)
}

// widenSlivers lets a sliver be hovered from just outside, where its neighbour has room to spare.
func (c Canvas) widenSlivers(bar []placed, y, height float64) {
	spare := func(i int) float64 {
		if i < 0 || i >= len(bar) || bar[i].width == 0 {
			return hoverReach
		}
		return min(hoverReach, bar[i].width/4)
	}
	for i, p := range bar {
		if p.major && p.explain != "" && p.width < 2*sliverWidth {
			c.Hover(Rect{p.x - spare(i-1), y, spare(i-1) + p.width + spare(i+1), height}, p.tip(), p.index)
		}
	}
}
