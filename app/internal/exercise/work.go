package exercise

import (
	"slices"
	"time"

	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// task is a kind of work, told from others by what it costs. All copies in one direction are one task, counted in
// bytes, so that they can be merged and split. The zero task is no work: a sync, an event, an allocation.
type task struct {
	op      workload.Op
	kind    workload.KernelKind
	time    time.Duration
	host    time.Duration
	share   float64
	size    [3]int64 // a matmul's sides, or the bytes of an elementwise kernel
	sleep   bool
	managed int64 // bytes of managed memory that it touches
}

func taskOf(s workload.Step, managed map[string]int64) task {
	t := task{op: s.Op}
	switch s.Op {
	case workload.Upload, workload.Download, workload.Copy:
	case workload.Host:
		t.time, t.sleep = s.Time, s.Sleep
	case workload.Read, workload.Write:
		t.managed = managed[s.Buffer]
	case workload.Kernel:
		t.kind, t.time, t.host, t.share = s.Kind, s.Time, s.Host, s.GPUShare()
		t.size[0] = s.Size.Bytes
		if s.Kind == workload.Matmul {
			t.size[0], t.size[1], t.size[2] = s.MatmulShape()
		}
		for _, name := range s.DeviceBuffers() {
			t.managed += managed[name]
		}
	default:
		return task{}
	}
	return t
}

// tally is how much of a task a workload does.
type tally struct {
	steps     []int
	amount    int64 // runs, or bytes
	untimed   int64
	leastHost time.Duration
}

// inventory is a valid workload's work.
type inventory struct {
	workload workload.Workload
	tasks    []task // beside its steps
	distinct []task // those that run, in the order of the steps
	tallies  map[task]tally
}

func takeInventory(w workload.Workload) inventory {
	sizes, managed := allocationsOf(w), map[string]int64{}
	for _, s := range w.Steps {
		if s.Op == workload.Alloc && s.Memory == workload.Managed {
			managed[s.Buffer] = sizes[s.Buffer]
		}
	}
	all := inventory{workload: w, tallies: map[task]tally{}}
	for i, s := range w.Steps {
		t, amount := taskOf(s, managed), int64(w.Runs(s))
		all.tasks = append(all.tasks, t)
		if t == (task{}) || amount == 0 {
			continue
		}
		if s.Op.Copies() {
			amount *= s.Size.Bytes
		}
		sum, seen := all.tallies[t]
		if !seen {
			all.distinct, sum.leastHost = append(all.distinct, t), s.Host
		}
		sum.steps = append(sum.steps, i)
		sum.amount += amount
		sum.leastHost = min(sum.leastHost, s.Host)
		if s.Untimed {
			sum.untimed += amount
		}
		all.tallies[t] = sum
	}
	return all
}

func (v inventory) firstStep(t task) int { return v.tallies[t].steps[0] }

func (v inventory) name(t task) string { return stepName(v.workload, v.firstStep(t)) }

// find returns a task's first step that passes a test. There must be one.
func (v inventory) find(t task, test func(workload.Step) bool) int {
	steps := v.tallies[t].steps
	return steps[slices.IndexFunc(steps, func(step int) bool { return test(v.workload.Steps[step]) })]
}

const workIsGiven = "The work is given: change when and where it runs, not what it is."

// missingWork compares an answer's work with the starter's.
func (r *requirement) missingWork(answer inventory) (faults []Fault) {
	strangers := slices.DeleteFunc(slices.Clone(answer.distinct), func(t task) bool {
		_, wanted := r.work.tallies[t]
		return wanted || t.op == workload.Copy // see flowRules.freeCopies
	})
	for _, t := range r.work.distinct {
		if answer.tallies[t].amount < r.work.tallies[t].amount {
			if at := r.changedInto(t, strangers, answer); at >= 0 {
				faults = append(faults, r.changed(t, strangers[at], answer))
				strangers = slices.Delete(strangers, at, at+1)
				continue
			}
		}
		if fault, found := r.wrongAmount(t, answer); found {
			faults = append(faults, fault)
		}
	}
	for _, t := range strangers[:min(len(strangers), maxFaults)] {
		faults = append(faults, faultf(answer.firstStep(t),
			"%s is work that the program does not have. "+
				"Add only steps that order the work, such as a sync, a record or a wait.",
			answer.name(t)))
	}
	if r.cold && !answer.workload.Cold {
		faults = append(faults, faultf(workload.WholeWorkload, "CUDA's start-up is part of this program: keep the cold start."))
	}
	return faults
}

// changedInto guesses which of an answer's unknown tasks was once a required one. It only chooses the words.
func (r *requirement) changedInto(t task, strangers []task, answer inventory) int {
	title := r.starter.Steps[r.work.firstStep(t)].Title()
	at := slices.IndexFunc(strangers, func(other task) bool {
		return other.op == t.op && answer.workload.Steps[answer.firstStep(other)].Title() == title
	})
	if at >= 0 {
		return at
	}
	return slices.IndexFunc(strangers, func(other task) bool { return other.op == t.op })
}

func (r *requirement) changed(want, have task, answer inventory) Fault {
	step, name := answer.firstStep(have), answer.name(have)
	switch {
	case have.kind != want.kind || have.size != want.size || have.sleep != want.sleep:
		return faultf(step, "%s is not the program's work, which is: %s. %s",
			name, r.starter.Describe(r.starter.Steps[r.work.firstStep(want)]), workIsGiven)
	case have.time != want.time:
		return faultf(step, "%s takes %s, but in the program it takes %s. %s",
			name, units.ExactDuration(have.time), units.ExactDuration(want.time), workIsGiven)
	case have.share != want.share:
		return faultf(step, "%s fills %s of the GPU, but in the program it fills %s. %s",
			name, units.Percent(have.share), units.Percent(want.share), workIsGiven)
	case have.host != want.host:
		return changedHostTime(answer.workload, step, want.host)
	}
	return faultf(step, "%s touches %s of managed memory, but in the program it touches %s. %s",
		name, units.Bytes(have.managed), units.Bytes(want.managed), workIsGiven)
}

func changedHostTime(w workload.Workload, step int, want time.Duration) Fault {
	if want == 0 {
		return faultf(step, "%s has a CPU time for each call, and in the program it has none. %s",
			stepName(w, step), workIsGiven)
	}
	return faultf(step, "Each call of %s costs the CPU %s in the framework, and no setting takes that away. "+
		"Put that time back: only fewer calls cost less.", stepName(w, step), units.ExactDuration(want))
}

func (r *requirement) wrongAmount(t task, answer inventory) (fault Fault, found bool) {
	want, have := r.work.tallies[t], answer.tallies[t]
	switch {
	case have.amount == 0:
		return faultf(workload.WholeWorkload, "%s never runs, but the program needs it: %s. Undo, or add it again.",
			r.work.name(t), r.starter.Describe(r.starter.Steps[want.steps[0]])), true
	case have.amount != want.amount && t.op.Copies():
		return faultf(have.steps[0], "The %s steps move %s in all, which is %s. "+
			"Copies can be merged or split, as long as the bytes stay the same.",
			t.op, units.Bytes(have.amount), offBy(have.amount, want.amount)), true
	case have.amount != want.amount:
		return faultf(have.steps[0], "%s runs %s in all, but the program runs it %s. "+
			"Look at its count and its every, and at the iterations.",
			answer.name(t), times(int(have.amount)), times(int(want.amount))), true
	case have.untimed > want.untimed:
		step := answer.find(t, func(s workload.Step) bool { return s.Untimed })
		return faultf(step, "%s is outside every timer. That hides its cost and saves nothing: keep it timed.",
			stepName(answer.workload, step)), true
	case have.leastHost < want.leastHost:
		step := answer.find(t, func(s workload.Step) bool { return s.Host < want.leastHost })
		return changedHostTime(answer.workload, step, want.leastHost), true
	}
	return Fault{}, false
}

// offBy gives the difference, since two sizes can round to the same words.
func offBy(have, want int64) string {
	if have < want {
		return units.Bytes(want-have) + " too little"
	}
	return units.Bytes(have-want) + " too much"
}

func times(count int) string {
	if count == 1 {
		return "once"
	}
	return units.Count(count) + " times"
}
