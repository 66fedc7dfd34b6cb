package fix_test

import (
	"strings"
	"testing"

	"syncscope/gpu/workload/workloadtest"
	"syncscope/internal/fix"
)

func TestNoFixFeedsALoopItsOldData(t *testing.T) {
	decoding := workloadtest.Parse(t, "iterations = 20", `op = "upload", size = 8, buffer = "token", writes = ["x"]`,
		`op = "kernel", time = "1 ms", reads = ["x"], writes = ["y"]`,
		`op = "download", size = 8, buffer = "token", reads = ["y"]`)
	for _, each := range []fix.Fix{fix.ReadLess, fix.Pipeline} {
		if _, err := fix.Apply(decoding, each, []int32{2}); err == nil || !strings.Contains(err.Error(), `"token"`) {
			t.Errorf("%s: %v", each, err)
		}
	}
}

func TestReadingLessGathersInALargerBufferAndReadsItOnce(t *testing.T) {
	logging := workloadtest.Parse(t, "iterations = 20", `op = "alloc", buffer = "loss", size = 4`,
		`op = "kernel", time = "1 ms", writes = ["loss"]`, `op = "download", size = 4, buffer = "h", reads = ["loss"]`,
		`op = "read", buffer = "h"`, `op = "free", buffer = "loss"`)
	fixed, err := fix.Apply(logging, fix.ReadLess, []int32{2})
	if err != nil {
		t.Fatal(err)
	}
	if steps := fixed.Workload.Steps; steps[0].Size.Bytes != 40 || steps[2].Every != 10 || steps[3].Every != 10 {
		t.Errorf("got %+v", steps)
	}
}

func TestABatchFitsItsBufferAndJoinsNoChain(t *testing.T) {
	w := workloadtest.Parse(t, "", `op = "alloc", buffer = "b", size = 8`,
		`op = "copy", size = 8, count = 10, reads = ["a"], writes = ["b"]`,
		`op = "copy", size = 8, reads = ["b"], writes = ["c"]`)
	fixed, err := fix.Apply(w, fix.BatchCopies, nil)
	if err != nil {
		t.Fatal(err)
	}
	if steps := fixed.Workload.Steps; len(steps) != 3 || steps[0].Size.Bytes != 80 {
		t.Errorf("got %+v", steps)
	}
}

func TestHalvedBuffersStillHoldTheSmallestCopies(t *testing.T) {
	w := workloadtest.Parse(t, "", `op = "alloc", buffer = "x", size = 8`, `op = "upload", size = 6, writes = ["x"]`,
		`op = "kernel", time = "1 ms"`)
	if _, err := fix.Apply(w, fix.HalveWork, nil); err != nil {
		t.Error(err)
	}
}
