package codegen

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"syncscope/gpu/units"
)

// writer indents lines of source.
type writer struct {
	out            strings.Builder
	depth          int
	commentMark    string
	opener, closer string // of a block
}

// String is the lines so far, with no blank line at either end.
func (w *writer) String() string { return strings.Trim(w.out.String(), "\n") }

func (w *writer) linef(format string, args ...any) {
	fmt.Fprintf(&w.out, strings.Repeat("    ", w.depth)+format+"\n", args...)
}

// gap leaves a blank line, unless there is one or a block has just begun.
func (w *writer) gap() {
	if text := w.out.String(); !strings.HasSuffix(text, "\n\n") && !strings.HasSuffix(text, w.opener+"\n") {
		w.out.WriteByte('\n')
	}
}

// block puts body under head. With no head, body stands as it is.
func (w *writer) block(head string, body func()) {
	if head == "" {
		body()
		return
	}
	w.linef("%s%s", head, w.opener)
	w.indented(body)
	if w.closer != "" {
		w.linef("%s", w.closer)
	}
}

func (w *writer) indented(body func()) {
	w.depth++
	body()
	w.depth--
}

// sentence writes a comment. Its full stop keeps a user's backslash from joining the next line to it.
func (w *writer) sentence(text string) { w.linef("%s %s.", w.commentMark, text) }

// bullet writes one item of a list in a comment. It may break a line anywhere, so it is not for users' text.
func (w *writer) bullet(text string) {
	const width = 100
	line := w.commentMark + " -"
	for word := range strings.FieldsSeq(text) {
		if len(line)+1+len(word) > width {
			w.linef("%s", line)
			line = w.commentMark + "  "
		}
		line += " " + word
	}
	w.linef("%s", line)
}

// text makes a user's words safe for a comment and for a terminal: one line, with nothing that is not printed.
func (p *plan) text(typed string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(p.shown(typed), "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// seconds writes a time as a number that shows its unit: 1.18e-3.
func seconds(d time.Duration) string {
	return strings.NewReplacer(" µs", "e-6", " ms", "e-3", " s", "").Replace(units.ExactDuration(d))
}
