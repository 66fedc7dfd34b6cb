//go:build !windows

package app

func dropOwnConsole() {}
