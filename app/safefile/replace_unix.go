//go:build unix

package safefile

import (
	"errors"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

func replace(path string, data []byte) error {
	return renameio.WriteFile(path, data, permissions, renameio.WithTempDir(filepath.Dir(path)))
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
