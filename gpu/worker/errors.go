package worker

import (
	"fmt"
	"strings"
	"sync"
)

// ExitError is a worker that ended without replying.
type ExitError struct {
	Code   int    // -1 if a signal ended it
	Status string // "exit status 1", "signal: killed"
	Output string // the last that it printed, besides messages
}

// startFailures turn what the loader or gorgonia.org/cu prints into what to do.
var startFailures = []struct{ printed, advice string }{
	{"libcuda.so", "the NVIDIA driver is not installed (no libcuda): install it, or use a machine that has one"},
	{"GLIBC_", "this system's C library is older than the worker needs: use the packaged worker"},
	{"undefined symbol: cu", "the NVIDIA driver is too old for the worker: update it"},
	{"InsufficientDriver", "the NVIDIA driver is too old for the worker: update it"},
	{"NoDevice", "CUDA sees no GPU: check nvidia-smi and CUDA_VISIBLE_DEVICES, and --gpus in a container"},
	{"Error in initialization", "CUDA could not start: check that nvidia-smi works"},
}

func (e *ExitError) Error() string {
	for _, failure := range startFailures {
		if strings.Contains(e.Output, failure.printed) {
			return fmt.Sprintf("%s. The worker said: %s", failure.advice, e.Output)
		}
	}
	text := fmt.Sprintf("the worker stopped unexpectedly (%s): run again to start a new one", e.Status)
	if e.Output != "" {
		text += ". It printed: " + e.Output
	}
	return text
}

// VersionError is a worker from another version of SyncScope.
type VersionError struct{ Protocol int }

func (e *VersionError) Error() string {
	return fmt.Sprintf("the worker speaks protocol %d and this SyncScope protocol %d: install both from the same version", e.Protocol, Protocol)
}

// tail keeps the end of a worker's output, for error messages.
type tail struct {
	mutex sync.Mutex
	text  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const kept = 600
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, data[max(len(data)-kept, 0):]...)
	t.text = t.text[max(len(t.text)-kept, 0):]
	return len(data), nil
}

func (t *tail) line(text []byte) {
	_, _ = t.Write(text) // never fails
	_, _ = t.Write([]byte{'\n'})
}

// String is one line of printable text.
func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	text := strings.ToValidUTF8(string(t.text), "")
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f }), " ")
}
