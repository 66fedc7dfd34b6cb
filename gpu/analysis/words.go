package analysis

import (
	"fmt"
	"slices"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/account"
	"syncscope/internal/prose"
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
// Like the two below, it marks what is code, so it is for headlines and findings only.
func name(s *StepTime) string { return nameAt(s.Label, s.Site, s.Line) }

// nameAt leaves out a line's code, which would run into the sentence. That is shown beside it.
func nameAt(label, site string, line timeline.SourceLine) string {
	if line.Line > 0 {
		return prose.Code(line.Place())
	}
	return prose.Place(label, site)
}

// called is name for a step in Timeline.Steps.
func (e *evidence) called(step int32) string {
	return nameAt(e.Timeline.Steps[step].Label, e.Timeline.Steps[step].Site, e.Timeline.LineOf(step))
}

// calledBeside names some steps in a text about another, which may be timeline.None. Its namesakes come last, as one.
func (e *evidence) calledBeside(subject int32, steps []int32) (names []string) {
	for _, step := range steps {
		if subject == timeline.None || e.called(step) != e.called(subject) {
			names = append(names, e.called(step))
		}
	}
	switch namesakes := len(steps) - len(names); {
	case namesakes == 1:
		return append(names, "another step of that name")
	case namesakes > 1:
		return append(names, "other steps of that name")
	}
	return names
}

// label is called without the site. The step may be timeline.None.
func (e *evidence) label(step int32) string {
	return nameAt(e.Timeline.Label(step), "", e.Timeline.LineOf(step))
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

func (e *evidence) causeNames(causes []Cause) string {
	if numbers := e.lineNumbers(leading(causes)); numbers != "" {
		return numbers
	}
	var names []string
	for _, cause := range leading(causes) {
		names = append(names, nameAt(cause.Label, "", cause.Line))
	}
	return prose.List(names)
}

func causeNoun(causes []Cause) string {
	var kernel, collective, transfer time.Duration
	for _, cause := range leading(causes) {
		kernel += cause.Kernel - cause.Collective
		collective += cause.Collective
		transfer += cause.Transfer
	}
	var nouns []string
	if kernel > 0 || collective+transfer == 0 {
		nouns = append(nouns, "kernels")
	}
	if collective > 0 {
		nouns = append(nouns, "collectives")
	}
	if transfer > 0 {
		nouns = append(nouns, "copies")
	}
	return prose.List(nouns)
}

// awaitedWork words what a wait was for: "the kernels that model(x) had queued".
func (e *evidence) awaitedWork(causes []Cause) string {
	if len(causes) == 0 {
		return "earlier work"
	} else if causes[0].Step == timeline.None {
		return causeNoun(causes) + " whose launch was not recorded"
	}
	text := fmt.Sprintf("the %s that %s had queued", causeNoun(causes), e.causeNames(causes))
	if !slices.ContainsFunc(leading(causes), func(c Cause) bool { return !c.Earlier }) {
		text += " in an earlier iteration"
	}
	if causes[0].Inferred {
		text += " (inferred from timing)"
	}
	return text
}

// splitWait takes off a wait the part in which the awaited work only stood in a queue, if that is much, and words that part.
func (e *evidence) splitWait(wait time.Duration, queued account.Queued) (running time.Duration, rest string) {
	const minorFraction = 10
	behind, reason := queued.ForEngine, "a transfer that it needed queued for the copy engine, behind another stream's"
	if queued.ForGPU > behind {
		behind, reason = queued.ForGPU, "a kernel that it needed was held back and another stream's ran"
	}
	if behind <= wait/minorFraction || behind > wait {
		return wait, ""
	}
	return wait - behind, sentence(", and %s while %s", e.cost(behind), reason)
}

// waitedFor words a wait: "10 ms for the kernels that model(x) had queued".
func (e *evidence) waitedFor(wait time.Duration, queued account.Queued, causes []Cause) string {
	running, rest := e.splitWait(wait, queued)
	return sentence("%s for %s%s", e.cost(running), e.awaitedWork(causes), rest)
}

var memoryWords = [...]string{
	timeline.UnknownMemory: "", timeline.Pageable: "pageable", timeline.Fresh: "untouched pageable",
	timeline.Pinned: "pinned", timeline.PinnedEachTime: "newly pinned", timeline.Managed: "managed",
}

// moved words a copy: "64 MiB into pageable memory at 15.8 GB/s".
func (e *evidence) moved(f *stepFacts, bytes int64, in time.Duration) string {
	text := units.Bytes(bytes)
	if steps := int64(e.stepsTold()); steps > 0 {
		text = units.Bytes(bytes/steps) + " a step"
	}
	switch memory := memoryWords[f.Memory]; {
	case f.Direction == timeline.DeviceCopy:
		text += " within the GPU"
	case memory == "":
	case f.Memory == timeline.Managed: // it is that on both sides
		text += " of managed memory"
	case f.Direction == timeline.Upload:
		text += " from " + memory + " memory"
	default:
		text += " into " + memory + " memory"
	}
	if bytes > SmallCopy && in > 0 {
		text += " at " + units.Bandwidth(bytes, in)
	}
	return text
}
