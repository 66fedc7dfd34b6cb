package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"syncscope/app/internal/shell"
	"syncscope/app/job"
	"syncscope/app/settings"
	"syncscope/gpu/remote"
	"syncscope/internal/ranks"
	"syncscope/internal/record"
	"syncscope/internal/recording"
	"syncscope/widgets"
)

// recorder runs the user's program, one at a time. That is no job of the window's: it may take hours, Escape must
// not end it, and stopping it still gives a result.
type recorder struct {
	window  Shell
	screen  *Screen
	page    *outputPage
	work    *job.Latest
	last    *take // nil until the first
	running sync.WaitGroup

	ask, again, output *widgets.Button // for the toolbar
}

// take is one run of a program.
type take struct {
	errand
	earlier *earlierRun // nil if there is nothing to compare with
	output  *transcript
	stop    context.CancelFunc

	began          time.Time // zero until it starts
	folder         string
	stopped, ended bool
	show           func() // the recording, while it waits for the user
}

func newRecorder(s *Screen) *recorder {
	r := &recorder{window: s.window, screen: s, work: s.window.NewLatest()}
	r.page = newOutputPage(s.window, r.stop, r.leaveOutput)
	r.ask = widgets.NewPrimaryButton("Record…", r.askWhat)
	r.again = widgets.NewButton("Record again", r.recordAgain)
	r.output = widgets.NewButton("Output", r.showOutput)
	return r
}

func (r *recorder) busy() bool { return r.last != nil && !r.last.ended }

func (r *recorder) tools() []fyne.CanvasObject {
	_, repeatable := r.commandOnShow()
	widgets.SetVisible(r.output, r.last != nil && !r.page.onTop)
	widgets.SetVisible(r.again, repeatable && !r.busy())
	widgets.SetEnabled(r.ask, !r.busy())
	return []fyne.CanvasObject{r.output, r.again, r.ask}
}

func (r *recorder) commands() []*fyne.MenuItem {
	_, repeatable := r.commandOnShow()
	return []*fyne.MenuItem{
		shell.OnlyIf(!r.busy(), shell.Command("Record…", shell.Control, fyne.KeyK, r.askWhat)),
		shell.OnlyIf(repeatable && !r.busy(), shell.Command("Record again", shell.Control, fyne.KeyR, r.recordAgain)),
		shell.OnlyIf(r.busy(), shell.Command("Stop the program", shell.Control, fyne.KeyPeriod, r.stop)),
	}
}

// commandOnShow is the one whose output or recording is on show.
func (r *recorder) commandOnShow() (settings.Command, bool) {
	if r.page.onTop {
		return r.last.Command, true
	}
	for _, c := range r.window.RecentCommands() {
		if c.File != "" && c.File == r.screen.file {
			return c, true
		}
	}
	return settings.Command{}, false
}

func (r *recorder) askWhat() {
	if r.busy() {
		r.showOutput()
		return
	}
	start, found := r.commandOnShow()
	if recent := r.window.RecentCommands(); !found && len(recent) > 0 {
		start = recent[0]
	}
	showRecordForm(r.window, start, r.start)
}

func (r *recorder) recordAgain() {
	c, found := r.commandOnShow()
	if !found || r.busy() {
		return
	}
	if again, err := newErrand(r.window, c); err != nil {
		r.window.Fail("It cannot be recorded again", err)
	} else {
		r.start(again)
	}
}

func (r *recorder) start(e errand) {
	ctx, stop := context.WithCancel(context.Background())
	t := &take{errand: e, earlier: r.screen.earlierRun(), output: newTranscript(), stop: stop}
	r.last = t
	r.window.RememberCommand(e.Command)
	r.page.text.SetText("")
	r.page.scroll.ScrollToTop()
	r.page.stop.Show()
	r.page.stop.Enable()
	r.page.offerToLeave(r.wayBack())
	r.page.say("Recording "+e.Line, "")
	r.showProgress(t)
	r.showOutput()

	// A request to the Latest may never start, so closing the window waits for this goroutine instead.
	var outcome *record.Outcome
	done := make(chan error, 1)
	r.running.Go(func() {
		var err error
		outcome, err = t.run(ctx, t.output, func(folder string) {
			began := time.Now()
			go r.window.Post(func() { t.began, t.folder = began, folder })
		})
		done <- err
	})
	r.work.Start(func(ctx context.Context, _ job.Report) (func(), error) {
		err := r.follow(ctx, t, done)
		return func() { r.finish(t, outcome) }, err
	}, func(err error) { r.fail(t, err) })
}

// follow redraws the page until the program ends, and rarely, as painting takes CPU time from it.
func (r *recorder) follow(ctx context.Context, t *take, done <-chan error) error {
	const pause = 300 * time.Millisecond
	for {
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
			r.window.Post(func() { r.showProgress(t) })
		}
	}
}

func (r *recorder) showProgress(t *take) {
	if t.ended {
		return
	}
	place := "In " + t.folder + onHost(t.Host) + " · " + time.Since(t.began).Truncate(time.Second).String()
	switch elapsed := time.Since(t.began); {
	case t.stopped:
		place = "Stopping, as Ctrl-C would. It has 10 s to end by itself."
	case t.began.IsZero() && t.copyRecorder:
		place = "Copying the recorder to " + t.Host + "…"
	case t.began.IsZero():
		place = "Starting" + onHost(t.Host) + "…"
	case elapsed < t.skip:
		place += " · skipping the first " + t.skip.String()
	case t.length > 0 && elapsed > t.skip+t.length:
		place += " · the " + t.length.String() + " to record are over: press Stop to see them"
	}
	r.page.place.SetText(place)
	if r.page.following() {
		r.page.catchUp(t.output)
	}
}

func (r *recorder) stop() {
	if r.busy() {
		r.last.stopped = true
		r.last.stop()
		r.page.stop.Disable()
		r.showProgress(r.last)
	}
}

// end heads the page with how a take ended, and tells a user who is elsewhere.
func (r *recorder) end(t *take, title, place, cause string) {
	t.ended = true
	t.stop()
	widgets.Release(r.window.Canvas(), r.page.stop)
	r.page.stop.Hide()
	r.page.place.SetText(place)
	r.page.say(title, cause)
	r.page.catchUp(t.output)
	if r.window.OnShow() == shell.Screen(r.screen) {
		r.window.TurnTo(r.screen)
	}
	if !r.watched() {
		r.window.Note(title + ": see My program")
	}
}

func (r *recorder) watched() bool {
	return r.page.onTop && r.window.OnShow() == shell.Screen(r.screen)
}

const nothingRecorded = "Nothing was recorded"

func (r *recorder) fail(t *take, err error) {
	cause := shell.Sentence(err)
	if errors.Is(err, context.Canceled) {
		cause = "It was stopped before it started."
	}
	r.end(t, nothingRecorded, t.Line+onHost(t.Host), cause)
	if needed, ok := errors.AsType[*remote.RecorderNeededError](err); ok && !t.copyRecorder {
		agreed := t.errand
		agreed.copyRecorder = true
		widgets.Ask(r.window.Canvas(), "The server needs SyncScope's recorder", needed.Offer(),
			widgets.Answer{Label: "Cancel"}, widgets.Answer{Label: "Copy the recorder", Act: func() { r.start(agreed) }})
	}
}

func (r *recorder) finish(t *take, outcome *record.Outcome) {
	place := t.Line + onHost(t.Host) + " " + endingOf(outcome.Ending, t.stopped)
	if outcome.Unrecorded != nil {
		r.end(t, nothingRecorded, place, shell.Sentence(outcome.Unrecorded))
		return
	}
	t.File = outcome.File
	r.window.RememberCommand(t.Command)
	place += " · saved as " + t.File
	r.end(t, "Reading the recording…", place, "")
	failed := outcome.Ending.Code != 0 && !t.stopped
	r.work.Start(func(ctx context.Context, report job.Report) (func(), error) {
		in := ranks.Input{Path: outcome.File, Recorded: outcome.Recording}
		show, err := r.screen.readRecorded(ctx, in, t.earlier, report)
		return func() { r.offer(t, show, place, failed) }, err
	}, func(err error) { r.end(t, "The recording could not be read", place, shell.Sentence(err)) })
}

// offer shows a recording, unless the user is elsewhere, or the program failed and its output matters more.
func (r *recorder) offer(t *take, show func(), place string, failed bool) {
	t.show, t.earlier = show, nil
	r.page.offerToLeave("Show the recording")
	if failed {
		r.end(t, "The program failed", place, "It was recorded until then. Its last lines may say what went wrong.")
		return
	}
	r.end(t, "The recording is ready", place, "")
	if r.watched() && r.window.Canvas().Overlays().Top() == nil {
		r.leaveOutput()
		r.window.Note("Saved " + filepath.Base(t.File))
	}
}

func endingOf(ending recording.Ending, stopped bool) string {
	switch {
	case stopped:
		return "was stopped"
	case ending.Code == 0:
		return "ran to its end"
	}
	return "ended with " + cmp.Or(ending.Signal, fmt.Sprint("exit code ", ending.Code))
}

func (r *recorder) wayBack() string {
	if r.screen.view.Shown() == nil && r.screen.ranks.shown == nil {
		return ""
	}
	return "‹ Back"
}

func (r *recorder) showOutput() {
	if r.last.show == nil {
		r.page.offerToLeave(r.wayBack())
	}
	r.page.onTop = true
	r.window.TurnTo(r.screen)
}

func (r *recorder) leaveOutput() {
	if show := r.last.show; show != nil {
		r.last.show = nil
		show()
		return
	}
	r.page.onTop = false
	r.window.TurnTo(r.screen)
}

// Settle implements shell.Keeper.
func (s *Screen) Settle(proceed func()) {
	if !s.recorder.busy() {
		proceed()
		return
	}
	widgets.Ask(s.window.Canvas(), "Stop the program and quit?",
		"Your program is still running. If you quit now, it is stopped, and the recording so far is saved.",
		widgets.Answer{Label: "Stop and quit", Act: proceed}, widgets.Answer{Label: "Keep recording"})
}

// Stop ends any program that is being recorded, and waits for it. Call it after the window has closed.
func (s *Screen) Stop() {
	if s.recorder.last != nil {
		s.recorder.last.stop()
	}
	s.recorder.running.Wait()
}
