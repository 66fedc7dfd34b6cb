package analysis

import (
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

// evidence is a breakdown in the making, with what findings need beyond it.
type evidence struct {
	*Breakdown
	classifier
	device  deviceBusy
	facts   []stepFacts // for each row of Steps
	row     []int32     // of each timeline step, or timeline.None
	passes  []pass
	hazards []Hazard
	slept   time.Duration // and not paused

	streamKernels []time.Duration // how long each stream's kernels ran
	delegated     []int32         // calls in scope of steps that another thread launches for
}

// pass is one iteration while it is summed.
type pass struct {
	number      int32
	start, done time.Duration
	paused      time.Duration
	pausedEarly time.Duration // before its last real call
	steps       []StepTime    // nil beyond MaxIterations
}

func (a *Analysis) tally(scope Scope) *evidence {
	e := &evidence{Breakdown: &Breakdown{Scope: scope}, classifier: classifier{Analysis: a}, device: a.devices[scope.Device]}
	e.hazards, e.streamKernels = Hazards(a.timeline), make([]time.Duration, max(len(a.streams), 1))
	e.chooseRows()
	passOf := e.addCalls()
	e.addActivities(passOf)

	e.Wall = scope.End - scope.Start - e.Paused
	e.GPU = e.device.bar(scope.Start, scope.End)
	e.GPU.Idle -= e.Paused
	e.Outside = e.Wall
	for i := range e.Steps {
		step, facts := &e.Steps[i], &e.facts[i]
		e.CPU.add(step.CPU)
		if !step.Untimed {
			e.Outside -= step.Host
		}
		step.WaitedFor = facts.causes.ranked()
		if facts.stalls > 0 {
			step.Longest = e.stall(facts.longest)
		}
	}
	e.CPU.Work += e.Wall - e.CPU.Total() // between a trace's calls
	e.finishIterations()
	return e
}

func (e *evidence) inScope(call *timeline.Call) bool {
	return call.Thread == e.Scope.Thread && call.Start <= e.Scope.End && call.End >= e.Scope.Start &&
		(call.Start == call.End || (call.Start != e.Scope.End && call.End != e.Scope.Start))
}

// chooseRows keeps every step of a workload, and the call sites of a trace that are in scope.
func (e *evidence) chooseRows() {
	t := e.timeline
	used := slices.Repeat([]bool{t.Source.Origin != timeline.Imported}, len(t.Steps))
	for i := range t.Calls {
		if e.inScope(&t.Calls[i]) {
			used[t.Calls[i].Step] = true
		}
	}
	e.row = slices.Repeat([]int32{timeline.None}, len(t.Steps))
	for i, step := range t.Steps {
		if used[i] {
			e.row[i] = int32(len(e.Steps))
			e.Steps = append(e.Steps, StepTime{Step: int32(i), Label: step.Label, Site: step.Site, Untimed: step.Untimed, Added: step.Added})
		}
	}
	e.facts = make([]stepFacts, len(e.Steps))
}

// addCalls sums the calls in scope, and returns the pass of each, or timeline.None.
func (e *evidence) addCalls() []int32 {
	t := e.timeline
	blank := slices.Clone(e.Steps)
	passOf := slices.Repeat([]int32{timeline.None}, len(t.Calls))
	order := sequence{lastStall: timeline.None}
	for i := range int32(len(t.Calls)) {
		call := &t.Calls[i]
		if !e.inScope(call) {
			continue
		}
		start, end := max(call.Start, e.Scope.Start), min(call.End, e.Scope.End)
		if len(e.passes) == 0 || e.passes[len(e.passes)-1].number != call.Iteration {
			e.passes = append(e.passes, pass{number: call.Iteration, start: start, done: start})
			if len(e.passes) <= MaxIterations {
				e.passes[len(e.passes)-1].steps = slices.Clone(blank)
			}
		}
		passOf[i] = int32(len(e.passes) - 1)
		if t.Steps[call.Step].Delegated {
			e.delegated = append(e.delegated, i)
		}
		e.classify(i)
		cpu := e.sum(start, end)
		e.addCall(call, &cpu, &e.passes[passOf[i]], start, end)
		e.noteCall(i, cpu, &order)
	}
	e.closeBubble(&order, e.Scope.End)
	return passOf
}

func (e *evidence) addCall(call *timeline.Call, cpu *CPU, in *pass, start, end time.Duration) {
	row := e.row[call.Step]
	if step := &e.Steps[row]; call.Kind == timeline.Sleep && step.Untimed {
		paused := e.device.either.absent(start, end)
		cpu.Work -= paused
		e.Paused += paused
		in.paused += paused
	} else if !step.Added {
		in.done, in.pausedEarly = end, in.paused
	}
	switch call.Kind {
	case timeline.Startup:
		e.Startup += end - start
	case timeline.Sleep:
		e.slept += cpu.Work
	default:
	}
	e.Steps[row].addCall(call, *cpu)
	if in.steps != nil {
		in.steps[row].addCall(call, *cpu)
	}
}

func (s *StepTime) addCall(call *timeline.Call, cpu CPU) {
	if call.Kind != timeline.Framework {
		s.Calls++
	}
	s.Host += cpu.Total()
	s.CPU.add(cpu)
}

// addActivities credits device work to the step and the iteration that queued it.
func (e *evidence) addActivities(passOf []int32) {
	for i := range e.timeline.Activities {
		activity := &e.timeline.Activities[i]
		if activity.Kind == timeline.Kernel {
			e.streamKernels[activity.Stream] += max(min(activity.End, e.Scope.End)-max(activity.Start, e.Scope.Start), 0)
		}
		call, step := activity.Call, activity.Step
		if call != timeline.None && passOf[call] == timeline.None {
			if call = e.delegatorOf(activity); call != timeline.None {
				step = e.timeline.Calls[call].Step
			}
		}
		if call == timeline.None || step == timeline.None || e.row[step] == timeline.None {
			continue
		}
		row, in := e.row[step], &e.passes[passOf[call]]
		in.done = max(in.done, activity.End)
		e.Steps[row].addActivity(activity)
		if in.steps != nil {
			in.steps[row].addActivity(activity)
		}
	}
}

// delegatorOf is the call in scope for which another thread queued an activity, or timeline.None.
func (e *evidence) delegatorOf(activity *timeline.Activity) int32 {
	t := e.timeline
	if len(e.delegated) == 0 || t.Streams[activity.Stream].Device != e.Scope.Device {
		return timeline.None
	}
	issued := t.Calls[activity.Call].Start
	at := sort.Search(len(e.delegated), func(i int) bool { return t.Calls[e.delegated[i]].End > issued })
	if at == len(e.delegated) || t.Calls[e.delegated[at]].Start > issued {
		return timeline.None
	}
	return e.delegated[at]
}

func (s *StepTime) addActivity(activity *timeline.Activity) {
	if activity.Kind == timeline.Kernel {
		s.Kernels++
		s.QueuedKernel += activity.Duration()
	} else if activity.Kind.IsTransfer() {
		s.Transfers++
		s.Transfer += activity.Duration()
		s.Bytes += activity.Bytes
	}
}

func (e *evidence) finishIterations() {
	e.IterationCount = len(e.passes)
	latencies := make([]time.Duration, len(e.passes))
	for i, each := range e.passes {
		latencies[i] = each.done - each.start - each.pausedEarly
		if each.steps == nil {
			continue
		}
		start, end := each.start, e.Scope.End
		if i == 0 {
			start = e.Scope.Start
		}
		if i+1 < len(e.passes) {
			end = e.passes[i+1].start
		}
		iteration := Iteration{Number: int(each.number) + 1, Wall: end - start - each.paused, Steps: each.steps}
		for _, step := range each.steps {
			iteration.CPU.add(step.CPU)
		}
		iteration.CPU.Work += iteration.Wall - iteration.CPU.Total()
		e.Iterations = append(e.Iterations, iteration)
	}
	if slices.Sort(latencies); len(latencies) > 0 {
		e.Latency = latencies[len(latencies)/2]
	}
}
