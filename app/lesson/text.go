package lesson

import (
	"errors"
	"fmt"
	"strings"
)

// Text is prose with a run's numbers in it: "y.cpu() waited {wait of y.cpu()}".
// A doubled brace is a brace.
type Text struct{ pieces []piece }

// piece is some words, and the number after them if there is one.
type piece struct {
	words  string
	number *quantity
}

// Fill puts the numbers in.
func (t Text) Fill(runs Runs) string {
	var out strings.Builder
	for _, p := range t.pieces {
		out.WriteString(p.words)
		if p.number != nil {
			out.WriteString(p.number.unit.format(p.number.value(runs)))
		}
	}
	return out.String()
}

func (s subjects) parseText(source string) (t Text, err error) {
	for source != "" {
		words, rest, opens := strings.Cut(source, "{")
		p := piece{words: strings.ReplaceAll(words, "}}", "}")}
		if strings.HasPrefix(rest, "{") {
			p.words, rest = p.words+"{", rest[1:]
		} else if opens {
			if p.number, rest, err = s.parsePlaceholder(rest); err != nil {
				return t, err
			}
		}
		t.pieces, source = append(t.pieces, p), rest
	}
	return t, nil
}

func (s subjects) parsePlaceholder(source string) (number *quantity, rest string, err error) {
	inside, rest, closes := strings.Cut(source, "}")
	if !closes {
		return nil, "", errors.New("a { is never closed: write {{ for a brace of its own")
	}
	q, err := s.parseQuantity(strings.TrimSpace(inside))
	if err != nil {
		return nil, "", fmt.Errorf("in {%s}: %w", inside, err)
	}
	return &q, rest, nil
}
