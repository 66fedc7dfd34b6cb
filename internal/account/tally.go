package account

import (
	"slices"
	"sort"
	"time"

	"syncscope/gpu/timeline"
)

// Tally is the sums for one scope.
type Tally struct {
	Scope         Scope
	Wall          time.Duration // the scope's length, less Paused
	Paused        time.Duration // untimed sleep while the GPU was idle
	Slept         time.Duration // and not paused
	Startup       time.Duration // the part of CPU.Alloc that a process pays once
	Latency       time.Duration // from an iteration's first call until its work is done; the median
	CPU           CPU           // adds up to Wall
	GPU           GPU           // adds up to Wall
	Communication Communication
	Outside       time.Duration // Wall less the Host time of every timed step
	HostEnd       time.Duration // the last event of the thread's process
	AfterHost     CPU           // the part of CPU from then until the GPU was done too
	Done          CPU           // that, and the closing sync
	Columns       []Column      // only from TallyInColumns

	CopyIsBound bool // a pageable transfer is only known to lie within its times

	Steps          []StepTime
	Facts          []StepFacts // beside Steps
	Stacks         []StackTime // beside the timeline's
	Iterations     []Iteration // the first MaxIterations
	IterationCount int

	*Classifier
	device    deviceBusy
	slicer    *slicer // nil where no columns are wanted
	row       []int32 // of each timeline step, or timeline.None
	passes    []pass
	delegated []int32 // calls in scope of steps that another thread launches for
}

// pass is one iteration while it is summed.
type pass struct {
	number      int32
	start, done time.Duration
	paused      time.Duration
	pausedEarly time.Duration // before its last real call
	steps       []StepTime    // nil beyond MaxIterations
	rows        map[int32]int // where steps has only the rows in use: the place of each
}

// denseRows is the most call sites of a trace that each iteration lists whether it used them or not.
const denseRows = 500

// startSteps gives a pass the rows to sum its steps in.
func (e *Tally) startSteps(in *pass, blank []StepTime) {
	if e.Known.WholeProgram || len(blank) <= denseRows {
		in.steps = slices.Clone(blank)
	} else {
		in.steps, in.rows = []StepTime{}, map[int32]int{}
	}
}

// stepIn is a pass's sums for one of the scope's rows.
func (e *Tally) stepIn(in *pass, row int32) *StepTime {
	if in.rows == nil {
		return &in.steps[row]
	}
	at, known := in.rows[row]
	if !known {
		at = len(in.steps)
		in.rows[row] = at
		in.steps = append(in.steps, e.blankRow(e.Steps[row].Step))
	}
	return &in.steps[at]
}

func (e *Tally) blankRow(index int32) StepTime {
	step := &e.Timeline.Steps[index]
	return StepTime{Step: index, Label: step.Label, Site: step.Site, Line: e.Timeline.LineOf(index),
		Untimed: step.Untimed, Added: step.Added, Continues: e.Continues(index), Unmodelled: e.Unmodelled(index)}
}

// Tally accounts for one scope, whose thread and device must exist.
func (x *Index) Tally(scope Scope) *Tally {
	e := x.newTally(scope)
	e.addUp()
	return e
}

// TallyInColumns is Tally with the columns that the bars are drawn from.
func (x *Index) TallyInColumns(scope Scope) *Tally {
	e := x.newTally(scope)
	e.slicer = e.newSlicer()
	e.addUp()
	e.sliceEnd()
	e.Columns = e.columns()
	return e
}

func (x *Index) newTally(scope Scope) *Tally {
	e := &Tally{Scope: scope, Classifier: x.Classifier(), device: x.devices[scope.Device]}
	e.chooseRows()
	e.Stacks = make([]StackTime, len(x.Timeline.Facts.Stacks))
	return e
}

func (e *Tally) addUp() {
	scope := e.Scope
	passOf := e.addCalls()
	e.addActivities(passOf)
	e.addWorkToStacks()

	e.Wall = scope.End - scope.Start - e.Paused
	e.GPU = e.device.bar(scope.Start, scope.End)
	e.GPU.Idle -= e.Paused
	e.Communication = e.communication(scope)
	e.Outside = e.Wall
	for i := range e.Steps {
		step, facts := &e.Steps[i], &e.Facts[i]
		e.CPU.Add(step.CPU)
		e.Done.Add(step.Done())
		if !step.Untimed {
			e.Outside -= step.Host
		}
		step.WaitedFor = facts.causes.ranked()
		if facts.Stalls > 0 {
			step.Longest = e.stall(facts.longest)
		}
	}
	e.HostEnd = e.processEnd(scope.Thread)
	e.AfterHost = e.afterHost()
	e.CPU.Add(e.AfterHost)
	e.Done.Add(e.AfterHost)
	e.CPU.Work += e.Wall - e.CPU.Total() // between a trace's calls
	e.finishIterations()
}

// Wall is the wall time of a whole timeline.
func Wall(t *timeline.Timeline) time.Duration {
	pauses := func(call timeline.Call) bool { return IsPause(t, &call) }
	if slices.ContainsFunc(t.Calls, pauses) {
		x := New(t)
		return x.Tally(x.Whole()).Wall
	}
	start, end := t.Extent()
	return end - start
}

// IsPause reports an untimed sleep, which no bar counts while the GPU is idle.
func IsPause(t *timeline.Timeline, call *timeline.Call) bool {
	return call.Kind == timeline.Sleep && t.Steps[call.Step].Untimed
}

// Row is a timeline step's place in Steps, or timeline.None.
func (e *Tally) Row(step int32) int32 { return e.row[step] }

func (e *Tally) inScope(call *timeline.Call) bool {
	return call.Thread == e.Scope.Thread && call.Start <= e.Scope.End && call.End >= e.Scope.Start &&
		(call.Start == call.End || (call.Start != e.Scope.End && call.End != e.Scope.Start))
}

// chooseRows keeps every step of a whole program, and else the call sites that are in scope.
func (e *Tally) chooseRows() {
	t := e.Timeline
	used := slices.Repeat([]bool{e.Known.WholeProgram}, len(t.Steps))
	for i := range t.Calls {
		if e.inScope(&t.Calls[i]) {
			used[t.Calls[i].Step] = true
		}
	}
	e.row = slices.Repeat([]int32{timeline.None}, len(t.Steps))
	for i := range t.Steps {
		if used[i] {
			e.row[i] = int32(len(e.Steps))
			e.Steps = append(e.Steps, e.blankRow(int32(i)))
		}
	}
	e.Facts = make([]StepFacts, len(e.Steps))
}

// addCalls sums the calls in scope, and returns the pass of each, or timeline.None.
func (e *Tally) addCalls() []int32 {
	t := e.Timeline
	blank := slices.Clone(e.Steps)
	passOf := slices.Repeat([]int32{timeline.None}, len(t.Calls))
	var recent sequence
	for i := range int32(len(t.Calls)) {
		call := &t.Calls[i]
		if !e.inScope(call) {
			continue
		}
		start, end := max(call.Start, e.Scope.Start), min(call.End, e.Scope.End)
		if len(e.passes) == 0 || e.passes[len(e.passes)-1].number != call.Iteration {
			e.passes = append(e.passes, pass{number: call.Iteration, start: start, done: start})
			if len(e.passes) <= MaxIterations {
				e.startSteps(&e.passes[len(e.passes)-1], blank)
			}
		}
		passOf[i] = int32(len(e.passes) - 1)
		if t.Steps[call.Step].Delegated {
			e.delegated = append(e.delegated, i)
		}
		cpu := e.account(i, start, end)
		e.addCall(call, &cpu, &e.passes[passOf[i]], start, end)
		if e.slicer != nil {
			e.sliceCall(call)
		}
		e.noteCall(i, cpu, &recent)
	}
	return passOf
}

// account sums the part of a call that lies in a range, and leaves its spans in the classifier.
func (e *Tally) account(index int32, start, end time.Duration) (cpu CPU) {
	if call := &e.Timeline.Calls[index]; (call.Lead == 0 || call.Kind == timeline.Launch) && e.isPlain(index) {
		part := e.PartOf(index)
		*cpu.at(part) = end - start
		e.spans = append(e.spans[:0], Span{start, end, part})
		return cpu
	}
	e.classify(index)
	return e.sum(start, end)
}

func (e *Tally) addCall(call *timeline.Call, cpu *CPU, in *pass, start, end time.Duration) {
	row := e.row[call.Step]
	if step := &e.Steps[row]; IsPause(e.Timeline, call) {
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
		e.Slept += cpu.Work
	default:
	}
	e.Steps[row].addCall(call, *cpu)
	e.addToStack(call, *cpu)
	if in.steps != nil {
		e.stepIn(in, row).addCall(call, *cpu)
	}
}

func (s *StepTime) addCall(call *timeline.Call, cpu CPU) {
	if call.Kind != timeline.Framework {
		s.Calls++
	}
	s.Closing = s.Added && call.Kind == timeline.Sync
	s.Host += cpu.Total()
	s.CPU.Add(cpu)
}

// addActivities credits device work to the step and the iteration that queued it.
func (e *Tally) addActivities(passOf []int32) {
	for i := range e.Timeline.Activities {
		activity := &e.Timeline.Activities[i]
		call, step := activity.Call, activity.Step
		if call != timeline.None && passOf[call] == timeline.None {
			if call = e.delegatorOf(activity); call != timeline.None {
				step = e.Timeline.Calls[call].Step
			}
		}
		if call == timeline.None || step == timeline.None || e.row[step] == timeline.None {
			continue
		}
		row, in := e.row[step], &e.passes[passOf[call]]
		in.done = max(in.done, activity.End)
		e.Steps[row].addActivity(activity)
		if in.steps != nil {
			e.stepIn(in, row).addActivity(activity)
		}
	}
}

// delegatorOf is the call in scope for which another thread queued an activity, or timeline.None.
func (e *Tally) delegatorOf(activity *timeline.Activity) int32 {
	t := e.Timeline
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
		if activity.Collective {
			s.Communication += activity.Duration()
		}
	} else if activity.Kind.IsTransfer() {
		if s.Transfers == 0 {
			s.Direction = activity.Kind
		} else if s.Direction != activity.Kind {
			s.Direction = timeline.DeviceCopy
		}
		s.Transfers++
		s.Transfer += activity.Duration()
		s.Bytes += activity.Bytes
	}
}

func (e *Tally) finishIterations() {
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
			iteration.CPU.Add(step.CPU)
			iteration.Done.Add(step.Done())
		}
		if i+1 == len(e.passes) {
			iteration.CPU.Add(e.AfterHost)
			iteration.Done.Add(e.AfterHost)
		}
		iteration.CPU.Work += iteration.Wall - iteration.CPU.Total()
		e.Iterations = append(e.Iterations, iteration)
	}
	if slices.Sort(latencies); len(latencies) > 0 {
		e.Latency = latencies[len(latencies)/2]
	}
}
