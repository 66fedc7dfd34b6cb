package job

import (
	"context"
	"slices"
	"strings"
	"testing"
)

// thread stands in for the window's thread: the test runs what is posted.
type thread chan func()

func (th thread) post(f func()) { th <- f }

func (th thread) runWhile(busy func() bool) {
	for busy() {
		(<-th)()
	}
}

func TestACancelledJobDeliversNothing(t *testing.T) {
	th := make(thread, 8)
	var last Status
	runner := NewRunner(th.post, func(s Status) { last = s })
	work := func(ctx context.Context, report Report) (func(), error) {
		for i := range 1000 {
			report("", float64(i+1)/2000)
		}
		<-ctx.Done()
		return func() { t.Error("finished") }, nil
	}
	failed := func(err error) { t.Error(err) }
	if !runner.Start("first", work, failed) || runner.Start("second", work, failed) {
		t.Fatal("want the first job started and the second refused")
	}
	th.runWhile(func() bool { return last.Fraction < 0.5 })
	runner.Cancel()
	runner.Wait()
	th.runWhile(func() bool { return len(th) > 0 })
	if last != (Status{Cancelled: true}) {
		t.Errorf("status = %+v", last)
	}
}

func TestAPanicBecomesAMessage(t *testing.T) {
	th := make(thread, 1)
	runner := NewRunner(th.post, func(Status) {})
	var message string
	runner.Start("job", func(context.Context, Report) (func(), error) { panic("oops") }, func(err error) { message = err.Error() })
	th.runWhile(runner.Busy)
	if !strings.Contains(message, "oops") {
		t.Errorf("message = %q", message)
	}
}

func TestOnlyTheLatestRequestFinishes(t *testing.T) {
	th := make(thread, 1)
	latest := NewLatest(th.post)
	var finished []int
	for i := range 50 {
		latest.Start(func(context.Context, Report) (func(), error) {
			return func() { finished = append(finished, i) }, nil
		}, func(err error) { t.Error(err) })
	}
	th.runWhile(latest.Busy)
	if !slices.Equal(finished, []int{49}) {
		t.Errorf("finished %v", finished)
	}
}
