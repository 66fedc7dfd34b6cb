//go:build unix

package workertest

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"syncscope/gpu/device"
	"syncscope/gpu/measure"
	"syncscope/gpu/profile"
	"syncscope/gpu/program"
	"syncscope/gpu/sim"
	"syncscope/gpu/worker"
)

// Fault is a way for a worker to go wrong.
type Fault string

// Faults before the greeting.
const (
	Mute          Fault = "mute"
	Banner        Fault = "banner" // without its last newline
	Babbling      Fault = "babbling"
	BabblingLine  Fault = "babbling on one line"
	OtherProtocol Fault = "other protocol"
	NoDriver      Fault = "no driver"
	OldDriver     Fault = "old driver"
	NoDevice      Fault = "no device"
)

// Faults during a job.
const (
	Killed      Fault = "killed"
	CutShort    Fault = "cut short"
	Frozen      Fault = "frozen" // no beats
	Stuck       Fault = "stuck"  // beats, but no reply, and deaf to a cancel and to SIGTERM
	Treadmill   Fault = "treadmill"
	Slow        Fault = "slow" // until it is cancelled
	Garbage     Fault = "garbage"
	Flood       Fault = "flood"
	WrongReply  Fault = "wrong reply"
	WrongTimes  Fault = "wrong times"
	OutOfMemory Fault = "out of memory"
	NoNVML      Fault = "no NVML"
)

const faultFile, startsFile, stuckFile = "fault", "starts", "stuck"

type standIn struct {
	folder string
	fault  Fault
}

func serve(folder string) {
	fault, _ := os.ReadFile(filepath.Join(folder, faultFile)) // absent for a healthy one
	os.Remove(filepath.Join(folder, faultFile))
	if starts, err := os.OpenFile(filepath.Join(folder, startsFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		fmt.Fprintf(starts, "%d %q\n", os.Getpid(), os.Getenv("CUDA_LAUNCH_BLOCKING"))
	}
	s := standIn{folder, Fault(fault)}
	s.misbehaveAtStart()
	worker.Serve(os.Stdin, os.Stdout, s)
	if s.fault == Stuck {
		s.hang()
	}
}

func (s standIn) misbehaveAtStart() {
	const initFailed = `Error in initialization, please refer to "https://docs.nvidia.com/" for details on: `
	exit := func(code int, to *os.File, text string) {
		fmt.Fprintln(to, text)
		os.Exit(code)
	}
	switch s.fault {
	case Mute:
		s.hang()
	case Banner:
		fmt.Print("Welcome!\r\n{\"quota\": \"97%\"}\n\x1b[1mLast login: today")
	case Babbling:
		babble("y\n")
	case BabblingLine:
		babble("y")
	case OtherProtocol:
		fmt.Println(`{"syncscope":999,"kind":["hello"]}`)
		s.hang()
	case NoDriver:
		exit(127, os.Stderr, filepath.Join(s.folder, worker.Name)+": error while loading shared libraries: libcuda.so.1: cannot open shared object file")
	case OldDriver:
		exit(1, os.Stdout, initFailed+"UnknownErrorCode:35")
	case NoDevice:
		exit(1, os.Stdout, initFailed+"NoDevice")
	}
}

func babble(word string) {
	for text := strings.Repeat(word, 1000); ; {
		fmt.Print(text)
	}
}

func (s standIn) announce() { _ = os.WriteFile(filepath.Join(s.folder, stuckFile), nil, 0o600) }

// hang ends by itself in time, so that a failed test leaves nothing behind.
func (s standIn) hang() {
	signal.Ignore(syscall.SIGTERM)
	s.announce()
	time.Sleep(2 * time.Minute)
	os.Exit(1)
}

func (s standIn) Close() {}

func (s standIn) Devices() ([]device.Info, error) {
	if s.fault == Stuck {
		s.hang()
	}
	idle := device.Info{Name: "Stand-in", Processors: 1, MemoryTotal: 8 << 30, MemoryFree: 8 << 30}
	busy := device.Info{Index: 1, Name: "Stand-in", Processors: 1, MemoryTotal: 8 << 30, MemoryFree: 1 << 30, LoadPercent: 93, OtherProcesses: 2}
	if s.fault == NoNVML {
		idle.NVMLProblem = "NVML is not installed"
	}
	return []device.Info{idle, busy}, nil
}

func (s standIn) Measure(ctx context.Context, job worker.Job, report func(worker.Progress)) (*worker.Measurement, error) {
	report(worker.Progress{Total: 2})
	if err := s.misbehave(ctx, report); err != nil {
		return nil, err
	}
	gpus, _ := s.Devices()
	if job.Device >= len(gpus) {
		return nil, fmt.Errorf("there is no GPU %d", job.Device)
	}
	p, err := program.Expand(job.Workload)
	if err != nil {
		return nil, err
	}
	card, err := profile.Open(profile.Default)
	if err != nil {
		return nil, err
	}
	m := worker.TimesOf(sim.Run(p, card))
	m.StandIn, m.Device = true, gpus[job.Device]
	if s.fault == WrongTimes {
		m.Ends[0] = m.Starts[0] - 1
	}
	return m, nil
}

func (s standIn) misbehave(ctx context.Context, report func(worker.Progress)) error {
	switch s.fault {
	case CutShort:
		fmt.Print(`{"syncscope":1,"kind":"measure","measurement":{"calls":[0,`)
		fallthrough
	case Killed:
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		s.hang()
	case Frozen:
		s.announce()
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		s.hang()
	case Stuck:
		s.hang()
	case Treadmill:
		for range time.Tick(20 * time.Millisecond) {
			report(worker.Progress{Total: 2})
		}
	case Slow:
		s.announce()
		<-ctx.Done()
		return ctx.Err()
	case Garbage:
		fmt.Println("{\"syncscope\":\x00\xff\x1b[2J")
	case Flood:
		babble("noise\n")
	case WrongReply:
		fmt.Printf("{\"syncscope\":%d,\"kind\":\"hello\"}\n", worker.Protocol)
	case OutOfMemory:
		return measure.CheckRoom("GPU", 8<<30, 1<<30)
	}
	return nil
}
