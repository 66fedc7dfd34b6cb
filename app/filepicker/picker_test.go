package filepicker

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"syncscope/app/uitest"
)

func saveDialog(t *testing.T, folder string, chosen *string) fyne.Canvas {
	window := uitest.NewApp(t).NewWindow("")
	window.Resize(fyne.NewSize(1280, 720))
	Save(window.Canvas(), Request{Folder: folder, Name: "old.png", Extensions: []string{".png"}, OnChosen: func(path string) { *chosen = path }})
	return window.Canvas()
}

func TestSaveAsksBeforeReplacingAndTouchesNothing(t *testing.T) {
	folder, chosen := t.TempDir(), ""
	old := filepath.Join(folder, "old.png")
	if err := os.WriteFile(old, []byte("precious"), 0o600); err != nil {
		t.Fatal(err)
	}
	window := saveDialog(t, folder, &chosen)
	uitest.Press(t, window, "Save")
	uitest.Press(t, window, "Keep it")
	if chosen != "" {
		t.Fatalf("chose %s after a refusal", chosen)
	}
	uitest.Retype(t, window, "File", "old")
	uitest.Press(t, window, "Save")
	uitest.Press(t, window, "Replace")
	if content, _ := os.ReadFile(old); chosen != old || string(content) != "precious" {
		t.Errorf("chose %q, and the file holds %q", chosen, content)
	}
}

func TestSaveStaysOpenOnABadName(t *testing.T) {
	for typed, complaint := range map[string]string{" ": "type a file name", "figure.jpg": "end the name in .png", "missing/figure.png": "missing"} {
		chosen := ""
		window := saveDialog(t, t.TempDir(), &chosen)
		uitest.Retype(t, window, "File", typed)
		uitest.Press(t, window, "Save")
		uitest.Expect(t, window, complaint)
		if chosen != "" {
			t.Errorf("%q chose %s", typed, chosen)
		}
	}
}

func TestPathsAsPeopleTypeThem(t *testing.T) {
	folder := t.TempDir()
	home, err := os.UserHomeDir()
	if err != nil {
		t.Skip(err)
	}
	spaced := filepath.Join(folder, "my run.json")
	for typed, want := range map[string]string{
		" my run.json ": spaced, `"` + spaced + `"`: spaced, "'my run.json'": spaced,
		"~/a.toml": filepath.Join(home, "a.toml"), "~a.toml": filepath.Join(folder, "~a.toml"),
	} {
		if got, err := resolve(folder, typed); got != want || err != nil {
			t.Errorf("resolve(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestStem(t *testing.T) {
	for title, want := range map[string]string{"Why is .cpu() so slow?": "why-is-cpu-so-slow", "../a\\b:c": "a-b-c", "?": "untitled"} {
		if got := Stem(title); got != want {
			t.Errorf("Stem(%q) = %q, want %q", title, got, want)
		}
	}
}

func TestADoubleClickEntersAFolderOrTakesAFile(t *testing.T) {
	folder, chosen := t.TempDir(), ""
	want := filepath.Join(folder, "runs", "a.json")
	if err := errors.Join(os.Mkdir(filepath.Dir(want), 0o700), os.WriteFile(want, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	window := uitest.NewApp(t).NewWindow("")
	window.Resize(fyne.NewSize(1280, 720))
	Open(window.Canvas(), Request{Folder: folder, Extensions: []string{".json"}, OnChosen: func(path string) { chosen = path }})
	first := func() *row { return uitest.All[*row](window.Canvas())[0] }
	first().DoubleTapped(nil)
	if first().Tapped(nil); chosen != "" || uitest.Field(t, window.Canvas(), "File").Text != "a.json" {
		t.Fatalf("a click chose %q, or did not name the file", chosen)
	}
	if first().DoubleTapped(nil); chosen != want {
		t.Errorf("a double click chose %q", chosen)
	}
}
