package lesson

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// quantity is a number worked out from a lesson's runs:
//
//	quantity = term | quantity ("over" | "out of" | "plus" | "minus") quantity
//	term     = ["fixed"] measure ["of" label] ["in iteration" number]
type quantity struct {
	unit  unit
	value func(Runs) float64
}

// operator joins two quantities of one unit.
type operator struct {
	word    string
	divides bool
	unit    unit // of a quotient
	apply   func(a, b float64) float64
}

// operators bind in this order, the loosest first.
var operators = []operator{
	{word: " out of ", divides: true, unit: share, apply: divide},
	{word: " over ", divides: true, unit: factor, apply: divide},
	{word: " plus ", apply: func(a, b float64) float64 { return a + b }},
	{word: " minus ", apply: func(a, b float64) float64 { return a - b }},
}

// divide gives NaN for a zero divisor, about which no claim holds.
func divide(a, b float64) float64 {
	if b == 0 {
		return math.NaN()
	}
	return a / b
}

// subjects are the workloads that a lesson's quantities refer to.
type subjects struct{ main, fixed workload.Workload }

// choose reads the word that selects the fixed run.
func (s subjects) choose(text string) (rest string, w workload.Workload, run func(Runs) *result.Result) {
	if rest, found := strings.CutPrefix(text, "fixed "); found {
		return rest, s.fixed, func(r Runs) *result.Result { return r.Fixed }
	}
	return text, s.main, func(r Runs) *result.Result { return r.Main }
}

func (s subjects) parseQuantity(text string) (quantity, error) {
	joins := 0
	for _, op := range operators {
		joins += strings.Count(text, op.word)
	}
	if joins >= maxTerms {
		return quantity{}, fmt.Errorf("is over the limit of %d measures", maxTerms)
	}
	// A term comes first, since a label may hold an operator's word.
	term, err := s.parseTerm(text)
	if err == nil {
		return term, nil
	}
	for _, op := range operators {
		if at := strings.LastIndex(text, op.word); at >= 0 {
			return s.parseOperation(text[:at], op, text[at+len(op.word):])
		}
	}
	return quantity{}, err
}

func (s subjects) parseOperation(left string, op operator, right string) (quantity, error) {
	a, err := s.parseQuantity(left)
	if err != nil {
		return a, err
	}
	b, err := s.parseQuantity(right)
	if err != nil {
		return b, err
	} else if a.unit != b.unit {
		return a, fmt.Errorf("%q and %q have different units", left, right)
	}
	q := quantity{unit: a.unit, value: func(r Runs) float64 { return op.apply(a.value(r), b.value(r)) }}
	if op.divides {
		q.unit = op.unit
	}
	return q, nil
}

var termPattern = regexp.MustCompile(`^(.*?)(?: of (.+?))?(?: in iteration (\d{1,9}))?$`)

func (s subjects) parseTerm(text string) (quantity, error) {
	text, w, run := s.choose(text)
	parts := termPattern.FindStringSubmatch(text)
	name, label, iterationText := parts[1], parts[2], parts[3]
	at := slices.IndexFunc(measures, func(m measure) bool { return strings.EqualFold(m.name, name) })
	if at < 0 {
		return quantity{}, unknownMeasure(name)
	}
	m := measures[at]
	if m.wholeRun && label+iterationText != "" {
		return quantity{}, fmt.Errorf("%s is a measure of the whole run, not of a step or an iteration", m.name)
	}
	iteration, _ := strconv.Atoi(iterationText) // the pattern admits only digits
	if last := min(w.Iterations, analysis.MaxIterations); iterationText != "" && (iteration < 1 || iteration > last) {
		return quantity{}, fmt.Errorf("the iteration must be from 1 to %d", last)
	}
	steps, err := stepsLabelled(w, label)
	return quantity{m.unit, func(r Runs) float64 { return m.read(selection{run(r), steps, iteration}) }}, err
}

func unknownMeasure(name string) error {
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	return fmt.Errorf("%q is not a measure: use one of %s", name, strings.Join(names, ", "))
}

// stepsLabelled lists the steps with a label, or all of them for no label.
func stepsLabelled(w workload.Workload, label string) (steps []int32, err error) {
	for i, step := range w.Steps {
		if label == "" || strings.Join(strings.Fields(step.Title()), " ") == label {
			steps = append(steps, int32(i))
		}
	}
	if len(steps) == 0 {
		return nil, fmt.Errorf("no step of %q has the label %q", w.Name, label)
	}
	return steps, nil
}

func (u unit) format(value float64) string {
	switch {
	case math.IsNaN(value):
		return "undefined"
	case value < 0:
		return "−" + u.format(-value)
	}
	switch u {
	case nanoseconds:
		return units.Duration(time.Duration(value))
	case bytesPerSecond:
		return units.Bandwidth(int64(value), time.Second)
	case count:
		return units.Count(int(value))
	case share:
		return units.Percent(value)
	}
	return strconv.FormatFloat(value, 'f', 1, 64)
}

func (u unit) parse(text string) (float64, error) {
	switch u {
	case nanoseconds:
		d, err := units.ParseDuration(text)
		return float64(d), err
	case bytesPerSecond:
		bytes, isRate := strings.CutSuffix(text, "/s")
		if !isRate {
			return 0, errors.New("give a rate such as 10 GB/s")
		}
		size, err := units.ParseSize(bytes)
		return float64(size.Bytes), err
	case count:
		n, err := units.ParseCount(text)
		return float64(n), err
	}
	return units.ParseFraction(text)
}
