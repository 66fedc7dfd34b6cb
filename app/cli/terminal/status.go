package terminal

import (
	"fmt"
	"io"
	"sync"
)

// Status is one line that is rewritten in place. It is silent unless its
// stream is a terminal, and safe for concurrent use.
type Status struct {
	mutex   sync.Mutex
	printer *Printer
	silent  bool
	shown   string
}

// NewStatus returns an empty status line on out.
func NewStatus(out io.Writer) *Status {
	_, isTerminal := columnsOf(out)
	return &Status{printer: New(out), silent: !isTerminal}
}

// Show replaces the line.
func (s *Status) Show(text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p := s.printer
	if text = p.fit(text, p.width-1); s.silent || text == s.shown {
		return
	}
	fmt.Fprintf(p.out, "\r%s\r%s", spaces(p.cells.StringWidth(s.shown)), text)
	s.shown = text
}

// Clear removes the line.
func (s *Status) Clear() { s.Show("") }
