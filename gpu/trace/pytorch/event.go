package pytorch

// Nesting of an event's fields and of its args in the file.
const (
	eventDepth = 3
	argsDepth  = 4
)

// event is the fields of one trace event that matter, as slices of the window.
type event struct {
	phase, category, name  []byte
	process, thread        []byte
	start, duration        []byte
	correlation, bytes     []byte
	device, stream         []byte
	eventStream, eventCall []byte
	stack                  []byte
}

func (e *event) scan(s *scanner) {
	*e = event{}
	if s.window[s.at] != '{' {
		s.value(eventDepth-1, true)
		return
	}
	s.at++
	for first := true; ; first = false {
		key, value, found := s.member(first)
		switch {
		case !found:
			return
		case value != nil:
			e.setField(key, value)
		case string(key) == "args" && s.peek() == '{':
			e.scanArgs(s)
		default:
			s.scalar(eventDepth)
		}
	}
}

func (e *event) setField(key, value []byte) {
	switch string(key) {
	case "ph":
		e.phase = value
	case "cat":
		e.category = value
	case "name":
		e.name = value
	case "pid":
		e.process = value
	case "tid":
		e.thread = value
	case "ts":
		e.start = value
	case "dur":
		e.duration = value
	}
}

func (e *event) scanArgs(s *scanner) {
	s.at++
	for first := true; ; first = false {
		key, value, found := s.member(first)
		if !found {
			return
		} else if value == nil {
			s.scalar(argsDepth)
		}
		switch string(key) {
		case "correlation":
			e.correlation = value
		case "bytes":
			e.bytes = value
		case "device":
			e.device = value
		case "stream":
			e.stream = value
		case "wait_on_stream":
			e.eventStream = value
		case "wait_on_cuda_event_record_corr_id":
			e.eventCall = value
		case "Call stack":
			e.stack = value
		}
	}
}
