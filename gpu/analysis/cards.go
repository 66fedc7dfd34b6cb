package analysis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/internal/prose"
	"syncscope/internal/replay"
)

// finding finishes a draft: what happened, then what its remedy gives.
func (e *evidence) finding(d *draft, happened string) Finding {
	finding := d.Finding
	finding.Text = strings.TrimSpace(happened + " " + e.about(d.Step).remedyText(d))
	if d.Remedy == nil {
		finding.Fix = d.lesson
	}
	return finding
}

// cards merges the findings of one cause. The first gives the title, and the one with the best remedy the rest.
func (e *evidence) cards(drafts []*draft) (cards []Finding) {
	var groups [][]*draft
	for _, d := range drafts {
		at := slices.IndexFunc(groups, func(group []*draft) bool { return slices.ContainsFunc(group, d.sharesCause) })
		if at < 0 {
			groups = append(groups, []*draft{d})
		} else {
			groups[at] = append(groups[at], d)
		}
	}
	for _, group := range groups {
		best := slices.MaxFunc(group, func(a, b *draft) int { return cmp.Compare(a.Saving, b.Saving) })
		if getsMostOf(group[0].Saving, best.Saving) {
			best = group[0]
		}
		card, first := e.finding(best, e.happened(group)), group[0]
		card.ID, card.Title, card.Part, card.OnGPU = first.ID, first.Title, first.Part, first.OnGPU
		card.Step, card.Label, card.Line = first.Step, first.Label, first.Line
		cards = append(cards, card)
	}
	return cards
}

func (d *draft) sharesCause(other *draft) bool {
	switch {
	case d.Wrong || other.Wrong:
		return false
	case d.ID == other.ID || (d.cause != ownCause && d.cause == other.cause && d.Step == other.Step):
		return true
	case d.Remedy == nil || other.Remedy == nil:
		return false
	}
	return d.Remedy == other.Remedy || (len(d.Remedy.Edits) > 0 && slices.Equal(d.Remedy.Edits, other.Remedy.Edits))
}

// happened tells the first finding of a card in full. Of the others it gives each kind's title, and where that is.
func (e *evidence) happened(group []*draft) string {
	first, text := group[0], group[0].Text
	for i, d := range group {
		sameKind := func(other *draft) bool { return other.ID == d.ID }
		if slices.IndexFunc(group, sameKind) < i {
			continue
		}
		var steps []int32
		for _, other := range group[i:] {
			if sameKind(other) && other.Step != first.Step && other.Step != timeline.None {
				steps = append(steps, other.Step)
			}
		}
		places := e.calledBeside(first.Step, steps)
		title := strings.ToLower(d.Title[:1]) + d.Title[1:]
		switch {
		case d == first && len(places) > 0:
			text += sentence(" It is much the same in %s.", prose.List(places))
		case len(places) > 0:
			text += sentence(" Also, in %s, %s.", prose.List(places), title)
		case d != first:
			text += sentence(" Also, %s.", title)
		}
	}
	return text
}

// fixWords is each fix as the subject of a sentence, and what it takes for granted.
var fixWords = map[Fix]struct{ doing, assumes string }{
	NoWait:           {"not waiting at", "That assumes the CPU needs no result there, and that nothing relies on the wait for its order."},
	PinOnce:          {"a pinned buffer that is reused", ""},
	AddPrefetch:      {"prefetching", ""},
	ReuseBuffer:      {"keeping the memory for reuse", ""},
	BatchCopies:      {"packing the small copies into one", ""},
	ReadLess:         {"keeping values on the GPU and reading less often", "That assumes the program can do without each value for a while."},
	Pipeline:         {"a pipeline of pinned async copies on several streams", "That assumes the iterations are independent."},
	UseGraph:         {"a CUDA graph", "That assumes the launches between each two calls that block can be captured."},
	NonBlocking:      {"making the streams non-blocking", "That assumes their work is independent."},
	NoLaunchBlocking: {"turning launch blocking off", ""},
	StartWarm:        {"warming up before the timer", "The process still pays for the start-up once."},
}

func (e *evidence) remedyText(d *draft) string {
	t := d.tried
	if t == nil {
		return ""
	}
	doing, assumes := e.remedyWords(t)
	where := "In a replay"
	if t.simulated {
		where = "In the simulator"
	}
	switch {
	case t.saving < time.Microsecond:
		return sentence("%s, %s saves nothing.", where, doing)
	case d.Remedy == nil:
		return sentence("%s, %s saves under %.0f%%.", where, doing, 100*noticeableShare)
	case !e.noticeable(t.saving):
		return sentence("%s, %s saves only %s (%s).", where, doing, e.cost(t.saving), e.share(t.saving))
	}
	amount := sentence("%s (%s)%s", t.saving, e.share(t.saving), e.perStep(t.saving))
	if e.stepsTold() > 0 {
		amount = sentence("%s (%s)", e.cost(t.saving), e.share(t.saving))
	}
	text := sentence("%s, %s saves %s. %s", where, doing, amount, assumes)
	if !e.Known.Undisturbed && !t.simulated && speedsLaunching(t.Edits) && e.path.Launch > t.saving/2 {
		text = strings.TrimSpace(text) + e.overheadCaveat(t.saving)
	}
	return text
}

// overheadCaveat follows a saving that comes from launching. It is empty where recording is known to add little to that.
func (e *evidence) overheadCaveat(saving time.Duration) string {
	const tellingFraction = 10
	if e.Known.LaunchOverhead == 0 {
		return " The profiler slows launching, so the real gain may be smaller."
	}
	added := e.Known.LaunchOverhead * time.Duration(e.Launches(e.Scope))
	if added < saving/tellingFraction {
		return ""
	}
	return sentence(" Recording added about %s to launching, so the real gain may be smaller by up to that.", e.cost(added))
}

func speedsLaunching(edits []replay.Edit) bool {
	return slices.ContainsFunc(edits, func(edit replay.Edit) bool { return edit.Kind == replay.NoWait || edit.Kind == replay.Graph })
}

func (e *evidence) remedyWords(t *trial) (doing, assumes string) {
	if t.fix == "" {
		return "hiding that work", "That assumes it can run beside the rest, such as in a worker, or ahead of time."
	}
	words := fixWords[t.fix]
	if t.fix != NoWait {
		return words.doing, words.assumes
	}
	var names []string
	pins := false
	for _, step := range t.Steps {
		names = append(names, e.called(step))
		if row := e.Row(step); row >= 0 {
			pins = pins || (e.Facts[row].Memory.IsPageable() && !movesLittle(&e.Steps[row]))
		}
	}
	doing = words.doing + " " + prose.List(names)
	if pins {
		doing += ", with pinned memory,"
	}
	return doing, words.assumes
}
