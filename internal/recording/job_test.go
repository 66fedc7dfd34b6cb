package recording_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"syncscope/internal/ranks"
	"syncscope/internal/recording"
)

// lookAndRemove leaves no file that could be decoded a second time.
func lookAndRemove(t *testing.T, content []byte) ranks.Input {
	t.Helper()
	path := filepath.Join(t.TempDir(), "job.syncscope")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	in := ranks.Look(path)
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	return in
}

func TestAJobIsDecodedOnce(t *testing.T) {
	in := lookAndRemove(t, recording.SampleJob(40, 40, 40))
	job, err := in.OpenJob(t.Context(), ranks.Options{})
	if err != nil || len(job.Ranks) != 3 {
		t.Fatalf("got %+v, %v", job, err)
	}
	for _, rank := range job.Ranks {
		if r, err := rank.Open(t.Context(), nil); err != nil || r.Timeline.Facts.Rank.Number != rank.Number {
			t.Errorf("rank %d did not open: %v", rank.Number, err)
		}
	}
}

func TestRanksThatLeftTheGPUAloneMakeNoJob(t *testing.T) {
	in := lookAndRemove(t, recording.SampleJob(40, 0))
	if r, err := in.OpenTrace(t.Context(), nil); in.IsJob() || err != nil || len(r.Timeline.Activities) != 80 {
		t.Errorf("a job: %v; opening it alone: %v", in.IsJob(), err)
	}
}

func TestTheMiddleOfAJobNamesTheSameRank(t *testing.T) {
	in := lookAndRemove(t, recording.SampleJob(200, 200, 200))
	for _, steps := range []int{200, 77, 40} {
		part := ranks.Input{Path: in.Path, Recorded: in.Recorded.Middle(3 * 3 * steps)}
		job, err := part.OpenJob(t.Context(), ranks.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(job.Headline, "Rank 1 is late") || !strings.Contains(job.Headline, "5.00 ms a step") {
			t.Errorf("%d steps: %s", steps, job.Headline)
		}
		if got := job.Ranks[1].Steps; got > steps || got < steps-3 || len(job.Warnings) > 0 {
			t.Errorf("%d of %d steps, with the warnings %v", got, steps, job.Warnings)
		}
	}
}

func TestTheMiddleOfAJobLosesNoRank(t *testing.T) {
	in := lookAndRemove(t, recording.SampleJob(200, 10, 200))
	if got := in.Recorded.Middle(300).Ranks(); len(got) != 3 {
		t.Errorf("it has the ranks %v", got)
	}
}

// BenchmarkJob opens a real program, with its deep stacks, as many ranks. The time should grow in step with them.
func BenchmarkJob(b *testing.B) {
	content := unpacked(b, "workers")
	for _, count := range []int{4, 32} {
		b.Run(fmt.Sprint("ranks=", count), func(b *testing.B) {
			for b.Loop() {
				recorded, err := recording.Read(bytes.NewReader(content))
				if err != nil {
					b.Fatal(err)
				}
				recorded.MakeJob(count)
				if _, err := (ranks.Input{Recorded: recorded}).OpenJob(b.Context(), ranks.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
