package assets

import "embed"

// Lessons holds lessons/ID.toml for each built-in lesson.
//
//go:embed lessons/*.toml
var Lessons embed.FS
