package gate_test

import (
	"testing"

	"syncscope/gpu/experiment"
	"syncscope/gpu/workload/workloadtest"
	"syncscope/internal/gate"
)

func TestARunThatGainsARaceMissesTheGate(t *testing.T) {
	const (
		fill = `op = "kernel", time = "1 ms", share = 0.5, stream = "a", writes = ["x"]`
		use  = `op = "kernel", time = "1 ms", share = 0.5, stream = "b", reads = ["x"]`
	)
	sound := workloadtest.Simulate(t, workloadtest.Parse(t, "", fill, `op = "sync"`, use))
	racing := workloadtest.Simulate(t, workloadtest.Parse(t, "", fill, use))
	if got := gate.MaxSlowdown(experiment.Compare(sound, racing), 0.05); got.Status != gate.Missed {
		t.Errorf("a new race: %+v", got)
	}
	if got := gate.MaxSlowdown(experiment.Compare(racing, racing), 0.05); got.Status != gate.Passed {
		t.Errorf("a race that both have: %+v", got)
	}
}

func TestLanesThatSplitDataMissTheGate(t *testing.T) {
	const update = `op = "kernel", time = "1 ms", reads = ["w"], writes = ["w"]`
	one := workloadtest.Simulate(t, workloadtest.Parse(t, "iterations = 4", update))
	two := workloadtest.Simulate(t, workloadtest.Parse(t, "iterations = 4\nlanes = 2", update))
	if got := gate.MaxSlowdown(experiment.Compare(one, two), 0.05); got.Status != gate.Missed {
		t.Errorf("more lanes: %+v", got)
	}
	if got := gate.MaxSlowdown(experiment.Compare(two, one), 0.05); got.Status != gate.Passed {
		t.Errorf("fewer lanes: %+v", got)
	}
}
