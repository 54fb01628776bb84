//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives the draft the owner and the group of the file that it replaces.
func copyOwner(draft *os.File, old fs.FileInfo) error {
	current, err := draft.Stat()
	if err != nil {
		return err
	}
	has, wanted := current.Sys().(*syscall.Stat_t), old.Sys().(*syscall.Stat_t)
	if has.Uid == wanted.Uid && has.Gid == wanted.Gid {
		return nil
	}
	return draft.Chown(int(wanted.Uid), int(wanted.Gid))
}
