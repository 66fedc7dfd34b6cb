package chart

import (
	"strings"
	"testing"
	"time"

	"syncscope/gpu/timeline"
	"syncscope/gpu/workload/workloadtest"
)

func TestCollectivesAndMigratedPagesAreNamed(t *testing.T) {
	r := simulate(t, slowDownload(10*time.Millisecond))
	var kernel, transfer int32
	for i := range r.Timeline.Activities {
		activity := &r.Timeline.Activities[i]
		switch activity.Kind {
		case timeline.Kernel:
			activity.Collective, kernel = true, int32(i)
		case timeline.Download:
			activity.Migration, transfer = true, int32(i)
		default:
		}
	}
	lanes := NewLanes(r)
	view := lanes.View(r.Breakdown, 300)
	wantWritten(t, layOut(t, lanes.Figure(view)), "communication")
	for _, k := range lanes.Frame(view, 800).keys(Light()) {
		if k.text == "kernel" || (k.text == "communication") != (k.color == Light().Communication) {
			t.Errorf("the legend has %+v", k)
		}
	}
	if got := lanes.describeActivity(kernel); !strings.HasPrefix(got, "Collective ran for") {
		t.Errorf("the collective is %q", got)
	}
	if got := lanes.describeActivity(transfer); !strings.HasPrefix(got, "Page migration (download) of") {
		t.Errorf("the migration is %q", got)
	}
}

func TestAPriorityAndTheRowOfPageFaultsAreNamed(t *testing.T) {
	r := simulate(t, workloadtest.Parse(t, "high_priority_streams = ['s']",
		`op = "alloc", buffer = "m", size = "1 MiB", memory = "managed"`,
		`op = "kernel", time = "1 ms", stream = "s", writes = ["m"]`, `op = "sync"`, `op = "read", buffer = "m"`))
	lanes := NewLanes(r)
	drawn := layOut(t, lanes.Figure(lanes.View(r.Breakdown, 300)))
	wantWritten(t, drawn, "stream s, high priority")
	wantWritten(t, drawn, "the CPU's page faults")
}
