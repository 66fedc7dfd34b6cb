package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCodeInEachLanguage(t *testing.T) {
	folder := t.TempDir()
	for _, row := range []struct{ lang, file, holds string }{{"pytorch", "a.py", "\nimport torch\n"}, {"CUDA", "a.CU", "\nint main() {\n"}} {
		printed, path := succeed(t, "code", "slow-cpu", "--lang", row.lang), filepath.Join(folder, row.file)
		succeed(t, "code", "slow-cpu", "-o", path)
		if saved, _ := os.ReadFile(path); !strings.Contains(printed, row.holds) || string(saved) != printed {
			t.Errorf("%s printed:\n%s\nand saved:\n%s", row.lang, printed, saved)
		}
	}
	refuse(t, "use pytorch or cuda", "code", "slow-cpu", "--lang", "jax")
	refuse(t, ".cu for cuda", "code", "slow-cpu", "--lang", "cuda", "-o", filepath.Join(folder, "a.py"))
	refuse(t, "neither a lesson nor a file", "code", "no-such-lesson")
}

func TestCodeSaysWhatPyTorchChanges(t *testing.T) {
	path := writeFile(t, filepath.Join(t.TempDir(), "pin.toml"), `step = [{op = "upload", size = "1 MB", memory = "pin-each-time"}]`)
	if got := call("code", path); got.code != 0 || !strings.Contains(got.stderr, "PyTorch caches pinned memory") || !strings.HasPrefix(got.stdout, "# ") {
		t.Errorf("got %+v", got)
	}
	succeed(t, "code", path, "--lang", "cuda")
}
