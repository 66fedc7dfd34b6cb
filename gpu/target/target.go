// Package target runs workloads where the user chose: on a GPU, through a
// worker, or on the simulator. A target that was named never falls back to another.
package target

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"syncscope/gpu/profile"
)

// Kind is a kind of target.
type Kind string

// The kinds of target.
const (
	GPU Kind = "gpu"
	Sim Kind = "sim"
)

// Target is a place to run workloads.
type Target struct {
	Kind     Kind
	Index    int    // CUDA's ordinal
	Profile  string // a shipped profile's name or a file's path; empty for the default
	Fallback string // where the simulator stands in unasked: why, and what to do about it
}

// Simulator is the simulator with its default profile.
func Simulator() Target { return Target{Kind: Sim} }

// Parse reads gpu[:N] or sim[:NAME|PROFILE.toml].
func Parse(text string) (Target, error) {
	kind, rest, _ := strings.Cut(strings.TrimSpace(text), ":")
	switch Kind(strings.ToLower(kind)) {
	case GPU:
		index, err := parseOrdinal(rest)
		return Target{Kind: GPU, Index: index}, err
	case Sim:
		t := Target{Kind: Sim, Profile: strings.TrimSpace(rest)}
		_, err := t.OpenProfile()
		return t, err
	}
	return Target{}, fmt.Errorf("unknown target %q: give gpu[:N] or sim[:NAME|PROFILE.toml]", text)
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
	}
	return fmt.Sprintf("gpu:%d", t.Index)
}

// Simulated reports whether running on the target uses no GPU.
func (t Target) Simulated() bool { return t.Kind == Sim }

// OpenProfile returns the profile of a simulated target.
func (t Target) OpenProfile() (*profile.Profile, error) {
	return profile.Open(cmp.Or(t.Profile, profile.Default))
}
