package workload

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Field is a key in a workload file, and an input in the form.
type Field string

// The fields of a workload.
const (
	FieldFormat          Field = "format"
	FieldName            Field = "name"
	FieldIterations      Field = "iterations"
	FieldLanes           Field = "lanes"
	FieldItems           Field = "items"
	FieldBlockingStreams Field = "blocking_streams"
	FieldLaunchBlocking  Field = "launch_blocking"
	FieldCold            Field = "cold"
	FieldGraph           Field = "graph"
	FieldStep            Field = "step"

	FieldSharedStreams       Field = "shared_streams"
	FieldHighPriorityStreams Field = "high_priority_streams"
)

// The fields of a step.
const (
	FieldOp       Field = "op"
	FieldLabel    Field = "label"
	FieldCount    Field = "count"
	FieldEvery    Field = "every"
	FieldTimed    Field = "timed"
	FieldSize     Field = "size"
	FieldMemory   Field = "memory"
	FieldBlocking Field = "blocking"
	FieldStream   Field = "stream"
	FieldEvent    Field = "event"
	FieldBuffer   Field = "buffer"
	FieldKind     Field = "kind"
	FieldTime     Field = "time"
	FieldShare    Field = "share"
	FieldHost     Field = "host"
	FieldSleep    Field = "sleep"
	FieldReads    Field = "reads"
	FieldWrites   Field = "writes"
	FieldTo       Field = "to"
)

var streamLists = []Field{FieldBlockingStreams, FieldSharedStreams, FieldHighPriorityStreams}

var opFields = map[Op][]Field{
	Upload:   {FieldSize, FieldMemory, FieldStream, FieldBlocking, FieldBuffer, FieldHost, FieldReads, FieldWrites},
	Download: {FieldSize, FieldMemory, FieldStream, FieldBlocking, FieldBuffer, FieldHost, FieldReads, FieldWrites},
	Copy:     {FieldSize, FieldStream, FieldHost, FieldReads, FieldWrites},
	Kernel:   {FieldKind, FieldTime, FieldShare, FieldSize, FieldHost, FieldStream, FieldReads, FieldWrites},
	Sync:     {FieldStream, FieldEvent},
	Record:   {FieldEvent, FieldStream},
	Wait:     {FieldEvent, FieldStream},
	Host:     {FieldTime, FieldSleep},
	Read:     {FieldBuffer},
	Write:    {FieldBuffer},
	Alloc:    {FieldBuffer, FieldSize, FieldMemory, FieldStream},
	Free:     {FieldBuffer, FieldStream},
	Prefetch: {FieldBuffer, FieldTo, FieldStream},
	Poll:     {FieldEvent},
}

// Fields lists every field that the op takes.
func (op Op) Fields() []Field {
	return slices.Concat([]Field{FieldLabel}, opFields[op], []Field{FieldCount, FieldEvery, FieldTimed})
}

// Memories lists the memory that the op can use, its default first.
func (op Op) Memories() []Memory {
	if op == Alloc {
		return []Memory{Device, Pinned, Managed}
	}
	return []Memory{Pageable, Fresh, Pinned, PinEachTime}
}

// Fields lists the workload's own settable fields.
func Fields() []Field {
	return []Field{FieldName, FieldIterations, FieldLanes, FieldItems,
		FieldBlockingStreams, FieldSharedStreams, FieldHighPriorityStreams, FieldLaunchBlocking, FieldCold, FieldGraph}
}

// Set fills a field from typed text. Blank text restores the default; on an
// error the step is unchanged.
func (s *Step) Set(field Field, text string) error {
	if err := s.Op.refuseKey(field); err != nil {
		return err
	}
	if field == FieldMemory && s.Op != Alloc && Memory(fold(text)) == Managed {
		return errors.New("managed memory is not copied: alloc it, and list it in a kernel's reads or writes")
	}
	return s.binding(field).set(strings.TrimSpace(text))
}

// refuseKey is nil for a field that the op takes.
func (op Op) refuseKey(field Field) error {
	switch {
	case slices.Contains(op.Fields(), field):
		return nil
	case slices.Contains(Fields(), field) && field != FieldName:
		return errors.New("is a key of the whole workload: move it above the first [[step]]")
	}
	return cmp.Or(explainKey(string(field)), fmt.Errorf("unknown key: %s takes %s", op, list(op.Fields())))
}

// Text is a field's value as Set reads it; blank where it has its default.
func (s Step) Text(field Field) string { return s.binding(field).get() }

// Set fills one of the workload's own fields, as Step.Set does.
func (w *Workload) Set(field Field, text string) error {
	if !slices.Contains(Fields(), field) {
		unknown := fmt.Errorf("unknown key: a workload takes %s, and [[step]] tables", list(Fields()))
		return cmp.Or(explainKey(string(field)), unknown)
	}
	return w.binding(field).set(strings.TrimSpace(text))
}

// Text is a field's value as Set reads it; blank where it has its default.
func (w Workload) Text(field Field) string { return w.binding(field).get() }

func (s *Step) binding(field Field) binding {
	switch field {
	case FieldLabel:
		return bindName(&s.Label)
	case FieldCount:
		return bindCount(&s.Count, 0)
	case FieldEvery:
		return bindCount(&s.Every, 0)
	case FieldTimed:
		return bindSwitch(&s.Untimed, true)
	case FieldSize:
		return bindSize(&s.Size)
	case FieldMemory:
		return bindChoice(&s.Memory, s.Op.Memories())
	case FieldBlocking:
		return bindSwitch(&s.Async, true)
	case FieldStream:
		return bind(&s.Stream, "", true, parseStream, identity)
	case FieldEvent:
		return bindName(&s.Event)
	case FieldBuffer:
		return bindName(&s.Buffer)
	case FieldKind:
		return bindChoice(&s.Kind, []KernelKind{Elementwise, Matmul})
	case FieldTime:
		return bindDuration(&s.Time)
	case FieldShare:
		return bind(&s.Share, 0, false, parseShare, func(share float64) string { return strconv.FormatFloat(share, 'f', -1, 64) })
	case FieldHost:
		return bindDuration(&s.Host)
	case FieldSleep:
		return bindSwitch(&s.Sleep, false)
	case FieldReads:
		return bindList(&s.Reads, parseName)
	case FieldWrites:
		return bindList(&s.Writes, parseName)
	case FieldTo:
		return bind(&s.To, "", true, parseSide, func(side Side) string { return string(side) })
	}
	panic("workload: steps have no field " + field)
}

func (w *Workload) binding(field Field) binding {
	switch field {
	case FieldName:
		return bindName(&w.Name)
	case FieldIterations:
		return bindCount(&w.Iterations, 1)
	case FieldLanes:
		return bindCount(&w.Lanes, 1)
	case FieldItems:
		return bindCount(&w.Items, 1)
	case FieldBlockingStreams:
		return bindList(&w.BlockingStreams, parseStream)
	case FieldSharedStreams:
		return bindList(&w.SharedStreams, parseStream)
	case FieldHighPriorityStreams:
		return bindList(&w.HighPriorityStreams, parseStream)
	case FieldLaunchBlocking:
		return bindSwitch(&w.LaunchBlocking, false)
	case FieldCold:
		return bindSwitch(&w.Cold, false)
	case FieldGraph:
		return bindSwitch(&w.Graph, false)
	}
	panic("workload: workloads have no field " + field)
}
