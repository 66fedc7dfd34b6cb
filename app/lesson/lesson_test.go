package lesson

import (
	"slices"
	"testing"

	"syncscope/assets"
	"syncscope/gpu/profile"
	"syncscope/gpu/target"
)

func simulate(t *testing.T, l Lesson, profileName string) (runs Runs) {
	t.Helper()
	on, err := profile.Open(profileName)
	if err == nil {
		runs.Main, err = target.Simulate(l.Workload, on)
	}
	if err == nil {
		runs.Fixed, err = target.Simulate(l.Fix.Workload, on)
	}
	if err != nil {
		t.Fatalf("%s: %v", l.ID, err)
	}
	return runs
}

func TestEveryFileIsListed(t *testing.T) {
	files, err := assets.Lessons.ReadDir("lessons")
	if err != nil || len(files) != len(IDs()) {
		t.Errorf("%d files for %d ids (%v)", len(files), len(IDs()), err)
	}
	for i, l := range All() {
		if l.ID != IDs()[i] || l.Workload.Name != l.Title {
			t.Errorf("%s has the id %q and a workload named %q", IDs()[i], l.ID, l.Workload.Name)
		}
	}
}

func TestAnswersHoldInTheSimulator(t *testing.T) {
	for _, l := range All() {
		for _, name := range profile.Names() {
			for _, failure := range l.Failures(simulate(t, l, name)) {
				t.Errorf("%s on %s: %s", l.ID, name, failure)
			}
		}
	}
}

func TestEveryStepHasItsLineInOrder(t *testing.T) {
	for _, l := range All() {
		for _, lines := range [][]int{l.Code.StepLines(l.Workload), l.Fix.Code.StepLines(l.Fix.Workload)} {
			if slices.Contains(lines, NoLine) || !slices.IsSorted(lines) {
				t.Errorf("%s: the steps are on lines %v", l.ID, lines)
			}
		}
	}
}

func TestByID(t *testing.T) {
	for id, want := range map[string]string{"slow-cpu": "slow-cpu", "Slow_CPU": "slow-cpu", "slow cpu": "slow-cpu", "slow": "", "": ""} {
		if l, found := ByID(id); l.ID != want || found != (want != "") {
			t.Errorf("ByID(%q) = %q, %v", id, l.ID, found)
		}
	}
}
