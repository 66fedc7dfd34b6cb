package worker

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

const (
	maxReply = 256 << 20
	maxNoise = 1 << 20 // between two messages; far more than any login banner
)

// kindGarbled stands for output that could not be read. It is never sent.
const kindGarbled messageKind = "garbled"

// readMessages sorts a worker's stdout into messages and noise, and closes messages at its end.
func readMessages(stdout io.Reader, messages chan<- message, noise *tail) {
	defer close(messages)
	r := reader{bufio.NewReaderSize(stdout, 64<<10), messages, noise}
	for {
		m, err := r.next()
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			messages <- message{Kind: kindGarbled}
			_, _ = io.Copy(io.Discard, stdout) // until the process has exited
			return
		}
		messages <- m
	}
}

type reader struct {
	in       *bufio.Reader
	messages chan<- message
	noise    *tail
}

var errTooLong = errors.New("too long")

func (r reader) next() (m message, err error) {
	line, err := r.skipNoise()
	for errors.Is(err, bufio.ErrBufferFull) {
		if len(line) > maxReply {
			return m, errTooLong
		}
		// A long reply on a slow link holds the beats back, and is as good a sign of life.
		r.messages <- message{Kind: kindBeat}
		var more []byte
		more, err = r.in.ReadSlice('\n')
		line = append(line, more...)
	}
	if err != nil {
		return m, err // a reply that was cut short is told of by the exit
	}
	// Another protocol's fields may not fit ours, and its number says so better.
	if err := json.Unmarshal(line, &m); err != nil && (m.Protocol == Protocol || m.Protocol == 0) {
		_, _ = r.noise.Write(line)
		return m, err
	}
	return m, nil
}

// skipNoise returns the first piece of the next message, as ReadSlice does.
func (r reader) skipNoise() ([]byte, error) {
	for skipped := 0; skipped < maxNoise; {
		piece, err := r.in.ReadSlice('\n')
		// A banner may lack its last newline, and run into the greeting.
		noise, _, found := bytes.Cut(piece, []byte(messageStart))
		_, _ = r.noise.Write(noise) // never fails
		if found {
			return bytes.Clone(piece[len(noise):]), err
		} else if errors.Is(err, io.EOF) {
			return nil, err
		}
		skipped += len(noise)
	}
	return nil, errTooLong
}
