// SyncScope shows where the time goes in asynchronous CUDA code.
package main

import (
	"os"

	"syncscope/app"
	"syncscope/app/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr, app.Run))
}
