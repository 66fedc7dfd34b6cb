package workload

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"syncscope/gpu/units"
	"syncscope/internal/prose"
	"syncscope/internal/room"
)

// Limits, far above real use. A workload beyond one is refused before any work.
const (
	MaxNameLength   = 1000
	MaxSteps        = 10_000
	MaxBytes        = 256 << 30
	MaxIterations   = 1_000_000
	MaxLanes        = 16
	MaxStreams      = 128 // counting each lane's
	MaxCalls        = 2_000_000
	MaxGraphKernels = 100_000
	MaxListed       = 64        // device buffers that one step reads or writes
	MaxBuffers      = 10_000    // that all steps do
	MaxUses         = 4_000_000 // of device buffers, in a run
	MaxRunTime      = 10 * time.Minute
)

// Rates that no current GPU beats by much, per nanosecond. With them the limit
// on run time needs no simulation.
const (
	briskLinkBytes   = 50
	briskStagedBytes = 20
	briskMappedBytes = 4 // touching or pinning new pages
	briskDeviceBytes = 2000
	briskFlops       = 20_000
)

// Validate returns Problems if w cannot run. The order of allocs and frees is
// checked when w is expanded into a program.
func (w Workload) Validate() error {
	v := validation{w: w, recorded: map[string]bool{}, memory: map[string]Memory{}, allocated: room.Sizes{}}
	v.listed = map[string]bool{}
	v.checkSettings()
	if len(v.problems) > 0 {
		return v.problems
	}
	v.collectNames()
	for i, step := range w.Steps {
		v.step = i
		v.checkValues(step)
		v.checkNames(step)
		v.checkDeviceBuffers(step)
		v.checkRoom(step)
	}
	if len(v.problems) == 0 {
		v.checkTotals()
	}
	return v.problems.orNil()
}

type validation struct {
	w         Workload
	step      int
	problems  Problems
	recorded  map[string]bool
	listed    map[string]bool   // in reads and writes so far
	memory    map[string]Memory // of every buffer that is allocated or copied
	allocated room.Sizes
}

func (v *validation) require(ok bool, field Field, message string) {
	if !ok {
		v.problems = append(v.problems, v.w.Refuse(v.step, field, message)...)
	}
}

func (v *validation) checkSettings() {
	v.step = WholeWorkload
	w := v.w
	v.require(len(w.Steps) > 0, FieldStep, "the workload has no steps: add one, as a [[step]] table in a file")
	v.require(len(w.Steps) <= MaxSteps, FieldStep, "the limit is "+units.Plural(MaxSteps, "step"))
	v.require(w.Iterations >= 1 && w.Iterations <= MaxIterations, FieldIterations, "must be from 1 to "+units.Count(MaxIterations))
	v.require(w.Lanes >= 1 && w.Lanes <= MaxLanes, FieldLanes, "must be from 1 to "+units.Count(MaxLanes))
	v.require(w.Items >= 1, FieldItems, "must be at least 1")
	v.require(!slices.Contains(w.BlockingStreams, DefaultStream), FieldBlockingStreams,
		"lists the streams that are ordered with the default stream, so it cannot list \"default\"")
	v.require(!slices.Contains(w.HighPriorityStreams, DefaultStream), FieldHighPriorityStreams,
		"the default stream's priority cannot be changed: put the urgent steps on a named stream")
}

func (v *validation) collectNames() {
	for _, step := range v.w.Steps {
		if step.Op == Record {
			v.recorded[step.Event] = true
		}
		if step.Buffer == "" || (step.Op != Alloc && !step.Op.CrossesLink()) {
			continue
		}
		if v.memory[step.Buffer] == "" {
			v.memory[step.Buffer] = v.w.MemoryOf(Step{Buffer: step.Buffer})
		}
		if step.Op == Alloc {
			v.allocated.Allocate(step.Buffer, step.Size.Bytes)
		}
	}
}

func (v *validation) checkValues(s Step) {
	v.require(slices.Contains(Ops(), s.Op), FieldOp, "must be one of "+list(Ops()))
	v.require(s.Size.Bytes <= MaxBytes || s.Kind == Matmul, FieldSize,
		fmt.Sprintf("%s is over the limit of %s", units.Bytes(s.Size.Bytes), units.Bytes(MaxBytes)))
	switch s.Op {
	case Upload, Download, Copy, Alloc:
		v.require(s.Size.Bytes > 0, FieldSize, "is missing: give one such as \"500×300 float32\" or \"600 kB\"")
	case Kernel:
		v.checkKernel(s)
	case Host:
		v.require(s.Time > 0, FieldTime, "must be above zero, such as \"2 ms\"")
	case Sync:
		v.require(s.Stream == "" || s.Event == "", FieldEvent, "a sync waits for a stream or for an event, not both")
	case Record, Wait, Poll:
		v.require(s.Event != "", FieldEvent, "is missing: name the event")
	case Prefetch:
		v.require(s.Destination() == GPU || s.Destination() == CPU, FieldTo, "must be gpu or cpu")
	}
}

func (v *validation) checkKernel(s Step) {
	if s.Kind == Timed {
		v.require(s.Time > 0, FieldTime, "must be above zero, such as \"1.5 ms\"; or give kind and size for real work")
		v.require(s.Size.Bytes == 0, FieldSize, "needs a kind: elementwise or matmul")
		return
	}
	v.require(s.Time == 0, FieldTime, "real work takes the time it takes: remove time, or kind")
	v.require(s.Share == 0, FieldShare, "real work takes the share it needs: remove share, or kind")
	v.require(s.Size.DType == "" || s.Size.DType == "float32", FieldSize, "real kernels compute in float32")
	if s.Kind == Elementwise {
		v.require(s.Size.Bytes >= 4, FieldSize, "must hold at least one float32")
		return
	}
	if dims := len(s.Size.Shape); dims != 2 && dims != 3 {
		v.require(false, FieldSize, "a matmul needs a shape such as \"2048×2048 float32\", or m×k×n")
		return
	}
	const longestSide = 1 << 18
	v.require(slices.Max(s.Size.Shape) <= longestSide, FieldSize, "the limit is "+units.Count(longestSide)+" on each side of a matmul")
}

func (v *validation) checkNames(s Step) {
	if s.Event != "" {
		v.require(v.recorded[s.Event], FieldEvent, fmt.Sprintf("no step records the event %q", s.Event))
	}
	if s.Buffer == "" {
		v.require(!slices.Contains([]Op{Read, Write, Alloc, Free, Prefetch}, s.Op),
			FieldBuffer, "is missing: name the buffer")
		return
	}
	memory := v.memory[s.Buffer]
	_, allocated := v.allocated[s.Buffer]
	switch {
	case s.Op == Free:
		v.require(allocated, FieldBuffer, fmt.Sprintf("no step allocates the buffer %q", s.Buffer))
	case s.Op == Prefetch:
		v.require(memory == Managed, FieldBuffer, fmt.Sprintf("no step allocates %q with memory = \"managed\"", s.Buffer))
	case memory == "" && slices.ContainsFunc(v.w.Steps, func(other Step) bool { return other.lists(s.Buffer) }),
		s.Op != Alloc && memory == Device:
		v.require(false, FieldBuffer, needsHostBuffer(s))
	case memory == "":
		v.require(false, FieldBuffer, fmt.Sprintf("no upload, download or alloc names the buffer %q", s.Buffer))
	case s.Op.CrossesLink() && memory == Managed:
		v.require(false, FieldBuffer, managedNeedsNoCopy(s.Buffer))
	case s.Op == Alloc || s.Memory != "":
		v.require(v.w.MemoryOf(s) == memory, FieldMemory, fmt.Sprintf("an earlier step makes the buffer %q %s", s.Buffer, memory))
	}
	if s.StreamOrdered() && allocated {
		v.require(memory == Device, FieldStream,
			fmt.Sprintf("only device memory is stream-ordered, and %q is %s", s.Buffer, memory))
	}
}

// checkRoom refuses a copy that is larger than what it reads from or writes to. A list of buffers counts as one.
func (v *validation) checkRoom(s Step) {
	var ends [][]string
	switch s.Op {
	case Upload:
		ends = [][]string{{s.Buffer}, s.Writes}
	case Download:
		ends = [][]string{{s.Buffer}, s.Reads}
	case Copy:
		ends = [][]string{s.Reads, s.Writes}
	default:
	}
	for _, buffers := range ends {
		if lack := v.allocated.Lack(buffers, s.Size.Bytes); lack > 0 {
			v.require(false, FieldSize, fmt.Sprintf("is larger than the %s allocated for %s, by %s",
				units.Bytes(v.allocated.Of(buffers)), quotedList(buffers), units.Bytes(lack)))
			return
		}
	}
}

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return prose.List(quoted)
}

func (s Step) lists(buffer string) bool {
	return slices.Contains(s.Reads, buffer) || slices.Contains(s.Writes, buffer)
}

func needsHostBuffer(s Step) string {
	advice := "copy it to or from one"
	switch s.Op {
	case Upload:
		advice = "list it in writes"
	case Download:
		advice = "list it in reads"
	default:
	}
	return fmt.Sprintf("%q is device memory, and %s needs a host buffer: %s", s.Buffer, s.Op, advice)
}

func managedNeedsNoCopy(buffer string) string {
	return fmt.Sprintf("%q is managed memory, which is not copied: "+
		"a kernel, a read, a write or a prefetch moves its pages", buffer)
}

func (v *validation) checkDeviceBuffers(s Step) {
	for _, field := range []Field{FieldReads, FieldWrites} {
		names := *s.binding(field).names
		if len(names) > MaxListed {
			v.require(false, field, "the limit is "+units.Plural(MaxListed, "buffer"))
			continue
		}
		v.require(len(names) == 0 || slices.Contains(opFields[s.Op], field), field, "is for kernels and copies")
		for _, name := range names {
			if !v.listed[name] {
				v.listed[name] = true
				v.require(len(v.listed) != MaxBuffers+1, field, "the limit is "+units.Plural(MaxBuffers, "device buffer"))
			}
			switch memory := v.memory[name]; {
			case name == "" || strings.Contains(name, ","):
				v.require(false, field, fmt.Sprintf(`%q is not one name: write a list as ["a", "b"]`, name))
			case memory == Managed && s.Op != Kernel:
				v.require(false, field, managedNeedsNoCopy(name))
			case memory != "" && !memory.OnDevice():
				v.require(false, field, fmt.Sprintf("%q is a host buffer, and %s lists device buffers: "+
					"give the one on the device another name", name, field))
			}
		}
	}
}

// managedBytes is the size of the managed buffers that a step names, and how many they are.
func (v *validation) managedBytes(s Step) (bytes int64, buffers int) {
	for _, name := range append(s.DeviceBuffers(), s.Buffer) {
		if v.memory[name] == Managed {
			bytes += v.allocated[name]
			buffers++
		}
	}
	return bytes, buffers
}

func (v *validation) checkTotals() {
	var calls, uses, nanoseconds float64
	var graphKernels int
	streams := 1
	counted := map[string]bool{DefaultStream: true}
	abreast := float64(len(v.w.workedStreams()) * v.w.Lanes)
	for i, s := range v.w.Steps {
		v.step = i
		runs := float64(v.w.Iterations/s.Period()) * float64(s.Repeats())
		calls += runs
		work := leastNanoseconds(s, v.w.MemoryOf(s), abreast)
		nanoseconds += runs * max(work, float64(s.Host))
		uses += runs * float64(len(s.Reads)+len(s.Writes))
		if bytes, buffers := v.managedBytes(s); s.Op == Alloc {
			nanoseconds += runs * float64(bytes) / briskLinkBytes // its pages are there to be moved
		} else if s.Op == Kernel {
			calls += runs / float64(s.Repeats()) * float64(buffers) // each may be faulted in
		}
		if name := s.StreamName(); !counted[name] {
			counted[name] = true
			streams += v.w.CopiesOf(name)
		}
		if s.Op == Kernel && v.w.Graph {
			graphKernels += s.Repeats()
		}
		v.require(calls <= MaxCalls, FieldCount, fmt.Sprintf("with %s, this takes the workload past the limit of %s",
			units.Plural(v.w.Iterations, "iteration"), units.Plural(MaxCalls, "call")))
		v.require(nanoseconds <= float64(MaxRunTime), slowestField(s, work),
			fmt.Sprintf("this takes the workload past the limit of %.0f minutes a run", MaxRunTime.Minutes()))
		v.require(uses <= MaxUses, FieldCount,
			"this takes the workload past the limit of "+units.Count(MaxUses)+" reads and writes")
		v.require(streams <= MaxStreams, FieldStream,
			"the limit is "+units.Plural(MaxStreams, "stream")+", counting each lane's")
		v.require(graphKernels <= MaxGraphKernels, FieldCount, "the limit for graphs is "+units.Plural(MaxGraphKernels, "kernel"))
		if len(v.problems) > 0 {
			return
		}
	}
	v.step = WholeWorkload
	v.require(calls > 0, FieldIterations, "no step runs in so few iterations: raise iterations, or lower every")
}

// leastNanoseconds takes it that small kernels run on all of so many streams at once.
func leastNanoseconds(s Step, memory Memory, streams float64) float64 {
	work := float64(s.Time) * max(s.GPUShare(), 1/max(streams, 1))
	switch {
	case s.Op.CrossesLink() && memory == Pageable:
		work = float64(s.Size.Bytes) / briskStagedBytes
	case s.Op.CrossesLink() && memory != Pinned, s.Op == Alloc && memory == Pinned:
		work = float64(s.Size.Bytes) / briskMappedBytes
	case s.Op.CrossesLink():
		work = float64(s.Size.Bytes) / briskLinkBytes
	case s.Op == Copy, s.Kind == Elementwise:
		work = float64(s.Size.Bytes) / briskDeviceBytes
	case s.Kind == Matmul:
		m, k, n := s.MatmulShape()
		work = 2 * float64(m) * float64(k) * float64(n) / briskFlops
	case s.Time > MaxRunTime:
		work = float64(s.Time)
	}
	return work
}

func slowestField(s Step, work float64) Field {
	switch {
	case float64(s.Host) > work:
		return FieldHost
	case s.Time > 0:
		return FieldTime
	}
	return FieldSize
}
