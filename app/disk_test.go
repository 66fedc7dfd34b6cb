//go:build linux

package app

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"fyne.io/fyne/v2"
)

// ownDisk mounts a small disk that only this test can see. That takes a process
// of its own, so the first call runs the test again there, and returns no folder.
func ownDisk(t *testing.T) (folder string) {
	const variable = "SYNCSCOPE_TEST_DISK"
	if folder = os.Getenv(variable); folder != "" {
		if err := syscall.Mount("tmpfs", folder, "tmpfs", 0, "size=64k"); err != nil {
			t.Skip("no disk can be mounted here: ", err)
		}
		return folder
	}
	again := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), variable+"="+t.TempDir())
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := again.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		t.Fatalf("%s", output)
	} else if err != nil || strings.Contains(string(output), "--- SKIP") {
		t.Skipf("this system gives a test no disk of its own: %v\n%s", err, output)
	}
	return ""
}

func TestAFullOrReadOnlyDiskLosesNothing(t *testing.T) {
	disk := ownDisk(t)
	if disk == "" {
		return
	}
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	path, filler := filepath.Join(disk, "work.toml"), filepath.Join(disk, "filler")
	must(os.WriteFile(path, []byte(oneKernel), 0o600))
	s := sitWith(t, &machine{}, "", path)
	s.setField(0, "Time", "4 ms")
	refused := func(advice string) {
		t.Helper()
		s.key(control, fyne.KeyS)
		s.expect(advice)
		s.press("OK")
		if old, err := os.ReadFile(path); string(old) != oneKernel || !strings.HasPrefix(s.Title(), "*") {
			t.Fatalf("the file holds %q (%v), and the title is %q", old, err, s.Title())
		}
	}

	if err := os.WriteFile(filler, make([]byte, 1<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk gave %v", err)
	}
	refused("the disk is full: free some space")
	must(os.Remove(filler))
	must(syscall.Mount("", disk, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	refused("is read-only: choose one that you can write to")
	must(syscall.Mount("", disk, "", syscall.MS_REMOUNT, ""))

	s.key(control, fyne.KeyS)
	entries, _ := os.ReadDir(disk)
	if saved, err := os.ReadFile(path); !strings.Contains(string(saved), "4 ms") || len(entries) != 1 {
		t.Errorf("the file holds %q (%v), among %v", saved, err, entries)
	}
}
