package assets

import "embed"

// Recordings holds both runs of each built-in lesson, measured on a real GPU.
//
//go:embed recordings/*.json.gz
var Recordings embed.FS
