package standin

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/profile"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

const (
	hostLabel    = "host work"
	backlogLabel = "earlier code"
)

// item is one call as a step, with the host's time since the call before.
type item struct {
	workload.Step
	lead      time.Duration
	leadLabel string
	work      []int32 // its activities
	awaits    int32   // the activity whose end a sync waits for, or timeline.None
}

type converter struct {
	*analysis.Analysis
	t       *timeline.Timeline
	scope   analysis.Scope
	profile *profile.Profile

	issued  map[int32][]int32 // each call's activities
	backlog map[int32][]int32 // by stream
	shares  map[int32]float64 // by stream

	items       []item
	copies      []timedCopy   // those large enough to show a speed
	cursor      time.Duration // the host's time is accounted for until here
	filler      timeline.Call // the longest stretch since the cursor that is no step
	done        time.Duration
	unexplained time.Duration
	blocks      bool // launches wait for their kernels
}

func newConverter(a *analysis.Analysis, scope analysis.Scope, on *profile.Profile) *converter {
	return &converter{Analysis: a, t: a.Timeline(), scope: scope, profile: on, cursor: scope.Start, done: scope.End,
		issued: map[int32][]int32{}, backlog: map[int32][]int32{}}
}

func (c *converter) convert() {
	threads := c.partners()
	var calls []int32
	for i := range c.t.Calls {
		if call := &c.t.Calls[i]; threads[call.Thread] && call.Start >= c.scope.Start && call.Start < c.scope.End {
			calls = append(calls, int32(i))
		}
	}
	slices.SortStableFunc(calls, func(a, b int32) int { return cmp.Compare(c.t.Calls[a].Start, c.t.Calls[b].Start) })
	c.collectWork(threads)
	for stream := range int32(len(c.t.Streams)) {
		if work := c.backlog[stream]; len(work) > 0 {
			c.items = append(c.items, item{Step: c.kernel(backlogLabel, work), work: work, awaits: timeline.None})
		}
	}
	for _, call := range calls {
		c.convertCall(call)
	}
	c.add(item{Step: workload.Step{Op: workload.Host}}, c.scope.End, c.scope.End)
}

// add takes the host's time until a step begins as its lead, and skips to where it ends.
func (c *converter) add(next item, start, end time.Duration) {
	next.lead, next.leadLabel = max(start-c.cursor, 0), hostLabel
	if c.filler.Duration() > next.lead/2 {
		next.leadLabel = c.t.Label(c.filler.Step)
		if c.filler.Kind != timeline.Work {
			next.leadLabel += ", on the host"
		}
	}
	if next.Op != workload.Sync {
		next.awaits = timeline.None
	}
	c.items, c.cursor, c.filler = append(c.items, next), max(c.cursor, end), timeline.Call{}
}

func (c *converter) convertCall(index int32) {
	call, work := &c.t.Calls[index], c.issued[index]
	step := c.t.Steps[call.Step]
	next := item{work: work, awaits: timeline.None}
	if call.Returns != timeline.AtOnce {
		c.unexplained += c.Stall(index).CPU.Unexplained
	}
	switch {
	case len(work) > 0 && call.Kind == timeline.Copy && isCopyStep(&c.t.Activities[work[0]]):
		next.Step, next.work = c.transfer(index, step.Label, &c.t.Activities[work[0]]), work[:1]
		c.add(next, call.Start, call.End)
		if len(work) > 1 {
			c.add(item{Step: c.kernel(c.t.Label(timeline.None), work[1:]), work: work[1:]}, call.End, call.End)
		}
	case len(work) > 0:
		next.Step = c.kernel(step.Label, work)
		next.Host = max(call.End-max(call.Start, c.cursor)-c.Stall(index).CPU.Wait, 0)
		c.blocks = c.blocks || (call.Returns == timeline.WhenDone && c.awaited(index) == work[len(work)-1])
		c.add(next, call.Start, call.End)
	case call.Returns == timeline.WhenDone && call.Thread == c.scope.Thread:
		c.convertSync(index, next)
	case call.Duration() > c.filler.Duration():
		c.filler = *call
	}
}

// isCopyStep lets a brief copy within the device pass as a kernel, so that it does not cut a run of launches in two.
func isCopyStep(activity *timeline.Activity) bool {
	const brief = 100 * time.Microsecond
	return activity.Kind.IsTransfer() && (activity.Kind != timeline.DeviceCopy || activity.Duration() > brief)
}

func (c *converter) kernel(label string, work []int32) workload.Step {
	stream := c.t.Activities[work[0]].Stream
	step := workload.Step{Op: workload.Kernel, Label: label, Stream: c.streamName(stream), Share: c.shares[stream]}
	var reach time.Duration // a graph's kernels can overlap
	for _, index := range work {
		activity := &c.t.Activities[index]
		step.Time += max(activity.End-max(activity.Start, reach, c.scope.Start), 0)
		reach = max(reach, activity.End)
	}
	step.Time = max(step.Time, 1)
	return step
}

func (c *converter) transfer(index int32, label string, own *timeline.Activity) workload.Step {
	call := &c.t.Calls[index]
	step := workload.Step{Op: workload.Copy, Label: label, Size: units.Size{Bytes: max(own.Bytes, 1)}, Stream: c.streamName(own.Stream)}
	switch own.Kind {
	case timeline.Upload:
		step.Op = workload.Upload
	case timeline.Download:
		step.Op = workload.Download
	default:
		return step
	}
	step.Async = call.Async || call.Returns != timeline.WhenDone
	// A trace does not record page faults, but a large download's speed shows them.
	const largeCopy = 4 << 20
	took, curves := c.Stall(index).CPU.Copy, &c.profile.Curves
	if own.Memory == timeline.Pinned || call.Returns == timeline.AtOnce {
		step.Memory, took = workload.Pinned, own.Duration()
	} else if step.Op == workload.Download && own.Bytes >= largeCopy &&
		curves.FreshDownload.At(own.Bytes)-took < took-curves.PageableDownload.At(own.Bytes) {
		step.Memory = workload.Fresh
	}
	if own.Bytes > analysis.SmallCopy {
		c.copies = append(c.copies, timedCopy{step, took, *own})
	}
	return step
}

// convertSync leaves a call that waited for nothing known as host time, unless it is a device sync.
func (c *converter) convertSync(index int32, next item) {
	call := &c.t.Calls[index]
	next.Step = workload.Step{Op: workload.Sync, Label: c.t.Label(call.Step)}
	name, end := c.t.Names[call.Name], call.End
	switch awaited := c.awaited(index); {
	case call.Kind == timeline.Free && awaited != timeline.None:
		end = call.Start + c.Stall(index).CPU.Wait
	case call.Kind == timeline.Sync && !strings.Contains(name, "Stream") && !strings.Contains(name, "Event"):
	case awaited != timeline.None && strings.Contains(name, "Event"):
		next.awaits = awaited
	case awaited != timeline.None:
		next.Stream = cmp.Or(c.streamName(c.t.Activities[awaited].Stream), workload.DefaultStream)
	case call.Kind == timeline.Sync && call.Stream != timeline.None:
		next.Stream = cmp.Or(c.streamName(call.Stream), workload.DefaultStream)
	case call.Kind == timeline.Free || call.Duration() <= analysis.MaxGap:
		c.filler = *call
		return
	default:
		next.Stream = workload.DefaultStream
	}
	c.add(next, call.Start, end)
}

// awaited is the last activity to end among those that a call waited for, or timeline.None.
func (c *converter) awaited(call int32) int32 {
	_, all := c.Explain(call)
	if len(all) == 0 {
		return timeline.None
	}
	return slices.MaxFunc(all, func(a, b analysis.Awaited) int { return cmp.Compare(a.End, b.End) }).Activity
}

// streamName is empty for the default stream, which CUPTI numbers 7.
func (c *converter) streamName(index int32) string {
	if stream := c.t.Streams[index]; !stream.Legacy && stream.Name != "7" && len(c.t.Streams) > 1 {
		return "stream " + stream.Name
	}
	return ""
}
