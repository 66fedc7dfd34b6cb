package ranks

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/units"
	"syncscope/internal/prose"
)

func (j *Job) conclude(w *waits) {
	late := w.late()
	unproven := w.unprovenGroup()
	files, them := "these files", "them"
	if j.Ranks[0].recorded != nil {
		files, them = "this recording", "the ranks"
	}
	switch {
	case !w.communicates():
		j.Headline = "No collective was recorded, so " + files + " cannot tell whether a rank is late."
		j.Detail = "Only the kernels of NCCL and RCCL count as communication, and none was launched in this range."
	case len(j.Ranks) == 1:
		j.Headline = j.exposure() + ", and one file cannot tell whether a rank is late."
		j.Detail = "That time includes waiting for the other ranks. Put their traces in the same folder to tell the two apart."
	case len(w.meetings) == 0:
		j.Headline = j.exposure() + ", and " + files + " cannot tell whether a rank is late."
		j.Detail = "No collective could be matched between " + them + "."
	case late != nil:
		j.blame(w, late)
	case j.unseen(w) > 0:
		j.Headline = j.exposure() + ", and " + files + " cannot tell whether a rank is late."
		j.Detail = sentences(w.noOneLate(), j.caveat(w, "A late one may be"))
	case unproven != nil:
		j.Headline = j.exposure() + ", and " + files + " cannot tell whether some ranks are always late."
		j.Detail = fmt.Sprintf("%s came after the others in each of %s, which may be chance. Record more steps to tell.",
			prose.Capital(nameRanks(numbersOf(unproven.late))), units.Plural(w.steps, "step"))
	case w.undecided():
		j.Headline = j.exposure() + ", and " + files + " cannot tell whether one rank is always late."
		j.Detail = sentences(w.noOneLate(), "Record more steps to tell.")
	default:
		j.Headline = j.exposure() + ", and no one rank is late throughout."
		j.Detail = sentences(w.noOneLate(), w.transferText())
	}
}

func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(text string) bool { return text == "" }), " ")
}

// exposure is over all ranks together.
func (j *Job) exposure() string {
	var exposed, wall time.Duration
	for _, r := range j.Ranks {
		exposed += r.Exposed
		wall += r.Wall
	}
	if exposed == 0 {
		return "Kernels hide all of the communication"
	}
	return "Exposed communication takes " + units.Percent(units.Ratio(exposed, wall)) + " of the time"
}

// unseen is how many of the job's ranks were not compared.
func (j *Job) unseen(w *waits) int { return j.fewest - len(w.aligned) }

func (j *Job) caveat(w *waits, opening string) string {
	switch unseen := j.unseen(w); unseen {
	case 0:
		return ""
	case 1:
		return opening + " the one rank that could not be compared."
	default:
		return opening + " among the " + units.Plural(unseen, "rank") + " that could not be compared."
	}
}

// span ends a time that is an average over steps.
func (w *waits) span() string {
	if w.steps <= 1 {
		return ""
	}
	return " a step"
}

func (w *waits) amount(total time.Duration) string {
	return units.Duration(w.perStep(total)) + w.span()
}

func (w *waits) noOneLate() string {
	matched := "In " + units.Plural(len(w.meetings), "matched collective")
	suspect := w.suspect()
	switch {
	case len(w.each) == 0:
		return matched + ", the ranks arrived together."
	case w.total == 0:
		return matched + ", kernels hid the waits for the last rank to arrive."
	case !w.matters(w.total):
		return fmt.Sprintf("%s, the ranks lost only %s waiting for the last to arrive.", matched, w.amount(w.total))
	case suspect != nil:
		return fmt.Sprintf("%s, rank %d came last to %s and was waited for %s in all%s.",
			matched, suspect.Number, units.Count(suspect.CameLast), units.Duration(suspect.Waited), w.doubt(suspect))
	}
	ranks := w.byWaited()
	return fmt.Sprintf("%s, the ranks waited %s for the last to arrive, which was not always the same one: "+
		"%s for rank %d, then %s for rank %d.", matched, w.amount(w.total),
		units.Duration(w.perStep(ranks[0].Waited)), ranks[0].Number, units.Duration(w.perStep(ranks[1].Waited)), ranks[1].Number)
}

// doubt says why a rank that was waited for most is not called late.
func (w *waits) doubt(rank *summary) string {
	if steps := w.lateSteps(rank); len(steps) == 1 && w.steps > 1 {
		return ", but by much only in " + steps[0].Value()
	}
	if w.undecided() {
		return ", which may be chance"
	}
	return ""
}

// undecided reports whether one rank was late several times, but not beyond chance.
func (w *waits) undecided() bool {
	rank := w.suspect()
	return rank != nil && w.matters(rank.Waited) && w.timesLate(rank) > 1
}

func (w *waits) transferText() string {
	return "Once all had arrived, those collectives took " + w.amount(w.transfer) + "."
}

// Extent says what the rows cover: "2 of 128 ranks · whole trace".
func (j *Job) Extent() string {
	text := units.Plural(len(j.Ranks), "rank")
	if len(j.Ranks) < j.Size {
		text = units.Count(len(j.Ranks)) + " of " + units.Plural(j.Size, "rank")
	}
	for _, r := range j.Ranks {
		if r.Range != j.Ranks[0].Range {
			return text + " · each in its default range"
		}
	}
	return text + " · " + j.Ranks[0].Range
}

// Lateness says how often the rank came last: "4 of 5". It is empty where no collective was matched.
func (r Rank) Lateness() string {
	if r.Matched == 0 {
		return ""
	}
	return units.Count(r.CameLast) + " of " + units.Count(r.Matched)
}

// Rows is the ranks to show where there is room for only so many: the latest, and those that were waited for longest.
// Zero means all.
func (j *Job) Rows(most int) []Rank {
	if most == 0 || len(j.Ranks) <= most {
		return j.Ranks
	}
	rows := slices.Clone(j.Ranks)
	claim := func(r Rank) time.Duration {
		switch {
		case r.Number == j.Late:
			return math.MaxInt64
		case r.Late:
			return max(r.Waited, 1) // one of a late group may never come last
		}
		return r.Waited
	}
	slices.SortStableFunc(rows, func(a, b Rank) int { return cmp.Compare(claim(b), claim(a)) })
	rows = rows[:most]
	slices.SortFunc(rows, func(a, b Rank) int { return cmp.Compare(a.Number, b.Number) })
	return rows
}

// Beyond is a finding's text without what the job's Detail says, for a page that shows both.
func (j *Job) Beyond(finding analysis.Finding) string {
	return strings.TrimSpace(strings.TrimSuffix(finding.Text, j.Detail))
}
