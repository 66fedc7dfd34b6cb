// Syncscope-cli is SyncScope's commands without its window: one static program
// that needs no OpenGL or X11.
package main

import (
	"os"

	"syncscope/app/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr, nil)) }
