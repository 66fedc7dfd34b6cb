//go:build linux

package record_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"syncscope/gpu/timeline"
	"syncscope/internal/ranks"
	"syncscope/internal/record"
	"syncscope/internal/record/recordtest"
)

// awaited lists the kernels that the calls at a site are linked to.
func awaited(t *testing.T, recorded *timeline.Timeline, site string) (kernels []string) {
	for _, link := range recorded.Links {
		if recorded.Steps[recorded.Calls[link.Call].Step].Site == site {
			kernels = append(kernels, recorded.Names[recorded.Activities[link.Activity].Name])
			if link.Inferred {
				t.Errorf("a link of %s is a guess", site)
			}
		}
	}
	slices.Sort(kernels)
	return kernels
}

func TestNoEdgeIsGuessed(t *testing.T) {
	b := newBench(t, recordtest.Memory)
	recorded := b.record(b.script(`
one, idle, two, other = [cuda.fake_create_stream() for _ in range(4)]
cuda.fake_launch(b"producer", 300000, one)
cuda.fake_record(1, one)
cuda.fake_launch(b"after the event", 900000, one)
cuda.fake_wait(idle, 1); cuda.fake_record(2, idle); cuda.fake_wait(two, 2)
cuda.fake_launch(b"bystander", 300000, other)
cuda.fake_launch(b"consumer", 100000, two)
cuda.fake_sync_event(1)
cuda.fake_sync_stream(two)
cuda.fake_record(1, one)
while cuda.fake_query_event(1): pass
cuda.fake_sync()
`))
	for site, want := range map[string]string{"train.py:9": "producer", "train.py:10": "consumer", "train.py:12": "after the event"} {
		if got := awaited(t, recorded, site); !slices.Equal(got, []string{want}) {
			t.Errorf("%s waited for %q, want %q", site, got, want)
		}
	}
	name := func(activity int32) string { return recorded.Names[recorded.Activities[activity].Name] }
	if joins := recorded.Joins; len(joins) != 1 || joins[0].Inferred || name(joins[0].Activity) != "consumer" || name(joins[0].After) != "producer" {
		t.Errorf("joins %+v, want the consumer after the producer", joins)
	}
	if polls := callsAt(recorded, "train.py:12", timeline.Sync); polls != 1 {
		t.Errorf("the poll is %d calls, want 1", polls)
	}
}

func TestNVTXRanges(t *testing.T) {
	b := newBench(t, recordtest.Memory)
	recorded := b.record(b.program(`
#include <nvtx3/nvToolsExt.h>
int main(void) {
	nvtxRangePushA("before CUDA");
	fake_init();
	nvtxRangeId_t whole = nvtxRangeStartA("whole");
	for (int step = 0; step < 3; step++) {
		nvtxEventAttributes_t event = {.messageType = NVTX_MESSAGE_TYPE_REGISTERED};
		event.message.registered = nvtxDomainRegisterStringA(0, "step");
		nvtxDomainRangePushEx(nvtxDomainCreateA("mine"), &event);
		nvtxRangePushW(L"model");
		fake_launch("k", 100, 0);
		nvtxRangePop();
		fake_sync();
		nvtxDomainRangePop(0);
	}
	nvtxRangeEnd(whole);
	nvtxRangePop();
}`))
	var names []string
	for _, region := range recorded.Facts.Regions {
		names = append(names, recorded.Names[region.Name])
	}
	if want := []string{"whole", "step", "model", "step", "model", "step", "model"}; !slices.Equal(names, want) {
		t.Errorf("ranges %q, want %q", names, want)
	}
}

func TestChildProcessesOpenAsOneJob(t *testing.T) {
	b := newBench(t, recordtest.Plain)
	b.script(`
for step in range(10 + int(os.environ["RANK"])):
    cuda.fake_launch(b"k", 1000, 0)
    cuda.fake_sync()
`)
	outcome := b.run(record.Request{Command: []string{"sh", "-c", "export WORLD_SIZE=2; RANK=0 python3 train.py & RANK=1 python3 train.py; wait"}})
	path := filepath.Join(b.folder, outcome.File)
	if !ranks.Look(path).IsJob() {
		t.Fatalf("not a job: %v\n%s", outcome.Unrecorded, &b.output)
	}
	job, err := ranks.Look(path).OpenJob(t.Context(), ranks.Options{})
	if err != nil || len(job.Ranks) != 2 || job.Size != 2 {
		t.Fatalf("got %+v, %v", job, err)
	}
	for _, rank := range job.Ranks {
		r, err := rank.Open(t.Context(), nil)
		if err != nil || len(r.Timeline.Activities) != 10+rank.Number {
			t.Errorf("rank %d does not have its own %d kernels: %v", rank.Number, 10+rank.Number, err)
		}
	}
}

func TestStepsOfALoopThatRunsAhead(t *testing.T) {
	b := newBench(t, recordtest.Plain)
	r := b.open(b.run(record.Request{Command: b.script(`
for step in range(12):
    time.sleep(0.02)
    cuda.fake_launch(b"k", 150000, 0)
cuda.fake_sync()`)}))
	last := r.Timeline.Activities[11]
	if scope := r.Breakdown.Scope; !strings.HasSuffix(scope.Label, "steps after warm-up") || scope.End != last.End {
		t.Errorf("the range is %q until %v, want the steps until the last kernel ends at %v", scope.Label, scope.End, last.End)
	}
}

func TestASecondPhaseIsNotLeftOutInSilence(t *testing.T) {
	b := newBench(t, recordtest.Plain)
	r := b.open(b.run(record.Request{Command: b.script(`
for step in range(10):
    cuda.fake_launch(b"train", 10000, 0)
    cuda.fake_download(4)
time.sleep(1)
cuda.fake_launch(b"evaluate", 100, 0); cuda.fake_sync()`)}))
	if warnings := strings.Join(r.Warnings, " "); !strings.Contains(warnings, "went on using the GPU") {
		t.Errorf("the warnings are %q", warnings)
	}
}
