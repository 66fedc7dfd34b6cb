package app

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"syncscope/app/settings"
	"syncscope/gpu/estimate"
	"syncscope/widgets"
	"syncscope/widgets/chart"
)

// numbersScreen is My numbers: the user's timed lines beside what they most likely measured.
type numbersScreen struct {
	window   *window
	lines    []*timedLine
	estimate estimate.Estimate // the last that the form gave

	kept  *settings.Numbers
	saved []estimate.Typed // the lines that the screen would start with

	badgedPage
	cards            *fyne.Container
	add, open, copy  *widgets.Button
	summary, confirm *widgets.Figure
	expectation      *widgets.Text
	form             *widgets.Page
	layout           fyne.CanvasObject
}

func exampleLines() []estimate.Typed {
	return []estimate.Typed{{Code: "out = net(image)", Timer: "11 ms"}, {Code: "boxes = out.cpu()", Timer: "90 ms", Tensor: "[85200, 4] float32"}}
}

func newNumbersScreen(w *window) *numbersScreen {
	s := &numbersScreen{
		window: w, cards: widgets.Column(8),
		summary: widgets.NewFigure(w.tips, nil), confirm: widgets.NewFigure(w.tips, nil),
		expectation: widgets.NewParagraph(widgets.Body, ""),
	}
	s.add = widgets.NewButton("+ Add a line", s.addLine)
	s.open, s.copy = widgets.NewPrimaryButton("Open as a workload", s.openWorkload), widgets.NewButton("Copy the snippet", s.copySnippet)
	s.form = widgets.NewPage(widgets.Inset(16, 16, widgets.Column(10,
		widgets.NewLine(widgets.Title, "Your lines, in order"),
		widgets.NewParagraph(widgets.Muted, "Type each line, what its timer read, and the tensor that it copies. They are kept for you."),
		s.cards, s.add)))
	s.badgedPage = newBadgedPage(w.tips, widgets.Column(14, s.summary, widgets.NewRule(),
		container.NewGridWithColumns(2, s.advice(), widgets.Column(0, s.confirm))))
	s.badge.SetFigure(chart.Badge(chart.EstimateSource()))
	s.layout = s.beside(editorWidth, s.form)
	return s
}

// restore fills the form with the lines of last time, or else the example.
func (s *numbersScreen) restore() (err error) {
	s.kept, err = settings.LoadNumbers(s.window.settingsPath)
	if s.saved = s.kept.Lines; len(s.saved) == 0 {
		s.saved = exampleLines()
	}
	for _, typed := range s.saved {
		s.lines = append(s.lines, newTimedLine(s, typed))
	}
	s.rearranged()
	return err
}

// save writes the lines for next time, if they have changed.
func (s *numbersScreen) save() error {
	var lines []estimate.Typed
	for _, line := range s.lines {
		if !line.typed().Blank() {
			lines = append(lines, line.typed())
		}
	}
	if slices.Equal(lines, s.saved) {
		return nil
	}
	err := s.kept.Save(lines)
	if err == nil {
		s.saved = lines
	}
	return err
}

// keep saves the lines, and calls quit unless that failed and the user would rather stay.
func (s *numbersScreen) keep(quit func()) {
	if err := s.save(); err != nil {
		widgets.Ask(s.window.Canvas(), "Your lines in My numbers could not be kept", err.Error(),
			widgets.Answer{Label: "Quit anyway", Act: quit}, widgets.Answer{Label: "Stay"})
	} else {
		quit()
	}
}

func (s *numbersScreen) advice() fyne.CanvasObject {
	advice := widgets.Column(6, widgets.NewLine(widgets.Strong, "Confirm it"), s.expectation,
		widgets.Inset(2, 0, widgets.Row(8, -1, s.copy, s.open)), widgets.Gap(0, 2), widgets.NewLine(widgets.Strong, "What this assumes"))
	for _, assumption := range estimate.Assumptions() {
		advice.Add(widgets.NewParagraph(widgets.Muted, assumption))
	}
	return container.New(layout.NewCustomPaddedLayout(0, 0, 0, 20), advice)
}

func (s *numbersScreen) content() fyne.CanvasObject { return s.layout }
func (s *numbersScreen) results() *resultView       { return nil }
func (s *numbersScreen) title() string              { return "My numbers" }

func (s *numbersScreen) commands() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		command("Add a line", control, fyne.KeyI, s.addLine),
		command("Copy the snippet", controlShift, fyne.KeyC, s.copySnippet),
		command("Open as a workload", control, fyne.KeyReturn, s.openWorkload),
	}
}

func (s *numbersScreen) addLine() {
	if len(s.lines) == estimate.MaxLines {
		return
	}
	line := newTimedLine(s, estimate.Typed{})
	s.lines = append(s.lines, line)
	s.rearranged()
	s.form.Reveal(s.add)
	s.window.Canvas().Focus(line.code)
}

func (s *numbersScreen) remove(line *timedLine) {
	s.lines = slices.DeleteFunc(s.lines, func(other *timedLine) bool { return other == line })
	s.rearranged()
}

func (s *numbersScreen) moveUp(line *timedLine) {
	if at := slices.Index(s.lines, line); at > 0 {
		s.lines[at-1], s.lines[at] = line, s.lines[at-1]
		s.rearranged()
	}
}

func (s *numbersScreen) rearranged() {
	s.cards.Objects = nil
	for i, line := range s.lines {
		widgets.SetEnabled(line.up, i > 0)
		s.cards.Objects = append(s.cards.Objects, line.card)
	}
	widgets.SetEnabled(s.add, len(s.lines) < estimate.MaxLines)
	s.edited()
}

// edited estimates anew. While a field is at fault, the last estimate stays, dimmed.
func (s *numbersScreen) edited() {
	var lines []estimate.Line
	problem := ""
	for _, form := range s.lines {
		line, ok := form.read()
		if form.typed().Blank() {
			form.codeField.label.SetText("Line")
			continue
		}
		form.codeField.label.SetText(fmt.Sprintf("Line %d", len(lines)+1))
		if lines = append(lines, line); !ok && problem == "" {
			problem = fmt.Sprintf("complete line %d", len(lines))
		}
	}
	if e, err := estimate.New(lines); err != nil {
		problem = err.Error()
	} else if problem == "" {
		s.show(e)
	}
	s.dim(problem)
	widgets.SetEnabled(s.open, problem == "")
	widgets.SetEnabled(s.copy, problem == "")
	s.form.Refresh()
	s.framed.Refresh()
	s.window.update()
}

func (s *numbersScreen) show(e estimate.Estimate) {
	s.estimate = e
	headline, detail := e.Headline()
	s.summary.SetFigure(chart.Stack(14, chart.Stack(4, chart.Headline(headline, ""), chart.Prose(chart.Plain, detail)), chart.Estimate(e, estimate.MaxLines)))
	s.expectation.SetText(e.Expectation())
	s.confirm.SetFigure(chart.Listing{Caption: "Your lines, with a sync at every timer", Lines: strings.Split(e.Snippet(), "\n")}.Figure())
}

func (s *numbersScreen) copySnippet() {
	if !s.copy.Disabled() {
		fyne.CurrentApp().Clipboard().SetContent(s.estimate.Snippet() + "\n")
		s.window.note("Copied the snippet.")
	}
}

func (s *numbersScreen) openWorkload() {
	if s.open.Disabled() {
		return
	}
	on, err := s.window.targets.simulator().OpenProfile()
	if err != nil {
		s.window.fail("The simulator's profile could not be read", err)
	} else if w, err := s.estimate.Workload(on); err != nil {
		s.window.fail("These lines do not make a workload", err)
	} else {
		s.window.edit(w)
	}
}
