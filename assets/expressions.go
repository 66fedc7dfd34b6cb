package assets

import _ "embed" // for go:embed

// Expressions is what scripts/profile-expressions.py saw PyTorch do on a real GPU.
//
//go:embed expressions.toml
var Expressions []byte
