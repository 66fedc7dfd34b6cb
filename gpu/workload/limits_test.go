package workload_test

import (
	"strings"
	"testing"

	"syncscope/gpu/workload"
	"syncscope/gpu/workload/workloadtest"
)

func TestEveryWayPastTheRunTimeIsRefused(t *testing.T) {
	for _, step := range []string{
		`op = "kernel", time = "500 s", count = 1000, share = 0.001`,
		`op = "download", size = "10 GB", memory = "fresh", count = 1000`,
		`op = "upload", size = "10 GB", memory = "pin-each-time", count = 1000`,
		`op = "alloc", buffer = "b", size = "200 GB", memory = "pinned", count = 100`,
	} {
		if _, err := workload.Parse([]byte("step = [{" + step + "}]")); err == nil || !strings.Contains(err.Error(), "10 minutes") {
			t.Errorf("%s: got %v", step, err)
		}
	}
}

func TestMistypedStreamsAreWarnedOf(t *testing.T) {
	const kernel = `op = "kernel", time = "1 ms", stream = "compute"`
	got := workloadtest.Parse(t, `blocking_streams = ["compute", "kompute"]`, kernel, `op = "sync", stream = "comptue"`).Warnings()
	if len(got) != 2 || !strings.Contains(got[0], `"comptue"`) || !strings.Contains(got[1], `"kompute"`) {
		t.Errorf("got %q", got)
	}
	if got := workloadtest.Parse(t, "", kernel, `op = "sync", stream = "compute"`, `op = "sync", stream = "default"`).Warnings(); got != nil {
		t.Errorf("got %q", got)
	}
}
