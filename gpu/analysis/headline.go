package analysis

import (
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/account"
)

// story is the one thing that a reader should leave with.
type story struct {
	headline, detail string
	about            []FindingID // that can tell its cause, the best first
	step             int32       // that they must be about, or timeline.None for any

	line timeline.SourceLine // that it is about, or zero
	note string              // to stand under that line
}

// headline tells a wrong result, or else the costliest cause. That is a call that blocked
// for a large part, unless the GPU stood idle for longer behind something else.
func (e *evidence) headline() story {
	if len(e.Hazards) > 0 {
		return e.hazardStory(e.Hazards[0])
	}
	if len(e.Races) > 0 {
		return e.raceStory(e.Races[0])
	}
	if length := e.faults.length; e.large(length) {
		headline := sentence("Page faults moved managed memory for %s.", e.partOfWall(length))
		detail := sentence("They moved %s, as it was touched.", e.faults.moves)
		if e.stepsTold() > 0 {
			detail = sentence("Over %s they moved %s, as it was touched.", units.Plural(e.stepsTold(), "step"), e.faults.moves)
		}
		return story{headline: headline, detail: detail, about: []FindingID{PageMigration}, step: timeline.None}
	}
	step, facts := e.most(func(s *StepTime, f *stepFacts) time.Duration {
		if f.Stalls == 0 || (s.Added && !e.Known.WholeProgram) { // the profiler's own sync
			return 0
		}
		return account.Blocked(s.CPU)
	})
	if step != nil && e.large(account.Blocked(step.CPU)) && e.outweighsVerdict(step) {
		e = e.about(step.Step)
		if step.Line.Line > 0 {
			if told, own := e.lineStory(step, facts); own {
				return told
			}
		}
		return e.stallStory(e.longestNamesake(step, facts))
	}
	return e.verdictStory()
}

// outweighsVerdict reports whether a step that blocked cost more than the host's time that gives the verdict, if that does.
func (e *evidence) outweighsVerdict(step *StepTime) bool {
	blocked, own := account.Blocked(step.CPU), e.idle.Steps[step.Step]
	switch e.verdict {
	case WarmUp, CommunicationBound:
		return false
	case LaunchBound:
		return blocked+own.Launch >= e.idle.Launch-own.Launch
	case HostBound:
		return blocked >= max(e.idle.Work, e.idle.Alloc)
	default:
		return true
	}
}

func (e *evidence) hazardStory(hazard Hazard) story {
	t := e.Timeline
	copied := e.label(t.Activities[hazard.Transfer].Step)
	_, _, format := hazardWords(hazard, t)
	return story{
		headline: sentence(format, e.label(hazard.Step)),
		detail:   sentence("%s returned once the copy was queued, and no sync stands between them.", copied),
	}
}

func (e *evidence) verdictStory() story {
	told := story{step: timeline.None, about: []FindingID{FindingID(e.verdict)}}
	busy, waited := e.share(e.Wall-e.GPU.Idle), e.CPU.Wait-e.Done.Wait
	told.detail = sentence("The GPU was busy for %s of the time, and the CPU waited for it for %s.", busy, e.share(waited))
	if waited == 0 {
		told.detail = sentence("The GPU was busy for %s of the time, and the CPU did not wait for it.", busy)
	}
	switch e.verdict {
	case WarmUp:
		told.headline = sentence("Start-up took %s.", e.partOfWall(e.Startup))
		told.detail = sentence("A process pays that once; the rest took %s.", e.Wall-e.Startup)
		told.about = []FindingID{ColdStart}
	case KernelBound:
		told.headline = sentence("Kernels took %s.", e.partOfWall(e.kernelTime()))
		if e.path.Launch > e.path.Kernel {
			told.detail += " The GPU mostly kept up, so launching sets the pace."
		}
	case CommunicationBound:
		told.headline = sentence("Communication took %s, with no other kernel running.", e.partOfWall(e.Communication.Exposed))
		told.detail = "That includes waiting for the other ranks."
		told.about = []FindingID{Communicating}
	case CopyBound:
		told.headline = sentence("Copies took %s.", e.partOfWall(e.copyTime()))
	case LaunchBound:
		told.headline = sentence("The GPU waited for launches for %s.", e.partOfWall(e.idle.Launch))
	case HostBound:
		told.headline = e.hostHeadline()
		if e.allocationLeads() {
			told.about = []FindingID{PinEachTime, HostLimit}
		} else if work := e.hostCause(); work != nil && work.Line.Line > 0 {
			return e.hostLineStory(work, told)
		}
	default:
		told.headline = sentence("The GPU stood idle for %s, with no recorded cause.", e.partOfWall(e.idle.Unexplained))
		told.about = []FindingID{UnexplainedTime}
		if e.large(e.AfterHost.Total()) && e.AfterHost.Total() < e.Wall {
			told.detail = sentence("The CPU was done after %s, so none of the rest is its work.", e.HostEnd-e.Scope.Start)
		}
	}
	return e.leadingLine(told)
}

func (e *evidence) hostHeadline() string {
	work := e.hostCause()
	switch {
	case e.allocationLeads():
		return sentence("Allocating and freeing memory kept the GPU idle for %s.", e.partOfWall(e.idle.Alloc))
	case e.Slept > e.CPU.Work/2:
		return sentence("The CPU slept for %s.", e.partOfWall(e.Slept))
	case work != nil:
		return sentence("%s kept the GPU idle for %s.", e.called(work.Step), e.about(work.Step).partOfWall(work.Idle))
	}
	return sentence("The CPU's own work kept the GPU idle for %s.", e.partOfWall(e.idle.Work))
}

// partOfWall words a cost with its share: "400 ms of 595 ms (67%)".
func (e *evidence) partOfWall(cost time.Duration) string {
	if e.stepsTold() > 0 {
		return sentence("%s of %s (%s)", e.each(cost), e.wholeStep(), e.share(cost))
	}
	return sentence("%s of %s (%s)%s", cost, e.Wall, e.share(cost), e.perStep(cost))
}

// perStep follows a total, where a recorded loop is most of the scope.
func (e *evidence) perStep(total time.Duration) string {
	if e.tellsTotals || e.Known.WholeProgram || !e.fillsScope() {
		return ""
	}
	return sentence(", or %s a step", total/time.Duration(e.loop.Count))
}
