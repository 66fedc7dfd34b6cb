package timeline

import (
	"fmt"
	"strings"
	"time"
)

// Facts is what a timeline's names, links and joins are derived from. It is
// empty in a timeline that was written before there were any.
type Facts struct {
	Rank       *Rank      `json:"rank,omitempty"`      // where the recording is one process of a job, and says so
	Processes  []int64    `json:"processes,omitempty"` // as the system numbers them
	Threads    []Thread   `json:"threads,omitempty"`   // beside Timeline.Threads
	Devices    []Device   `json:"devices,omitempty"`   // beside Timeline.Devices
	Frames     []Frame    `json:"frames,omitempty"`    // index 0 is no frame, where there are any
	Regions    []Region   `json:"regions,omitempty"`   // by thread, then by start
	EventNames []string   `json:"event_names,omitempty"`
	Events     []Event    `json:"events,omitempty"`
	Waits      []Wait     `json:"waits,omitempty"` // in call order
	Handovers  []Handover `json:"handovers,omitempty"`
	Warnings   []Warning  `json:"warnings,omitempty"`
	Uses       []Use      `json:"uses,omitempty"` // in call order

	Stacks []Stack      `json:"stacks,omitempty"` // index 0 is the empty stack, where there are any
	Code   []SourceLine `json:"code,omitempty"`   // the user's lines in those and their neighbours, in order

	// Recovered says that the waits were read back from links and joins, so those that held nothing up are missing.
	Recovered bool `json:"recovered,omitempty"`
	// MoreJoins are those that a run saved without facts left out of Joins, as they held nothing up.
	MoreJoins []Join `json:"more_joins,omitempty"`
}

// Rank is a process's place in a distributed job.
type Rank struct {
	Number int `json:"number"`
	Of     int `json:"of,omitempty"` // how many ranks the job has, where that is known
}

// Thread is a host thread.
type Thread struct {
	Number   int64 `json:"number,omitempty"`
	Process  int32 `json:"process,omitempty"`  // in Facts.Processes
	Autograd bool  `json:"autograd,omitempty"` // it runs backward passes for another thread
}

// Device is a GPU.
type Device struct {
	Number int64  `json:"number"` // as the recording numbers it
	Name   string `json:"name"`

	OneCopyEngine bool `json:"one_copy_engine,omitempty"` // known to make uploads and downloads take turns
}

// Frame is a function of the user's, or in a stack, a line of any function.
type Frame struct {
	Function string `json:"function,omitempty"` // empty at a file's top level
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`    // from 1, where it is known
	Library  bool   `json:"library,omitempty"` // not the user's own code
	Native   bool   `json:"native,omitempty"`  // compiled code, and not Python
}

// String is the frame as a Step's Site: "train.py:26", or without a line "train_step, train.py".
func (f Frame) String() string {
	if f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	if f.Function == "" || f.File == "" {
		return f.Function + f.File
	}
	return f.Function + ", " + f.File
}

// Region is the time that a thread spent in an op, an annotation or a function.
type Region struct {
	Start  time.Duration `json:"start_ns"`
	End    time.Duration `json:"end_ns"`
	Thread int32         `json:"thread,omitempty"`
	Name   int32         `json:"name"`
	Frame  int32         `json:"frame,omitempty"` // for a function
}

// Event is one recording of a CUDA event. It has a Call, an After, or both.
type Event struct {
	Name   int32 `json:"name"`   // in Facts.EventNames, or None
	Call   int32 `json:"call"`   // the call that recorded it, or None
	Stream int32 `json:"stream"` // on which that call recorded it, or None
	After  int32 `json:"after"`  // an activity that it is known to follow, or None
}

// Wait is a call's request to come after earlier work, whether or not any was left.
type Wait struct {
	Call     int32     `json:"call"`
	Target   int32     `json:"target"` // a device, a stream or an event, by the scope
	Waiter   int32     `json:"waiter"` // the stream that is made to wait, or None for the call itself
	Scope    WaitScope `json:"scope"`
	Inferred bool      `json:"inferred,omitempty"` // guessed, where a trace does not say
}

// Handover is a stretch in which one thread slept while another worked for it.
type Handover struct {
	From  int32 `json:"from"`  // the thread that slept
	First int32 `json:"first"` // the other thread's first call
	Last  int32 `json:"last"`  // and its last
}

// Warning is something that a recording lacks, or that was put right when it was read.
type Warning struct {
	ID   WarningID `json:"id"`
	Text string    `json:"text"`
}

// WarningID names a kind of warning.
type WarningID string

// The kinds of warning.
const (
	ClockSkew        WarningID = "clock-skew"
	RecordsDropped   WarningID = "records-dropped"
	ProfilerOverhead WarningID = "profiler-overhead"
	NoCalls          WarningID = "no-calls"
	CutShort         WarningID = "cut-short"
	NoLines          WarningID = "no-lines"
	OtherWarning     WarningID = "other"
)

// String is the warning as a result lists it: its text, then its id.
func (w Warning) String() string { return w.Text + " [" + string(w.ID) + "]" }

// IsCollective recognizes the kernels of NCCL and RCCL by name.
func IsCollective(kernel string) bool {
	name := strings.TrimPrefix(kernel, "void ")
	return strings.HasPrefix(name, "nccl") || strings.HasPrefix(name, "rccl") || strings.HasPrefix(name, "msccl")
}

// DeviceLabel names a device by its real number: "GPU 3".
func (t *Timeline) DeviceLabel(device int32) string {
	number := int64(device)
	if len(t.Facts.Devices) > 0 {
		number = t.Facts.Devices[device].Number
	}
	return fmt.Sprintf("GPU %d", number)
}

// Thread returns what is known of a thread.
func (t *Timeline) Thread(thread int32) Thread {
	if len(t.Facts.Threads) == 0 {
		return Thread{}
	}
	return t.Facts.Threads[thread]
}
