package fix

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"syncscope/gpu/program"
	"syncscope/gpu/workload"
	"syncscope/internal/order"
)

// keepCorrect orders each pair of steps that the change left racing, so that no
// fix buys its speed with wrong data. Races that the original had are the user's.
func keepCorrect(changed, original workload.Workload) (*program.Program, error) {
	before := sync.OnceValue(func() *program.Program {
		p, err := program.Expand(original)
		if err != nil {
			return &program.Program{}
		}
		return p
	})
	knownHazards := sync.OnceValue(func() []order.Hazard { return order.Hazards(&before().Plan) })
	knownRaces := sync.OnceValue(func() [][2]identity { return pairsOf(before(), order.Races(&before().Plan)) })
	for round := range workload.MaxStreams { // a step can race with a copy on each
		after, err := program.Expand(changed)
		if err != nil {
			return nil, err
		}
		hazards := slices.DeleteFunc(order.Hazards(&after.Plan), func(h order.Hazard) bool {
			return slices.ContainsFunc(knownHazards(), func(k order.Hazard) bool {
				return useOf(&original.Steps[k.Step]) == useOf(after.Step(h.Step))
			})
		})
		if len(hazards) > 0 {
			addSyncs(&changed, after, hazards)
			continue
		}
		races := order.Races(&after.Plan)
		if len(races) > 0 {
			races = newRaces(after, races, knownRaces())
		}
		if len(races) == 0 {
			return after, nil
		}
		addWaits(&changed, after, races, round)
	}
	return nil, errors.New("it would leave a buffer in use by two steps at once")
}

func addSyncs(w *workload.Workload, p *program.Program, hazards []order.Hazard) {
	slices.SortFunc(hazards, func(a, b order.Hazard) int { return int(b.Step - a.Step) })
	for _, hazard := range hazards {
		copied := p.Step(p.Plan.Activities[hazard.Transfer].Step)
		insertSync(w, int(hazard.Step), copied.StreamName())
	}
}

// use is what no fix changes in a step.
type use struct {
	op            workload.Op
	label, buffer string
}

func useOf(s *workload.Step) use { return use{s.Op, s.Label, s.Buffer} }

// identity finds a step again after others were added or removed.
type identity struct {
	use
	nth int
}

// pairsOf identifies the two steps of each race.
func pairsOf(p *program.Program, races []order.Race) [][2]identity {
	steps, counts := make([]identity, len(p.Workload.Steps)), map[use]int{}
	for i := range steps {
		kind := useOf(p.Step(int32(i)))
		steps[i] = identity{kind, counts[kind]}
		counts[kind]++
	}
	pairs := make([][2]identity, len(races))
	for i, race := range races {
		pairs[i] = [2]identity{steps[p.Plan.StepOf(race.First)], steps[p.Plan.StepOf(race.Second)]}
	}
	return pairs
}

func newRaces(after *program.Program, races []order.Race, old [][2]identity) (added []order.Race) {
	for i, pair := range pairsOf(after, races) {
		if !slices.Contains(old, pair) {
			added = append(added, races[i])
		}
	}
	return added
}

// endRaces ends every race on the device.
// Nearly all show in the first iterations, which are much quicker to go through again and again.
func endRaces(w *workload.Workload, _ []int) {
	if all, few := w.Iterations, 4*workload.MaxLanes; all > few {
		w.Iterations = few
		waitUntilSound(w)
		w.Iterations = all
	}
	waitUntilSound(w)
}

func waitUntilSound(w *workload.Workload) {
	for round := 0; ; round++ {
		p, err := program.Expand(*w)
		if err != nil { // too many steps, or too few iterations for any
			return
		}
		races := order.Races(&p.Plan)
		if len(races) == 0 {
			return
		}
		addWaits(w, p, races, round)
	}
}

// addWaits orders the first race only, as that often ends others. Since each round
// expands the workload again, it takes more and more at once where there are very many.
func addWaits(w *workload.Workload, p *program.Program, races []order.Race, round int) {
	const carefulRounds, longestShift = 24, 10
	races = races[:min(len(races), 1<<min(max(round-carefulRounds, 0), longestShift))]
	events := map[string]int{} // how many steps record each
	for _, step := range w.Steps {
		if step.Op == workload.Record {
			events[step.Event]++
		}
	}
	records, waits := map[int]workload.Step{}, map[int][]workload.Step{} // by the step that they follow, and precede
	for _, race := range races {
		first, second := int(p.Plan.StepOf(race.First)), int(p.Plan.StepOf(race.Second))
		event := eventAfter(w.Steps, first, second, events)
		if event == "" {
			if _, made := records[first]; !made {
				records[first] = newRecord(w.Steps[first], events)
			}
			event = records[first].Event
		}
		waits[second] = append(waits[second], newWait(w.Steps[second], event))
	}
	var steps []workload.Step
	for i, step := range w.Steps {
		steps = append(append(steps, waits[i]...), step)
		if record, made := records[i]; made {
			steps = append(steps, record)
		}
	}
	w.Steps = steps
}

// eventAfter is an event that already marks the end of the first step by the time of the second, or empty.
func eventAfter(steps []workload.Step, first, second int, events map[string]int) string {
	for i := first + 1; i < len(steps) && i != second; i++ {
		switch step := steps[i]; {
		case !step.Queues() || step.StreamName() != steps[first].StreamName():
		case step.Op != workload.Record:
			return ""
		case events[step.Event] == 1 && step.Period() == steps[first].Period():
			return step.Event
		}
	}
	return ""
}

func newRecord(after workload.Step, events map[string]int) workload.Step {
	event := "done"
	for n := 2; events[event] > 0; n++ {
		event = fmt.Sprint("done", n)
	}
	events[event]++
	return workload.Step{Op: workload.Record, Event: event, Stream: after.Stream, Every: after.Every}
}

func newWait(before workload.Step, event string) workload.Step {
	if !before.Queues() {
		return workload.Step{Op: workload.Sync, Event: event, Every: before.Every}
	}
	return workload.Step{Op: workload.Wait, Event: event, Stream: before.Stream, Every: before.Every}
}
