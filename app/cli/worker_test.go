//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"syncscope/gpu/target"
)

// withBrokenWorker puts a shell script in the worker's place, and returns its folder.
func withBrokenWorker(t *testing.T, script string) string {
	folder := withoutWorker(t)
	writeFile(t, filepath.Join(folder, target.WorkerName), "#!/bin/sh\n"+script+"\n")
	return folder
}

func TestBadOutputIsRefusedBeforeTheWorkerStarts(t *testing.T) {
	folder := withBrokenWorker(t, `: >"$0.started"`)
	for _, command := range []string{"run slow-cpu", "compare slow-cpu slow-upload", "sweep slow-cpu count 1 2", "calibrate -o mine.toml"} {
		t.Chdir(folder)
		refuse(t, "end the name with .png", strings.Fields(command+" -o good.png -o bad.gif")...)
		refuse(t, "does not exist", strings.Fields(command+" -o missing/figure.png")...)
	}
	if entries, err := os.ReadDir(folder); err != nil || len(entries) != 1 {
		t.Errorf("the worker started or a file was written: %v (%v)", entries, err)
	}
}

func TestCrashedWorkerLeavesTheOldFile(t *testing.T) {
	old := writeFile(t, filepath.Join(withBrokenWorker(t, "echo out of luck >&2; exit 3"), "old.json"), "old")
	refuse(t, "out of luck", "run", "slow-cpu", "--on", "gpu", "-o", old)
	if data, err := os.ReadFile(old); string(data) != "old" {
		t.Errorf("the old file holds %q (%v)", data, err)
	}
}

func TestInterruptCancels(t *testing.T) {
	withBrokenWorker(t, "kill -INT $PPID; while read -r _; do :; done")
	for _, command := range []string{"run slow-cpu --on gpu", "run slow-cpu", "devices"} {
		if got, want := call(strings.Fields(command)...), (outcome{exitCancelled, "", "syncscope: cancelled\n"}); got != want {
			t.Errorf("%s: got %+v, want %+v", command, got, want)
		}
	}
}
