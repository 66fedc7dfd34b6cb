package results

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"syncscope/app/export"
	"syncscope/app/internal/shell"
	"syncscope/app/job"
	"syncscope/gpu/experiment"
	"syncscope/gpu/trace"
	"syncscope/internal/ranks"
	"syncscope/widgets"
	"syncscope/widgets/chart"
)

// compareTab shows two runs on one axis.
type compareTab struct {
	view                   *View
	before, after          *shell.Run
	offered                []*shell.Run
	compared               *experiment.Comparison // the last one made
	comparing              *job.Latest
	first, second          *widgets.Choice
	figure                 *widgets.Figure
	verdict, hint, warning *widgets.Text
	adopt                  *widgets.Button
	layout                 fyne.CanvasObject

	preface  *fyne.Container // about one pair of runs, and shown only with those
	prefaced [2]*shell.Run
}

func newCompareTab(v *View) *compareTab {
	t := &compareTab{view: v, figure: widgets.NewFigure(v.window.Tips(), nil), comparing: v.window.NewLatest()}
	t.first, t.second = t.newList(&t.before), t.newList(&t.after)
	t.verdict = widgets.NewParagraph(widgets.Title, "")
	t.hint = widgets.NewParagraph(widgets.Muted, "")
	t.warning = widgets.NewParagraph(widgets.Alert, "")
	t.adopt = widgets.NewButton("Use this workload", func() { v.window.Adopt(t.after) })
	labelled := func(label string, list *widgets.Choice) fyne.CanvasObject {
		return widgets.Row(8, 1, widgets.NewLabel(widgets.Muted, label), list, widgets.Gap(0, 0))
	}
	lists := container.NewGridWithColumns(2, labelled("Before", t.first), labelled("After", t.second))
	t.preface = widgets.Column(0)
	t.layout = widgets.Column(12,
		t.preface,
		widgets.Inset(2, 0, widgets.Row(0, 0, lists, t.adopt)),
		widgets.Selectable(widgets.Column(2, t.verdict, t.hint, t.warning)),
		t.figure)
	return t
}

// newList returns a list of runs that ends in an entry to open one from disk.
func (t *compareTab) newList(side **shell.Run) *widgets.Choice {
	w := t.view.window
	take := func(r *shell.Run) {
		w.History().Add(r)
		*side = r
		t.view.turnTo(t)
	}
	list := widgets.NewChoice(func(index int) {
		if index < len(t.offered) {
			take(t.offered[index])
			return
		}
		t.view.Refresh()
		w.AskToOpen("Compare a saved result or a trace", trace.Extensions(), func(path string) {
			name := filepath.Base(path)
			failure := name + " could not be opened"
			w.Begin("Opening "+name, failure, func(ctx context.Context, report job.Report) (func(), error) {
				r, err := shell.LoadRun(ctx, ranks.Input{Path: path}, report)
				return func() { take(r) }, err
			})
		})
	})
	list.PlaceHolder = "Choose a run"
	return list
}

// CompareWith turns to the comparison of an earlier run with the one on show, under a preface unless that is nil.
func (v *View) CompareWith(before *shell.Run, preface fyne.CanvasObject) {
	t := v.compare
	t.before, t.after = before, v.shown
	t.prefaced, t.preface.Objects = [2]*shell.Run{before, v.shown}, nil
	if preface != nil {
		t.preface.Add(preface)
	}
	v.turnTo(t)
}

func (t *compareTab) content() fyne.CanvasObject { return t.layout }

func (t *compareTab) update() {
	t.offer()
	widgets.SetVisible(t.preface, len(t.preface.Objects) > 0 && t.prefaced == [2]*shell.Run{t.before, t.after})
	ready := t.before != nil && t.after != nil
	widgets.SetEnabled(t.adopt, ready && t.after.Workload != nil)
	ofProgram := t.view.shown.Workload == nil
	widgets.SetVisible(t.adopt, !ofProgram || (ready && t.after.Workload != nil))
	switch {
	case !ready && ofProgram:
		t.say("", "Choose two runs to see them on one axis: this one, and a recording or a trace from before "+
			"or after a change. Each list ends in an entry that opens a file.", "")
	case !ready:
		t.say("", "Choose two runs to see them on one axis, or press a finding's Try button in Summary. "+
			"Every run that you ask for is in these lists.", "")
	case t.isCompared():
		t.draw(*t.compared)
	case t.before.Source().Traced() && t.after.Source().Traced():
		t.compareTraces()
	default:
		t.compared = new(experiment.Compare(t.before.Result, t.after.Result))
		t.draw(*t.compared)
	}
}

func (t *compareTab) isCompared() bool {
	return t.compared != nil && t.compared.Before == t.before.Result && t.compared.After == t.after.Result
}

// compareTraces works off the window's thread, as it goes through every call of both.
func (t *compareTab) compareTraces() {
	before, after := t.before.Result, t.after.Result
	t.figure.SetFigure(chart.Stack(0))
	t.say("", "Comparing the steps…", "")
	t.comparing.Start(func(context.Context, job.Report) (func(), error) {
		both := experiment.Compare(before, after)
		return func() {
			t.compared = &both
			t.view.Refresh()
		}, nil
	}, func(err error) { t.say("", "", "The traces could not be compared: "+err.Error()) })
}

func (t *compareTab) draw(both experiment.Comparison) {
	const mostRows = 20
	before, after := both.Before.Source(), both.After.Source()
	figures := []chart.Figure{chart.Badge(before)}
	if before.Origin != after.Origin || before.Caption() != after.Caption() {
		figures = []chart.Figure{chart.Badge(before, "before"), chart.Badge(after, "after")}
	}
	figures = append(figures, chart.SmallPrint(before), chart.SmallPrint(after),
		chart.Comparison(both), chart.Differences(both, mostRows))
	t.figure.SetFigure(chart.Stack(8, figures...))
	t.say(both.Headline, both.Typeset.Of(both.Detail), both.Warning)
}

func (t *compareTab) say(verdict, hint, warning string) {
	t.verdict.SetOrHide(verdict)
	t.hint.SetOrHide(hint)
	t.warning.SetOrHide(strings.TrimSpace(t.staleness() + " " + warning))
}

func (t *compareTab) staleness() string {
	onShow := t.view.shown.Workload
	isOnShow := func(r *shell.Run) bool { return r.Workload != nil && r.Workload.Equal(*onShow) }
	if onShow == nil || t.before == nil || t.after == nil || isOnShow(t.before) || isOnShow(t.after) {
		return ""
	}
	return "Neither run is of the workload that is open now."
}

func (t *compareTab) offer() {
	history := t.view.window.History()
	t.offered = nil
	var labels []string
	add := func(r *shell.Run, place string) {
		if r != nil && !slices.Contains(t.offered, r) {
			t.offered, labels = append(t.offered, r), append(labels, history.Describe(r, place))
		}
	}
	add(t.view.shown, "On show")
	for _, r := range slices.Backward(history.Runs()) {
		add(r, "")
	}
	add(t.before, "Earlier A")
	add(t.after, "Earlier B")
	labels = append(labels, "A saved result or a trace…")
	t.first.Offer(labels, slices.Index(t.offered, t.before))
	t.second.Offer(labels, slices.Index(t.offered, t.after))
}

func (t *compareTab) document() (export.Subject, func() export.Document) {
	if t.before == nil || t.after == nil {
		return "", nil
	}
	before, after := t.before.Result, t.after.Result
	return export.OfComparison, func() export.Document { return export.Comparison(experiment.Compare(before, after)) }
}
