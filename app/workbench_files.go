package app

import (
	"path/filepath"

	"syncscope/app/filepicker"
	"syncscope/app/safefile"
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
	if b.path == "" {
		b.saveAs(onSaved)
	} else if !b.refuse(cannotSave) {
		b.write(b.path, onSaved)
	}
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
