package workload

import (
	"fmt"
	"strings"
)

// WholeWorkload is the Step of a problem that belongs to no step.
const WholeWorkload = -1

// Problem is one thing wrong with a workload, and where the form should show it.
type Problem struct {
	Step    int    // an index into Steps, or WholeWorkload
	Title   string // the step's title
	Field   Field
	Message string
}

func (p Problem) Error() string {
	if p.Step == WholeWorkload && p.Field == FieldStep {
		return p.Message
	} else if p.Step == WholeWorkload {
		return fmt.Sprintf("%s: %s", p.Field, p.Message)
	}
	place := fmt.Sprintf("step %d", p.Step+1)
	if p.Title != "" {
		place += " (" + p.Title + ")"
	}
	return fmt.Sprintf("%s, %s: %s", place, p.Field, p.Message)
}

// Problems is the error that Parse and Validate return; unwrap it with errors.As.
type Problems []Problem

func (p Problems) Error() string {
	const shown = 10
	var lines []string
	for _, problem := range p[:min(len(p), shown)] {
		lines = append(lines, problem.Error())
	}
	if len(p) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(p)-shown))
	}
	return strings.Join(lines, "\n")
}

func (p Problems) orNil() error {
	if len(p) == 0 {
		return nil
	}
	return p
}

// Refuse returns the error for one problem with a step of w, or with WholeWorkload.
func (w Workload) Refuse(step int, field Field, message string) Problems {
	problem := Problem{Step: step, Field: field, Message: message}
	if step != WholeWorkload {
		problem.Title = w.Steps[step].Title()
	}
	return Problems{problem}
}
