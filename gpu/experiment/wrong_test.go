package experiment_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"syncscope/gpu/experiment"
	"syncscope/gpu/result"
	"syncscope/gpu/units"
	"syncscope/gpu/workload"
	"syncscope/gpu/workload/workloadtest"
)

// readBack reads a download on the host, and then works. Without blocking that is a race, and quicker.
func readBack(async bool, work time.Duration) workload.Workload {
	return workload.New("read back",
		workload.Step{Op: workload.Kernel, Time: 10 * time.Millisecond},
		workload.Step{Op: workload.Download, Size: units.Size{Bytes: 1e6}, Memory: workload.Pinned, Buffer: "out", Async: async},
		workload.Step{Op: workload.Read, Buffer: "out"},
		workload.Step{Op: workload.Host, Time: work})
}

func TestARunWithARaceWinsNoComparison(t *testing.T) {
	const short, long = 10 * time.Millisecond, 50 * time.Millisecond
	sound, racing, slowRacing := simulate(t, readBack(false, short)), simulate(t, readBack(true, short)), simulate(t, readBack(true, long))
	for _, test := range []struct {
		before, after *result.Result
		outcome       experiment.Outcome
		headline      string
	}{
		{sound, racing, experiment.WrongResult, "The data can now be wrong."},
		{racing, sound, experiment.WrongResult, "The data is now right."},
		{slowRacing, racing, experiment.WrongResult, "The data can still be wrong."},
		{sound, slowRacing, experiment.Slower, "The data can now be wrong."},
		{slowRacing, sound, experiment.Faster, "The data is now right."},
	} {
		c := experiment.Compare(test.before, test.after)
		praised := c.Outcome == experiment.WrongResult && strings.Contains(c.Detail, "as fast:")
		if c.Outcome != test.outcome || c.Headline != test.headline || praised {
			t.Errorf("%s: %s %s; want %s: %s", c.Outcome, c.Headline, c.Detail, test.outcome, test.headline)
		}
	}
}

func TestARunWithARaceWinsNoSweep(t *testing.T) {
	sweep := func(async bool, v experiment.Variation) *experiment.Sweep {
		s, err := v.Run(t.Context(), readBack(async, 10*time.Millisecond),
			func(_ context.Context, w workload.Workload) (*result.Result, error) { return simulate(t, w), nil })
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	times := experiment.Variation{Field: workload.FieldTime, Values: []string{"2ms", "1ms"}}
	if s := sweep(false, times); s.Outcome != "" || s.Fastest != "1ms" {
		t.Errorf("with no race: %q, at %q", s.Outcome, s.Fastest)
	}
	if s := sweep(true, times); s.Outcome != experiment.WrongResult || s.Fastest != "" {
		t.Errorf("with a race in each: %q, at %q", s.Outcome, s.Fastest)
	}
	s := sweep(false, experiment.Variation{Step: 1, Field: workload.FieldBlocking, Values: []string{"false", "true"}})
	if s.Outcome != experiment.WrongResult || s.Fastest != "true" || !strings.Contains(s.Headline, "blocking at false, the run has a race") {
		t.Errorf("with a race in the quicker: %q, at %q: %s", s.Outcome, s.Fastest, s.Headline)
	}
}

// training overlaps its steps on more lanes, which is wrong if each step updates the weights.
func training(t *testing.T, lanes, writes string) workload.Workload {
	t.Helper()
	return workloadtest.Parse(t, "iterations = 8\nlanes = "+lanes,
		`op = "kernel", time = "1 ms", share = 0.4, stream = "s", reads = ["w"], writes = "`+writes+`"`)
}

func TestLanesThatSplitDataWinNoComparison(t *testing.T) {
	const differ = "The two do not compute the same."
	one, two := workloadtest.Simulate(t, training(t, "1", "w")), workloadtest.Simulate(t, training(t, "2", "w"))
	for _, c := range []experiment.Comparison{experiment.Compare(one, two), experiment.Compare(two, one)} {
		if c.Outcome != experiment.WrongResult || c.Headline != differ || !strings.Contains(c.Detail, `"w" carries`) {
			t.Errorf("%s: %s %s", c.Outcome, c.Headline, c.Detail)
		}
	}
	one, two = workloadtest.Simulate(t, training(t, "1", "y")), workloadtest.Simulate(t, training(t, "2", "y"))
	if c := experiment.Compare(one, two); c.Outcome != experiment.Faster {
		t.Errorf("with independent iterations, %s: %s", c.Outcome, c.Headline)
	}
}

func TestASweepOfLanesDoesNotSplitData(t *testing.T) {
	lanes := experiment.Variation{Step: workload.WholeWorkload, Field: workload.FieldLanes, Values: []string{"1", "2"}}
	if _, err := lanes.Workloads(training(t, "1", "w")); err == nil || !strings.Contains(err.Error(), `"w" carries`) {
		t.Errorf("got %v", err)
	}
	if _, err := lanes.Workloads(training(t, "1", "y")); err != nil {
		t.Error(err)
	}
}

func TestARaceThatIsNoLongerDeclaredIsNotCalledMended(t *testing.T) {
	const first, second = `op = "kernel", time = "1 ms", stream = "a"`, `op = "kernel", time = "1 ms", stream = "b"`
	racing := simulate(t, workloadtest.Parse(t, "", first+`, writes = ["x"]`, second+`, reads = ["x"]`))
	silent := simulate(t, workloadtest.Parse(t, "", first, second))
	if got := experiment.Compare(racing, silent).Headline; got != "Cannot tell whether the data is now right." {
		t.Errorf("got %q", got)
	}
}

func TestABlankValueOfASweepHasAName(t *testing.T) {
	v := experiment.Variation{Step: workload.WholeWorkload, Field: workload.FieldSharedStreams}
	v.Values = []string{"", "s"}
	s, err := v.Run(t.Context(), training(t, "2", "y"),
		func(_ context.Context, w workload.Workload) (*result.Result, error) { return simulate(t, w), nil })
	if err != nil || !strings.Contains(s.Headline, "from (blank) to s") {
		t.Errorf("got %+v, %v", s, err)
	}
}
