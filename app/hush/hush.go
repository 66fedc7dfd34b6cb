// Package hush silences the standard log while the program's packages initialise.
// Fyne complains there about the locale C.UTF-8, which is usual on servers, and
// would do so before every command.
//
// Go initialises packages in the order of their paths, as their imports allow.
// Fyne's lang package waits for text/template, which comes after this one.
package hush

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) } //nolint:gochecknoinits // main is too late

// End lets the log through again.
func End() { log.SetOutput(os.Stderr) }
