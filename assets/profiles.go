package assets

import "embed"

// Profiles holds the simulator's device profiles, as profiles/NAME.toml.
//
//go:embed profiles/*.toml
var Profiles embed.FS
