package analysis

import (
	"slices"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
)

// Hazard is a step that uses a host buffer while nothing orders it behind an
// async copy of that buffer. An upload reads its buffer, and a download writes it.
type Hazard struct {
	Step     int32
	Transfer int32 // the activity that it races with, the first time
	Write    bool
	Checked  int // how many of its racing calls a real GPU checked
	Wrong    int // and found wrong
}

// Hazards finds races from the ordering alone, so it works on a program's plan
// as well, and flags a run that got lucky.
func Hazards(t *timeline.Timeline) []Hazard {
	if len(t.Buffers) == 0 {
		return nil
	}
	streams := len(t.Streams)
	r := races{timeline: t, finished: slices.Repeat([]int32{timeline.None}, streams), inFlight: make([][]int32, len(t.Buffers)), joined: map[[2]int32]int32{}}
	links, joins, next := t.Links, t.Joins, int32(0)
	for i := range int32(len(t.Calls)) {
		call := &t.Calls[i]
		for ; int(next) < len(t.Activities) && t.Activities[next].Call <= i; next++ {
			for ; len(joins) > 0 && joins[0].Activity == next; joins = joins[1:] {
				r.joined[[2]int32{t.Activities[next].Stream, t.Activities[joins[0].After].Stream}] = joins[0].After
			}
			r.issue(call, next)
		}
		for ; len(links) > 0 && links[0].Call == i; links = links[1:] {
			if call.Returns == timeline.WhenDone {
				r.finish(links[0].Activity)
			}
		}
		if call.Kind == timeline.Read || call.Kind == timeline.Write {
			r.touch(call, call.Kind == timeline.Write)
		}
	}
	return r.hazards
}

// races follows what is known to be done.
type races struct {
	timeline *timeline.Timeline
	finished []int32            // the last activity on each stream that the host has waited for
	joined   map[[2]int32]int32 // the last activity of the second stream that the first is behind
	inFlight [][]int32          // each buffer's latest async transfer, for each stream and direction
	hazards  []Hazard
}

func (r *races) finish(activity int32) {
	stream := r.timeline.Activities[activity].Stream
	r.finished[stream] = max(r.finished[stream], activity)
}

func (r *races) issue(call *timeline.Call, index int32) {
	all := r.timeline.Activities
	r.touch(call, all[index].Kind == timeline.Download)
	if call.Returns == timeline.WhenDone {
		r.finish(index)
	} else if call.Returns == timeline.AtOnce && call.Buffer != timeline.None { // a staged upload has let go of its source
		r.inFlight[call.Buffer] = append(slices.DeleteFunc(r.inFlight[call.Buffer], func(other int32) bool {
			return all[other].Stream == all[index].Stream && all[other].Kind == all[index].Kind
		}), index)
	}
}

func (r *races) conflicts(call *timeline.Call, writes bool, transfer int32) bool {
	activity := &r.timeline.Activities[transfer]
	otherWrites := activity.Kind == timeline.Download
	if transfer <= r.finished[activity.Stream] {
		return false
	} else if call.Kind != timeline.Copy {
		return writes || otherWrites
	}
	// Two downloads may fill two parts of one buffer, so only opposite copies count.
	after, joined := r.joined[[2]int32{call.Stream, activity.Stream}]
	return writes != otherWrites && call.Stream != activity.Stream && (!joined || transfer > after)
}

func (r *races) touch(call *timeline.Call, writes bool) {
	if call.Buffer == timeline.None {
		return
	}
	inFlight := r.inFlight[call.Buffer]
	rival := slices.IndexFunc(inFlight, func(transfer int32) bool { return r.conflicts(call, writes, transfer) })
	if rival < 0 {
		return
	}
	at := slices.IndexFunc(r.hazards, func(h Hazard) bool { return h.Step == call.Step })
	if at < 0 {
		at, r.hazards = len(r.hazards), append(r.hazards, Hazard{Step: call.Step, Transfer: inFlight[rival], Write: writes})
	}
	if call.Data != timeline.Unchecked {
		r.hazards[at].Checked++
	}
	if call.Data == timeline.DataWrong {
		r.hazards[at].Wrong++
	}
}

func staleReads(e *evidence) []Finding         { return e.hazardFindings(false) }
func overwrittenSources(e *evidence) []Finding { return e.hazardFindings(true) }

// words gives a hazard's title, its text and its headline. The last two take the step; the text, the copy too.
func (h Hazard) words(t *timeline.Timeline) (title, text, headline string) {
	switch {
	case !h.Write:
		return "The result can be stale", "%s reads the buffer, but nothing makes it wait for the async download in %s. It can see old data.",
			"%s can read its data before it has arrived."
	case t.Activities[h.Transfer].Kind == timeline.Download:
		return "The download can undo a write", "%s writes the buffer, but nothing makes it wait for the async download in %s. Either's data can be lost.",
			"%s writes a buffer that is still being downloaded into."
	}
	return "The upload can send the wrong data", "%s writes the buffer, but nothing makes it wait for the async upload in %s. The GPU can receive the new contents.",
		"%s can overwrite data before it is uploaded."
}

func (e *evidence) hazardFindings(write bool) (found []Finding) {
	t := e.timeline
	for _, hazard := range e.hazards {
		if hazard.Write != write {
			continue
		}
		title, format, _ := hazard.words(t)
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
