package analysis_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"syncscope/gpu/analysis"
	"syncscope/gpu/timeline"
	"syncscope/gpu/workload/workloadtest"
)

// example is a workload: its settings, then its steps.
type example []string

func (e example) breakdown(t *testing.T) *analysis.Breakdown {
	t.Helper()
	return workloadtest.Simulate(t, workloadtest.Parse(t, e[0], e[1:]...)).Breakdown
}

func find(b *analysis.Breakdown, id analysis.FindingID) int {
	return slices.IndexFunc(b.Findings, func(f analysis.Finding) bool { return f.ID == id })
}

const (
	model     = `op = "kernel", label = "model(x)", time = "10 ms"`
	toCPU     = `op = "download", label = "y.cpu()", size = "600 kB"`
	sync      = `op = "sync"`
	shared    = `size = "1 MiB", memory = "pinned", blocking = false, buffer = "b"`
	read      = `op = "read", label = "print(y)", buffer = "b"`
	write     = `op = "write", buffer = "b"`
	large     = `size = "64 MiB", op = `
	halfOn    = model + `, share = 0.5, stream = `
	tinyCalls = `op = "kernel", time = "2 us", count = 500, host = "20 us"`
	staged    = `size = "64 MiB", blocking = false, stream = "s", op = `
)

func TestFindings(t *testing.T) {
	lane := func(memory string) []string {
		return []string{staged + `"upload", memory = ` + memory, `op = "kernel", time = "3 ms", stream = "s"`, staged + `"download", memory = ` + memory}
	}
	for _, row := range []struct {
		id          analysis.FindingID
		says        string
		fires, near example
	}{
		{analysis.HiddenWait, "y.cpu() waited 10.0 ms for the kernels that model(x) had queued",
			example{"", model, toCPU}, example{"", model, sync, toCPU}},
		{analysis.HiddenWait, "on another stream",
			example{"", model + `, stream = "s"`, `op = "record", event = "e", stream = "s"`, `op = "wait", event = "e"`, toCPU},
			example{"", model + `, stream = "s"`, toCPU}},
		{analysis.HiddenWait, "in an earlier iteration",
			example{"iterations = 2", `op = "upload", size = 4`, model}, example{"", `op = "upload", size = 4`, model}},
		{analysis.ExplicitWait, "waited 10.0 ms", example{"", model, sync}, example{"", model, toCPU, sync}},
		{analysis.StaleRead, "print(y) reads the buffer",
			example{"", `op = "download", ` + shared, `op = "host", time = "1 s"`, read}, example{"", model, `op = "download", ` + shared, sync, read}},
		{analysis.StaleRead, "",
			example{"", `op = "download", stream = "s", ` + shared, `op = "sync", stream = "t"`, read},
			example{"", `op = "download", stream = "s", ` + shared, `op = "record", event = "e", stream = "s"`, `op = "wait", event = "e"`, toCPU, read}},
		{analysis.StaleRead, "",
			example{"", `op = "record", event = "e"`, `op = "download", ` + shared, `op = "sync", event = "e"`, read},
			example{"", model, `op = "download", size = "1 MiB", blocking = false, buffer = "b"`, read}},
		{analysis.OverwrittenSource, "new contents",
			example{"", model, `op = "upload", ` + shared, write}, example{"", model, `op = "upload", size = "1 MiB", blocking = false, buffer = "b"`, write}},
		{analysis.OverwrittenSource, "",
			example{"iterations = 2", write, `op = "upload", ` + shared}, example{"iterations = 2\nlanes = 2", write, `op = "upload", ` + shared}},
		{analysis.StaleRead, "upload reads the buffer",
			example{"", `op = "download", stream = "s", ` + shared, `op = "upload", stream = "t", ` + shared},
			example{"", `op = "download", stream = "s", ` + shared, `op = "record", event = "e", stream = "s"`, `op = "wait", event = "e"`, `op = "upload", ` + shared}},
		{analysis.OverwrittenSource, "can be lost", example{"", `op = "download", ` + shared, write}, example{"", `op = "upload", ` + shared, `op = "download", ` + shared}},
		{analysis.SmallCopies, "", example{"iterations = 100", `op = "upload", size = "1 kB"`}, example{"iterations = 100", `op = "upload", size = "1 kB"`, `op = "kernel", time = "1 us"`}},
		{analysis.ReadbackInLoop, "", example{"iterations = 50", model, `op = "upload", size = 4`, `op = "download", size = 4`}, example{"iterations = 50", `op = "download", size = 4`}},
		{analysis.QueueFull, "a CUDA graph saves 98.4 ms",
			example{"", `op = "kernel", time = "100 us", count = 3000`, `op = "host", time = "200 ms"`},
			example{"", `op = "kernel", time = "300 us", count = 1000`, `op = "host", time = "200 ms"`}},
		{analysis.DefaultStream, "y.cpu()", example{`blocking_streams = ["s"]`, model + `, stream = "s"`, toCPU}, example{"", model + `, stream = "s"`, toCPU}},
		{analysis.PageableAsync, "destination is pageable",
			example{"", model, toCPU + ", blocking = false"}, example{"", model, toCPU + `, blocking = false, memory = "pinned"`}},
		{analysis.PageableAsync, "staging",
			example{"", model, large + `"upload", blocking = false`}, example{"", model, `op = "upload", size = "600 kB", blocking = false`}},
		{analysis.FirstTouch, "64 MiB", example{"", large + `"download", memory = "fresh"`}, example{"", large + `"download"`}},
		{analysis.PinEachTime, "pinning memory", example{"", large + `"upload", memory = "pin-each-time"`}, example{"", large + `"upload", memory = "pinned"`}},
		{analysis.PinEachTime, "",
			example{"iterations = 3", `op = "alloc", buffer = "b", size = "1 MiB", memory = "pinned"`, `op = "upload", ` + shared, `op = "free", buffer = "b"`},
			example{"iterations = 3", `op = "alloc", buffer = "b", size = "1 MiB"`, `op = "free", buffer = "b"`}},
		{analysis.SmallCopies, "200 small copies",
			example{"", `op = "upload", size = "1 kB", count = 200`}, example{"", `op = "upload", size = "1 MB", count = 200`}},
		{analysis.ReadbackInLoop, "50 times",
			example{"iterations = 50", model, `op = "download", size = 4`}, example{"iterations = 50", model, `op = "download", size = 4, every = 25`}},
		{analysis.FreeSyncs, "waited 10.0 ms",
			example{"", `op = "alloc", buffer = "b", size = 8`, model, `op = "free", buffer = "b"`},
			example{"", `op = "alloc", buffer = "b", size = 8`, `op = "free", buffer = "b"`, model}},
		{analysis.QueueFull, "costs next to nothing",
			example{"", `op = "kernel", time = "100 us", count = 2000`}, example{"", `op = "kernel", time = "100 us", count = 1000`}},
		{analysis.DefaultStream, `stream "s"`,
			example{`blocking_streams = ["s"]`, halfOn + `"s"`, halfOn + `"default"`}, example{"", halfOn + `"s"`, halfOn + `"default"`}},
		{analysis.NoOverlap, "GPU was full",
			example{"", model + `, stream = "a"`, model + `, stream = "b"`}, example{"", halfOn + `"a"`, halfOn + `"b"`}},
		{analysis.NoOverlap, "GPU was full", // a kernel that the framework has yet to launch is not free to start
			example{"", model + `, stream = "a"`, model + `, stream = "b", host = "1 ms"`},
			example{"", model + `, stream = "a"`, model + `, stream = "b", host = "11 ms"`}},
		{analysis.NoOverlap, "pageable",
			append(example{"iterations = 12\nlanes = 3"}, lane(`"pageable"`)...), append(example{"iterations = 12\nlanes = 3"}, lane(`"pinned"`)...)},
		{analysis.LaunchBlocking, "model(x) waited", example{"launch_blocking = true", model}, example{"", model, sync}},
		{analysis.ColdStart, "once", example{"cold = true", model}, example{"cold = true", model + ", count = 1000"}},
		{analysis.KernelLimit, "Kernels take 99", example{"", model, toCPU}, example{"", `op = "host", time = "20 ms"`, model}},
		{analysis.CopyLimit, "from pinned memory at 24.9 GB/s", example{"", large + `"upload", memory = "pinned"`}, example{"", large + `"upload", memory = "pinned"`, model}},
		{analysis.LaunchLimit, "500 kernels", example{"", tinyCalls}, example{"graph = true", tinyCalls}},
	} {
		t.Run(string(row.id), func(t *testing.T) {
			b := row.fires.breakdown(t)
			if at := find(b, row.id); at < 0 || !strings.Contains(b.Findings[at].Text, row.says) {
				t.Errorf("want a finding that says %q, got %+v", row.says, b.Findings)
			}
			if b = row.near.breakdown(t); find(b, row.id) >= 0 {
				t.Errorf("the near case has it too: %+v", b.Findings)
			}
		})
	}
}

func TestVerdicts(t *testing.T) {
	host := func(length string) string { return `op = "host", time = "` + length + `"` }
	for _, row := range []struct {
		want analysis.Verdict
		example
	}{
		{analysis.KernelBound, example{"", host("6 ms"), model}},
		{analysis.HostBound, example{"", host("14 ms"), model}},
		{analysis.HostBound, example{"", host("7 ms"), model}}, // the CPU mostly waits, but the GPU idles behind its work
		{analysis.HostBound, example{"", host("10 ms"), tinyCalls, model}},
		{analysis.LaunchBound, example{"", host("8 ms"), tinyCalls, model}},
		{analysis.KernelBound, example{"", host("1 s") + ", sleep = true, timed = false", model}},
		{analysis.HostBound, example{"", host("1 s") + ", sleep = true", model}},
		{analysis.CopyBound, example{"", large + `"upload", count = 2`, model}},
		{analysis.KernelBound, example{"", large + `"upload"`, model}},
		{analysis.LaunchBound, example{"", tinyCalls}},
		{analysis.KernelBound, example{"", `op = "kernel", time = "15 us", count = 500, host = "20 us"`}},
		{analysis.WarmUp, example{"cold = true", model + ", count = 19"}},
		{analysis.HostBound, example{"cold = true", model + ", count = 21, host = \"1 us\"", host("1 s")}},
	} {
		if got := row.breakdown(t).Verdict; got != row.want {
			t.Errorf("%q is %s, want %s", row.example, got, row.want)
		}
	}
}

func TestABusyGPUCanStillWaitForLaunches(t *testing.T) {
	for length, want := range map[string]analysis.Fix{"14 us": analysis.UseGraph, "25 us": analysis.HalveWork} {
		b := example{"", `op = "kernel", count = 500, host = "20 us", time = "` + length + `"`}.breakdown(t)
		if at := find(b, analysis.KernelLimit); at < 0 || b.Findings[at].Fix != want {
			t.Errorf("kernels of %s: want the fix %s, got %+v", length, want, b.Findings)
		}
	}
}

func TestFindingsAreRanked(t *testing.T) {
	b := example{"", model, large + `"download", memory = "fresh", label = "big"`, `op = "download", ` + shared, read}.breakdown(t)
	bySaving := func(a, b analysis.Finding) int { return cmp.Compare(b.Saving, a.Saving) }
	if find(b, analysis.StaleRead) != 0 || b.Findings[1].Saving == 0 || !slices.IsSortedFunc(b.Findings[1:], bySaving) {
		t.Errorf("want the wrong result, then the rest by saving, got %+v", b.Findings)
	}
	b = example{"iterations = 3", `op = "host", label = "load", time = "4 ms"`, model, toCPU}.breakdown(t)
	if find(b, analysis.HiddenWait) != 0 || find(b, analysis.HostLimit) != 1 || b.Findings[0].Saving >= b.Findings[1].Saving {
		t.Errorf("want the headline's cause before a larger saving, got %+v", b.Findings)
	}
}

func TestOneCauseGetsOneCard(t *testing.T) {
	item := func(label string) string { return `op = "download", size = 4, label = "` + label + `"` }
	work := `op = "host", time = "3 ms"`
	b := example{"iterations = 10", model, item("a"), work, model, item("b"), work, model, item("c"), work}.breakdown(t)
	waits := slices.DeleteFunc(slices.Clone(b.Cards), func(card analysis.Finding) bool {
		return card.ID != analysis.HiddenWait && card.ID != analysis.ReadbackInLoop
	})
	if len(waits) != 1 || strings.Count(waits[0].Text, "waited") != 1 || !strings.Contains(waits[0].Text, "not waiting at a, b and c") {
		t.Errorf("want one card for three call sites, got %+v", waits)
	}
	if find(b, analysis.HiddenWait) < 0 || find(b, analysis.ReadbackInLoop) < 0 {
		t.Errorf("the findings lost an id: %+v", b.Findings)
	}
}

func TestWaitsThatOnlyPayTogetherAreOneFix(t *testing.T) {
	b := example{"iterations = 6", model, toCPU, sync, `op = "host", time = "8 ms"`}.breakdown(t)
	f := b.Findings[find(b, analysis.HiddenWait)]
	if f.Fix != analysis.NoWait || !slices.Equal(f.Remedy.Steps, []int32{1, 2}) || f.Saving.Milliseconds() != 48 {
		t.Errorf("got %+v at %+v", f, f.Remedy)
	}
}

func TestTheSimplestFixWithMostOfTheGainIsOffered(t *testing.T) {
	for upload, want := range map[string]analysis.Fix{`"fresh"`: analysis.PinOnce, `"pinned"`: analysis.Pipeline} {
		b := example{"iterations = 9", large + `"upload", memory = ` + upload, `op = "kernel", time = "3 ms"`}.breakdown(t)
		if f := b.Findings[find(b, analysis.NoOverlap)]; f.Fix != want {
			t.Errorf("%s memory: want %s, got %+v", upload, want, f)
		}
	}
}

func TestWaitingIsNotWaste(t *testing.T) {
	b := example{"iterations = 3", model, toCPU}.breakdown(t)
	if f := b.Findings[find(b, analysis.HiddenWait)]; f.Saving > b.GPU.Idle {
		t.Errorf("a wait of %v is said to cost %v, but the GPU idles for only %v", b.CPU.Wait, f.Saving, b.GPU.Idle)
	}
	b = example{"iterations = 3", model, sync, `op = "host", time = "4 ms"`}.breakdown(t)
	if f := b.Findings[find(b, analysis.ExplicitWait)]; f.Saving.Milliseconds() != 12 {
		t.Errorf("the sync keeps 12 ms of host work from overlapping, but is said to cost %v", f.Saving)
	}
}

func TestOnlyMeasuredPageableCopiesAreBounds(t *testing.T) {
	for _, row := range []struct {
		origin timeline.Origin
		memory string
		want   bool
	}{{timeline.Measured, "pageable", true}, {timeline.Measured, "pinned", false}, {timeline.Imported, "pageable", false}} {
		tl := workloadtest.Simulate(t, workloadtest.Parse(t, "", toCPU+`, memory = "`+row.memory+`"`)).Timeline
		if tl.Source.Origin = row.origin; analysis.Analyze(tl).CopyIsBound != row.want {
			t.Errorf("%+v", row)
		}
	}
}

func TestHeadlines(t *testing.T) {
	for want, e := range map[string]example{
		"y.cpu() took 10.1 ms, but the copy took 56 µs.":            {"", model, toCPU},
		"download took 5.60 ms, and it really was the copy.":        {"", large + `"download"`},
		"sync took 10.0 ms, waiting for the GPU.":                   {"", model, sync, toCPU},
		"Your timers read 4.0 µs, but the work took 10.0 ms.":       {"", model},
		"print(y) can read its data before it has arrived.":         {"", `op = "download", ` + shared, read},
		"The GPU waited for launches for 8.91 ms of 10.0 ms (89%).": {"", tinyCalls},
		"The CPU slept for 1.00 s of 1.00 s (100%).":                {"", `op = "host", time = "1 s", sleep = true`},
		"upload took 20.4 ms, because the launch queue was full.":   {"", model + ", count = 2", `op = "upload", count = 1100, size = 4, memory = "pinned", blocking = false`},
		"tiny took 2.69 ms, but its own transfer took 2.0 µs.":      {"", large + `"upload", memory = "pinned", blocking = false, stream = "s"`, `op = "upload", label = "tiny", size = 4, memory = "pinned"`},
		"upload took 8.25 ms for 500 small copies.":                 {"", `op = "upload", size = "4 kB", count = 500, host = "4 us"`},
		"Start-up took 201 ms of 211 ms (95%).":                     {"cold = true", model},
	} {
		if got := e.breakdown(t).Headline; !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoSentenceAnExpertWouldReject(t *testing.T) {
	rejected := regexp.MustCompile(`(?i)\balways\b|\bnever\b|to speed it up|run in parallel|%!|NaN|  |-\d`)
	for seed := range 1000 {
		b := workloadtest.Simulate(t, workloadtest.Example(seed)).Breakdown
		texts := []string{b.Headline, b.Detail}
		for _, f := range b.Findings {
			texts = append(texts, f.Title, f.Text)
		}
		for _, text := range texts {
			if text == "" || rejected.MatchString(text) {
				t.Fatalf("seed %d: %q", seed, text)
			}
		}
	}
}

func TestACardDoesNotNameItsOwnStepAsAnother(t *testing.T) {
	const work, item = `op = "host", time = "9 ms"`, `op = "download", label = "z.item()", size = 4`
	const long = model + ", count = 2"
	pass := []string{model, toCPU, work}
	for want, steps := range map[string][]string{
		"in another step of that name.":              slices.Repeat(pass, 2),
		"in other steps of that name.":               slices.Repeat(pass, 3),
		"in z.item() and another step of that name.": slices.Concat([]string{long, toCPU, work, model, item, work}, pass),
	} {
		b := append(example{""}, steps...).breakdown(t)
		says := func(f analysis.Finding) bool { return f.ID == analysis.HiddenWait && strings.Contains(f.Text, want) }
		if !slices.ContainsFunc(b.Cards, says) {
			t.Errorf("no card says %q: %+v", want, b.Cards)
		}
	}
}
