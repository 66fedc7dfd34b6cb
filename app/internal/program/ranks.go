package program

import (
	"context"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"syncscope/app/export"
	"syncscope/app/internal/results"
	"syncscope/app/internal/shell"
	"syncscope/app/job"
	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/trace"
	"syncscope/gpu/units"
	"syncscope/internal/ranks"
	"syncscope/widgets"
	"syncscope/widgets/chart"
)

// mostRankRows bounds the table's picture.
const mostRankRows = 512

// ranksPage shows a folder of ranks. It takes the trace's place, and gives it back to show one rank.
type ranksPage struct {
	window Shell
	screen *Screen
	shown  *ranks.Job // nil unless a folder was the last thing opened
	onTop  bool       // of the trace
	rows   []ranks.Rank
	chosen int // a rank's number, or chart.NoIndex

	results.BadgedPage
	headline *widgets.Figure
	table    *widgets.Figure
	caption  *widgets.Text
	above    *fyne.Container // the cards before the table
	below    *fyne.Container // and after it
	back     *widgets.Button // for the panel to lay out
}

func newRanksPage(screen *Screen) *ranksPage {
	w := screen.window
	s := &ranksPage{
		window:   w,
		screen:   screen,
		headline: widgets.NewFigure(w.Tips(), nil),
		table:    widgets.NewFigure(w.Tips(), nil),
		caption:  widgets.NewParagraph(widgets.Caption, ""),
		above:    widgets.Column(10),
		below:    widgets.Column(10),
	}
	s.table.OnSelected = s.openRank
	s.back = widgets.NewButton("‹ All ranks", s.comeBack)
	s.back.Hide()
	table := widgets.Column(4, s.caption, s.table)
	body := widgets.Column(14, widgets.Selectable(s.headline), s.above, table, s.below)
	s.BadgedPage = results.NewBadgedPage(w.Tips(), body)
	return s
}

func (s *ranksPage) title() string {
	return shell.Brief(s.shown.Title) + " (" + units.Plural(len(s.shown.Ranks), "rank") + ")"
}

func (s *ranksPage) backCommand() *fyne.MenuItem {
	return shell.OnlyIf(s.shown != nil, shell.Command("All ranks", shell.ControlShift, fyne.KeyB, s.comeBack))
}

func (s *ranksPage) typedKey(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyUp:
		s.step(-1)
	case fyne.KeyDown:
		s.step(1)
	case fyne.KeyReturn, fyne.KeyEnter:
		s.openRank(s.chosen)
	default:
		return s.TypedKey(key)
	}
	return true
}

func (s *ranksPage) exportOffer() shell.Offer {
	shown := s.shown
	figure := shell.NewExportable(export.OfJob, func() export.Document { return export.Job(shown) })
	return shell.NewOffer(shown.Title, figure)
}

// ReadRanks opens a folder, or a recording of several ranks, off the window's thread, and returns what shows it.
func (s *Screen) ReadRanks(ctx context.Context, in ranks.Input, report job.Report) (show func(), err error) {
	opened, err := in.OpenJob(ctx, ranks.Options{Progress: trace.Progress(report)})
	if err != nil {
		return nil, err
	}
	return func() { s.ranks.show(opened, in.Path) }, nil
}

func (s *ranksPage) show(j *ranks.Job, path string) {
	s.shown, s.screen.file = j, path
	s.rows = lateInSight(j.Rows(mostRankRows), j.Late)
	s.Badge.SetFigure(chart.Badge(j.Source, j.Title, j.Extent()))
	s.headline.SetFigure(chart.Headline(j.Headline, j.Detail))
	caption := "Click a rank to open its trace. Step is the median, and the other times are totals."
	if len(s.rows) < len(j.Ranks) {
		caption += " These " + units.Plural(len(s.rows), "rank") + " include those that were waited for longest."
	}
	s.caption.SetText(caption)
	s.showCards()
	s.choose(chart.NoIndex)
	s.back.Show()
	s.comeBack()
	s.Page.ScrollToTop()
}

// lateInSight moves the late rank to the top, if it would take scrolling to find it.
func lateInSight(rows []ranks.Rank, late int) []ranks.Rank {
	const inSight = 10
	at := slices.IndexFunc(rows, func(r ranks.Rank) bool { return r.Number == late })
	if at < inSight {
		return rows
	}
	return slices.Concat(rows[at:at+1], rows[:at], rows[at+1:])
}

// showCards keeps a long list of warnings from pushing the ranks out of sight.
func (s *ranksPage) showCards() {
	const mostAbove = 3
	var above, below []fyne.CanvasObject
	for _, finding := range s.shown.Findings {
		above = append(above, s.newFindingCard(finding))
	}
	if warnings := s.shown.Warnings; len(warnings) > mostAbove {
		more := timeline.Warning{Text: units.Count(len(warnings)-mostAbove+1) + " more notes follow the table."}
		above = append(above, newWarningsCard(append(slices.Clone(warnings[:mostAbove-1]), more)))
		below = append(below, newWarningsCard(warnings[mostAbove-1:]))
	} else if len(warnings) > 0 {
		above = append(above, newWarningsCard(warnings))
	}
	widgets.Fill(s.above, above...)
	widgets.Fill(s.below, below...)
	widgets.SetVisible(s.above, len(above) > 0)
}

func (s *ranksPage) newFindingCard(finding analysis.Finding) fyne.CanvasObject {
	late := s.shown.Late
	words := results.FindingWords(finding.Title, s.shown.Beyond(finding))
	open := widgets.NewPrimaryButton("Open rank "+strconv.Itoa(late), func() { s.openRank(late) })
	var details []fyne.CanvasObject
	if how := s.shown.Recipe; how != nil {
		details = append(details, results.NewRecipeView(s.window, *how, s.Framed.Refresh))
	}
	head := widgets.Inset(2, 2, widgets.Row(20, 0, words, open))
	return widgets.NewCard(results.FindingAccent(finding), head, details...)
}

func newWarningsCard(warnings []timeline.Warning) fyne.CanvasObject {
	lines := widgets.Column(4)
	for _, warning := range warnings {
		lines.Add(widgets.NewParagraph(widgets.Body, warning.Text))
	}
	return widgets.NewCard(theme.ColorNameError, widgets.Inset(2, 2, widgets.Selectable(lines)))
}

func (s *ranksPage) choose(number int) {
	s.chosen = number
	s.table.SetFigure(export.RankFigure(s.rows, number))
}

func (s *ranksPage) step(by int) {
	row := slices.IndexFunc(s.rows, func(r ranks.Rank) bool { return r.Number == s.chosen }) + by
	if row < 0 || row >= len(s.rows) {
		return
	}
	s.choose(s.rows[row].Number)
	s.Page.RevealWithin(s.table, float32(chart.RankHeaderHeight+row*chart.RankRowHeight), chart.RankRowHeight)
}

// openRank analyses the rank anew, as the job keeps only a summary of it.
func (s *ranksPage) openRank(number int) {
	rank, err := s.shown.Find(number)
	if err != nil {
		return // none is chosen
	}
	s.choose(number)
	w := s.window
	failure := rank.File() + " could not be opened"
	w.Begin("Opening "+rank.File(), failure, func(ctx context.Context, report job.Report) (func(), error) {
		r, err := rank.Open(ctx, trace.Progress(report))
		if err != nil {
			return nil, err
		}
		return s.screen.prepareTrace(shell.NewRun(r, nil, "Rank "+strconv.Itoa(number))), nil
	})
}

func (s *ranksPage) comeBack() {
	if s.shown != nil {
		s.onTop, s.screen.recorder.page.onTop = true, false
		s.window.TurnTo(s.screen)
	}
}

// forget makes way for a trace that is no part of the job.
func (s *ranksPage) forget() {
	s.shown = nil
	s.onTop = false
	s.back.Hide()
}
