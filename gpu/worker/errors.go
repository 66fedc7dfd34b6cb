package worker

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
)

// ExitError is a worker that ended without replying.
type ExitError struct {
	Code   int    // -1 if a signal ended it
	Status string // "exit status 1", "signal: killed"
	Output string // the last that it printed, besides messages
	MidJob bool   // it had reported progress on the request in hand
}

const (
	driverTooOld = "the NVIDIA driver is too old for the worker: update it"
	// initFailed is followed by the name of cuInit's result, or by its number where gorgonia.org/cu has no name for it.
	initFailed = "for details on: "
)

// startFailures turn what the loader or gorgonia.org/cu prints into what to do.
var startFailures = []struct{ printed, advice string }{
	{"GLIBC_", "this system's C library is older than the worker needs: use the worker from `make package`"},
	{"undefined symbol: cu", driverTooOld},
	{"libcuda.so", "the NVIDIA driver is not installed (no libcuda): install it, or run on a server that has one (ssh:HOST)"},
	{initFailed + "NoDevice", "CUDA sees no GPU: check nvidia-smi and CUDA_VISIBLE_DEVICES, and --gpus in a container"},
	{initFailed + "UnknownErrorCode:34", "the libcuda in use is the toolkit's stub, not the driver's: take its folder out of LD_LIBRARY_PATH"},
	{initFailed + "UnknownErrorCode:35", driverTooOld},
	{initFailed + "SystemDriverMismatch", "the NVIDIA driver's library and kernel module differ, as they do after an update: restart the machine"},
	{initFailed + "CompatNotSupportedOnDevice", driverTooOld},
	{initFailed, "CUDA could not start: check that nvidia-smi works"},
}

// Diagnosed reports whether the output shows a fault of the driver or the system.
func (e *ExitError) Diagnosed() bool { return e.advice() != "" }

func (e *ExitError) advice() string {
	for _, failure := range startFailures {
		if strings.Contains(e.Output, failure.printed) {
			return failure.advice
		}
	}
	return ""
}

func (e *ExitError) Error() string {
	if e.Diagnosed() {
		return e.advice() + "." + outputFollows + e.Output
	}
	return withOutput(fmt.Sprintf("the worker stopped unexpectedly (%s): run again to start a new one", e.Status), e.Output)
}

const outputFollows = " The worker said: "

// AdviceIn drops the worker's own output from a message that holds a diagnosed ExitError.
func AdviceIn(message string) string {
	advice, _, _ := strings.Cut(message, outputFollows)
	return advice
}

func withOutput(text, output string) string {
	if output == "" {
		return text
	}
	return text + ". It printed: " + output
}

// VersionError is a worker from another version of SyncScope.
type VersionError struct{ Protocol int }

func (e *VersionError) Error() string {
	return fmt.Sprintf("the worker speaks protocol %d and this SyncScope protocol %d: install both from the same version", e.Protocol, Protocol)
}

const keptOutput = 600

// tail keeps the end of a worker's output, for error messages.
type tail struct {
	mutex sync.Mutex
	text  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, data[max(len(data)-keptOutput, 0):]...)
	t.text = t.text[max(len(t.text)-keptOutput, 0):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return LastWords(t.text)
}

// LastWords is the end of a program's output, as one line of printable text.
func LastWords(output []byte) string {
	text := strings.ToValidUTF8(string(output[max(len(output)-keptOutput, 0):]), "")
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
