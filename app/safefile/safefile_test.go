//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oldFile(t *testing.T, mode fs.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "result.json")
	must(t, os.WriteFile(path, []byte("old"), mode))
	return path
}

// assertOnly checks the file's content, and that nothing else lies beside it.
func assertOnly(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != want || len(entries) != 1 {
		t.Errorf("the file holds %q, want %q; the folder holds %v", got, want, entries)
	}
}

func TestWriteKeepsPermissionsAndLinks(t *testing.T) {
	path := oldFile(t, 0o600)
	link := filepath.Join(t.TempDir(), "link.json")
	must(t, os.Symlink(path, link))
	must(t, Check(link))
	assertOnly(t, path, "old")
	must(t, Write(link, []byte("new")))
	assertOnly(t, path, "new")
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("permissions became %v", info.Mode())
	}
}

func TestWriteThatFailsMidwayLeavesTheOldFile(t *testing.T) {
	path := oldFile(t, 0o600)
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := Write(path, make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if want := "cannot save " + path + ": file too large"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	assertOnly(t, path, "old")
}

func TestBadDestinationsAreRefused(t *testing.T) {
	readOnly, folder := oldFile(t, 0o400), t.TempDir()
	pipe := filepath.Join(folder, "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	for path, want := range map[string]string{
		filepath.Join(folder, "missing", "a.png"): "missing does not exist: create it",
		filepath.Join(readOnly, "a.png"):          "result.json does not exist: create it",
		folder:                                    "is a folder",
		pipe:                                      "not an ordinary file",
		readOnly:                                  "file is read-only",
	} {
		for _, err := range []error{Check(path), Write(path, []byte("new"))} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		}
	}
	assertOnly(t, readOnly, "old")
}

func TestSystemErrorsSayWhatToDo(t *testing.T) {
	for cause, want := range map[syscall.Errno]string{
		syscall.ENOSPC: "free some space", syscall.EDQUOT: "free some space",
		syscall.EROFS: "out is read-only", syscall.EACCES: "out is read-only",
	} {
		err := explain("out/a.png", &fs.PathError{Op: "write", Path: "out/.a.png123", Err: cause})
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", cause, err, want)
		}
	}
}
