package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Role is what a piece of text is for, which decides how it is set.
type Role int

// The roles of text.
const (
	Body Role = iota
	Muted
	Strong
	Caption
	Code
	Title
	Headline
	Lede
	Fault
)

func (r Role) style() widget.RichTextStyle {
	style := widget.RichTextStyle{Inline: true, SizeName: theme.SizeNameText, ColorName: theme.ColorNameForeground}
	switch r {
	case Body:
	case Muted:
		style.ColorName = ColorMuted
	case Strong:
		style.SizeName, style.TextStyle.Bold = sizeLede, true
	case Caption:
		style.SizeName, style.ColorName = theme.SizeNameCaptionText, ColorMuted
	case Code:
		style.TextStyle = fyne.TextStyle{Monospace: true, Bold: true}
	case Title:
		style.SizeName, style.TextStyle.Bold = theme.SizeNameSubHeadingText, true
	case Headline:
		style.SizeName, style.TextStyle.Bold = theme.SizeNameHeadingText, true
	case Lede:
		style.SizeName, style.ColorName = sizeLede, ColorMuted
	case Fault:
		style.SizeName, style.ColorName = theme.SizeNameCaptionText, theme.ColorNameError
	}
	return style
}

// Text is plain text with no padding of its own, so that it lines up with the
// edges of figures and cards. It is never read as markup.
type Text struct {
	widget.BaseWidget
	rich    *widget.RichText
	segment *widget.TextSegment
}

// NewLabel returns one line that takes the width it needs. Use it for the
// product's own words, whose length is known.
func NewLabel(role Role, text string) *Text {
	return newText(role, text, fyne.TextWrapOff, fyne.TextTruncateOff)
}

// NewLine returns one line that is shortened to the width it is given.
func NewLine(role Role, text string) *Text {
	return newText(role, text, fyne.TextWrapOff, fyne.TextTruncateEllipsis)
}

// NewParagraph returns text that wraps.
func NewParagraph(role Role, text string) *Text {
	return newText(role, text, fyne.TextWrapWord, fyne.TextTruncateOff)
}

func newText(role Role, text string, wrap fyne.TextWrap, truncation fyne.TextTruncation) *Text {
	t := &Text{segment: &widget.TextSegment{Style: role.style()}}
	t.rich = widget.NewRichText(t.segment)
	t.rich.Wrapping, t.rich.Truncation = wrap, truncation
	t.segment.Text = t.fitted(text)
	t.ExtendBaseWidget(t)
	return t
}

func (t *Text) fitted(text string) string {
	if t.rich.Wrapping == fyne.TextWrapOff {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// String is the text as shown.
func (t *Text) String() string { return t.segment.Text }

// SetText changes the text.
func (t *Text) SetText(text string) {
	if text = t.fitted(text); text != t.segment.Text {
		t.segment.Text = text
		t.Refresh()
	}
}

// SetOrHide changes the text, and gives up its room while there is none.
func (t *Text) SetOrHide(text string) {
	t.SetText(text)
	SetVisible(t, text != "")
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	padding := t.Theme().Size(theme.SizeNameInnerPadding)
	return widget.NewSimpleRenderer(Inset(-padding, -padding, t.rich))
}
