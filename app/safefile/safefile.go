// Package safefile writes files so that a failed write leaves the old file
// whole, with errors that say what to do.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const permissions = 0o666 // less the umask; a replaced file keeps its own

var (
	errFolder   = errors.New("it is a folder: give a file name")
	errSpecial  = errors.New("it is not an ordinary file: choose another name")
	errReadOnly = errors.New("the file is read-only: make it writable, or choose another name")
)

// Write replaces the file at path with data, completely or not at all. It
// writes through a symbolic link.
func Write(path string, data []byte) error {
	target, err := destination(path)
	if err == nil {
		err = replace(target, data)
	}
	return explain(path, err)
}

// Check returns the error that Write would, short of a full disk, and changes
// nothing. Call it before slow work whose result goes to path.
func Check(path string) error {
	target, err := destination(path)
	if err != nil {
		return explain(path, err)
	}
	probe, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target))
	if err != nil {
		return explain(path, err)
	}
	return explain(path, errors.Join(probe.Close(), os.Remove(probe.Name())))
}

// destination follows links, and refuses what a rename would replace although
// an ordinary write would not.
func destination(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil
	case err != nil:
		return "", err
	case info.IsDir():
		return "", errFolder
	case !info.Mode().IsRegular():
		return "", errSpecial
	case info.Mode().Perm()&0o222 == 0:
		return "", errReadOnly
	}
	return filepath.EvalSymlinks(path)
}

func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	folder := filepath.Dir(path)
	switch {
	case isDiskFull(err):
		return fmt.Errorf("cannot save %s: the disk is full: free some space, or save to another disk", path)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("cannot save %s: the folder %s is read-only: choose one that you can write to", path, folder)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("cannot save %s: the folder %s does not exist: create it, or choose another", path, folder)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err // its path is the temporary file's
	}
	return fmt.Errorf("cannot save %s: %w", path, err)
}
