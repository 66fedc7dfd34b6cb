package lesson

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"syncscope/assets"
	"syncscope/gpu/program"
)

func TestEveryFileIsListedAndRuns(t *testing.T) {
	files, err := assets.Lessons.ReadDir("lessons")
	if err != nil || len(files) != len(IDs()) {
		t.Errorf("%d files for %d ids (%v)", len(files), len(IDs()), err)
	}
	for i, l := range All() {
		if l.ID != IDs()[i] || l.Workload.Name != l.Title {
			t.Errorf("%s has the id %q and a workload named %q", IDs()[i], l.ID, l.Workload.Name)
		}
		if _, err := program.Expand(l.Workload); err != nil {
			t.Errorf("%s: %v", l.ID, err)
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

func TestLoadWorkload(t *testing.T) {
	const steps = "[[workload.step]]\nop = 'sync'\n"
	for text, want := range map[string]string{
		"name = 'Plain'\n[[step]]\nop = 'sync'":           "Plain",
		"id = 'a'\ntitle = 'Why?'\n" + steps:              "Why?",
		"title = 'Why?'\n" + steps:                        "id: is missing",
		"id = 'a'\n" + steps:                              "title: is missing",
		"format = 2\n" + steps:                            "update SyncScope",
		"id = 'a'\ntitle = 'b'\n" + steps + "size = 4":    "step 1 (sync), size: unknown key",
		"id = 'a'\ntitle = 'b'\n[workload]\nformat = 2\n": "update SyncScope",
	} {
		path := filepath.Join(t.TempDir(), "file.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		w, err := LoadWorkload(path)
		got := w.Name
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
	}
}
