//go:build gpucheck

package check

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"syncscope/app/lesson"
	"syncscope/gpu/analysis"
	"syncscope/gpu/codegen"
	"syncscope/gpu/result"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
)

// generated is one of a workload's programs, made ready before anything is timed.
type generated struct {
	name     string
	code     codegen.Code
	runsOnly bool // a snippet guesses the GPU's clock, so its times are not checked
	run      func() (string, error)
}

type codeCase struct {
	name     string
	departs  bool // PyTorch's caches or its own kernels change the answer, so its script is only reported
	workload workload.Workload
	programs []*generated
}

// TestGeneratedCode runs each lesson's programs beside the app's own run.
func TestGeneratedCode(t *testing.T) {
	needCompilers(t)
	cases := codeCases(t)
	prepare(t, cases)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			own := measured(t, c.workload)
			for _, p := range c.programs {
				printed, err := p.run()
				if err != nil {
					t.Errorf("%s: %v\n%s", p.name, err, printed)
				} else if !p.runsOnly {
					compareTimers(t, own, p, printed, c.departs)
				}
			}
		})
	}
}

func needCompilers(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("nvcc"); err != nil {
		t.Skip("needs nvcc on PATH")
	} else if exec.CommandContext(t.Context(), "python3", "-c", "import importlib.util as u; assert u.find_spec('torch')").Run() != nil {
		t.Skip("needs a python3 with PyTorch")
	}
}

// programsOf is a workload in each language that can say it.
func programsOf(t *testing.T, w workload.Workload) (programs []*generated) {
	t.Helper()
	for _, language := range codegen.Languages() {
		if language == codegen.PyTorch && usesManaged(w) {
			continue
		}
		code := must(codegen.Generate(w, language))(t)
		programs = append(programs, &generated{name: "workload" + language.Extension(), code: code})
	}
	return programs
}

func usesManaged(w workload.Workload) bool {
	return slices.ContainsFunc(w.Steps, func(step workload.Step) bool { return step.Memory == workload.Managed })
}

func codeCases(t *testing.T) (cases []codeCase) {
	add := func(name string, w workload.Workload, withSnippet bool) {
		c := codeCase{name: name, workload: w, departs: slices.Contains([]string{"free-syncs", "pin-each-time", "real-kernels", "elementwise"}, name)}
		c.programs = programsOf(t, w)
		if withSnippet {
			text := must(codegen.Snippet(w, strings.TrimSpace))(t)
			c.programs = append(c.programs, &generated{name: "snippet.py", code: codegen.Code{Text: text}, runsOnly: true})
		}
		cases = append(cases, c)
	}
	const (
		kernel = `op = "kernel", time = "2 ms"`
		async  = `blocking = false, stream = "copies", `
	)
	add("every-step", parse(t, "iterations = 6\nlanes = 2\nblocking_streams = [\"library\"]",
		`op = "alloc", buffer = "scratch", size = "1 MiB"`, `op = "alloc", buffer = "in", size = "64 kB", memory = "pinned"`,
		`op = "write", buffer = "in"`, async+`op = "upload", buffer = "in", size = "[100, 80] int64"`,
		async+`op = "upload", size = "[64, 64] bfloat16", memory = "pin-each-time"`, `op = "upload", size = "[] float32", count = 2`,
		`op = "record", event = "up", stream = "copies"`, `op = "wait", event = "up"`,
		`op = "kernel", kind = "elementwise", size = "[1001, 333] float32"`, `op = "kernel", kind = "matmul", size = "500x300x701 float32"`,
		`op = "copy", size = "3 MB"`, kernel+`, share = 0.5, stream = "library", every = 2`, kernel+`, count = 10, host = "40 us"`,
		`op = "download", buffer = "out", size = "1 MiB", memory = "pinned", blocking = false`, `op = "record", event = "down"`,
		`op = "host", time = "1 ms"`, `op = "sync", event = "down"`, `op = "read", buffer = "out"`,
		`op = "download", size = "[256, 256] float32", memory = "fresh", every = 3`, `op = "sync", stream = "library"`, `op = "sync"`,
		`op = "free", buffer = "in"`, `op = "free", buffer = "scratch"`, `op = "host", time = "500 us", sleep = true`), true)
	add("graphs", parse(t, "graph = true\niterations = 4\nlanes = 2", kernel+`, count = 5, share = 0.5, stream = "s"`,
		`op = "kernel", kind = "matmul", size = "64x64 float32", stream = "s"`, `op = "sync", every = 2`), true)
	add("launch-blocking", parse(t, "launch_blocking = true", kernel+", count = 20", `op = "download", size = 4`), true)
	add("copy-overhead", parse(t, "iterations = 50", `op = "upload", size = "8 MB", memory = "pinned", host = "50 us"`,
		`op = "copy", size = "8 MB", host = "20 us"`, `op = "download", size = "8 MB", memory = "pinned", host = "50 us"`), true)
	add("real-kernels", parse(t, "", `op = "kernel", kind = "matmul", size = "2048x2048 float32", count = 5`, `op = "sync"`), false)
	add("elementwise", parse(t, "", `op = "kernel", kind = "elementwise", size = "256 MiB", count = 50`, `op = "sync"`), false)
	for _, l := range lesson.All() {
		add(l.ID, l.Workload, false)
	}
	return cases
}

// prepare compiles and imports on every core at once, which would otherwise take most of the check's time.
func prepare(t *testing.T, cases []codeCase) {
	var all sync.WaitGroup
	cores := make(chan struct{}, runtime.NumCPU())
	for _, c := range cases {
		folder := t.TempDir()
		for _, p := range c.programs {
			all.Go(func() {
				cores <- struct{}{}
				defer func() { <-cores }()
				path, ready := filepath.Join(folder, p.name), compile
				if filepath.Ext(path) == ".py" {
					ready = preload
				}
				err := os.WriteFile(path, []byte(p.code.Text), 0o600)
				if err == nil {
					p.run, err = ready(t, path)
				}
				if err != nil {
					p.run = func() (string, error) { return "", err }
				}
			})
		}
	}
	all.Wait()
}

func compile(t *testing.T, path string) (func() (string, error), error) {
	if said, err := exec.CommandContext(t.Context(), "nvcc", "-O2", "-std=c++14", "-arch=native", path, "-o", path+".out").CombinedOutput(); err != nil || len(said) > 0 {
		return nil, fmt.Errorf("nvcc said %q: %w", said, cmp.Or(err, os.ErrInvalid))
	}
	return func() (string, error) {
		printed, err := exec.CommandContext(t.Context(), path+".out").CombinedOutput()
		return string(printed), err
	}, nil
}

// preload starts a Python that imports PyTorch, which does not start CUDA, and runs the script when it is told to.
// It then leaves at once: an orderly exit takes most of a second.
func preload(t *testing.T, path string) (func() (string, error), error) {
	const waiter = "import os, runpy, sys, torch; print(); input(); runpy.run_path(sys.argv[1], run_name='__main__'); os._exit(0)"
	var complaints strings.Builder
	python := exec.CommandContext(t.Context(), "python3", "-u", "-c", waiter, path)
	python.Stderr = &complaints
	in, inErr := python.StdinPipe()
	out, outErr := python.StdoutPipe()
	if err := cmp.Or(inErr, outErr, python.Start()); err != nil {
		return nil, err
	}
	_, _ = out.Read(make([]byte, 1)) // a failure shows when it is run
	return func() (string, error) {
		_, _ = io.WriteString(in, "\n")
		printed, _ := io.ReadAll(out)
		err := python.Wait()
		return string(printed) + complaints.String(), err
	}, nil
}

var timerLine = regexp.MustCompile(`(?m)^ *([\d.]+) ms  (?:(\d+)\. |total$)`)

// readTimers gives each step's time by the number that the program prints, and the total.
func readTimers(printed string) (steps map[int]time.Duration, total time.Duration) {
	steps = map[int]time.Duration{}
	for _, line := range timerLine.FindAllStringSubmatch(printed, -1) {
		took, _ := time.ParseDuration(line[1] + "ms")
		if number, err := strconv.Atoi(line[2]); err == nil {
			steps[number] = took
		} else {
			total = took
		}
	}
	return steps, total
}

// blocked gives the steps' times without what the workload tells the host to spend, and the step with the most left.
func blocked(w *workload.Workload, timers map[int]time.Duration) (left map[int]time.Duration, longest int) {
	left, longest = map[int]time.Duration{}, len(w.Steps)+1
	for number, took := range timers {
		if number >= 1 && number <= len(w.Steps) {
			step := w.Steps[number-1]
			stated := step.Host
			if step.Op == workload.Host {
				stated = step.Time
			} else if step.Op == workload.Kernel && w.Graph {
				stated = 0
			}
			took -= stated * time.Duration(w.Runs(step))
		}
		if left[number] = took; took > left[longest] {
			longest = number
		}
	}
	return left, longest
}

// ownTimers numbers the app's steps as the programs do.
func ownTimers(r *result.Result) map[int]time.Duration {
	timers := map[int]time.Duration{}
	for _, row := range r.Breakdown.Steps {
		number := int(row.Step) + 1
		if row.Added {
			number = len(r.Workload.Steps) + 1
			if r.Workload.Cold && int(row.Step) == len(r.Workload.Steps) {
				number = 0
			}
		}
		timers[number] = row.Host
	}
	return timers
}

func compareTimers(t *testing.T, own *result.Result, p *generated, printed string, mayDepart bool) {
	t.Helper()
	const tolerance = 0.15
	b := own.Breakdown
	timers, total := readTimers(printed)
	total -= b.Paused
	ours, want := blocked(own.Workload, ownTimers(own))
	_, got := blocked(own.Workload, timers)
	// Where two steps block about as long in the app's run, either may come first. Where none blocks, there is nothing to match.
	sameStep := units.Ratio(ours[got], ours[want]) > 0.8 || units.Ratio(ours[want], b.Wall) < 0.05
	off := units.Ratio(total, b.Wall) - 1
	near, bound := math.Abs(off) <= tolerance, b.Verdict == analysis.KernelBound || b.Verdict == analysis.CopyBound
	figures := fmt.Sprintf("%s, %s: %s against %s (%+.1f%%); blocks on step %d against %d",
		p.name, b.Verdict, units.Duration(total), units.Duration(b.Wall), 100*off, got, want)

	departure := slices.IndexFunc(p.code.Notes, func(n codegen.Note) bool { return n.Departs })
	switch {
	case mayDepart && departure >= 0 && total > 0 && (!sameStep || !near):
		t.Logf("%s. DIFFERS, as its code says: %s", figures, p.code.Notes[departure].Text)
	case sameStep && (near || !bound):
		t.Log(figures)
	case sameStep:
		weigh(t, p.name, figure{value: 100 * math.Abs(off), target: 100 * tolerance, noise: spreadOf(own.Walls)},
			"%s\n%sThe app's timers: %v", figures, printed, ownTimers(own))
	default:
		expect(t, false, "%s\n%sThe app's timers: %v", figures, printed, ownTimers(own))
	}
}
