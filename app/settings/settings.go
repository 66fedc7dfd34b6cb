// Package settings keeps the user's preferences and GPU servers in a TOML file.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"syncscope/app/safefile"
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

	path       string
	unreadable bool // the file must be set aside before it is written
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
	defaults := Settings{Format: format, Theme: System, path: path}
	data, err := tomlfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &defaults, nil
	}
	loaded := defaults
	if err == nil {
		err = loaded.decode(data)
	}
	if err != nil {
		defaults.unreadable = true
		return &defaults, fmt.Errorf("%s: %w", path, err)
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
func (s *Settings) Save() error {
	if s.path == "" {
		return errors.New("there is no configuration folder: set HOME or XDG_CONFIG_HOME")
	}
	if s.unreadable {
		if err := os.Rename(s.path, unusedName(s.path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		s.unreadable = false
	}
	data, err := toml.Marshal(s)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o750); err != nil {
		return err
	}
	return safefile.Write(s.path, data)
}

func unusedName(path string) string {
	name := path + ".unread"
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s.%d.unread", path, n)
	}
}
