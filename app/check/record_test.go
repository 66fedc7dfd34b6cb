//go:build gpucheck && linux

package check

import (
	"bufio"
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/trace"
	"syncscope/internal/ranks"
	"syncscope/internal/record"
)

//go:embed testdata/record
var recordedPrograms embed.FS

// programsFolder holds a copy of the programs, with those in CUDA C++ that are asked for built.
func programsFolder(t *testing.T, build ...string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, must(fs.Sub(recordedPrograms, "testdata/record"))(t)); err != nil {
		t.Fatal(err)
	}
	for _, name := range build {
		nvcc := exec.Command("nvcc", "-O2", "-g", "-o", name, name+".cu")
		nvcc.Dir = folder
		if output, err := nvcc.CombinedOutput(); err != nil {
			t.Fatalf("nvcc: %v\n%s", err, output)
		}
	}
	return folder
}

func runRecorded(t *testing.T, folder string, command ...string) (outcome *record.Outcome, output string) {
	t.Helper()
	var both bytes.Buffer
	outcome = must(record.Run(t.Context(), record.Request{Command: command, Folder: folder, Stdout: &both, Stderr: &both}))(t)
	if outcome.Ending.Code != 0 {
		t.Fatalf("%+v:\n%s", outcome.Ending, &both)
	}
	if outcome.Unrecorded == nil {
		outcome.File = filepath.Join(folder, outcome.File)
		keep(t, strings.ReplaceAll(t.Name(), "/", "-")+".syncscope", func(w io.Writer) error {
			_, err := w.Write(must(os.ReadFile(outcome.File))(t))
			return err
		})
	}
	return outcome, both.String()
}

func recorded(t *testing.T, folder string, command ...string) *result.Result {
	t.Helper()
	outcome, _ := runRecorded(t, folder, command...)
	if outcome.Unrecorded != nil {
		t.Fatal(outcome.Unrecorded)
	}
	return must(trace.Open(t.Context(), outcome.File, nil))(t)
}

// The programs share the GPU, which changes their times and not their lines.
func TestRecordedLines(t *testing.T) {
	t.Setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
	waiting := func(s analysis.StepTime) time.Duration { return s.CPU.Wait }
	working := func(s analysis.StepTime) time.Duration { return s.CPU.Work }
	for name, each := range map[string]struct {
		command string
		cost    func(analysis.StepTime) time.Duration
		site    string
	}{
		"training":   {"python3 train.py", waiting, "train.py:31"},
		"workers":    {"python3 workers.py", working, "workers.py:18"},
		"compiled":   {"python3 compiled.py", waiting, "compiled.py:18"},
		"generation": {"python3 generate.py", waiting, "generate.py:12"},
		"graph":      {"python3 graphs.py", waiting, "graphs.py:18"},
		"CuPy":       {"python3 solve_cupy.py", waiting, "solve_cupy.py:8"},
		"JAX":        {"python3 train_jax.py", waiting, "train_jax.py:18"},
		"C++":        {"./relax", waiting, "relax.cu:29"},
		"managed":    {"./relax managed", waiting, "relax.cu:29"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			command := strings.Fields(each.command)
			var build []string
			if program, native := strings.CutPrefix(command[0], "./"); native {
				build = []string{program}
			}
			r := recorded(t, programsFolder(t, build...), command...)
			costliest := slices.MaxFunc(r.Breakdown.Steps, func(a, b analysis.StepTime) int { return cmp.Compare(each.cost(a), each.cost(b)) })
			if costliest.Site != each.site {
				t.Errorf("the costliest line is %s, not %s", costliest.Site, each.site)
			}
			if _, found := finding(r, analysis.PageMigration); found != (name == "managed") {
				t.Errorf("page moves found: %v", found)
			}
			t.Log(r.Breakdown.Headline, r.Warnings)
		})
	}
	t.Run("torchrun", func(t *testing.T) {
		t.Parallel()
		outcome, _ := runRecorded(t, programsFolder(t), strings.Fields(
			"python3 -m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2 ranks.py")...)
		if job := must(ranks.Look(outcome.File).OpenJob(t.Context(), ranks.Options{}))(t); len(job.Ranks) != 2 {
			t.Errorf("%d ranks, want 2", len(job.Ranks))
		}
	})
	t.Run("torch.profiler", func(t *testing.T) {
		t.Parallel()
		outcome, output := runRecorded(t, programsFolder(t), "python3", "profiled.py")
		if !strings.Contains(fmt.Sprint(outcome.Unrecorded), "another profiler") || strings.Contains(output, "kernels: 0") {
			t.Errorf("got %v and:\n%s", outcome.Unrecorded, output)
		}
	})
}

func nsightCommand(t *testing.T, report string, command ...string) []string {
	options := []string{findNsight(t), "profile", "-t", "cuda", "-s", "none", "--cpuctxsw=none", "--export=sqlite", "-o", report}
	return append(options, command...)
}

// Two profilers cannot watch one run, so they take turns, and the medians of each piece of work are compared.
func TestRecordedTimesAgainstNsight(t *testing.T) {
	const pieces, turns = 12, 2
	folder := programsFolder(t, "sizes")
	var ours, theirs [pieces][]time.Duration
	collect := func(into *[pieces][]time.Duration, all []timeline.Activity) {
		if len(all)%pieces != 0 {
			t.Fatalf("%d activities", len(all))
		}
		for i, activity := range all {
			into[i%pieces] = append(into[i%pieces], activity.Duration())
		}
	}
	for turn := range turns {
		collect(&ours, recorded(t, folder, "./sizes").Timeline.Activities)
		report := filepath.Join(folder, fmt.Sprint("report", turn))
		command := nsightCommand(t, report, filepath.Join(folder, "sizes"))
		must(exec.Command(command[0], command[1:]...).Output())(t)
		collect(&theirs, must(trace.Open(t.Context(), report+".sqlite", nil))(t).Timeline.Activities)
	}
	for piece := range pieces {
		our, their := quantile(ours[piece], 0.5), quantile(theirs[piece], 0.5)
		percent := func(d time.Duration) float64 { return 100 * float64(d) / float64(their) }
		weigh(t, fmt.Sprint("piece ", piece), figure{
			value:  percent((our - their).Abs()),
			target: max(2, percent(5*time.Microsecond)),
			noise:  noiseOf(theirs[piece]),
		}, "%v against Nsight's %v", our, their)
	}
}

// timer is a process that times its launches each time that it is asked.
type timer struct {
	questions     *os.File
	answers       *bufio.Reader
	launch, heavy []float64 // seconds
}

// startTimer returns at once. Its open waits until the process is ready.
func startTimer(t *testing.T, ended *sync.WaitGroup, run func(folder string, command []string)) (open func() *timer) {
	folder := programsFolder(t)
	pipes := []string{filepath.Join(folder, "questions"), filepath.Join(folder, "answers")}
	for _, pipe := range pipes {
		must(0, syscall.Mkfifo(pipe, 0o600))(t)
	}
	ended.Go(func() { run(folder, []string{"python3", filepath.Join(folder, "launches.py"), pipes[0], pipes[1]}) })
	return func() *timer {
		questions := must(os.OpenFile(pipes[0], os.O_WRONLY, 0))(t)
		return &timer{questions: questions, answers: bufio.NewReader(must(os.Open(pipes[1]))(t))}
	}
}

func (p *timer) ask(t *testing.T) {
	var launch, heavy float64
	must(fmt.Fprintln(p.questions))(t)
	must(fmt.Fscanln(p.answers, &launch, &heavy))(t)
	p.launch, p.heavy = append(p.launch, launch), append(p.heavy, heavy)
}

// The figures are medians of rounds, in each of which the four processes take turns.
func TestRecorderOverhead(t *testing.T) {
	const rounds = 5
	nsight := nsightCommand(t, filepath.Join(t.TempDir(), "report"))
	start := func(command []string) {
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	}
	var ended sync.WaitGroup
	defer ended.Wait()
	var timers []*timer
	for _, open := range []func() *timer{
		startTimer(t, &ended, func(_ string, command []string) { start(command) }),
		startTimer(t, &ended, func(folder string, command []string) {
			if outcome, err := record.Run(t.Context(), record.Request{Command: command, Folder: folder}); err != nil || outcome.Unrecorded != nil {
				t.Error("it was not recorded: ", err, outcome)
			}
		}),
		startTimer(t, &ended, func(_ string, command []string) { start(slices.Concat(nsight, command)) }),
		startTimer(t, &ended, func(_ string, command []string) { start(append(command, "profile")) }),
	} {
		opened := open()
		defer opened.questions.Close()
		timers = append(timers, opened)
	}
	for range rounds {
		for _, each := range timers {
			each.ask(t)
		}
	}

	bare, ours := timers[0], timers[1]
	added := func(p *timer) float64 { return 1e6 * (quantile(p.launch, 0.5) - quantile(bare.launch, 0.5)) }
	noise := 1e6 * (slices.Max(bare.launch) - slices.Min(bare.launch))
	for name, other := range map[string]struct {
		*timer
		most float64
	}{"Nsight Systems": {timers[2], 65}, "torch.profiler": {timers[3], 45}} {
		weigh(t, name, figure{value: 100 * added(ours) / added(other.timer), target: other.most, noise: 100 * noise / added(other.timer)},
			"%.2f µs added to a launch of %.2f µs, against %.2f µs", added(ours), 1e6*quantile(bare.launch, 0.5), added(other.timer))
	}
	was, is := quantile(bare.heavy, 0.5), quantile(ours.heavy, 0.5)
	weigh(t, "a loop that the GPU limits", figure{value: 100 * (is/was - 1), target: 2, noise: spreadOf(bare.heavy)},
		"%.3f ms against %.3f ms", 1e3*is, 1e3*was)
}
