package app

import (
	"context"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"syncscope/app/filepicker"
	"syncscope/app/job"
	"syncscope/app/lesson"
	"syncscope/gpu/profile"
	"syncscope/gpu/result"
	"syncscope/gpu/tomlfile"
	"syncscope/gpu/workload"
)

func (w *window) newWorkload() {
	w.edit(workload.New("", workload.NewStep(workload.Upload), workload.NewStep(workload.Kernel), workload.NewStep(workload.Download)))
}

// edit opens a workload that has no file in the Workload screen.
func (w *window) edit(unsaved workload.Workload) {
	w.workbench.settle(func() { w.workbench.load(unsaved, "", nil) })
}

func (w *window) chooseFile() {
	w.askToOpen("Open a workload or a saved result", []string{".toml", ".json"}, w.open)
}

func (w *window) askToOpen(title string, extensions []string, onChosen func(path string)) {
	filepicker.Open(w.Canvas(), filepicker.Request{Title: title, Folder: w.folder, Extensions: extensions, OnChosen: func(path string) {
		w.folder = filepath.Dir(path)
		onChosen(path)
	}})
}

func (w *window) dropped(_ fyne.Position, files []fyne.URI) {
	switch {
	case w.Canvas().Overlays().Top() != nil:
		w.note("Close the dialog, then drop the file again.")
	case len(files) == 1:
		w.open(filepath.FromSlash(files[0].Path()))
	default:
		w.tell("One file at a time", "To compare two saved results, open them in the Compare tab.")
	}
}

// open is the one way in for a file, from the dialog, a drop or the command line.
func (w *window) open(path string) {
	name := filepath.Base(path)
	w.begin("Opening "+name, name+" could not be opened", func(context.Context, job.Report) (func(), error) {
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		return w.read(path)
	})
}

// read loads a file off the window's thread, and returns what shows it.
func (w *window) read(path string) (show func(), err error) {
	start, err := tomlfile.Read(path)
	if err != nil {
		return nil, err
	}
	if result.Recognize(start) || strings.EqualFold(filepath.Ext(path), ".json") {
		r, err := loadRun(path)
		return func() { w.showSaved(r) }, err
	}
	if _, err := profile.Parse(start); err == nil {
		return func() { w.simulateWith(path) }, nil
	}
	loaded, err := lesson.LoadWorkload(path)
	if _, notWorkload := workload.Parse(start); notWorkload != nil {
		path = "" // saving the workload alone over a lesson would lose the rest
	}
	return func() { w.workbench.settle(func() { w.workbench.load(loaded, path, nil) }) }, err
}

func loadRun(path string) (*run, error) {
	r, err := result.Load(path)
	if err != nil {
		return nil, err
	}
	return newRun(r, nil, filepath.Base(path)), nil
}

func (w *window) showSaved(r *run) {
	if r.Workload != nil {
		w.workbench.settle(func() { w.workbench.load(*r.Workload, "", r) })
		return
	}
	w.turnTo(w.workbench)
	w.workbench.view.rewind()
	w.workbench.show(r)
}

// simulateWith makes a profile file the chosen target.
func (w *window) simulateWith(path string) {
	if on, err := w.targets.addProfile(path); err != nil {
		w.fail("The profile could not be used", err)
	} else {
		w.targets.choose(on)
	}
}
