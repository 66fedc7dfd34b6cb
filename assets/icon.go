package assets

import _ "embed" // for go:embed

// Icon is the application's icon: icon.svg as a 256 × 256 PNG.
//
//go:embed icon.png
var Icon []byte
