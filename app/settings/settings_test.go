package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"syncscope/gpu/estimate"
)

func TestSavedSettingsComeBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.toml")
	s, err := Load(path)
	if err != nil || s.Theme != System {
		t.Fatalf("with no file: %+v, %v", s, err)
	}
	s.Theme, s.Target, s.Profiles = Dark, "sim:h100", []string{`C:\my card.toml`}
	if err := s.Save(); err != nil {
		t.Fatal(err)
	}
	back, err := Load(path)
	if err != nil || back.Theme != Dark || back.Target != s.Target || !slices.Equal(back.Profiles, s.Profiles) {
		t.Errorf("loaded %+v, %v", back, err)
	}
}

func TestAnUnreadableFileIsExplainedAndKept(t *testing.T) {
	for content, cause := range map[string]string{
		"theme = dark":                                   "line 1",
		"target = 'gpu'\ntheme = 'pink'":                 `"pink"`,
		"[[server]]\nhost = '-v'":                        "server 1: ",
		"[[server]]\nhost = 'a'\n[[server]]\nhost = 'a'": "there twice",
		"[[server]]\nhost = 'a'\nlaunch = \"b\\nc\"":     "one line",
		"format = 2\nzoom = 3":                           "update SyncScope",
	} {
		path := filepath.Join(t.TempDir(), "settings.toml")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := Load(path)
		if err == nil || !strings.Contains(err.Error(), cause) || s.Theme != System || s.Target != "" {
			t.Errorf("%q gave %+v, %v", content, s, err)
		}
		if err := s.Save(); err != nil {
			t.Fatal(err)
		}
		if kept, _ := os.ReadFile(path + ".unread"); string(kept) != content {
			t.Errorf("%q was kept as %q", content, kept)
		}
	}
}

func TestServersAsPeopleWriteThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.toml")
	text := "[[server]]\r\nhost = ' ssh:me@2001:db8::1 '\r\nlaunch = '''\r\nsrun\u00a0\\\r\n--gres=gpu:1\r\n'''\r\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"ssh:me@[2001:db8::1]:1": "srun  --gres=gpu:1", "ssh:other": "", "gpu": ""} {
		if on, err := s.ParseTarget(name); err != nil || on.Server.Launch != want {
			t.Errorf("%s gave %+v, %v", name, on, err)
		}
	}
}

func TestNumbersOfTheFirstFormatOpen(t *testing.T) {
	folder := t.TempDir()
	content := "format = 1\n[[line]]\ncode = 'y.cpu()'\ntimer = '90 ms'\ntensor = '1 GiB'\nrole = 'Download'\n"
	if err := os.WriteFile(filepath.Join(folder, "my-numbers.toml"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	n, err := LoadNumbers(filepath.Join(folder, "settings.toml"))
	if want := []estimate.Typed{{Code: "y.cpu()", Timer: "90 ms", Tensor: "1 GiB", Role: estimate.Download}}; err != nil || !slices.Equal(n.Lines, want) {
		t.Errorf("loaded %+v, %v", n.Lines, err)
	}
}
