package analysis

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// sentence formats durations for reading wherever they stand among its arguments.
func sentence(format string, args ...any) string {
	for i, arg := range args {
		if d, ok := arg.(time.Duration); ok {
			args[i] = units.Duration(d)
		}
	}
	return fmt.Sprintf(format, args...)
}

// name is a step's label, with its place in the user's code where a trace has one.
func (s *StepTime) name() string {
	if s.Site == "" {
		return s.Label
	}
	return s.Label + " in " + s.Site
}

func (e *evidence) share(d time.Duration) string { return units.Percent(units.Ratio(d, e.Wall)) }

// leading drops the causes that are too small to name.
func leading(causes []Cause) []Cause {
	const minorFraction = 20
	minor := slices.IndexFunc(causes, func(c Cause) bool { return c.Time() < causes[0].Time()/minorFraction })
	if minor < 0 {
		return causes
	}
	return causes[:minor]
}

// causeNames lists causes: "a", "a and b", "a, b, c and others".
func causeNames(causes []Cause) string {
	const named = 3
	var names []string
	for _, cause := range leading(causes) {
		if !slices.Contains(names, cause.Label) {
			names = append(names, cause.Label)
		}
		if len(names) > named {
			names[named] = "others"
			break
		}
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

func causeNoun(causes []Cause) string {
	var kernel, transfer time.Duration
	for _, cause := range leading(causes) {
		kernel, transfer = kernel+cause.Kernel, transfer+cause.Transfer
	}
	switch {
	case transfer == 0:
		return "kernels"
	case kernel == 0:
		return "copies"
	}
	return "kernels and copies"
}

// awaitedWork words what a wait was for: "the kernels that model(x) had queued".
func awaitedWork(causes []Cause) string {
	if len(causes) == 0 {
		return "earlier work"
	} else if causes[0].Step == timeline.None {
		return causeNoun(causes) + " whose launch was not recorded"
	}
	text := fmt.Sprintf("the %s that %s had queued", causeNoun(causes), causeNames(causes))
	if !slices.ContainsFunc(leading(causes), func(c Cause) bool { return !c.Earlier }) {
		text += " in an earlier iteration"
	}
	if causes[0].Inferred {
		text += " (inferred from timing)"
	}
	return text
}

// atMost words the bound on what a change can save.
func atMost(change string, saving time.Duration) string {
	if saving < time.Microsecond {
		return change + " would save nothing."
	}
	return sentence("%s could save %s at most.", change, saving)
}

var memoryWords = [...]string{
	timeline.UnknownMemory: "", timeline.Pageable: "pageable", timeline.Fresh: "untouched pageable",
	timeline.Pinned: "pinned", timeline.PinnedEachTime: "newly pinned",
}

// moved words a copy: "64 MiB into pageable memory at 15.8 GB/s".
func (f *stepFacts) moved(bytes int64, in time.Duration) string {
	text := units.Bytes(bytes)
	switch memory := memoryWords[f.memory]; {
	case f.direction == timeline.DeviceCopy:
		text += " within the GPU"
	case memory == "":
	case f.direction == timeline.Upload:
		text += " from " + memory + " memory"
	default:
		text += " into " + memory + " memory"
	}
	if bytes > SmallCopy && in > 0 {
		text += " at " + units.Bandwidth(bytes, in)
	}
	return text
}

// copying is the time that a step's copies cost, on whichever side it shows.
func (s *StepTime) copying() time.Duration { return max(s.CPU.Copy, s.Transfer) }
