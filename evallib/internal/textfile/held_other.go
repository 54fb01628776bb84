//go:build !linux

package textfile

import (
	"errors"
	"os"
)

// Only Linux can make a writer wait, so elsewhere no file is held.

func reopen(*os.File) (*os.File, error) { return nil, errors.ErrUnsupported }

func takeLease(*os.File) bool { return false }

func hasLease(*os.File) bool { return false }

func belongsToOthers(*os.File) bool { return false }
