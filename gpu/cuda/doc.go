// Package cuda measures programs on a real GPU. Everything in it needs the
// build tag cuda, and only the worker imports it: gorgonia.org/cu ends the
// process at start-up where there is no GPU.
//
// A run has three stages. A rig allocates everything and turns each call into
// a ready-made operation (rig.go). The timed loop performs them and reads the
// host's clock between them (execute.go). The device's times are then collected
// and put on the host's clock (collect.go).
//
// Kernels time themselves with %globaltimer, and only copies that can outlast
// their call get events. Events
// around every kernel would be simpler, but they slow a run of short kernels by
// half and take two thirds of the launch queue.
package cuda
