package export

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"syncscope/widgets/chart"
)

// Preset sizes a figure for where it will be shown. The zero value is Forum.
type Preset uint8

// The presets.
const (
	Forum Preset = iota
	Slide
	Print
)

// Presets lists them all.
func Presets() []Preset { return []Preset{Forum, Slide, Print} }

// page is a preset's size in logical pixels, of which there are 96 to the inch.
type page struct {
	name          string
	width, height float64
	filled        bool // the figure is as high as the page, whatever it needs
	margin        float64
	textScale     float64
	pixelScale    float64 // of a PNG
}

func (p Preset) page() page {
	return [...]page{
		Forum: {name: "forum", width: 690, height: 500, margin: 16, textScale: 1, pixelScale: 2},
		Slide: {name: "slide", width: 1280, height: 720, filled: true, margin: 22, textScale: 1.45, pixelScale: 1.5},
		Print: {name: "print", width: 7 * 96, height: 9 * 96, margin: 8, textScale: 0.9, pixelScale: 300.0 / 96},
	}[p]
}

func (p Preset) String() string { return p.page().name }

// UnmarshalText reads a preset's name, so that a Preset can be a command-line flag.
func (p *Preset) UnmarshalText(text []byte) error {
	i := slices.IndexFunc(Presets(), func(each Preset) bool {
		return strings.EqualFold(each.String(), strings.TrimSpace(string(text)))
	})
	if i < 0 {
		return fmt.Errorf("unknown preset %q: use forum, slide or print", text)
	}
	*p = Presets()[i]
	return nil
}

// mostRows bounds a table in a figure or in Markdown. CSV has every row.
const mostRows = 20

// layOut fits a figure to the page. Its table gets as many rows as fit. Then it is shrunk if it is still too high,
// or enlarged if the page is to be filled.
func (p page) layOut(figure func(maxRows int) chart.Figure, palette chart.Palette) *chart.Drawing {
	const step, smallest, mostGrowth = 1.04, 0.4, 1.25
	style := chart.Style{Palette: palette, TextScale: p.textScale}
	height := func(rows int, scale float64) float64 {
		return chart.Pad(p.margin, figure(rows)).Layout(p.width, chart.Style{Palette: palette, TextScale: scale}).Height
	}
	rows := sort.Search(mostRows, func(rows int) bool { return height(rows+1, p.textScale) > p.height })
	for style.TextScale > smallest && height(rows, style.TextScale) > p.height {
		style.TextScale /= step
	}
	for p.filled && style.TextScale*step < p.textScale*mostGrowth && height(rows, style.TextScale*step) <= p.height {
		style.TextScale *= step
	}
	return p.centre(chart.Pad(p.margin, figure(rows)), height(rows, style.TextScale), style)
}

// centre gives the figure the page's height if it is to be filled, and a whole number of pixels in any case.
func (p page) centre(figure chart.Figure, height float64, style chart.Style) *chart.Drawing {
	total := math.Ceil(height)
	if p.filled {
		total = max(total, p.height)
	}
	centred := func(c chart.Canvas) float64 {
		figure(c.Sub(0, math.Floor((total-height)/2)/style.TextScale, c.Width))
		return total / style.TextScale
	}
	drawing := chart.Figure(centred).Layout(p.width, style)
	drawing.Height = total // free of rounding error
	return drawing
}
