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
	for first := true; s.more('}', first); first = false {
		e.scanField(s, s.key())
	}
}

func (e *event) scanField(s *scanner, key []byte) {
	var field *[]byte
	switch string(key) {
	case "ph":
		field = &e.phase
	case "cat":
		field = &e.category
	case "name":
		field = &e.name
	case "pid":
		field = &e.process
	case "tid":
		field = &e.thread
	case "ts":
		field = &e.start
	case "dur":
		field = &e.duration
	case "id", "bp":
		s.scalar(eventDepth)
		return
	case "args":
		e.scanArgs(s)
		return
	default:
		if unescaped := plain(key); len(unescaped) < len(key) {
			e.scanField(s, unescaped)
		} else {
			s.scalar(eventDepth)
		}
		return
	}
	*field = s.scalar(eventDepth)
}

func (e *event) scanArgs(s *scanner) {
	if s.peek() != '{' {
		s.scalar(eventDepth)
		return
	}
	s.at++
	for first := true; s.more('}', first); first = false {
		key := plain(s.key())
		value := s.scalar(argsDepth)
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
