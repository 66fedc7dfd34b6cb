package recording

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"syncscope/gpu/timeline"
	"syncscope/gpu/trace/capture"
)

// AnyRank asks for the first rank of a job, or for the whole of any other recording.
const AnyRank = -1

// Title is the command, as far as it was kept.
func (r *Recording) Title() string { return cmp.Or(printable(r.Launch.Command), "Recording") }

// Ranks lists the ranks that used a GPU, in order, if there are several.
func (r *Recording) Ranks() (ranks []int) {
	for _, p := range r.working() {
		if p.rank != nil {
			ranks = append(ranks, p.rank.Number)
		}
	}
	slices.Sort(ranks)
	if ranks = slices.Compact(ranks); len(ranks) < 2 {
		return nil
	}
	return ranks
}

// working lists the processes that used a GPU, and were recorded to their end or ours.
func (r *Recording) working() (all []*process) {
	for _, p := range r.processes {
		if len(p.work) > 0 && p.notes[otherProfiler].times == 0 {
			all = append(all, p)
		}
	}
	return all
}

// Capture converts the processes of one rank, or all of them if the recording is not of a job.
// It is safe for concurrent use.
func (r *Recording) Capture(rank int) (*capture.Capture, error) {
	if err := r.Unusable(); err != nil {
		return nil, err
	}
	processes := r.working()
	if ranks := r.Ranks(); ranks != nil {
		if rank == AnyRank {
			rank = ranks[0]
		}
		processes = slices.DeleteFunc(processes, func(p *process) bool { return p.rank == nil || p.rank.Number != rank })
	}
	if len(processes) == 0 {
		return nil, errors.New("the recording has no such rank")
	}

	c := capture.New()
	c.Origin = timeline.Recorded
	c.Exact = true
	c.AnyProgram = true
	if r.Ranks() != nil {
		c.Rank = processes[0].rank
	}
	if r.Launch.Skip > 0 || r.Launch.For > 0 {
		c.Details = []string{"recorded " + r.Launch.window()}
	}
	names := r.names()
	c.Code = names.code
	c.Warnings = names.warnings(processes)
	for i, p := range processes {
		p = p.withEveryStream()
		v := converter{stacker: stacker{names, p, c, map[[2]uint32]int32{}}, number: uint64(i), names: map[uint32]int32{}}
		if err := v.convert(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// withEveryStream returns a copy that also has the streams which only their work tells of.
func (p *process) withEveryStream() *process {
	whole := *p
	whole.streams = maps.Clone(p.streams)
	for i := range p.work {
		w := &p.work[i]
		if _, known := whole.streams[w.stream]; !known && w.correlation != 0 {
			whole.streams[w.stream] = stream{device: int64(w.device)}
		}
	}
	return &whole
}

// converter adds one process to a capture.
type converter struct {
	stacker
	number uint64           // of the process in the capture
	names  map[uint32]int32 // of functions and kernels
	graphs map[uint32]int32 // the stream that each graph was launched on, by correlation
}

func (v *converter) convert() error {
	maps.Copy(v.into.DeviceNames, v.devices)
	for id, s := range v.streams {
		v.into.DescribeStream(v.streamID(id), s.kind)
	}
	first := len(v.into.Calls)
	v.addCalls()
	v.addTargets(v.into.Calls[first:])
	v.addWork()
	v.addRanges()
	v.addSamples()
	v.addOverheads()
	return v.into.CheckLimits()
}

func (v *converter) thread(tid uint32) int32 {
	return v.into.Thread(capture.ThreadID{Process: v.pid, Thread: int64(tid)})
}

// streamID takes a stream that nothing describes for one of the process's first GPU.
func (v *converter) streamID(id uint32) capture.StreamID {
	s, known := v.streams[id]
	if !known {
		s.device = int64(v.work[0].device)
	}
	return capture.StreamID{Process: v.pid, Device: s.device, Stream: int64(id)}
}

func (v *converter) correlation(number uint32) capture.Correlation {
	if number == 0 {
		return 0
	}
	return capture.Correlation(v.number<<32 | uint64(number))
}

// functionName relies on the recorder, which keeps a query only as the end of a poll.
func functionName(recorded string) string {
	name := capture.FunctionName(recorded)
	if strings.HasSuffix(name, "Query") {
		name += capture.Polled
	}
	return name
}

func kernelName(recorded string) string { return demangle.Filter(recorded) }

func (v *converter) name(id uint32, spell func(string) string) int32 {
	index, known := v.names[id]
	if !known {
		index = v.into.Name(spell(v.text(uint64(id))))
		v.names[id] = index
	}
	return index
}

func (v *converter) addCalls() {
	autograd := map[uint32]bool{}
	for _, t := range v.threads {
		if t.isAutograd() {
			autograd[t.tid] = true
			v.into.DescribeAutograd(v.thread(t.tid))
		}
	}
	var callers []sighting
	if len(autograd) > 0 {
		callers = v.backwardCallers()
	}

	v.into.Calls = slices.Grow(v.into.Calls, len(v.calls))
	var (
		last     call
		made     capture.Call
		borrowed bool
	)
	for i, c := range v.calls {
		if i == 0 || c.tid != last.tid {
			made.Thread, borrowed = v.thread(c.tid), autograd[c.tid]
		}
		if i == 0 || c.function != last.function {
			made.Name = v.name(c.function, functionName)
		}
		base := uint32(0)
		if borrowed {
			base = nearest(callers, c.End)
		}
		made.Span, made.Correlation, made.Stack = c.Span, v.correlation(c.correlation), v.on(base, c.stack)
		v.into.Calls = append(v.into.Calls, made)
		last = c
	}
}

// addTargets follows each event from its last recording to the calls that wait for it.
func (v *converter) addTargets(calls []capture.Call) {
	v.graphs = map[uint32]int32{}
	events := map[uint64]capture.Sync{}
	captured := v.capturedCalls()
	for _, t := range v.targets {
		if captured[t.call] {
			continue
		}
		sync := capture.Sync{Correlation: calls[t.call].Correlation, Stream: timeline.None, EventStream: timeline.None}
		if t.stream != 0 {
			sync.Stream = v.into.Stream(v.streamID(t.stream - 1))
		}
		switch function := v.text(uint64(v.calls[t.call].function)); {
		case strings.HasPrefix(function, "cuEventRecord"):
			events[t.event] = sync
		case strings.HasPrefix(function, "cuGraphLaunch"):
			v.graphs[v.calls[t.call].correlation] = sync.Stream
		default:
			if recorded, known := events[t.event]; known {
				sync.EventStream, sync.EventRecord = recorded.Stream, recorded.Correlation
			}
			sync.Device = int64(t.device) - 1
			v.into.Syncs = append(v.into.Syncs, sync)
		}
	}
}

// capturedCalls marks those that only added to a graph, and so ordered nothing.
func (v *converter) capturedCalls() map[int]bool {
	captured, capturing := map[int]bool{}, map[uint32]bool{}
	begins, ends := v.textsWith("cuStreamBeginCapture"), v.textsWith("cuStreamEndCapture")
	if len(begins) == 0 {
		return captured
	}
	for i, c := range v.calls {
		switch {
		case slices.Contains(begins, c.function):
			capturing[c.tid] = true
		case slices.Contains(ends, c.function):
			delete(capturing, c.tid)
		case capturing[c.tid]:
			captured[i] = true
		}
	}
	return captured
}

func (p *process) textsWith(prefix string) (ids []uint32) {
	for id := range p.defined {
		if p.defined[id].kind == textRecord && strings.HasPrefix(p.defined[id].text, prefix) {
			ids = append(ids, uint32(id))
		}
	}
	return ids
}

var transferNames = map[timeline.ActivityKind]string{
	timeline.Upload: "Memcpy HtoD", timeline.Download: "Memcpy DtoH", timeline.DeviceCopy: "Memcpy DtoD", timeline.Memset: "Memset",
}

func (v *converter) addWork() {
	v.into.Work = slices.Grow(v.into.Work, len(v.work))
	lastID, lastStream := uint32(0), int32(timeline.None)
	for _, w := range v.work {
		made := capture.Work{Span: w.Span, Correlation: v.correlation(w.correlation), Bytes: w.bytes, Kind: w.kind}
		if w.memory == touchedPages || w.memory == prefetchedPages {
			made.Stream = v.into.Stream(capture.StreamID{Process: v.pid, Device: int64(w.device), Stream: capture.PageStream})
			made.Name, made.Migration = v.into.Name("Managed memory "+w.kind.String()), w.memory == touchedPages
			v.into.Work = append(v.into.Work, made)
			continue
		}
		if lastStream == timeline.None || w.stream != lastID {
			lastID, lastStream = w.stream, v.into.Stream(v.streamID(w.stream))
		}
		made.Stream = lastStream
		// A graph is one piece of work on its stream, whatever streams the driver spreads its nodes over.
		if launchedOn, inGraph := v.graphs[w.correlation]; inGraph && launchedOn != timeline.None {
			made.Stream = launchedOn
		}
		if w.kind == timeline.Kernel {
			made.Name = v.name(w.name, kernelName)
		} else {
			made.Name, made.Memory = v.into.Name(transferNames[w.kind]), w.memory.ofHost()
		}
		v.into.Work = append(v.into.Work, made)
	}
}

func (m memory) ofHost() timeline.Memory {
	switch m {
	case pageable:
		return timeline.Pageable
	case pinned:
		return timeline.Pinned
	default:
		return timeline.UnknownMemory
	}
}

// addRanges leaves out those that began before the recording did.
func (v *converter) addRanges() {
	pushed, started := map[uint32][]int{}, map[uint64]int{}
	first := len(v.into.Regions)
	for _, m := range v.marks {
		open := pushed[m.tid]
		if m.begins {
			if m.id == 0 {
				pushed[m.tid] = append(open, len(v.into.Regions))
			} else {
				started[m.id] = len(v.into.Regions)
			}
			name, kind := capture.NVTXRegion(v.text(uint64(m.name)))
			v.into.Regions = append(v.into.Regions, capture.Region{
				Span: capture.Span{Start: m.at}, Thread: v.thread(m.tid), Name: v.into.Name(name), Kind: kind, Open: true,
			})
			continue
		}
		at, known := started[m.id]
		if m.id == 0 && len(open) > 0 {
			at, known, pushed[m.tid] = open[len(open)-1], true, open[:len(open)-1]
		}
		if known {
			v.into.Regions[at].End, v.into.Regions[at].Open = m.at, false
		}
	}
	named := slices.DeleteFunc(v.into.Regions[first:], func(r capture.Region) bool { return r.Name == 0 })
	v.into.Regions = v.into.Regions[:first+len(named)]
}

func (v *converter) addSamples() {
	v.into.Samples = slices.Grow(v.into.Samples, len(v.samples))
	for _, s := range v.samples {
		sample := capture.Sample{At: s.at, Thread: v.thread(s.tid), Stack: v.on(0, s.stack), Asleep: s.asleep}
		v.into.Samples = append(v.into.Samples, sample)
	}
}

// addOverheads keeps those of the program's threads. CUPTI numbers threads in one of two ways.
func (v *converter) addOverheads() {
	tids := map[uint32]uint32{}
	for _, t := range v.threads {
		tids[t.inCUPTI], tids[t.tid] = t.tid, t.tid
	}
	for _, o := range v.overheads {
		if tid, known := tids[o.thread]; known {
			v.into.Overheads = append(v.into.Overheads, capture.Overhead{Span: o.Span, Thread: v.thread(tid), Kind: o.kind})
		}
	}
}
