package target

import (
	"strings"
	"testing"

	"syncscope/gpu/profile"
	"syncscope/gpu/workload/workloadtest"
)

func TestLanesThatSplitDataGetAWarning(t *testing.T) {
	on, err := profile.Open("pcie4")
	if err != nil {
		t.Fatal(err)
	}
	const update = `op = "kernel", time = "1 ms", reads = ["w"], writes = ["w"]`
	for lanes, warned := range map[string]bool{"1": false, "2": true} {
		r, err := Simulate(workloadtest.Parse(t, "iterations = 4\nlanes = "+lanes, update), on)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(strings.Join(r.Warnings, " "), `"w" carries data`) != warned {
			t.Errorf("with %s lanes: %q", lanes, r.Warnings)
		}
	}
}
