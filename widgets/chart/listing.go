package chart

import (
	"image/color"
	"slices"
	"strings"
)

const listingSpacing = 1.5 // of the font size

// Listing is lines of code under a caption.
type Listing struct {
	Caption string
	Lines   []string
	Marked  []int // the lines to highlight, from 0
	Blocked bool  // the CPU is waiting in them

	SizedWith []string // the lines of the listings beside it, so that all are set at one size
}

// Figure sets the code smaller where a line would not fit, and folds any line that is still too long.
func (l Listing) Figure() Figure {
	return func(c Canvas) float64 {
		const padding, smallest, captionHeight = 12, 10.5, 24
		room, pen, longest := c.Width-2*padding, Pen{Face: Mono, Size: bodySize}, 0.0
		for _, line := range slices.Concat(l.Lines, l.SizedWith) {
			longest = max(longest, pen.Width(line))
		}
		pen.Size = max(smallest, pen.Size*min(1, (room-1)/max(longest, 1)))
		rows, pitch := foldCode(l.Lines, pen, room), pen.Size*listingSpacing
		height := captionHeight + float64(len(rows))*pitch + padding*0.75

		c.Round(Rect{W: c.Width, H: height}, 8, c.Palette.Border)
		c.Round(Rect{1, 1, c.Width - 2, height - 2}, 7, c.Palette.Panel)
		c.Text(padding, captionHeight/2+2, c.notePen().Fit(l.Caption, room), c.notePen())
		for i, row := range rows {
			y := captionHeight + float64(i)*pitch
			if slices.Contains(l.Marked, row.line) {
				c.highlightRow(y, pitch, l.Blocked)
			}
			c.drawCode(padding, y+pitch/2, row.text, pen)
		}
		return height
	}
}

func (c Canvas) highlightRow(y, height float64, blocked bool) {
	hue := c.Palette.Accent
	if blocked {
		hue = c.Palette.Wait
	}
	c.Fill(Rect{1, y, c.Width - 2, height}, mix(c.Palette.Panel, hue, 0.18))
	c.Fill(Rect{1, y, 4, height}, hue)
}

// codeRow is a line of code, or the part of one that fits.
type codeRow struct {
	line int
	text string
}

func foldCode(lines []string, pen Pen, width float64) (rows []codeRow) {
	for i, line := range lines {
		for rest := []rune(line); ; {
			n := min(max(pen.fitting(rest, width), 1), len(rest))
			rows, rest = append(rows, codeRow{i, string(rest[:n])}), rest[n:]
			if len(rest) == 0 {
				break
			}
		}
	}
	return rows
}

// drawCode places each word itself, since Text closes up the spaces that code is indented with.
func (c Canvas) drawCode(x, y float64, code string, pen Pen) {
	pen.Color = c.Palette.Text
	for word := range strings.SplitSeq(code, " ") {
		if word == "#" || word == "//" {
			pen.Color = c.commentInk()
		}
		c.Text(x, y, word, pen)
		x += pen.Width(word + " ")
	}
}

func (c Canvas) commentInk() color.NRGBA { return mix(c.Palette.Muted, c.Palette.Text, 0.15) }
