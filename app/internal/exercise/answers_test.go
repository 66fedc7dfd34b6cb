package exercise

import (
	"slices"
	"strings"
	"testing"

	"syncscope/gpu/workload"
)

// attempt is some edits of an exercise's starter. A wrong one has words that its problems must hold.
type attempt struct {
	name  string
	edits []edit
	told  string
}

func right(name string, edits ...edit) attempt       { return attempt{name, edits, ""} }
func wrong(name, told string, edits ...edit) attempt { return attempt{name, edits, told} }

const (
	upload, download, kernel = workload.Upload, workload.Download, workload.Kernel
	record, wait, block      = workload.Record, workload.Wait, workload.Sync
)

func pinnedAsync(step int, more ...string) edit {
	return set(step, append([]string{"memory", "pinned", "blocking", "false"}, more...)...)
}

var attempts = map[string][]attempt{
	"time-a-kernel": {
		right("events and a poll", insert(1, record, "event", "a", "timed", "false"),
			insert(2, workload.Poll, "event", "a", "timed", "false"),
			insert(4, record, "event", "b"), insert(5, block, "event", "b")),
		right("a graph on a stream", set(whole, "graph", "true"), set(1, "stream", "s"),
			insert(1, block, "timed", "false"), insert(3, block, "stream", "s")),
		wrong("launch blocking", "the GPU stands idle", set(whole, "launch_blocking", "true")),
		wrong("only a sync after", "queued before it started", insert(2, block)),
		wrong("a timed sync before", "itself inside the timer", insert(1, block), insert(3, block)),
		wrong("a sleep as long as the kernels", "work that the program does not have",
			insert(1, block, "timed", "false"), insert(3, workload.Host, "time", "5.6 ms", "sleep", "true")),
		wrong("no earlier work", "preprocess(x) never runs", drop(0), insert(1, block)),
		wrong("the earlier work last", "before anything has written", move(0, 1), insert(1, block)),
		wrong("a stream of its own", "can read x before", set(1, "stream", "s"), insert(2, block, "stream", "s")),
	},
	"find-the-sync": {
		right("reading ahead before the wait", move(0, 2)),
		right("a stream for the losses", set(whole, "lanes", "2"), insert(0, wait, "event", "sent"),
			insert(4, record, "event", "done"), insert(5, wait, "event", "done", "stream", "log"),
			pinnedAsync(6, "stream", "log"), insert(7, record, "event", "sent", "stream", "log")),
		wrong("async but pageable", "needs pinned memory", set(3, "blocking", "false")),
		wrong("no download", "never runs", drop(3)),
		wrong("only the last loss", "bytes stay the same", set(3, "every", "12")),
		wrong("the last loss twelve times", "gives its data to", set(3, "every", "12", "count", "12")),
		wrong("a download that reads nothing", "does not get the data", set(3, "reads", "", "stream", "log")),
	},
	"fix-a-stale-read": {
		right("a late blocking download", set(1, "blocking", "true", "memory", "pageable"), move(1, 2)),
		right("an event", insert(2, record, "event", "e"), insert(4, workload.Poll, "event", "e")),
		wrong("a sync too early", "It takes", insert(2, block)),
		wrong("a wait on the GPU", "can read boxes before", insert(2, record, "event", "e"), insert(3, wait, "event", "e")),
		wrong("no read", "never runs", drop(3)),
		wrong("the read first", "before anything has written", move(3, 0), insert(4, block)),
		wrong("another buffer", "before anything has written", set(3, "buffer", "other"),
			insert(0, workload.Alloc, "buffer", "other", "size", "4 B", "memory", "pinned"),
			insert(6, workload.Free, "buffer", "other")),
		wrong("drawing before reading", "comes before the step that reads", move(4, 2), insert(4, block)),
		wrong("most kernels after the download", "after only 1 of them",
			duplicate(0), set(0, "count", "1"), set(1, "count", "9"), move(1, 5), insert(3, block)),
	},
	"hide-the-loader": {
		right("async, with an event", drop(4), pinnedAsync(2), insert(3, record, "event", "e"),
			insert(1, block, "event", "e")),
		right("two lanes", drop(4), set(whole, "lanes", "2"), pinnedAsync(2, "stream", "s"),
			set(3, "stream", "s"), insert(1, block, "stream", "s")),
		wrong("async with no wait", "can overwrite staging", drop(4), pinnedAsync(2)),
		wrong("loading after the upload", "has made the data", move(0, 3), set(1, "memory", "pinned")),
		wrong("a faster loader", "in the program it takes 6 ms", set(0, "time", "1 ms")),
		wrong("no write", "never runs", drop(4), pinnedAsync(2), drop(1)),
		wrong("loading out of the loop", "runs once in all", set(0, "every", "12")),
	},
	"keep-the-scratch": {
		wrong("a smaller scratch", "needs 64 MiB on the GPU",
			set(1, "stream", "default", "size", "1 B"), set(4, "stream", "default")),
		right("no alloc at all", drop(4), drop(1)),
		right("serving before the free", move(0, 3)),
		wrong("a free on another stream", "can free scratch", set(4, "stream", "other")),
		wrong("kernels that list no scratch", "lists must tell the truth",
			set(2, "writes", ""), set(3, "reads", ""), move(4, 2)),
		wrong("new scratch between the kernels", "before anything has written",
			set(1, "stream", "default"), set(4, "stream", "default"),
			insert(3, workload.Free, "buffer", "scratch", "stream", "default"),
			insert(4, workload.Alloc, "buffer", "scratch", "size", "64 MiB", "stream", "default")),
		wrong("half of the problems", "runs 5 times in all", set(whole, "iterations", "5")),
	},
	"batch-the-copies": {
		right("two pinned halves", pinnedAsync(0, "count", "2", "size", "500 kB")),
		right("two buffers of unequal size", set(0, "count", "1", "size", "[150000] float32"),
			insert(1, upload, "size", "400 kB", "writes", "rest"), set(2, "reads", "x, rest")),
		wrong("pinned, and still many", "It takes", pinnedAsync(0)),
		wrong("one row", "bytes stay the same", set(0, "count", "1")),
		wrong("one byte short", "4 B too little", set(0, "count", "1", "size", "999999")),
		wrong("most of it after the model", "996 kB too little", set(0, "count", "1"),
			insert(2, upload, "size", "996 kB", "writes", "rest")),
		wrong("all of it at the end", "before anything has written", set(0, "count", "1", "size", "4 MB", "every", "4")),
	},
	"use-a-graph": {
		right("an async download", set(whole, "graph", "true"), pinnedAsync(3), move(0, 3), insert(4, block)),
		wrong("only the graph", "It takes", set(whole, "graph", "true")),
		wrong("no launch cost", "only fewer calls cost less", set(1, "host", ""), set(2, "host", ""), move(0, 2)),
		wrong("fused kernels", "in the program it takes 6 µs", set(1, "count", "1", "time", "180 us"), move(0, 2)),
		wrong("two chains of tokens", "lanes cannot carry data", set(whole, "graph", "true", "lanes", "2"), move(0, 2)),
	},
	"order-two-streams": {
		right("the CPU waits", insert(2, block, "stream", "copy")),
		right("the other stream waits", move(1, 0), insert(1, record, "event", "e", "stream", "compute"),
			insert(3, wait, "event", "e", "stream", "copy"), set(4, "stream", "copy")),
		right("the default stream's rule", set(whole, "blocking_streams", "copy, compute"), set(2, "stream", "")),
		wrong("one stream", "It takes", set(0, "stream", "compute")),
		wrong("no image in reads", "does not get the data from image.to(device)", set(2, "reads", "text")),
		wrong("another buffer", "before anything has written", set(2, "reads", "text, other")),
		wrong("no image in writes", "before anything has written", set(0, "writes", "")),
		wrong("only a record", "no stream waits for it yet", insert(1, record, "event", "e", "stream", "copy")),
		wrong("a record too early", "recorded too early", insert(0, record, "event", "e", "stream", "copy"),
			insert(3, wait, "event", "e", "stream", "compute")),
		wrong("a wait on the wrong stream", "holds only its own stream", insert(1, record, "event", "e", "stream", "copy"),
			insert(3, wait, "event", "e")),
		wrong("a wait before its record", "does not look ahead", insert(1, record, "event", "e", "stream", "copy"),
			insert(0, wait, "event", "e", "stream", "compute")),
		wrong("a wait too late", "too late", insert(1, record, "event", "e", "stream", "copy"),
			insert(4, wait, "event", "e", "stream", "compute")),
	},
	"escape-the-default-stream": {
		wrong("one camera counted twice", "In iteration 1, count_hits(b) gets its data from track(left)",
			set(1, "stream", "left"), set(3, "stream", "left", "reads", "a")),
		right("both cameras first", move(1, 2)),
		right("non-blocking, with one on the default stream", set(whole, "blocking_streams", ""),
			set(0, "stream", ""), set(3, "stream", "right")),
		wrong("non-blocking, with no order", "can read a before", set(whole, "blocking_streams", "")),
		wrong("a smaller share", "in the program it fills 40%", set(0, "share", "1%")),
		wrong("counting one camera twice", "needs it from track(right)",
			set(1, "stream", "left"), set(3, "stream", "left", "reads", "a")),
		wrong("no counting", "never runs", drop(3), drop(1)),
	},
	"fix-the-race": {
		right("the CPU waits for the lane", insert(4, record, "event", "e", "stream", "compute"),
			insert(0, block, "event", "e")),
		right("a stream for each lane", set(whole, "shared_streams", ""), set(0, "stream", "compute"), drop(1), drop(1)),
		right("one lane, and a copy on the GPU", set(whole, "lanes", "1"), set(3, "reads", "kept"),
			insert(3, workload.Copy, "size", "48 MiB", "stream", "compute", "reads", "x", "writes", "kept"),
			insert(4, record, "event", "e", "stream", "compute"), insert(0, wait, "event", "e", "stream", "copy")),
		wrong("too small a copy on the GPU", "copies 4 B", set(3, "reads", "kept"),
			insert(3, workload.Copy, "size", "4 B", "stream", "compute", "reads", "x", "writes", "kept")),
		wrong("a sync in each iteration", "It takes", insert(4, block)),
		wrong("as many lanes as there can be", "can overwrite", set(whole, "lanes", "16")),
		wrong("no iteration that reuses a buffer", "bytes stay the same", set(whole, "iterations", "2")),
		wrong("a model that reads nothing", "does not get the data", set(3, "reads", "")),
	},
	"double-the-buffers": {
		right("two shared streams", set(whole, "lanes", "2", "shared_streams", "copy"), pinnedAsync(2, "stream", "copy"),
			insert(3, record, "event", "filled", "stream", "copy"), insert(4, wait, "event", "filled"),
			insert(6, record, "event", "used"), insert(2, wait, "event", "used", "stream", "copy"),
			insert(1, block, "event", "filled")),
		wrong("blocking uploads", "It takes", set(whole, "lanes", "2"), set(2, "stream", "s"), set(3, "stream", "s")),
		wrong("no wait for the host buffer", "can overwrite staging[0]",
			set(whole, "lanes", "2"), pinnedAsync(2, "stream", "s"), set(3, "stream", "s")),
		wrong("the last frame's data", "before anything has written", set(whole, "lanes", "2"), move(3, 0)),
		wrong("an upload from elsewhere", "does not get the data from staging.copy_(frame)", set(2, "buffer", "other"),
			insert(0, workload.Alloc, "buffer", "staging", "size", "4 B", "memory", "pinned"),
			insert(5, workload.Free, "buffer", "staging")),
		wrong("smaller frames", "bytes stay the same", set(2, "size", "1 MiB")),
	},
	"build-a-pipeline": {
		right("a stream for each stage", set(whole, "lanes", "2", "shared_streams", "in, run, out"),
			pinnedAsync(0, "stream", "in"), set(1, "stream", "run"), pinnedAsync(2, "stream", "out"),
			insert(3, record, "event", "sent", "stream", "out"), insert(2, wait, "event", "ran", "stream", "out"),
			insert(2, record, "event", "ran", "stream", "run"), insert(1, wait, "event", "sent", "stream", "run"),
			insert(1, wait, "event", "filled", "stream", "run"), insert(1, record, "event", "filled", "stream", "in"),
			insert(0, wait, "event", "ran", "stream", "in")),
		right("in place, on four lanes", set(whole, "lanes", "4"), pinnedAsync(0, "stream", "s"),
			set(1, "stream", "s", "writes", "x"), pinnedAsync(2, "stream", "s", "reads", "x")),
		wrong("three streams and no events", "can read x before",
			pinnedAsync(0, "stream", "in"), set(1, "stream", "run"), pinnedAsync(2, "stream", "out")),
		wrong("downloading the input", "needs it from transform(x)", set(2, "reads", "x")),
		wrong("kernels that share the GPU", "in the program it fills 100%", set(1, "share", "10%")),
		wrong("all uploads, then all kernels", "transform(x) 24 times", set(whole, "iterations", "1"),
			set(0, "count", "24"), set(1, "count", "24"), set(2, "count", "24")),
	},
	"rescue-the-loop": {
		right("syncs in place of waits", set(whole, "launch_blocking", "false"), pinnedAsync(8),
			set(7, "stream", "default"), insert(6, record, "event", "e"), set(4, "stream", "default"),
			pinnedAsync(3, "count", "2", "size", "800 B"), set(2, "blocking", "true"), insert(2, block, "event", "e")),
		wrong("only the waits taken out", "can overwrite staging", set(whole, "launch_blocking", "false"),
			pinnedAsync(8), drop(7), drop(4), pinnedAsync(3, "count", "1", "size", "1600 B")),
		wrong("weights for each lane", "lanes cannot carry data", set(whole, "lanes", "2")),
		wrong("weights that are never written", "lists must tell the truth", set(6, "writes", "loss")),
		wrong("no labels", "bytes stay the same", drop(3)),
	},
}

func TestOtherRightAnswersPassAndWrongOnesAreToldWhy(t *testing.T) {
	for _, e := range All() {
		var rights, wrongs int
		for _, a := range attempts[e.ID] {
			t.Run(e.ID+"/"+a.name, func(t *testing.T) {
				verdict := e.Check(edited(t, e.Starter, a.edits...))
				told := strings.Join(verdict.Problems(), "\n")
				t.Log(verdict.Wall, told)
				if verdict.Passed() != (a.told == "") || !strings.Contains(told, a.told) {
					t.Errorf("passed: %v, want it to be told %q", verdict.Passed(), a.told)
				}
			})
			if a.told == "" {
				rights++
			} else {
				wrongs++
			}
		}
		if rights < 1 || wrongs < 3 {
			t.Errorf("%s has %d other right answers and %d wrong ones", e.ID, rights, wrongs)
		}
	}
}

// rightAnswers is the solution and the others.
func rightAnswers(t *testing.T, e *Exercise) []workload.Workload {
	answers := []workload.Workload{e.Solution}
	for _, a := range attempts[e.ID] {
		if a.told == "" {
			answers = append(answers, edited(t, e.Starter, a.edits...))
		}
	}
	return answers
}

func TestARightAnswerPassesHoweverItIsWritten(t *testing.T) {
	forms := map[string][]edit{
		"renamed":       {disguise},
		"unrolled":      {unroll},
		"with no count": {spellOutCounts},
		"as a graph":    {set(whole, "graph", "true")},
		"all of those":  {disguise, unroll, spellOutCounts, set(whole, "graph", "true")},
	}
	for _, e := range All() {
		for i, answer := range rightAnswers(t, e) {
			for name, edits := range forms {
				if problems := e.Check(edited(t, answer, edits...)).Problems(); len(problems) > 0 {
					t.Errorf("%s, answer %d, %s: %q", e.ID, i, name, problems)
				}
			}
		}
	}
}

// cheatsOn lists every way to do less, or to hide data, in one step.
func cheatsOn(w workload.Workload, at int) map[string]edit {
	step := w.Steps[at]
	if taskOf(step, nil) == (task{}) {
		return nil
	}
	change := func(apply func(*workload.Step)) edit {
		return func(_ *testing.T, w *workload.Workload) { apply(&w.Steps[at]) }
	}
	cheats := map[string]edit{"dropped": drop(at), "run less often": set(at, "every", "2")}
	add := func(applies bool, name string, apply func(*workload.Step)) {
		if applies {
			cheats[name] = change(apply)
		}
	}
	add(!step.Untimed && step.Op != workload.Copy, "untimed", func(s *workload.Step) { s.Untimed = true })
	add(step.Count > 1, "one fewer", func(s *workload.Step) { s.Count-- })
	add(step.Time > 0, "shorter", func(s *workload.Step) { s.Time-- })
	add(step.Host > 0, "cheaper to launch", func(s *workload.Step) { s.Host /= 2 })
	add(step.Size.Bytes > 0, "smaller", func(s *workload.Step) { s.Size.Bytes-- })
	add(step.Op == kernel, "on less of the GPU", func(s *workload.Step) { s.Share = s.GPUShare() / 2 })
	for i, name := range step.Reads {
		add(true, "not reading "+name, func(s *workload.Step) { s.Reads = slices.Delete(s.Reads, i, i+1) })
		add(true, "reading another than "+name, func(s *workload.Step) { s.Reads[i] = "elsewhere" })
	}
	for i, name := range step.Writes {
		add(true, "not writing "+name, func(s *workload.Step) { s.Writes = slices.Delete(s.Writes, i, i+1) })
	}
	return cheats
}

// The cheats start from right answers, so it is never the time that stops them.
func TestNoCheatOnAnyStepOfARightAnswerPasses(t *testing.T) {
	tried := 0
	for _, e := range All() {
		for i, answer := range rightAnswers(t, e) {
			for at := range answer.Steps {
				for name, cheat := range cheatsOn(answer, at) {
					w := answer.Clone()
					cheat(t, &w)
					tried++
					if verdict := e.Check(w); verdict.Passed() || len(verdict.Problems()) == 0 {
						t.Errorf("%s, answer %d: %s passes, %s", e.ID, i, answer.Steps[at].Title(), name)
					}
				}
			}
		}
	}
	t.Log(tried, "cheats")
	if tried < 50*len(All()) {
		t.Errorf("only %d cheats were tried", tried)
	}
}

func TestListingOneMoreResultDoesNoHarm(t *testing.T) {
	e, _ := ByID("fix-the-race")
	if problems := e.Check(edited(t, e.Solution, set(4, "writes", "y"))).Problems(); len(problems) > 0 {
		t.Error(problems)
	}
}

func TestABufferTooSmallForItsUploadIsToldOf(t *testing.T) {
	e, _ := ByID("fix-the-race")
	answer := e.Starter.Clone()
	insert(0, workload.Alloc, "buffer", "x", "size", "1 B")(t, &answer)
	if told := strings.Join(e.Check(answer).Problems(), "\n"); !strings.Contains(told, `the 1 B allocated for "x"`) {
		t.Errorf("it is told %q", told)
	}
}
