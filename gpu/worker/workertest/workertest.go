//go:build unix

// Package workertest gives tests a stand-in for the worker that fails on demand.
// The stand-in is the test's own binary under the worker's name. It takes its
// times from the simulator, and marks them so that they show as simulated.
package workertest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"syncscope/gpu/worker"
)

// FolderVariable tells the stand-in where to find its fault, and to leave its traces.
const FolderVariable = "SYNCSCOPE_STAND_IN"

// Main is the TestMain of a package that uses the stand-in.
func Main(m *testing.M) {
	if filepath.Base(os.Args[0]) == worker.Name {
		serve(os.Getenv(FolderVariable))
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// StandIn is the worker on PATH for the length of a test.
type StandIn struct {
	Folder string
	Path   string
	t      *testing.T
}

// Install puts a stand-in first on PATH.
func Install(t *testing.T) StandIn {
	folder := t.TempDir()
	s := StandIn{folder, filepath.Join(folder, worker.Name), t}
	self, err := os.Executable()
	s.must(err)
	s.must(os.Symlink(self, s.Path))
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv(FolderVariable, folder)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return s
}

func (s StandIn) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// FailNext gives a fault to the next process that starts, and to it alone.
func (s StandIn) FailNext(fault Fault) {
	s.must(os.WriteFile(filepath.Join(s.Folder, faultFile), []byte(fault), 0o600))
}

// Start is one process of the stand-in.
type Start struct {
	PID            int
	LaunchBlocking string // the value of CUDA_LAUNCH_BLOCKING
}

// Starts lists the processes so far.
func (s StandIn) Starts() (starts []Start) {
	text, _ := os.ReadFile(filepath.Join(s.Folder, startsFile)) // absent before the first
	for line := range strings.Lines(string(text)) {
		var start Start
		_, err := fmt.Sscanf(line, "%d %q", &start.PID, &start.LaunchBlocking)
		s.must(err)
		starts = append(starts, start)
	}
	return starts
}

// AwaitStuck returns once a stand-in has reached the point where its fault holds it.
func (s StandIn) AwaitStuck() {
	s.t.Helper()
	Await(s.t, "the stand-in to take its job", func() bool { return os.Remove(filepath.Join(s.Folder, stuckFile)) == nil })
}

// AwaitExits returns once every process so far has ended.
func (s StandIn) AwaitExits() {
	s.t.Helper()
	for _, start := range s.Starts() {
		AwaitExit(s.t, start.PID)
	}
}

// AwaitExit returns once a process has ended. One that nobody has reaped counts as ended.
func AwaitExit(t *testing.T, pid int) {
	t.Helper()
	Await(t, fmt.Sprintf("process %d to end", pid), func() bool {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return err != nil || bytes.Contains(status, []byte(") Z "))
	})
}

// Await fails the test unless something comes about.
func Await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(25 * time.Second); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
