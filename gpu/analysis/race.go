package analysis

import (
	"slices"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/order"
	"syncscope/internal/prose"
)

// raceKind is the words for one way in which two uses of a device buffer can go wrong.
type raceKind struct {
	title    string
	headline string // takes the second step, the buffer and the first step
	outcome  string // takes the first step, then the second
	happened string // what a GPU showed
}

func kindOfRace(race order.Race) raceKind {
	const wrongData = "the data really was wrong"
	switch first, second := race.First.Access, race.Second.Access; {
	case second == timeline.Frees && first == timeline.Allocates:
		return raceKind{"A buffer can be freed before it exists", "%s can free %s before %s has allocated it.",
			"CUDA does not define what happens if %[2]s comes before %[1]s.", "the free really came first"}
	case second == timeline.Frees:
		return raceKind{"A buffer can be freed while it is in use", "%s can free %s while %s still uses it.",
			"The next allocation can get that memory, and overwrite it under %[1]s.", "the free really came too soon"}
	case first == timeline.Allocates:
		return raceKind{"A buffer can be used before it exists", "%s can use %s before %s has allocated it.",
			"Until the stream reaches %[1]s, that memory can be another buffer's.", "the use really came too soon"}
	case second == timeline.Reads:
		return raceKind{"Data can be read before it is written", "%s can read %s before %s has written it.",
			"So %[2]s can see old or half-written data.", wrongData}
	case first == timeline.Reads:
		return raceKind{"Data can be overwritten while it is read", "%s can overwrite %s while %s still reads it.",
			"So %[1]s can see the new data in place of its own.", wrongData}
	}
	return raceKind{"Two writes can land in either order", "%s can write %s before %s has finished writing it.",
		"The buffer can end up with the data of %[1]s, of %[2]s, or of both.", wrongData}
}

// racer names the step of a use, with its number if it has no label that tells it apart.
func (e *evidence) racer(use timeline.Use) string {
	t := e.Timeline
	step := int(t.StepOf(use))
	namesake := func(other timeline.Step) bool { return other.Label == t.Steps[step].Label }
	isOp := slices.Contains(workload.Ops(), workload.Op(t.Steps[step].Label))
	if isOp || slices.ContainsFunc(t.Steps[:step], namesake) || slices.ContainsFunc(t.Steps[step+1:], namesake) {
		return sentence("%s (step %d)", e.label(int32(step)), step+1)
	}
	return e.label(int32(step))
}

// placeOf is what makes a use: a stream, or the CPU.
func (e *evidence) placeOf(use timeline.Use) string {
	t := e.Timeline
	switch stream := t.Calls[use.Call].Stream; {
	case stream == timeline.None:
		return "the CPU"
	case t.Streams[stream].Legacy:
		return "the default stream"
	default:
		return sentence("stream %q", t.Streams[stream].Name)
	}
}

// rival names the first step of a race, as seen from the second.
func (e *evidence) rival(race order.Race) string {
	calls, name := e.Timeline.Calls, e.racer(race.First)
	switch apart := calls[race.Second.Call].Iteration - calls[race.First.Call].Iteration; {
	case apart == 1:
		return name + " of the iteration before"
	case apart > 1:
		return sentence("%s of %d iterations before", name, apart)
	}
	return name
}

func (e *evidence) raceStory(race order.Race) story {
	buffer := prose.Code(e.Timeline.Buffers[race.Second.Buffer])
	return story{
		headline: sentence(kindOfRace(race).headline, e.racer(race.Second), buffer, e.racer(race.First)),
		detail: sentence("Nothing makes %s wait for %s, on %s.",
			e.placeOf(race.Second), e.rival(race), e.placeOf(race.First)),
	}
}

func deviceRaces(e *evidence) (found []*draft) {
	t := e.Timeline
	for _, race := range e.Races[:min(len(e.Races), mostOfAKind)] {
		kind, first, second := kindOfRace(race), e.racer(race.First), e.racer(race.Second)
		text := sentence("%s %s %s on %s, but nothing makes it wait for %s, which %s it on %s. ",
			second, race.Second.Access, prose.Code(t.Buffers[race.Second.Buffer]), e.placeOf(race.Second),
			e.rival(race), race.First.Access, e.placeOf(race.First))
		text += sentence(kind.outcome, first, second)
		if w := e.analysis.workload; w != nil && w.Lanes > 1 && len(found) == 0 {
			text += " Each lane has its own copy of the buffer, numbered in brackets."
		}
		if race.Wrong > 0 {
			text += sentence(" On this GPU %s, in %s of %s.",
				kind.happened, units.Count(race.Wrong), units.Plural(race.Checked, "check"))
		} else if race.Checked > 0 {
			text += " On this GPU the order happened to be right; nothing guarantees that."
		}
		text += sentence(" Make %s wait for an event that is recorded after %s.", e.placeOf(race.Second), first)
		if more := len(e.Races) - mostOfAKind; more > 0 && len(found) == mostOfAKind-1 {
			text += sentence(" There %s, which the same fix ends.", moreRaces(more, len(e.Races)))
		}
		finding := Finding{Step: t.StepOf(race.Second), Title: kind.title, Text: text, Part: Unexplained, Wrong: true}
		found = append(found, &draft{Finding: finding, lesson: AddWait})
	}
	return found
}

func moreRaces(more, all int) string {
	switch {
	case more == 1:
		return "is one more race"
	case all == order.MaxRaces:
		return "are at least " + units.Count(more) + " more races"
	}
	return "are " + units.Count(more) + " more races"
}
