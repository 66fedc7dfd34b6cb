package chart

import (
	"cmp"
	"image/color"
	"slices"
)

const (
	calloutHeight = 24
	calloutGap    = 16
	calloutStem   = 8
)

// callout names a segment that is too thin to hold a label.
type callout struct {
	placed
	also        segment // a second segment that the text covers
	text        string
	ink         color.NRGBA
	from        float64 // the y at which its line leaves the segment
	left, right float64
}

func calloutPen() Pen { return Pen{Face: Bold, Size: noteSize} }

// arrange sets as many call-outs as fit side by side between left and right, each as near to its segment as the
// others allow. Earlier ones have first claim. They keep their segments' order, so no two lines cross.
func arrange(wanted []callout, left, right float64) []callout {
	var row []callout
	room := right - left + calloutGap
	for _, c := range wanted {
		if width := calloutPen().Width(c.text); width+calloutGap <= room {
			room -= width + calloutGap
			c.left, c.right = c.middle()-width/2, c.middle()+width/2
			row = append(row, c)
		}
	}
	slices.SortStableFunc(row, func(a, b callout) int { return cmp.Compare(a.middle(), b.middle()) })
	for i := range row {
		row[i].shift(max(0, left-row[i].left))
		left = row[i].right + calloutGap
	}
	for i := range slices.Backward(row) {
		row[i].shift(min(0, right-row[i].right))
		right = row[i].left - calloutGap
	}
	return row
}

func (c *callout) shift(by float64) { c.left, c.right = c.left+by, c.right+by }

// drawCallouts writes a row of call-outs centred on y. Draw them before the bars, so that lines pass behind.
func (c Canvas) drawCallouts(row []callout, y float64) {
	for _, call := range row {
		toward := float64(cmp.Compare(call.from, y))
		x, end := call.middle(), y+toward*calloutStem
		c.Fill(Rect{x - 0.5, min(end, call.from), 1, max(end, call.from) - min(end, call.from)}, call.ink)
		if near := max(call.left, min(x, call.right)); near != x {
			// The text had to move aside: an elbow leads to it.
			near += calloutStem * float64(cmp.Compare(near, x))
			c.Fill(Rect{min(x, near) - 0.5, end, max(x, near) - min(x, near) + 1, 1}, call.ink)
			c.Fill(Rect{near - 0.5, min(end, end-2*toward), 1, 3}, call.ink)
		}
		pen := calloutPen()
		pen.Color = call.ink
		c.Text(call.left, y-toward*2, call.text, pen)
		c.Hover(Rect{call.left, y - calloutStem, call.right - call.left, 2 * calloutStem}, call.explain, call.index)
	}
}
