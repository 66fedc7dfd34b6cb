// Package settings keeps the user's preferences, GPU servers and timed lines in TOML files.
package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"syncscope/gpu/remote"
	"syncscope/gpu/tomlfile"
)

const format = 1

// Theme is the choice of colours.
type Theme string

// The themes.
const (
	System Theme = "system"
	Light  Theme = "light"
	Dark   Theme = "dark"
)

// Settings is what the window remembers. The commands read its servers.
type Settings struct {
	Format   int             `toml:"format"`
	Theme    Theme           `toml:"theme"`
	Target   string          `toml:"target,omitempty"`   // as on the command line; empty picks the GPU if one works
	Profiles []string        `toml:"profiles,omitempty"` // profile files to offer as simulator targets
	Servers  []remote.Server `toml:"server,omitempty"`

	file file
}

// DefaultPath is the settings file in the user's configuration folder.
func DefaultPath() (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, "syncscope", "settings.toml"), nil
}

// Load reads the settings at path. It always returns usable settings: the
// defaults where there is no file, or along with an error that says why the
// file was not used.
func Load(path string) (*Settings, error) {
	defaults := Settings{Format: format, Theme: System, file: file{path: path}}
	loaded := defaults
	if err := defaults.file.read(loaded.decode); err != nil {
		return &defaults, err
	}
	return &loaded, nil
}

func (s *Settings) decode(data []byte) error {
	if err := tomlfile.Decode(data, format, s); err != nil {
		return err
	}
	s.Format, s.Theme = format, Theme(strings.ToLower(strings.TrimSpace(string(s.Theme))))
	if !slices.Contains([]Theme{System, Light, Dark}, s.Theme) {
		return fmt.Errorf("theme: %q is not one of system, light, dark", s.Theme)
	}
	return s.checkServers()
}

// Save writes the settings. A file that could not be read is first renamed to
// end in ".unread", so that nothing in it is lost.
func (s *Settings) Save() error { return s.file.write(s) }
