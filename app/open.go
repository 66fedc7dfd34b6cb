package app

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"syncscope/app/internal/course"
	"syncscope/app/internal/exercise"
	"syncscope/app/internal/shell"
	"syncscope/app/job"
	"syncscope/app/lesson"
	"syncscope/gpu/profile"
	"syncscope/gpu/tomlfile"
	"syncscope/gpu/trace"
	"syncscope/gpu/workload"
	"syncscope/internal/ranks"
)

func (w *window) chooseFile() {
	w.AskToOpenAny("Open a workload, a lesson, a course, a trace or a saved result", append(trace.Extensions(), ".toml"))
}

// read loads a file off the window's thread, and returns what shows it.
func (w *window) read(ctx context.Context, path string, report job.Report) (show func(), err error) {
	in := ranks.Look(path)
	if in.IsJob() {
		return w.program.ReadRanks(ctx, in, report)
	}
	start, err := tomlfile.Read(path)
	if err != nil {
		return nil, err
	}
	if trace.Recognize(path, start) {
		return w.readRecording(ctx, in, report)
	}
	if tomlfile.Has(start, "curves") {
		_, err := profile.Parse(start)
		return func() { w.Targets().SimulateWith(path) }, err
	}
	if course.Is(start) || exercise.Is(start) {
		opened, err := course.Open(path)
		return func() { w.classroom.Load(path, opened) }, err
	}
	if course.IsHandIn(start) {
		return nil, errors.New("it is a hand-in: check it with `syncscope grade COURSE FILE`")
	}
	if lesson.Is(start) {
		l, err := lesson.Parse(start)
		return func() { w.lessons.Add(l) }, err
	}
	loaded, err := workload.Parse(start)
	if err != nil && !strings.EqualFold(filepath.Ext(path), ".toml") && !bytes.Contains(start, []byte("[[step]]")) {
		// The parser's advice would mislead.
		err = errors.New("it is not a workload, a lesson, a trace, a saved result or a profile")
	}
	return func() { w.workbench.Settle(func() { w.workbench.Load(loaded, path, nil) }) }, err
}

// readRecording sends a saved run to Workload, and a trace or a prediction to My program.
func (w *window) readRecording(ctx context.Context, in ranks.Input, report job.Report) (show func(), err error) {
	r, err := shell.LoadRun(ctx, in, report)
	if err != nil {
		return nil, err
	}
	if r.Workload == nil {
		return w.program.Prepare(r, in.Path), nil
	}
	return func() { w.workbench.Settle(func() { w.workbench.Load(*r.Workload, "", r) }) }, nil
}
