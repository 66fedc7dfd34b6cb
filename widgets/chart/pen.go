package chart

import (
	"image/color"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Face is a style of type.
type Face uint8

// The faces.
const (
	Regular Face = iota
	Bold
	Mono
	ideographs // only ever a fallback
)

// Align says which point of a line of text is placed.
type Align uint8

// The alignments, counted in halves of the text's width.
const (
	Left Align = iota
	Center
	Right
)

// Pen is how text is written.
type Pen struct {
	Face  Face
	Size  float64
	Color color.NRGBA
	Align Align
}

const ellipsis = "…"

// Width is the room that a line of text takes.
func (p Pen) Width(value string) float64 {
	width := 0.0
	for _, r := range value {
		width += p.advance(r)
	}
	return width
}

func (p Pen) advance(r rune) float64 { return fonts().glyph(p.Face, r).advance * p.Size }

// Fit makes text one line no wider than width. It cuts from the middle, because labels that share a long start
// (model.layers.0.attn, model.layers.1.mlp) differ at the end. It returns "" if nothing readable fits.
func (p Pen) Fit(value string, width float64) string { return p.cut(value, width, 0.6) }

// cut is Fit, with headShare of the width going to the start of the text.
func (p Pen) cut(value string, width, headShare float64) string {
	value = oneLine(value)
	if p.Width(value) <= width+roundoff {
		return value
	}
	const fewestReadable = 3
	runes, room := []rune(value), width-p.Width(ellipsis)
	head := p.fitting(runes, room*headShare)
	room -= p.Width(string(runes[:head]))
	tail := len(runes)
	for tail > head && p.advance(runes[tail-1]) <= room {
		tail--
		room -= p.advance(runes[tail])
	}
	if head+len(runes)-tail < fewestReadable {
		return ""
	}
	return strings.TrimSpace(string(runes[:head])) + ellipsis + strings.TrimSpace(string(runes[tail:]))
}

// roundoff lets text fit a width that was computed from its own.
const roundoff = 1e-6

// wrap breaks text into at most maxLines lines, at spaces where it can. What makes a sentence too long is a label
// near its start, and its numbers come after that, so it is cut early.
func (p Pen) wrap(value string, width float64, maxLines int) []string {
	const headShare, slack = 0.35, 0.1 // slack is the part of a line given up each time the breaks waste too much
	text := oneLine(value)
	for room := float64(maxLines); room > 0; room -= slack {
		if lines, whole := p.lines(p.cut(text, room*width, headShare), width, maxLines); whole {
			return lines
		}
	}
	return nil
}

// lines sets text in at most maxLines lines, and reports whether they hold it all.
func (p Pen) lines(text string, width float64, maxLines int) (lines []string, whole bool) {
	for text != "" && len(lines) < maxLines {
		rest := []rune(text)
		n := p.fitting(rest, width)
		if n == 0 {
			return lines, true // no cut would help
		} else if n < len(rest) {
			n = lineBreak(rest, n)
		}
		lines, text = append(lines, strings.TrimSpace(string(rest[:n]))), strings.TrimSpace(string(rest[n:]))
	}
	return lines, text == ""
}

// lineBreak picks the last space up to limit that does not part a number from its unit.
func lineBreak(runes []rune, limit int) int {
	for i := limit; i > limit/2; i-- {
		if runes[i] == ' ' && !unicode.IsDigit(runes[i-1]) {
			return i
		}
	}
	return limit
}

// fitting counts the leading runes that fit in width.
func (p Pen) fitting(runes []rune, width float64) int {
	for i, r := range runes {
		if width -= p.advance(r); width < -roundoff {
			return i
		}
	}
	return len(runes)
}

// oneLine turns line breaks into spaces and drops what is invisible, or would reorder the text around it.
func oneLine(value string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || unicode.IsControl(r):
			return ' '
		case r > unicode.MaxASCII && (!unicode.IsGraphic(r) || unicode.Is(unicode.Variation_Selector, r)):
			return -1
		}
		return r
	}, norm.NFC.String(value))
	return strings.Join(strings.Fields(visible), " ")
}
