package chart

import "image/color"

const keyInset, keyGap, legendPitch = 17, 16, 20

// key is an entry of a legend.
type key struct {
	text    string
	color   color.NRGBA
	explain string
	remark  bool // it has no colour to show
}

func (k key) inset() float64 {
	if k.remark {
		return 0
	}
	return keyInset
}

// legend flows keys over as many lines as they need.
func legend(keys []key) Figure {
	return func(c Canvas) float64 {
		const swatch, pitch = 12, legendPitch
		if len(keys) == 0 {
			return 0
		}
		pen, x, y := c.notePen(), 0.0, 0.0
		for _, k := range keys {
			label := pen.Fit(k.text, c.Width-keyInset)
			width := k.inset() + pen.Width(label)
			if x > 0 && x+width > c.Width {
				x, y = 0, y+pitch
			}
			if !k.remark {
				// The rim keeps the palest colours visible at this size.
				c.Round(Rect{x, y + (pitch-swatch)/2, swatch, swatch}, 2, mix(k.color, c.Palette.Text, 0.2))
				c.paint(Rect{x + 1, y + (pitch-swatch)/2 + 1, swatch - 2, swatch - 2}, k.color)
			}
			c.Text(x+k.inset(), y+pitch/2, label, pen)
			if k.explain != "" {
				c.Hover(Rect{x, y, width, pitch}, k.explain, NoIndex)
			}
			x += width + keyGap
		}
		return y + pitch
	}
}

// legendWidth is what keys take on one line.
func (c Canvas) legendWidth(keys []key) float64 {
	width := 0.0
	for _, k := range keys {
		width += k.inset() + c.notePen().Width(k.text) + keyGap
	}
	return width
}
