package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"syncscope/app/lesson"
	"syncscope/gpu/program"
	"syncscope/gpu/result"
	"syncscope/gpu/target"
	"syncscope/gpu/trace"
	"syncscope/gpu/workload"
	"syncscope/internal/ranks"
)

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// namesWorkload reports whether an argument is something to run, not to read.
func namesWorkload(name string) bool {
	_, isLesson := lesson.ByID(name)
	return isLesson || hasExtension(name, ".toml")
}

// loadWorkload reads LESSON|FILE.toml. A workload that it returns can run.
func loadWorkload(name string) (workload.Workload, error) {
	if l, found := lesson.ByID(name); found {
		return l.Workload, nil
	} else if trace.Recognize(name, nil) {
		return workload.Workload{}, fmt.Errorf("%s is not a workload: `syncscope explain` reads traces and saved results", name)
	}
	w, err := lesson.LoadWorkload(name)
	if errors.Is(err, fs.ErrNotExist) && !hasExtension(name, ".toml") {
		return w, fmt.Errorf("%q is neither a lesson nor a file: `syncscope lessons` lists the lessons", name)
	} else if err == nil {
		_, err = program.Expand(w)
	}
	return w, inFile(name, err)
}

// loadResult reads any file that holds a timeline.
func loadResult(s *session, in ranks.Input) (*result.Result, error) {
	if in.Recorded == nil && namesWorkload(in.Path) {
		return nil, fmt.Errorf("%s is a workload, not a result: `syncscope run` runs and explains it", in.Path)
	}
	r, err := untilCancelled(s.ctx, func() (*result.Result, error) { return in.OpenTrace(s.ctx, s.opening) })
	return r, inFile(in.Path, err)
}

// opening shows how far the opening of a file has got.
func (s *session) opening(stage string, fraction float64) {
	s.progress(target.Progress{Stage: stage, Fraction: fraction})
}

// inFile names the file once in an error about it.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
