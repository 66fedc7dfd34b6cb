package assets

import _ "embed" // for the directive below

// Kernels is the PTX that the worker loads. The driver compiles it, so users need no toolkit.
//
//go:embed kernels/kernels.ptx
var Kernels string
