package analysis

import (
	"slices"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// Hazard is a read or write step that nothing orders behind a copy of its buffer.
type Hazard struct {
	Step     int32
	Transfer int32 // the activity that it races with, the first time
	Write    bool
	Races    int // how many of the step's calls race
	Checked  int // of those, how many a real GPU checked
	Wrong    int // and found wrong
}

// Hazards finds races from the ordering alone, so it works on a program's plan
// as well, and flags a run that got lucky.
func Hazards(t *timeline.Timeline) []Hazard {
	if !slices.ContainsFunc(t.Calls, func(c timeline.Call) bool { return c.Kind == timeline.Read || c.Kind == timeline.Write }) {
		return nil
	}
	r := races{timeline: t, finished: slices.Repeat([]int32{timeline.None}, len(t.Streams)), inFlight: make([][]int32, len(t.Buffers))}
	links, next := t.Links, int32(0)
	for i := range int32(len(t.Calls)) {
		call := &t.Calls[i]
		for ; len(links) > 0 && links[0].Call == i; links = links[1:] {
			if call.Returns == timeline.WhenDone {
				r.finish(links[0].Activity)
			}
		}
		for ; int(next) < len(t.Activities) && t.Activities[next].Call <= i; next++ {
			r.issue(call, next)
		}
		if call.Buffer != timeline.None && (call.Kind == timeline.Read || call.Kind == timeline.Write) {
			r.touch(call)
		}
	}
	return r.hazards
}

// races follows what the host knows to be done.
type races struct {
	timeline *timeline.Timeline
	finished []int32   // the last such activity on each stream
	inFlight [][]int32 // each buffer's latest async transfer, for each stream and direction
	hazards  []Hazard
}

func (r *races) finish(activity int32) {
	stream := r.timeline.Activities[activity].Stream
	r.finished[stream] = max(r.finished[stream], activity)
}

func (r *races) issue(call *timeline.Call, index int32) {
	all := r.timeline.Activities
	if call.Returns == timeline.WhenDone {
		r.finish(index)
	} else if call.Returns == timeline.AtOnce && call.Buffer != timeline.None { // a staged upload has let go of its source
		r.inFlight[call.Buffer] = append(slices.DeleteFunc(r.inFlight[call.Buffer], func(other int32) bool {
			return all[other].Stream == all[index].Stream && all[other].Kind == all[index].Kind
		}), index)
	}
}

func (r *races) touch(call *timeline.Call) {
	rival := timeline.Download
	if call.Kind == timeline.Write {
		rival = timeline.Upload
	}
	for _, transfer := range r.inFlight[call.Buffer] {
		if activity := &r.timeline.Activities[transfer]; activity.Kind != rival || transfer <= r.finished[activity.Stream] {
			continue
		}
		at := slices.IndexFunc(r.hazards, func(h Hazard) bool { return h.Step == call.Step })
		if at < 0 {
			at, r.hazards = len(r.hazards), append(r.hazards, Hazard{Step: call.Step, Transfer: transfer, Write: call.Kind == timeline.Write})
		}
		r.hazards[at].Races++
		if call.Data != timeline.Unchecked {
			r.hazards[at].Checked++
		}
		if call.Data == timeline.DataWrong {
			r.hazards[at].Wrong++
		}
		return
	}
}

func staleReads(e *evidence) []Finding {
	return e.hazardFindings(false, "The result can be stale",
		"%s reads the buffer, but nothing makes it wait for the async download in %s. It can see old data.")
}

func overwrittenSources(e *evidence) []Finding {
	return e.hazardFindings(true, "The upload can send the wrong data",
		"%s writes the buffer, but nothing makes it wait for the async upload in %s. The GPU can receive the new contents.")
}

func (e *evidence) hazardFindings(write bool, title, format string) (found []Finding) {
	t := e.timeline
	for _, hazard := range e.hazards {
		if hazard.Write != write {
			continue
		}
		text := sentence(format, t.Label(hazard.Step), t.Label(t.Activities[hazard.Transfer].Step))
		if hazard.Wrong > 0 {
			text += sentence(" On this GPU the data really was wrong, in %s of %s.", units.Count(hazard.Wrong), units.Plural(hazard.Checked, "check"))
		} else if hazard.Checked > 0 {
			text += " In this run the data happened to be right; nothing guarantees that."
		}
		found = append(found, Finding{Step: hazard.Step, Title: title, Text: text + " Synchronize first.", Part: Unexplained, Wrong: true, Fix: AddSync})
	}
	return found
}
