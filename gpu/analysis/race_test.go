package analysis_test

import (
	"bytes"
	"strings"
	"testing"

	"syncscope/gpu/analysis"
	"syncscope/gpu/result"
	"syncscope/gpu/timeline"
	"syncscope/gpu/workload/workloadtest"
)

const (
	fill    = `op = "upload", label = "fill", size = "1 MiB", memory = "pinned", blocking = false, stream = "copy", writes = ["x"]`
	readsX  = model + `, reads = ["x"]`
	allocX  = `op = "alloc", buffer = "x", size = "1 MiB", `
	filled  = `op = "record", event = "e", stream = "copy"`
	awaitIt = `op = "wait", event = "e"`
)

func TestARaceNamesBothStepsAndTheBuffer(t *testing.T) {
	const unlabelled = `op = "kernel", time = "1 ms", writes = ["x"]`
	for _, c := range []struct {
		example        example
		headline, text string
	}{
		{example{"", fill, readsX}, "model(x) can read x before fill has written it.",
			"model(x) reads x on the default stream, but nothing makes it wait for fill, which writes it on " +
				`stream "copy".`},
		{example{"iterations = 3\nlanes = 2", fill, filled, awaitIt, readsX},
			"fill can overwrite x[0] while model(x) still reads it.",
			"wait for model(x) of 2 iterations before"},
		{example{"lanes = 2", fill, readsX}, "model(x) can read x[0] before fill has written it.",
			"Each lane has its own"},
		{example{"", unlabelled, unlabelled + `, stream = "s"`},
			"kernel (step 2) can write x before kernel (step 1) has finished writing it.",
			`Make stream "s" wait for an event that is recorded after kernel (step 1).`},
		{example{"", allocX + `memory = "device"`, readsX, `op = "free", buffer = "x", stream = "s"`},
			"free (step 3) can free x while model(x) still uses it.", "overwrite it under model(x)."},
		{example{"", allocX + `stream = "s"`, readsX},
			"model(x) can use x before alloc (step 1) has allocated it.", "another buffer's"},
		{example{"", allocX + `stream = "s"`, `op = "free", buffer = "x", stream = "t"`},
			"free (step 2) can free x before alloc (step 1) has allocated it.", "comes before alloc (step 1)."},
		{example{"", allocX + `memory = "managed"`, readsX, `op = "write", buffer = "x"`},
			"write (step 3) can overwrite x while model(x) still reads it.", "Make the CPU wait"},
	} {
		b := c.example.breakdown(t)
		f := b.Findings[0]
		if b.Headline != c.headline || f.ID != analysis.Race || !f.Wrong || f.Fix != analysis.AddWait ||
			!strings.Contains(f.Text, c.text) || strings.Contains(f.Text, "%!") || strings.Contains(f.Text, "On this GPU") {
			t.Errorf("%q\n%s\n%+v", c.example, b.Headline, f)
		}
	}
}

func TestASavedResultKeepsItsRaceAndWhatTheGPUSaw(t *testing.T) {
	for saw, want := range map[timeline.Sight]string{
		timeline.Looked:                     "happened to be right",
		timeline.Looked | timeline.TooEarly: "the data really was wrong, in 1 of 1 check.",
	} {
		r := workloadtest.Simulate(t, workloadtest.Parse(t, "", fill, readsX))
		r.Timeline.Facts.Uses[1].Saw = saw
		var file bytes.Buffer
		if err := r.Encode(&file); err != nil {
			t.Fatal(err)
		}
		opened, err := result.Decode(&file)
		if err != nil {
			t.Fatal(err)
		}
		if text := opened.Breakdown.Findings[0].Text; !strings.Contains(text, want) {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}

func TestTheFirstTouchOfManagedMemoryIsNamed(t *testing.T) {
	const alloc = `op = "alloc", buffer = "m", size = "256 MiB", memory = "managed"`
	for work, named := range map[string]bool{`op = "write", buffer = "m"`: true, `op = "host", time = "1 s"`: false} {
		b := example{"", alloc, work, model}.breakdown(t)
		at := find(b, analysis.HostLimit)
		if at < 0 || strings.Contains(b.Findings[at].Text, "first touch of new managed memory") != named {
			t.Errorf("%s: %+v", work, b.Findings)
		}
	}
}

func TestAPrefetchMovesManagedMemoryItself(t *testing.T) {
	b := example{"", `op = "alloc", buffer = "m", size = "256 MiB", memory = "managed"`, `op = "prefetch", buffer = "m"`,
		`op = "prefetch", buffer = "m", to = "cpu"`, sync}.breakdown(t)
	at := find(b, analysis.CopyLimit)
	if at < 0 || !strings.Contains(b.Findings[at].Text, "256 MiB of managed memory") {
		t.Errorf("got %+v", b.Findings)
	}
}
