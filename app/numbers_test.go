package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"syncscope/app/uitest"
)

func sitAtNumbers(t *testing.T, folder string) *sitting {
	s := sitWith(t, &machine{}, filepath.Join(folder, "settings.toml"), "")
	s.turnTo(s.numbers)
	return s
}

func TestMyNumbersBecomeAWorkload(t *testing.T) {
	s := sitAtNumbers(t, t.TempDir())
	says := func(words string) {
		t.Helper()
		if headline, _ := s.numbers.estimate.Headline(); !strings.Contains(headline, words) {
			t.Errorf("the headline is %q, not %q", headline, words)
		}
	}
	says("almost all waiting")
	uitest.Retype(t, s.Canvas(), "Tensor", "1 parsec")
	s.expect("Out of date: complete line 2")
	uitest.Retype(t, s.Canvas(), "Tensor", "1 GiB")
	says("this is the copy")
	s.press("Copy the snippet")
	if copied := fyne.CurrentApp().Clipboard().Content(); !strings.Contains(copied, "boxes = out.cpu()\nt2 = now()") {
		t.Errorf("copied:\n%s", copied)
	}
	s.press("Open as a workload")
	if s.Canvas().Focused() != nil {
		t.Error("a field that is no longer on show still takes the keys")
	}
	if steps := s.shown().Workload.Steps; s.screen() != screen(s.workbench) || len(steps) != 2 || steps[1].Size.Bytes != 1<<30 {
		t.Errorf("opened %+v", steps)
	}
}

func TestMyNumbersAreExportedUnlessOutOfDate(t *testing.T) {
	s := sitAtNumbers(t, t.TempDir())
	if s.fill("Tensor", "1 parsec"); !s.toolbar.export.Disabled() {
		t.Error("an estimate of other lines can be exported")
	}
	s.fill("Tensor", "[85200, 4] float32")
	s.fill("Line 1", `out = net(load("/home/ada/cat.png"))`)
	s.press("Export")
	s.press("Copy answer")
	for _, part := range []string{"**out.cpu(): almost all waiting.**", "| 2 | `boxes = out.cpu()` | 90.0 ms | 25 µs | 1.46 ms | 88.5 ms |",
		"```python\nimport time\n", `load("cat.png")`, "SyncScope, estimated"} {
		if !strings.Contains(pasted(), part) || strings.Contains(pasted(), "ada") {
			t.Errorf("want %q and no path in:\n%s", part, pasted())
		}
	}
	s.press("Save…")
	if svg := string(s.saved("numbers.svg")); !strings.Contains(svg, "ESTIMATED") || strings.Contains(svg, "/ada") {
		t.Errorf("saved:\n%s", svg)
	}
}

func TestMyNumbersComeBackAsTyped(t *testing.T) {
	folder := t.TempDir()
	s := sitAtNumbers(t, folder)
	s.fill("Line 1", `y = f("a\b")`)
	s.fill("Tensor", "[3, ")
	s.choose("CPU work")
	want := s.numbers.lines[0].typed()
	if s.requestClose(); !s.closed {
		t.Fatalf("it did not quit:\n%s", uitest.Words(s.Canvas()))
	}
	lines := sitAtNumbers(t, folder).numbers.lines
	if len(lines) != 2 || lines[0].typed() != want || lines[1].typed().Tensor != "[3, " {
		t.Errorf("%d lines came back, the first as %+v", len(lines), lines[0].typed())
	}
}

func TestMyNumbersAreNeverLostInSilence(t *testing.T) {
	const newer = "format = 2\n"
	path := writeFile(t, "my-numbers.toml", newer)
	s := sitAtNumbers(t, filepath.Dir(path))
	s.expect("could not be read")
	s.press("OK")
	s.fill("Timer", "12 ms")
	s.requestClose()
	if aside, err := os.ReadFile(path + ".unread"); err != nil || string(aside) != newer {
		t.Errorf("the newer file became %q, %v", aside, err)
	}

	s = sitAtNumbers(t, t.TempDir())
	if err := os.Mkdir(filepath.Join(filepath.Dir(s.settingsPath), "my-numbers.toml"), 0o750); err != nil {
		t.Fatal(err)
	}
	s.fill("Timer", "12 ms")
	s.requestClose()
	s.expect("could not be kept")
	if s.press("Stay"); s.closed {
		t.Error("it quit")
	}
}
