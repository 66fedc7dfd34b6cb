package recording

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/trace/capture"
)

// Recording is a file's content, before anything is inferred from it.
type Recording struct {
	Launch Launch
	Ending *Ending // nil if the launcher did not see the end

	processes  []*process
	symbols    map[Address][]Location
	lines      []Line
	changed    []string
	writeError uint32
	damaged    bool // some of the file could not be read

	names func() *namer // one for all ranks, as it goes through the frames of all
}

// process is what one writer recorded. Texts, frames and stacks share one series of ids.
type process struct {
	pid   int64
	rank  *timeline.Rank
	began time.Duration // on the system's clock

	defined   []definition // by id
	threads   []thread
	devices   map[int64]string
	streams   map[uint32]stream
	notes     [notes]said
	calls     []call
	targets   []target
	work      []work
	marks     []mark
	samples   []sample
	overheads []overhead
}

type definition struct {
	kind kind
	text string // a text, or the path of a frame's file or module

	calls         int // how many the process had made by then
	function      string
	number        uint64 // a frame's line or offset
	frame, caller uint32
}

type thread struct {
	tid, inCUPTI uint32
	name         string
}

type stream struct {
	device int64
	kind   capture.StreamKind
}

type said struct {
	times  int
	number uint64 // the sum
	text   string
}

type call struct {
	capture.Span
	tid, function, correlation, stack uint32
}

// target is what a call orders. Its stream and device are one higher than CUDA's numbers, so that 0 is none.
type target struct {
	call           int
	event          uint64
	stream, device uint32
}

type work struct {
	capture.Span
	bytes                             int64
	correlation, device, stream, name uint32
	kind                              timeline.ActivityKind
	memory                            memory
}

type memory uint8

const (
	pageable memory = iota + 1
	pinned
	touchedPages
	prefetchedPages
)

// mark is where an NVTX range begins or ends. Pushed ranges have no id.
type mark struct {
	at        time.Duration
	id        uint64
	tid, name uint32
	begins    bool
}

type sample struct {
	at         time.Duration
	tid, stack uint32
	asleep     bool
}

type overhead struct {
	capture.Span
	thread uint32 // as CUPTI numbers it
	kind   capture.OverheadKind
}

// Open reads the recording in a file.
func Open(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file)
}

// Read reads a recording, whole or not.
func Read(file io.Reader) (*Recording, error) {
	chunks := newChunkReader(file)
	writeError, err := chunks.readHeader()
	if err != nil {
		return nil, err
	}
	r := &Recording{writeError: writeError, symbols: map[Address][]Location{}}
	r.names = sync.OnceValue(r.newNamer)
	writers, events := map[uint32]*process{}, 0
	for {
		writer, content, err := chunks.next()
		if errors.Is(err, io.EOF) {
			r.damaged = r.damaged || chunks.skipped > 0
			return r, nil
		} else if err != nil {
			return nil, err
		}
		if writer == launcher {
			r.readAddition(content)
			continue
		}
		if writers[writer] == nil {
			writers[writer] = &process{defined: []definition{{}}, devices: map[int64]string{}, streams: map[uint32]stream{}}
			r.processes = append(r.processes, writers[writer])
		}
		d := decoder{rest: content}
		for ; d.next(); events++ {
			writers[writer].add(&d.record)
		}
		r.damaged = r.damaged || len(d.rest) > 0
		if events > mostRecords {
			return nil, capture.ErrTooManyEvents
		}
	}
}

// mostRecords allows for several ranks, each of which becomes a capture of its own.
const mostRecords = 2 * capture.MaxEvents

func (r *Recording) readAddition(content []byte) {
	var addition Addition
	if err := json.Unmarshal(content, &addition); err != nil {
		r.damaged = true
		return
	}
	r.Add(addition)
}

// Add takes in what the launcher has to say, as if it had been in the file.
func (r *Recording) Add(a Addition) {
	if a.Launch != nil {
		r.Launch = *a.Launch
	}
	if a.Ending != nil {
		r.Ending = a.Ending
	}
	for _, symbol := range a.Symbols {
		r.symbols[symbol.Address] = symbol.Locations
	}
	r.lines = append(r.lines, a.Lines...)
	r.changed = append(r.changed, a.Changed...)
	r.names = sync.OnceValue(r.newNamer)
}

// at is the definition of an id, or an empty one if it is unknown or of another kind.
func (p *process) at(id uint64, want kind) *definition {
	if id >= uint64(len(p.defined)) || p.defined[id].kind != want {
		id = 0
	}
	return &p.defined[id]
}

func (p *process) text(id uint64) string { return p.at(id, textRecord).text }

// define takes ids in their order. It leaves those of a lost chunk empty, unless too many are missing.
func (p *process) define(id uint64, d definition) {
	const mostMissing = 1 << 10
	count := uint64(len(p.defined))
	if id < count || id > count+mostMissing || count > capture.MaxNames {
		return
	}
	p.defined = append(p.defined, make([]definition, id-count)...)
	p.defined = append(p.defined, d)
}

// withRoom makes a full list four times as long. Append's own steps would copy millions of rows five times over.
func withRoom[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return append(make([]T, 0, 4*len(list)), list...)
}

func spanOf(r *record) capture.Span {
	return capture.Span{Start: r.time, End: r.time + time.Duration(r.numbers[0])}
}

func (p *process) add(r *record) {
	n := &r.numbers
	small := func(i int) uint32 { return uint32(n[i]) }
	switch r.kind {
	case callRecord, orderingCallRecord:
		if r.kind == orderingCallRecord {
			p.targets = append(p.targets, target{call: len(p.calls), stream: small(5), event: n[6], device: small(7)})
		}
		p.calls = append(withRoom(p.calls), call{spanOf(r), small(1), small(2), small(3), small(4)})
	case kernelRecord:
		p.work = append(withRoom(p.work), work{Span: spanOf(r), correlation: small(1), device: small(2), stream: small(3), name: small(4)})
	case transferRecord:
		const largest = 1 << 40
		p.work = append(withRoom(p.work), work{
			Span: spanOf(r), correlation: small(1), device: small(2), stream: small(3),
			kind:   timeline.ActivityKind(min(max(n[4], uint64(timeline.Upload)), uint64(timeline.Memset))),
			memory: memory(n[5]), bytes: int64(min(n[6], largest)),
		})
	case sampleRecord:
		p.samples = append(withRoom(p.samples), sample{r.time, small(0), small(1), n[2] != 0})
	case rangeBeginRecord:
		p.marks = append(p.marks, mark{at: r.time, tid: small(0), id: n[1], name: small(2), begins: true})
	case rangeEndRecord:
		p.marks = append(p.marks, mark{at: r.time, tid: small(0), id: n[1]})
	case overheadRecord:
		p.overheads = append(p.overheads, overhead{spanOf(r), small(1), capture.OverheadKind(min(n[2], uint64(capture.QueueFull)))})
	default:
		p.describe(r)
	}
}

func (p *process) describe(r *record) {
	n := &r.numbers
	switch r.kind {
	case processRecord:
		const mostRanks = 1 << 20
		p.pid, p.began = int64(uint32(n[0])), r.time
		if n[1] > 0 && n[1] <= mostRanks {
			p.rank = &timeline.Rank{Number: int(n[1] - 1), Of: int(min(n[2], mostRanks))}
		}
	case textRecord:
		p.define(n[0], definition{kind: textRecord, text: string(r.text)})
	case pythonFrameRecord:
		p.define(n[0], definition{kind: r.kind, text: p.text(n[1]), function: p.text(n[2]), number: n[3]})
	case nativeFrameRecord:
		p.define(n[0], definition{kind: r.kind, calls: len(p.calls), text: p.text(n[1]), number: n[2]})
	case stackRecord:
		if n[1] < n[0] && n[2] < n[0] {
			p.define(n[0], definition{kind: r.kind, frame: uint32(n[1]), caller: uint32(n[2])})
		}
	case threadRecord:
		p.threads = append(p.threads, thread{uint32(n[0]), uint32(n[1]), p.text(n[2])})
	case streamRecord:
		p.streams[uint32(n[0])] = stream{int64(uint32(n[1])), capture.StreamKind(min(n[2], uint64(capture.Legacy)))}
	case deviceRecord:
		p.devices[int64(uint32(n[0]))] = p.text(n[1])
	case noteRecord:
		if n[0] < uint64(notes) {
			before := p.notes[n[0]]
			p.notes[n[0]] = said{before.times + 1, before.number + n[1], p.text(n[2])}
		}
	default:
	}
}
