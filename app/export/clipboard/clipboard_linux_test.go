package clipboard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePictureGoesToTheDesktopsProgram(t *testing.T) {
	for _, desktop := range []struct{ program, wayland string }{{"xclip", ""}, {"wl-copy", "none"}, {"xclip", "none"}} {
		program, folder := desktop.program, t.TempDir()
		t.Setenv("PATH", folder)
		t.Setenv("WAYLAND_DISPLAY", desktop.wayland)
		if err := CopyPNG(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "needs the program xclip") {
			t.Errorf("without %s: %v", program, err)
		}

		path := filepath.Join(folder, program)
		if err := os.WriteFile(path, []byte("#!/bin/sh\nread picture && echo \"$* $picture\" >\"$0.got\""), 0o700); err != nil {
			t.Fatal(err)
		}
		err := CopyPNG(t.Context(), []byte("pixels\n"))
		if got, _ := os.ReadFile(path + ".got"); err != nil || !strings.HasSuffix(string(got), "image/png pixels\n") {
			t.Errorf("%s got %q, %v", program, got, err)
		}
		if err := CopyPNG(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "could not copy") {
			t.Errorf("when %s fails: %v", program, err)
		}
	}
}
