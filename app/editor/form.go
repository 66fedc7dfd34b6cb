package editor

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"syncscope/app/draft"
	"syncscope/gpu/workload"
	"syncscope/widgets"
)

// form is the inputs of the open card: one step's, or the workload's own.
type form struct {
	step     int
	window   func() fyne.Canvas // nil until the editor is on screen
	rows     []*row
	unfolded bool
	more     *widgets.Button
	up, down *widgets.Button
	content  *fyne.Container
}

func (e *Editor) newForm(step int) *form {
	f := &form{step: step, window: e.window, content: widgets.Column(6)}
	add := func(field workload.Field, in input) {
		r := e.newRow(draft.Place{Step: step, Field: field}, in)
		f.rows = append(f.rows, r)
		f.content.Objects = append(f.content.Objects, r.content)
	}
	if step == workload.WholeWorkload {
		for _, field := range workload.Fields() {
			add(field, workloadInput(field))
		}
		f.content = container.NewStack(widgets.NewBox(widgets.ColorSurface, theme.ColorNamePrimary, 8), widgets.Inset(12, 12, f.content))
		return f
	}
	op := e.draft.Workload().Steps[step].Op
	for _, field := range op.Fields() {
		add(field, stepInput(op, field))
	}
	f.more = widgets.NewButton("More options", func() { f.unfolded = !f.unfolded; e.update() })
	f.more.Importance = widget.LowImportance
	f.up = widgets.NewIconButton(theme.MoveUpIcon(), "Move the step up", func() { e.Move(-1) })
	f.down = widgets.NewIconButton(theme.MoveDownIcon(), "Move the step down", func() { e.Move(1) })
	f.content.Add(widgets.Inset(-2, -theme.InnerPadding(), widgets.Row(0, 1, f.more, widgets.Gap(0, 0), f.up, f.down,
		widgets.NewIconButton(theme.ContentCopyIcon(), "Duplicate the step", e.Duplicate),
		widgets.NewIconButton(theme.DeleteIcon(), "Delete the step", e.Delete))))
	return f
}

func (f *form) update(d *draft.Draft, problems workload.Problems) {
	steps := d.Workload().Steps
	for _, r := range f.rows {
		fault := faultAt(problems, r.at)
		r.update(d, fault)
		if f.step == workload.WholeWorkload {
			continue
		}
		step := steps[f.step]
		wanted := applies(step, r.at.Field) && (f.unfolded || !rare(step.Op, r.at.Field))
		// A rare field stays on show while the user empties it.
		widgets.SetVisible(r.content, wanted || fault != "" || d.Text(r.at) != "" || f.focused() == r.at.Field)
	}
	if f.step != workload.WholeWorkload {
		f.more.SetText(map[bool]string{false: "More options", true: "Fewer options"}[f.unfolded])
		widgets.SetEnabled(f.up, f.step > 0)
		widgets.SetEnabled(f.down, f.step < len(steps)-1)
	}
}

// reload shows values that changed without being typed.
func (f *form) reload(d *draft.Draft) {
	for _, r := range f.rows {
		if r.entry != nil {
			r.entry.Put(d.Text(r.at))
		}
	}
}

func (f *form) focus(field workload.Field) {
	for _, r := range f.rows {
		if window := f.window(); window != nil && r.at.Field == field && r.entry != nil {
			window.Focus(r.entry)
		}
	}
}

func faultAt(problems workload.Problems, at draft.Place) string {
	for _, problem := range problems {
		if problem.Step == at.Step && problem.Field == at.Field {
			return problem.Message
		}
	}
	return ""
}

// focused is the field that has the keyboard, if any.
func (f *form) focused() workload.Field {
	for _, r := range f.rows {
		if window := f.window(); window != nil && r.entry != nil && window.Focused() == r.entry {
			return r.at.Field
		}
	}
	return ""
}
