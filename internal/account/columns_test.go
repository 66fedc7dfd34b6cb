package account_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"syncscope/gpu/profile"
	"syncscope/gpu/target"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/internal/account"
)

const ms = time.Millisecond

func simulated(t testing.TB, w workload.Workload) *timeline.Timeline {
	t.Helper()
	on, err := profile.Open(profile.Default)
	if err != nil {
		t.Fatal(err)
	}
	r, err := target.Simulate(w, on)
	if err != nil {
		t.Fatal(err)
	}
	return r.Timeline
}

func randomWorkload(r *rand.Rand) workload.Workload {
	between := func(low, high float64) int64 { return int64(low * math.Pow(high/low, r.Float64())) }
	ops := []workload.Op{workload.Kernel, workload.Upload, workload.Download, workload.Copy, workload.Sync, workload.Host}
	w := workload.New("random")
	for range 1 + r.IntN(8) {
		step := workload.Step{Op: ops[r.IntN(len(ops))], Untimed: r.IntN(5) == 0}
		stream := []string{"", "a", "b"}[r.IntN(3)]
		switch {
		case step.Op == workload.Kernel:
			step.Stream, step.Count, step.Time = stream, 1+r.IntN(6), time.Duration(between(2e3, 5e6))
		case step.Op == workload.Host:
			step.Time, step.Sleep = time.Duration(between(2e3, 5e6)), r.IntN(2) == 0
		case step.Op.Copies():
			step.Stream, step.Size = stream, units.Size{Bytes: between(4, 1e8)}
		}
		if step.Op.CrossesLink() {
			step.Async = r.IntN(3) > 0
			step.Memory = []workload.Memory{workload.Pageable, workload.Pinned, workload.Pinned}[r.IntN(3)]
		}
		w.Steps = append(w.Steps, step)
	}
	w.Iterations, w.Lanes, w.Cold = 1+r.IntN(4), 1+r.IntN(2), r.IntN(10) == 0
	return w
}

// sliced cuts a scope at every edge of anything, and looks each slice up in all of the timeline.
func sliced(x *account.Index, scope account.Scope) map[account.Column]time.Duration {
	t := x.Timeline
	edges := []time.Duration{scope.Start, scope.End}
	spans := make([][]account.Span, len(t.Calls))
	for i := range t.Calls {
		spans[i], _ = x.Explain(int32(i))
		for _, span := range spans[i] {
			edges = append(edges, span.Start, span.End)
		}
	}
	for _, activity := range t.Activities {
		edges = append(edges, activity.Start, activity.End)
	}
	edges = slices.DeleteFunc(edges, func(at time.Duration) bool { return at < scope.Start || at > scope.End })
	slices.Sort(edges)
	edges = slices.Compact(edges)

	sums := map[account.Column]time.Duration{}
	for i, at := range edges[:len(edges)-1] {
		column, paused := account.Column{Step: timeline.None, CPU: account.Work, GPU: occupationAt(t, at)}, false
		for j, call := range t.Calls {
			for _, span := range spans[j] {
				if span.Start > at || at >= span.End {
					continue
				}
				column.Step, column.CPU = call.Step, span.Part
				closes := j == len(t.Calls)-1 && t.Steps[call.Step].Added
				if closes && (span.Part == account.Wait || span.Part == account.Unexplained) {
					column.CPU = account.Done
				}
				paused = call.Kind == timeline.Sleep && t.Steps[call.Step].Untimed && column.GPU == account.Idling
			}
		}
		if !paused {
			sums[column] += edges[i+1] - at
		}
	}
	return sums
}

func occupationAt(t *timeline.Timeline, at time.Duration) account.Occupation {
	runs := map[timeline.ActivityKind]bool{}
	collective := false
	for _, activity := range t.Activities {
		if activity.Start <= at && at < activity.End {
			collective = collective || activity.Collective
			runs[activity.Kind] = runs[activity.Kind] || !activity.Collective
		}
	}
	up, down, within := runs[timeline.Upload], runs[timeline.Download], runs[timeline.DeviceCopy]
	switch kernel := runs[timeline.Kernel]; {
	case kernel && (up || down || within):
		return account.Overlapping
	case kernel:
		return account.Computing
	case collective:
		return account.Communicating
	case up && down:
		return account.Exchanging
	case up:
		return account.Uploading
	case down:
		return account.Downloading
	case within:
		return account.Copying
	}
	return account.Idling
}

func TestColumnsAreTheTimelineSliced(t *testing.T) {
	seen := map[account.Occupation]bool{}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		line := simulated(t, randomWorkload(r))
		for i := range line.Activities {
			activity := &line.Activities[i]
			activity.Collective = activity.Kind == timeline.Kernel && r.IntN(8) == 0
		}
		x := account.New(line)
		whole, part := x.Whole(), x.Whole()
		part.Start += time.Duration(r.Int64N(int64(whole.End-whole.Start)/2 + 1))
		part.End -= time.Duration(r.Int64N(int64(whole.End-whole.Start)/2 + 1))
		for _, scope := range []account.Scope{whole, part} {
			tally := x.TallyInColumns(scope)
			got := map[account.Column]time.Duration{}
			for _, column := range tally.Columns {
				got[account.Column{Step: column.Step, CPU: column.CPU, GPU: column.GPU}] = column.Time
				seen[column.GPU] = true
			}
			if want := sliced(x, scope); !maps.Equal(got, want) {
				t.Fatalf("seed %d, %+v:\n got %v\nwant %v", seed, scope, got, want)
			}
			checkTotals(t, tally)
		}
	}
	if len(seen) != int(account.Overlapping)+1 {
		t.Errorf("the workloads reach only the occupations %v", seen)
	}
}

// checkTotals holds the columns to the sums that are made without them.
func checkTotals(t *testing.T, tally *account.Tally) {
	t.Helper()
	var wall time.Duration
	cpu, gpu := map[account.Part]time.Duration{}, map[account.Occupation]time.Duration{}
	for _, column := range tally.Columns {
		wall += column.Time
		cpu[column.CPU] += column.Time
		gpu[column.GPU] += column.Time
	}
	if wall != tally.Wall || gpu[account.Idling] != tally.GPU.Idle || gpu[account.Communicating] != tally.Communication.Exposed {
		t.Fatalf("the columns hold %v in all and %v, against %v and %+v", wall, gpu, tally.Wall, tally.GPU)
	}
	for part := range account.Done + 1 {
		if want := account.Shown(tally.CPU, tally.Done, part); cpu[part] != want {
			t.Fatalf("the columns hold %v of part %d, and the sums %v", cpu[part], part, want)
		}
	}
}

// visible words the columns that are a hundredth of the time or more.
func visible(tally *account.Tally) (words []string) {
	for _, c := range tally.Columns {
		if c.Time >= tally.Wall/100 {
			words = append(words, wordsOf(tally.Timeline.Label(c.Step), c.CPU, c.GPU))
		}
	}
	return words
}

func wordsOf(step string, cpu account.Part, gpu account.Occupation) string {
	return fmt.Sprintf("%s/%d/%d", step, cpu, gpu)
}

func TestALoopFoldsIntoOnePassInTimeOrder(t *testing.T) {
	for _, iterations := range []int{1, 5} {
		w := workload.New("",
			workload.Step{Op: workload.Kernel, Label: "model", Count: 10, Time: ms, Host: ms / 4},
			workload.Step{Op: workload.Download, Label: "read", Size: units.Size{Bytes: 1e8}, Memory: workload.Pinned},
			workload.Step{Op: workload.Host, Label: "load", Time: 5 * ms})
		w.Iterations = iterations
		x := account.New(simulated(t, w))
		got := slices.DeleteFunc(visible(x.TallyInColumns(x.Whole())), func(words string) bool {
			return words == wordsOf("model", account.Launch, account.Idling) // the first launch
		})
		want := []string{
			wordsOf("model", account.Launch, account.Computing),
			wordsOf("read", account.Wait, account.Computing),
			wordsOf("read", account.Copy, account.Downloading),
			wordsOf("load", account.Work, account.Idling),
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d iterations: got %v, want %v", iterations, got, want)
		}
	}
}

func TestAProgramWithNoSyncIsDoneAndNotWaiting(t *testing.T) {
	x := account.New(simulated(t, workload.New("", workload.Step{Op: workload.Kernel, Count: 10, Time: ms})))
	tally := x.TallyInColumns(x.Whole())
	last := tally.Columns[len(tally.Columns)-1]
	waits := slices.ContainsFunc(tally.Columns, func(c account.Column) bool { return c.CPU == account.Wait })
	if waits || last.CPU != account.Done || tally.CPU.Wait < 9*ms || tally.Done.Wait != tally.CPU.Wait {
		t.Errorf("the columns are %v, for %+v", tally.Columns, tally.CPU)
	}
}

// manyPlaces is a trace of passes over 30 call sites, of which every tenth is slow. Its GPU outlasts its CPU.
func manyPlaces(passes int32) *timeline.Timeline {
	t := &timeline.Timeline{
		Source:  timeline.Source{Origin: timeline.Imported},
		Threads: []string{"main"}, Devices: []string{"GPU"}, Streams: []timeline.Stream{{Name: "7"}},
	}
	const sites = 30
	for i := range sites {
		t.Steps = append(t.Steps, timeline.Step{Label: fmt.Sprint("op", i)})
	}
	var now time.Duration
	for pass := range passes {
		for step := int32(sites - 1); step >= 0; step-- {
			length := ms / 100
			if step%10 == 0 {
				length = ms
			}
			call := timeline.Call{Start: now, End: now + length, Step: step, Iteration: pass, Buffer: timeline.None}
			t.Activities = append(t.Activities,
				timeline.Activity{Start: call.End, End: call.End + ms/200, Call: int32(len(t.Calls)), Step: step})
			t.Calls = append(t.Calls, call)
			now = call.End + ms/100
		}
	}
	t.Activities[len(t.Activities)-1].End += ms
	return t
}

func TestATraceNamesItsCostliestPlacesInTheOrderOfAPass(t *testing.T) {
	x := account.New(manyPlaces(4))
	tally := x.TallyInColumns(x.Whole())
	checkTotals(t, tally)
	var steps []int32
	for _, column := range tally.Columns {
		if column.Step != timeline.None {
			steps = append(steps, column.Step)
		}
	}
	if want := []int32{20, 10, 0}; !slices.Equal(slices.Compact(steps), want) {
		t.Errorf("the places are %v, want %v", steps, want)
	}
	if last := tally.Columns[len(tally.Columns)-1]; last.CPU != account.Done || last.Time != ms+ms/200 {
		t.Errorf("the last column is %+v", last)
	}
}

func BenchmarkTally(b *testing.B) {
	x := account.New(manyPlaces(30_000))
	for name, tally := range map[string]func(account.Scope) *account.Tally{"sums": x.Tally, "columns": x.TallyInColumns} {
		b.Run(name, func(b *testing.B) {
			scope := x.Whole()
			for b.Loop() {
				tally(scope)
			}
		})
	}
}

func TestTheGapsBetweenKernelsDoNotPartThem(t *testing.T) {
	x := account.New(simulated(t, workload.New("",
		workload.Step{Op: workload.Kernel, Count: 100, Time: ms / 5, Host: ms / 100},
		workload.Step{Op: workload.Sync})))
	var bar []account.Occupation
	for _, column := range x.TallyInColumns(x.Whole()).Columns {
		bar = append(bar, column.GPU)
	}
	if want := []account.Occupation{account.Idling, account.Computing, account.Idling}; !slices.Equal(slices.Compact(bar), want) {
		t.Errorf("the GPU's bar is %v, want %v", bar, want)
	}
}

func TestPassesUnderOneWaitKeepTheOrderOfTheirData(t *testing.T) {
	transfer := func(op workload.Op, bytes int64) workload.Step {
		return workload.Step{Op: op, Size: units.Size{Bytes: bytes}, Memory: workload.Pinned, Async: true}
	}
	for _, iterations := range []int{2, 3, 6, 40} {
		for _, bytes := range []int64{1e4, 5e6, 2e8} {
			for _, syncs := range []bool{true, false} {
				w := workload.New("", transfer(workload.Upload, bytes),
					workload.Step{Op: workload.Kernel, Count: 5, Time: 5 * ms, Host: ms / 20}, transfer(workload.Download, bytes))
				if w.Iterations = iterations; syncs {
					w.Steps = append(w.Steps, workload.Step{Op: workload.Sync, Every: iterations})
				}
				x := account.New(simulated(t, w))
				var bar []account.Occupation
				for _, column := range x.TallyInColumns(x.Whole()).Columns {
					if column.Step == 3 && column.GPU != account.Idling && column.CPU != account.Launch {
						bar = append(bar, column.GPU)
					}
				}
				if want := []account.Occupation{account.Uploading, account.Computing, account.Downloading}; !slices.Equal(bar, want) {
					t.Errorf("%d passes of %d bytes, synced %t: the GPU's bar is %v", iterations, bytes, syncs, bar)
				}
			}
		}
	}
}
