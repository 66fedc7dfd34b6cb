// Package target runs workloads where the user chose: on a GPU, here or over
// ssh, through a worker, or on the simulator. A target that was named never falls back to another.
package target

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"syncscope/gpu/profile"
	"syncscope/gpu/remote"
)

// Kind is a kind of target.
type Kind string

// The kinds of target.
const (
	GPU Kind = "gpu"
	SSH Kind = "ssh"
	Sim Kind = "sim"
)

// Target is a place to run workloads.
type Target struct {
	Kind     Kind
	Index    int           // CUDA's ordinal
	Server   remote.Server // for SSH. Parse leaves its launch command empty: only the settings give one
	Profile  string        // a shipped profile's name or a file's path; empty for the default
	Fallback string        // where the simulator stands in unasked: why, and what to do about it
}

// Simulator is the simulator with its default profile.
func Simulator() Target { return Target{Kind: Sim} }

// Parse reads gpu[:N], ssh:HOST[:N] or sim[:NAME|PROFILE.toml].
func Parse(text string) (Target, error) {
	kind, rest, _ := strings.Cut(strings.TrimSpace(text), ":")
	switch Kind(strings.ToLower(kind)) {
	case GPU:
		index, err := parseOrdinal(rest)
		return Target{Kind: GPU, Index: index}, err
	case SSH:
		return parseSSH(rest)
	case Sim:
		t := Target{Kind: Sim, Profile: strings.TrimSpace(rest)}
		_, err := t.OpenProfile()
		return t, err
	}
	return Target{}, fmt.Errorf("unknown target %q: give gpu[:N], ssh:HOST[:N] or sim[:NAME|PROFILE.toml]", text)
}

// parseSSH reads HOST[:N]. An IPv6 address needs brackets only before N.
func parseSSH(text string) (t Target, err error) {
	t.Kind, text = SSH, strings.TrimSpace(text)
	host, ordinal := text, ""
	if _, err := remote.ParseHost(text); err != nil {
		if colon := strings.LastIndex(text, ":"); colon > 0 {
			host, ordinal = text[:colon], text[colon+1:]
		}
	}
	const sshPort, mostGPUs = 22, 64
	t.Index, err = parseOrdinal(ordinal)
	if t.Index == sshPort || t.Index >= mostGPUs || strings.HasPrefix(text, "//") {
		return t, fmt.Errorf("%q: write ssh:HOST or ssh:HOST:N, where N is a GPU's number; a port goes in ~/.ssh/config", "ssh:"+text)
	} else if err == nil {
		t.Server.Host, err = remote.ParseHost(host)
	}
	return t, err
}

func parseOrdinal(text string) (int, error) {
	index, err := strconv.Atoi(cmp.Or(strings.TrimSpace(text), "0"))
	if err != nil || index < 0 {
		return 0, fmt.Errorf("%q is not a GPU's number: the first is 0, and `syncscope devices` lists them", text)
	}
	return index, nil
}

// String is the spelling that Parse reads back.
func (t Target) String() string {
	if t.Simulated() {
		return "sim:" + cmp.Or(t.Profile, profile.Default)
	} else if t.Kind == SSH {
		return fmt.Sprintf("ssh:%s:%d", t.Server.Host, t.Index)
	}
	return fmt.Sprintf("gpu:%d", t.Index)
}

// Simulated reports whether running on the target uses no GPU.
func (t Target) Simulated() bool { return t.Kind == Sim }

// OpenProfile returns the profile of a simulated target.
func (t Target) OpenProfile() (*profile.Profile, error) {
	return profile.Open(cmp.Or(t.Profile, profile.Default))
}
