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
func (p Pen) Fit(value string, width float64) string {
	value = oneLine(value)
	if p.Width(value) <= width+roundoff {
		return value
	}
	const headShare, fewestReadable = 0.6, 3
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

// wrap breaks text into at most maxLines lines, at spaces where it can, and shortens the last.
func (p Pen) wrap(value string, width float64, maxLines int) []string {
	var lines []string
	rest := []rune(oneLine(value))
	for len(lines) < maxLines-1 {
		n := p.fitting(rest, width)
		if n == len(rest) || n == 0 {
			break
		}
		n = lineBreak(rest, n)
		lines = append(lines, strings.TrimSpace(string(rest[:n])))
		rest = []rune(strings.TrimSpace(string(rest[n:])))
	}
	if last := p.Fit(string(rest), width); last != "" {
		lines = append(lines, last)
	}
	return lines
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
