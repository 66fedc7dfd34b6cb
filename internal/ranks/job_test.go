package ranks

import (
	"context"
	"errors"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"syncscope/gpu/analysis"
	"syncscope/internal/ranks/rankstest"
)

const ms = time.Millisecond

func open(t *testing.T, folder string) *Job {
	t.Helper()
	j, err := Look(folder).OpenJob(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return j
}

// said is every sentence about a job.
func said(j *Job) string {
	all := []string{j.Headline, j.Detail}
	for _, finding := range j.Findings {
		all = append(all, j.Beyond(finding))
	}
	for _, warning := range j.Warnings {
		all = append(all, warning.String())
	}
	return strings.Join(all, "\n")
}

func expect(t *testing.T, j *Job, late int, words ...string) {
	t.Helper()
	named := len(j.Findings) == 1 && j.Findings[0].ID == analysis.LateRank
	if j.Late != late || named != (late != NoRank) {
		t.Errorf("the late rank is %d, want %d, with %d findings:\n%s", j.Late, late, len(j.Findings), said(j))
	}
	for _, each := range words {
		if !strings.Contains(said(j), each) {
			t.Errorf("want %q in:\n%s", each, said(j))
		}
	}
}

var slowLoader = rankstest.Slow(2, rankstest.Delay{Loading: 30 * ms})

func TestLateRank(t *testing.T) {
	slowKernels := rankstest.Slow(1, rankstest.Delay{Compute: 5 * ms})
	for title, c := range map[string]struct {
		job   rankstest.Job
		late  int
		words []string
	}{
		"a slow loader": {rankstest.Job{Ranks: 4, Steps: 6, Delay: slowLoader}, 2, []string{
			"Rank 2 is late on the host: the others wait 30.0 ms a step for it.",
			"Its host is in " + rankstest.Loader + " for 32.0 ms a step, against 2.00 ms elsewhere, and its GPU is idle for 30.0 ms longer.",
			"came last to 6 of its 24 matched collectives, and was late in 6 of 6 steps"}},
		"a slow loader, while the others work ahead": {rankstest.Job{Ranks: 4, Steps: 6, Delay: slowLoader, Overlap: true}, 2, []string{
			"Rank 2 is late on the host: the others wait 30.0 ms a step for it.", rankstest.Loader}},
		"slow kernels": {rankstest.Job{Ranks: 4, Steps: 6, Delay: slowKernels}, 1, []string{
			"Rank 1 is late with longer kernels: the others wait 20.0 ms a step for it.",
			"Its kernels run for 52.0 ms a step, against 32.0 ms elsewhere. sm90_gemm_f32 alone takes 20.0 ms longer."}},
		"slow kernels, while the others work ahead": {rankstest.Job{Ranks: 4, Steps: 6, Delay: slowKernels, Overlap: true}, 1, []string{
			"52.0 ms a step, against 32.0 ms", "the others wait 20.0 ms a step for it."}},
		"host work outside every op": {rankstest.Job{Ranks: 2, Steps: 3, Delay: rankstest.Slow(0, rankstest.Delay{Unseen: 10 * ms})}, 0, []string{
			"Rank 0 is late: rank 1 waits 10.0 ms a step for it.", "No recorded op or annotation accounts for that."}},
		"clocks that drift by 2 ms": {rankstest.Job{Ranks: 4, Steps: 100, Delay: slowLoader, Drift: 1e-4, Jitter: ms}, 2, []string{
			"of its 400 matched collectives, and was late in 100 of 100 steps"}},
		"no steps marked": {rankstest.Job{Ranks: 3, Steps: 6, Delay: slowKernels, NoSteps: true, Anonymous: true}, 1, []string{
			"came last to 24 of its 24 matched collectives"}},
		"different steps": {rankstest.Job{Ranks: 3, Steps: 8, Delay: slowLoader, Records: func(rank, step int) bool {
			return step >= rank && step < rank+6
		}}, 2, []string{"the others wait 30.0 ms", "late in 5 of 5 steps", "Ranks 1 and 2 did not record the same steps as rank 0"}},
		"a third of the kernels lost": {rankstest.Job{Ranks: 4, Steps: 20, Delay: slowLoader, Dropped: 0.33}, 2, []string{
			"Its host is in " + rankstest.Loader + " for 32.0 ms a step, against 2.00 ms elsewhere.\n"}},
		"slow kernels, and a third lost": {rankstest.Job{Ranks: 4, Steps: 20, Delay: slowKernels, Dropped: 0.33}, 1, []string{
			"going by the events that were recorded", "Its delay has no cause that the records can show, as events seem to be missing."}},
		"late in one step of four": {rankstest.Job{Ranks: 4, Steps: 20, Delay: func(rank, step int) rankstest.Delay {
			if step%4 == 0 {
				return slowLoader(rank, step)
			}
			return rankstest.Delay{}
		}}, 2, []string{"the others wait 7.50 ms a step", "late in 5 of 20 steps"}},
		"two noisy steps": {rankstest.Job{Ranks: 4, Steps: 2, Delay: slowLoader, Jitter: 3 * ms}, 2, nil},
		"two late ranks": {rankstest.Job{Ranks: 6, Steps: 4, Delay: func(rank, _ int) rankstest.Delay {
			return rankstest.Delay{Loading: map[int]time.Duration{1: 28 * ms, 4: 30 * ms}[rank]}
		}}, 4, []string{"Ranks 1 and 4 are late on the host: the others wait 30.0 ms a step for them."}},
		"all on time": {rankstest.Job{Ranks: 4, Steps: 6}, NoRank, []string{
			"Exposed communication takes 26% of the time, and no one rank is late throughout.",
			"In 24 matched collectives, the ranks arrived together. Once all had arrived, those collectives took 12.0 ms a step."}},
		"late in turn": {rankstest.Job{Ranks: 3, Steps: 6, Delay: func(rank, step int) rankstest.Delay {
			return rankstest.Slow(step%3, rankstest.Delay{Loading: 30 * ms})(rank, step)
		}}, NoRank, []string{"the ranks waited 30.0 ms a step for the last to arrive, which was not always the same one"}},
		"one checkpoint": {rankstest.Job{Ranks: 3, Steps: 6, Delay: func(rank, step int) rankstest.Delay {
			return rankstest.Delay{Unseen: map[[2]int]time.Duration{{0, 4}: 500 * ms}[[2]int{rank, step}]}
		}}, NoRank, []string{"rank 0 came last to 1 and was waited for 500 ms in all, but by much only in ProfilerStep#4."}},
	} {
		t.Run(title, func(t *testing.T) { expect(t, open(t, c.job.Write(t)), c.late, c.words...) })
	}
}

func TestChanceSeldomBlamesARank(t *testing.T) {
	const jobs = 200
	blamed := 0
	for seed := range uint64(jobs) {
		job := rankstest.Job{Ranks: 2 + int(seed%4), Steps: 2 + int(seed%7), Jitter: 10 * ms, Seed: seed}
		if open(t, job.Write(t)).Late != NoRank {
			blamed++
		}
	}
	t.Logf("%d of %d jobs", blamed, jobs)
	if blamed > jobs/50 {
		t.Errorf("a rank is blamed in %d of %d jobs whose ranks are all alike", blamed, jobs)
	}
}

// Pairing by count would meet kernels of different collectives, and find waits where there are none.
func TestLostKernelsInventNoWait(t *testing.T) {
	for seed := range uint64(20) {
		job := rankstest.Job{Ranks: 3, Steps: 10, Delay: slowLoader, Dropped: 0.3, Seed: seed}
		for _, r := range open(t, job.Write(t)).Ranks {
			if r.Matched == 0 || (r.Number != 2 && r.CameLast > 0) || r.Waited != time.Duration(r.CameLast)*30*ms {
				t.Errorf("seed %d: %+v", seed, r)
			}
		}
	}
}

func TestRowsAgreeWithEachRanksOwnReport(t *testing.T) {
	j := open(t, rankstest.Job{Ranks: 3, Steps: 5, Delay: slowLoader, Overlap: true, Jitter: 3 * ms}.Write(t))
	for _, r := range j.Ranks {
		own, err := r.Open(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		b := own.Breakdown
		got := [...]time.Duration{r.Wall, r.Median, r.P95, r.Communication, r.Exposed}
		want := [...]time.Duration{b.Wall, b.Loop.Median, b.Loop.P95, b.Communication.Total, b.Communication.Exposed}
		if got != want || r.Steps != 5 {
			t.Errorf("rank %d: %d steps and %v, want 5 and %v", r.Number, r.Steps, got, want)
		}
	}
}

func TestProgressAndCancel(t *testing.T) {
	folder := rankstest.Job{Ranks: 4, Steps: 2}.Write(t)
	reached := 0.0
	_, err := Look(folder).OpenJob(t.Context(), Options{Progress: func(_ string, fraction float64) {
		if fraction < reached {
			t.Errorf("progress went back from %g to %g", reached, fraction)
		}
		reached = fraction
	}})
	if err != nil || math.Abs(reached-1) > 1e-9 {
		t.Errorf("reached %g: %v", reached, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Look(folder).OpenJob(ctx, Options{Progress: func(string, float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}

// Both files have five collectives in each step, but not the same five. They come from
// one machine, whose clock shows that five of the ten are in both.
func TestSampledRanksOfARealJob(t *testing.T) {
	const folder = "../../../shared/traces/public/hta_two_of_128_ranks"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the third-party traces are absent")
	}
	j := open(t, folder)
	expect(t, j, NoRank, "cannot tell whether a rank is late", "In 5 matched collectives", "among the 126 ranks")
	for i, want := range [][2]float64{{396.2, 337.0}, {379.1, 303.5}} {
		r := j.Ranks[i]
		if math.Abs(r.Communication.Seconds()*1e3-want[0]) > 0.05 || math.Abs(r.Exposed.Seconds()*1e3-want[1]) > 0.05 {
			t.Errorf("rank %d: %v and %v exposed, want %v ms", i, r.Communication, r.Exposed, want)
		}
	}
}

func TestRecipeFitsTheCause(t *testing.T) {
	loader := open(t, rankstest.Job{Ranks: 3, Steps: 3, Delay: slowLoader}.Write(t)).Recipe
	if loader == nil || !strings.Contains(loader.After, "num_workers") {
		t.Errorf("a slow loader gets %+v", loader)
	}
	slowKernels := rankstest.Slow(1, rankstest.Delay{Compute: 5 * ms})
	if j := open(t, rankstest.Job{Ranks: 3, Steps: 3, Delay: slowKernels}.Write(t)); j.Late != 1 || j.Recipe != nil {
		t.Errorf("slow kernels on rank %d get %+v", j.Late, j.Recipe)
	}
}
