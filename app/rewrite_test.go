package app

import (
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

func TestSaveAsksOnlyBeforeItDropsWhatTheFormNeverSaw(t *testing.T) {
	for onDisk, asks := range map[string]bool{
		oneKernel:                             false,
		"# why 3 ms\n" + oneKernel:            true,
		oneKernel + "[[step]]\nop = 'sync'\n": true,
		oneKernel + "[[step":                  true,
	} {
		path := writeFile(t, "work.toml", oneKernel)
		s := sitWith(t, &machine{}, "", path)
		if err := os.WriteFile(path, []byte(onDisk), 0o600); err != nil {
			t.Fatal(err)
		}
		s.setField(0, "Label", "layer #1")
		if s.key(control, fyne.KeyS); asks {
			if text, _ := os.ReadFile(path); string(text) != onDisk {
				t.Errorf("%q was rewritten unasked", onDisk)
			}
			s.press("Rewrite")
		}
		s.setField(0, "Label", "layer #2")
		s.key(control, fyne.KeyS)
		if text, _ := os.ReadFile(path); !strings.Contains(string(text), "layer #2") {
			t.Errorf("over %q, saving left %q", onDisk, text)
		}
	}
}
