// Package check holds the checks that need a real GPU, as tests behind the build
// tag gpucheck. `make gpu-check` builds them into one program, which finds the
// worker beside itself. docs/accuracy.md has their figures and methods.
package check
