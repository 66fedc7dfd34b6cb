package program

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"syncscope/app/internal/shell"
	"syncscope/app/job"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/trace"
	"syncscope/gpu/units"
	"syncscope/internal/bystep"
	"syncscope/internal/ranks"
	"syncscope/widgets"
	"syncscope/widgets/chart"
)

// earlierRun is the recording that was on show when another began.
type earlierRun struct {
	run       *shell.Run     // nil if it was a job's page
	predicted *result.Result // by the ticked changes, or nil
	job       *ranks.Job     // nil unless it has ranks
	rank      int            // the one on show, or else the most telling
}

// earlierRun is nil unless a recording is open.
func (s *Screen) earlierRun() *earlierRun {
	e := &earlierRun{run: s.view.Whole(), job: s.ranks.shown, rank: s.ranks.chosen}
	if s.ranks.onTop {
		telling, _ := e.job.Telling()
		return &earlierRun{job: e.job, rank: telling.Number}
	}
	if e.run == nil || e.run.Source().Origin != timeline.Recorded {
		return nil
	}
	if both := s.view.Exhibit().Prediction; both != nil {
		e.run, e.predicted = s.view.Shown(), both.After
	}
	return e
}

// readRecorded opens a new recording off the window's thread, and returns what shows it. If it is of the same
// script as the earlier run, that is their comparison.
func (s *Screen) readRecorded(
	ctx context.Context, in ranks.Input, earlier *earlierRun, report job.Report,
) (show func(), err error) {
	if !in.IsJob() {
		now, err := shell.LoadRun(ctx, in, report)
		if err != nil {
			return nil, err
		}
		show = s.Prepare(now, in.Path)
		if earlier == nil || earlier.run == nil || earlier.run.Title != now.Title {
			return show, nil
		}
		return s.thenCompare(show, earlier.run, earlier.predicted, now), nil
	}

	opened, err := in.OpenJob(ctx, ranks.Options{Progress: trace.Progress(report)})
	if err != nil {
		return nil, err
	}
	showJob := func() { s.ranks.show(opened, in.Path) }
	if earlier == nil || earlier.job == nil || earlier.job.Title != opened.Title {
		return showJob, nil
	}
	before := earlier.run
	if before == nil {
		before = readRank(ctx, earlier.job, earlier.rank)
	}
	now := readRank(ctx, opened, earlier.rank)
	if before == nil || now == nil {
		return showJob, nil
	}
	showRank := s.prepareTrace(now)
	return s.thenCompare(func() {
		showJob()
		s.ranks.choose(earlier.rank)
		showRank()
	}, before, earlier.predicted, now), nil
}

// readRank is nil if the job no longer has the rank, or that cannot be opened.
func readRank(ctx context.Context, j *ranks.Job, number int) *shell.Run {
	rank, err := j.Find(number)
	if err != nil {
		return nil
	}
	r, err := rank.Open(ctx, func(string, float64) {})
	if err != nil {
		return nil
	}
	return shell.NewRun(r, nil, "Rank "+strconv.Itoa(number)+" · "+filepath.Base(rank.Path))
}

func (s *Screen) thenCompare(show func(), before *shell.Run, predicted *result.Result, now *shell.Run) func() {
	var check *predictionCheck
	if predicted != nil {
		check = checkPrediction(before.Result, predicted, now.Result)
	}
	return func() {
		var card fyne.CanvasObject
		if check != nil {
			card = check.card(s.window.Tips())
		}
		show()
		s.view.CompareWith(before, card)
	}
}

// predictionCheck sets a prediction between the recording that it was made from and the next.
type predictionCheck struct {
	before, predicted, now time.Duration
	byStep                 bool // else they are of the whole range
	changes                []string
}

func checkPrediction(before, predicted, now *result.Result) *predictionCheck {
	c := &predictionCheck{changes: predicted.Source().Changes}
	was, hoped, is := bystep.LoopOf(before).Times(), bystep.LoopOf(predicted).Times(), bystep.LoopOf(now).Times()
	c.byStep = len(was) > 0 && len(hoped) > 0 && len(is) > 0
	if c.byStep {
		foreseen := bystep.ShiftOf(was, hoped)
		c.before, c.predicted, c.now = foreseen.Before, foreseen.After, bystep.ShiftOf(was, is).After
	} else {
		c.before, c.predicted, c.now = before.Breakdown.Wall, predicted.Breakdown.Wall, now.Breakdown.Wall
	}
	return c
}

func (c *predictionCheck) verdict() string {
	if !c.byStep {
		return "Not every run has steps, so these are whole ranges, which may hold different amounts of work."
	}
	const near = 0.001
	miss := units.Ratio(c.now-c.predicted, c.predicted)
	if math.Abs(miss) < near {
		return "A step now takes the time that was predicted."
	}
	direction := "more"
	if miss < 0 {
		direction = "less"
	}
	return fmt.Sprintf("A step now takes %s (%s) %s than predicted.",
		units.Duration((c.now - c.predicted).Abs()), units.Percent(math.Abs(miss)), direction)
}

func (c *predictionCheck) card(tips *widgets.Tips) fyne.CanvasObject {
	figure := func(origin timeline.Origin, caption string, took time.Duration) fyne.CanvasObject {
		amount := units.Duration(took)
		if c.byStep {
			amount += " a step"
		}
		badge := widgets.NewFigure(tips, chart.Pill(origin, caption))
		return widgets.Column(6, badge, widgets.NewLine(widgets.Title, amount))
	}
	figures := container.NewGridWithColumns(3,
		figure(timeline.Recorded, "before", c.before),
		figure(timeline.Predicted, "as ticked", c.predicted),
		figure(timeline.Recorded, "now", c.now))
	ticked := "Ticked: " + strings.Join(c.changes, "; ") +
		". The prediction applies only if you changed that, and nothing else."
	words := widgets.Column(2,
		widgets.NewParagraph(widgets.Strong, c.verdict()),
		widgets.NewParagraph(widgets.Caption, ticked))
	content := widgets.Selectable(widgets.Column(10, figures, words))
	return widgets.NewCard(widgets.ColorKernel, widgets.Inset(4, 2, content))
}
