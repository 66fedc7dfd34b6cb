package app

import (
	"bytes"
	"path/filepath"

	"syncscope/app/filepicker"
	"syncscope/app/safefile"
	"syncscope/gpu/tomlfile"
	"syncscope/gpu/workload"
	"syncscope/widgets"
)

const cannotSave = "A workload with an error could not be opened again"

// settle calls proceed once no edit would be lost without the user's consent.
func (b *workbench) settle(proceed func()) {
	if !b.draft.Unsaved() {
		proceed()
		return
	}
	widgets.Ask(b.window.Canvas(), "Save your edits?", "The workload has changes that are not saved.",
		widgets.Answer{Label: "Discard", Act: proceed},
		widgets.Answer{Label: "Cancel"},
		widgets.Answer{Label: "Save", Act: func() { b.save(proceed) }})
}

func (b *workbench) save(onSaved func()) {
	switch {
	case b.path == "":
		b.saveAs(onSaved)
	case b.refuse(cannotSave):
	case b.fileHasMore():
		widgets.Ask(b.window.Canvas(), "Rewrite "+filepath.Base(b.path)+"?",
			"The file was written or changed outside this window. Rewriting it drops its comments, and any change made to it since you opened it.",
			widgets.Answer{Label: "Rewrite", Act: func() { b.write(b.path, onSaved) }},
			widgets.Answer{Label: "Cancel"},
			widgets.Answer{Label: "Save as…", Act: func() { b.saveAs(onSaved) }})
	default:
		b.write(b.path, onSaved)
	}
}

// fileHasMore reports whether the workload's file holds something that never reached the form.
func (b *workbench) fileHasMore() bool {
	text, err := tomlfile.Read(b.path)
	if err != nil {
		return false // writing says what is wrong
	}
	saved := b.draft.Saved()
	ours, _ := saved.MarshalText()
	held, err := workload.Parse(text)
	return err != nil || !held.Equal(saved) || bytes.Count(text, []byte("#")) > bytes.Count(ours, []byte("#"))
}

func (b *workbench) saveAs(onSaved func()) {
	if b.refuse(cannotSave) {
		return
	}
	name := filepicker.Stem(b.draft.Workload().Name) + ".toml"
	if b.path != "" {
		name = filepath.Base(b.path)
	}
	b.window.askToSave("Save the workload", name, []string{".toml"}, func(path string) { b.write(path, onSaved) })
}

func (b *workbench) write(path string, onSaved func()) {
	w := b.draft.Workload()
	data, err := w.MarshalText()
	if err == nil {
		err = safefile.Write(path, data)
	}
	if err != nil {
		b.window.fail("The workload was not saved", err)
		return
	}
	b.path = path
	b.draft.MarkSaved(w)
	b.window.note("Saved " + filepath.Base(path))
	b.window.update()
	onSaved()
}
