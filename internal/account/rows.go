package account

import (
	"time"

	"syncscope/gpu/timeline"
)

// Limits on the rows that a breakdown lists.
const (
	MaxIterations = 100
	MaxStalls     = 20
)

// Scope is a range of time, seen from one thread and one device.
type Scope struct {
	Start  time.Duration `json:"start_ns"`
	End    time.Duration `json:"end_ns"`
	Thread int32         `json:"thread"`
	Device int32         `json:"device"`
	Label  string        `json:"label,omitempty"` // says what the range is, where it is not everything
}

// Part is a segment of the CPU bar.
type Part uint8

// The parts of the CPU's time.
const (
	Wait        Part = iota // blocked while earlier work that it is ordered behind runs
	Copy                    // the rest of a copy call that blocks or stages
	Launch                  // issuing work, with the framework's cost
	Alloc                   // allocating, freeing and starting up
	Work                    // anything else that the host does
	Unexplained             // blocked while nothing recorded runs
	Done                    // past the last step, while the GPU is not. CPU counts it in Wait and Unexplained.
)

// CPU is what a host thread was doing.
type CPU struct{ Wait, Copy, Launch, Alloc, Work, Unexplained time.Duration }

// Total is the sum of the parts.
func (c CPU) Total() time.Duration {
	return c.Wait + c.Copy + c.Launch + c.Alloc + c.Work + c.Unexplained
}

// Of returns one part.
func (c CPU) Of(part Part) time.Duration {
	if part == Done {
		return 0
	}
	return *c.at(part)
}

func (c *CPU) at(part Part) *time.Duration {
	switch part {
	case Wait:
		return &c.Wait
	case Copy:
		return &c.Copy
	case Launch:
		return &c.Launch
	case Alloc:
		return &c.Alloc
	case Work:
		return &c.Work
	default:
		return &c.Unexplained
	}
}

// Add adds another's parts to its own.
func (c *CPU) Add(other CPU) {
	c.Wait += other.Wait
	c.Copy += other.Copy
	c.Launch += other.Launch
	c.Alloc += other.Alloc
	c.Work += other.Work
	c.Unexplained += other.Unexplained
}

// Blocked is the time in which a thread could not get on with the program.
func Blocked(c CPU) time.Duration { return c.Wait + c.Copy + c.Unexplained }

// GPU is what a device was doing. Kernel and Copy leave out Both.
type GPU struct{ Kernel, Copy, Both, Idle time.Duration }

// Totals are plain sums over every thread and device.
type Totals struct{ Kernel, Copy, Wait time.Duration }

// StepTime is one row of the step table.
type StepTime struct {
	Step    int32 // in Timeline.Steps
	Label   string
	Site    string
	Line    timeline.SourceLine // where the step is one
	Untimed bool
	Added   bool
	Closing bool // the sync that was added after the last step

	Continues  bool // it is the second half of the line before, as the wait of a wait_stream is
	Unmodelled bool // it only marks a read or a write, so its time is not that of the line

	Calls int
	Host  time.Duration // what a timer around the step reads, less any pause
	CPU   CPU           // adds up to Host

	Kernels       int
	QueuedKernel  time.Duration // how long the kernels that it queued ran
	Communication time.Duration // the part of that which is collectives
	Transfers     int
	Transfer      time.Duration         // how long its copies ran on the device
	Direction     timeline.ActivityKind // of its copies: an upload, a download, or else DeviceCopy
	Bytes         int64

	Queued    Queued  // Not in an Iteration.
	Longest   Stall   // its longest blocking call; zero if it has none. Not in an Iteration.
	WaitedFor []Cause // the largest first. Not in an Iteration.
}

// Iteration is one pass over the steps, from its first call to the next pass's.
type Iteration struct {
	Number int // from 1
	Wall   time.Duration
	CPU    CPU        // adds up to Wall
	Done   CPU        // the part of CPU after the last step
	Steps  []StepTime // beside the breakdown's, unless a trace has hundreds: then only those that it used
}

// Stall is one blocking call.
type Stall struct {
	Call      int32 // in Timeline.Calls
	Step      int32
	Label     string
	Site      string
	Line      timeline.SourceLine // where its step is one
	Iteration int                 // from 1
	Host      time.Duration
	CPU       CPU
	Transfer  time.Duration
	Bytes     int64
	WaitedFor []Cause // the largest first
	Queued    Queued

	Unmodelled bool // as its step is
}

// Queued is the part of a wait in which none of the awaited work ran, as other work had its hardware.
type Queued struct {
	ForEngine time.Duration // a transfer, behind another stream's
	ForGPU    time.Duration // a kernel, likewise
}

// Cause is a step whose work ran while a call waited for it.
type Cause struct {
	Step        int32 // or timeline.None
	Label       string
	Line        timeline.SourceLine // where the step is one
	Kernel      time.Duration
	Transfer    time.Duration
	Collective  time.Duration // the part of Kernel which is collectives
	Inferred    bool          // the ordering was guessed from timing
	OtherStream bool
	Earlier     bool // most of it was queued in an earlier iteration
	earlier     time.Duration
}

// Time is how long the step's work ran during the wait.
func (c Cause) Time() time.Duration { return c.Kernel + c.Transfer }
