package estimate

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"syncscope/gpu/units"
)

// Limits on what is typed, far above what anyone times by hand.
const (
	MaxLines = 40
	maxCode  = 500 // characters
	maxTimer = 10 * time.Minute
	maxBytes = 256 << 30
)

// Role is what a line of code does.
type Role string

// The roles, as a form names them.
const (
	Compute  Role = "GPU work"
	Download Role = "Download"
	Upload   Role = "Upload"
	Sync     Role = "Synchronize"
	Host     Role = "CPU work"
)

// Roles lists every role.
func Roles() []Role { return []Role{Compute, Download, Upload, Sync, Host} }

// Copies reports whether a line of this role needs a tensor.
func (r Role) Copies() bool { return r == Download || r == Upload }

// idioms are tried in order: in x.cuda().sum().item(), the download is what waits.
var idioms = []struct {
	role    Role
	pattern *regexp.Regexp
}{
	{Sync, regexp.MustCompile(`(?i)synchroni[sz]e|^sync\b|block_until_ready`)},
	{Download, regexp.MustCompile(`(?i)\.(cpu|item|tolist|numpy|get)\b|asnumpy|\.to\(.*\bk?cpu\b|dtoh|d2h|devicetohost|^(download|copy|cpu)\b`)},
	{Upload, regexp.MustCompile(`(?i)\.cuda\(|\.to\(.*(cuda|dev|gpu|rank)|\.to\(\d|tensor\(.*device|htod|h2d|hosttodevice|^upload\b`)},
	{Host, regexp.MustCompile(`(?i)\b(sleep|next|open|imread|load\w*|preprocess\w*)\(|\b(np|cv2)\.`)},
}

var asksNotToBlock = regexp.MustCompile(`(?i)async|non_blocking ?= ?true`)

// Guess reads a line's role from its code. What it does not know is GPU work.
func Guess(code string) Role {
	code, _, _ = strings.Cut(strings.TrimSpace(code), "#")
	for _, idiom := range idioms {
		if idiom.pattern.MatchString(code) {
			return idiom.role
		}
	}
	return Compute
}

// Line is a line of code, and what the timer around it read.
type Line struct {
	Code  string
	Role  Role
	Timer time.Duration // zero for GPU work that no timer covered
	Size  units.Size    // of a copy
}

// Typed is a line as it stands in a form.
type Typed struct {
	Code   string `toml:"code"`
	Timer  string `toml:"timer,omitempty"`
	Tensor string `toml:"tensor,omitempty"`
	Role   Role   `toml:"role,omitempty"` // empty: guessed from the code
}

// Faults say what is wrong with each field of a typed line.
type Faults struct{ Code, Timer, Tensor error }

// First is the first fault, or nil.
func (f Faults) First() error { return cmp.Or(f.Code, f.Timer, f.Tensor) }

// Blank reports whether nothing has been typed.
func (t Typed) Blank() bool { return strings.TrimSpace(t.Code+t.Timer+t.Tensor) == "" }

// Parse interprets the fields. A tensor counts only for a copy.
func (t Typed) Parse() (line Line, faults Faults) {
	line.Code = strings.Join(strings.Fields(t.Code), " ")
	if line.Code == "" {
		faults.Code = errors.New("type the line, or a name for it")
	} else if utf8.RuneCountInString(line.Code) > maxCode {
		line.Code, faults.Code = "", fmt.Errorf("is over the limit of %d characters", maxCode)
	}
	line.Role = cmp.Or(t.Role, Guess(line.Code))
	line.Timer, faults.Timer = parseTimer(t.Timer, line.Role)
	if line.Role.Copies() {
		line.Size, faults.Tensor = parseTensor(t.Tensor, line.Code)
	}
	return line, faults
}

func parseTimer(text string, role Role) (time.Duration, error) {
	if strings.TrimSpace(text) == "" {
		if role == Compute {
			return 0, nil
		}
		return 0, errors.New("type what the timer read, such as 90 ms")
	}
	timer, err := units.ParseDuration(text)
	switch {
	case err != nil:
		return 0, err
	case timer <= 0:
		return 0, errors.New("must be more than zero")
	case timer > maxTimer:
		return 0, fmt.Errorf("is over the limit of %s", units.ExactDuration(maxTimer))
	}
	return timer, nil
}

func parseTensor(text, code string) (units.Size, error) {
	if strings.TrimSpace(text) == "" {
		if !strings.Contains(code, ".item") {
			return units.Size{}, errors.New("type what is copied, such as [85200, 4] float32 or 1 GiB")
		}
		text = "[] float32"
	}
	size, err := units.ParseSize(text)
	switch {
	case err != nil:
		return size, err
	case size.Bytes <= 0:
		return size, errors.New("must be at least 1 byte")
	case size.Bytes > maxBytes:
		return size, fmt.Errorf("is over the limit of %s", units.Bytes(maxBytes))
	}
	return size, nil
}
