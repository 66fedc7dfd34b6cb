package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// workedStreams is the set of streams that some step queues work or a wait on.
func (w Workload) workedStreams() map[string]bool {
	streams := map[string]bool{}
	for _, step := range w.Steps {
		if step.Op != Record && step.Queues() {
			streams[step.StreamName()] = true
		}
	}
	return streams
}

// Warnings lists what is legal in CUDA, but more often a mistyped name.
func (w Workload) Warnings() (warnings []string) {
	worked := w.workedStreams()
	warn := func(stream, consequence string) {
		if stream != "" && stream != DefaultStream && !worked[stream] {
			worked[stream] = true // once is enough
			warnings = append(warnings, fmt.Sprintf("No step queues work on the stream %q, so %s.", stream, consequence))
		}
	}
	for _, step := range w.Steps {
		if (step.Op == Sync || step.Op == Record) && !slices.Contains(w.BlockingStreams, step.Stream) {
			warn(step.Stream, step.Title()+" has nothing to wait for")
		}
	}
	for _, field := range streamLists {
		for _, stream := range *w.binding(field).names {
			if !slices.ContainsFunc(w.Steps, func(s Step) bool { return s.Stream == stream }) {
				warn(stream, "listing it in "+string(field)+" changes nothing")
			}
		}
	}
	return slices.Concat(warnings, w.lookalikeBuffers(), w.reversedCopies())
}

// reversedCopies warns of a list that is meant as the host's side of a transfer, which would hide a race.
func (w Workload) reversedCopies() (warnings []string) {
	const text = "The step %q lists %s in %s, but %s its buffer on the GPU. Put that in %s, or races are misjudged."
	for _, s := range w.Steps {
		if s.Op == Upload && len(s.Reads) > 0 && len(s.Writes) == 0 {
			warnings = append(warnings,
				fmt.Sprintf(text, s.Title(), quotedList(s.Reads), FieldReads, "an upload writes", FieldWrites))
		} else if s.Op == Download && len(s.Writes) > 0 && len(s.Reads) == 0 {
			warnings = append(warnings,
				fmt.Sprintf(text, s.Title(), quotedList(s.Writes), FieldWrites, "a download reads", FieldReads))
		}
	}
	return warnings[:min(len(warnings), 1)] // once is enough
}

// lookalikeBuffers warns of a slip that would hide a race.
func (w Workload) lookalikeBuffers() (warnings []string) {
	spellings, warned := map[string]string{}, map[string]bool{}
	for _, step := range w.Steps {
		for _, name := range slices.Concat(step.Reads, step.Writes) {
			folded := strings.ToLower(name)
			first := cmp.Or(spellings[folded], name)
			spellings[folded] = first
			if first != name && !warned[folded] {
				warned[folded] = true
				warnings = append(warnings, fmt.Sprintf("%q and %q are two buffers, so their uses cannot race.", first, name))
			}
		}
	}
	return warnings
}
