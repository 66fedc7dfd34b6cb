//go:build cuda

// Command syncscope-worker owns the CUDA context. SyncScope starts it, and
// speaks to it on stdin and stdout: see package worker.
package main

import (
	"os"

	"syncscope/gpu/cuda"
	"syncscope/gpu/worker"
)

func main() {
	worker.Serve(os.Stdin, os.Stdout, cuda.NewBackend())
	cuda.Exit(0)
}
