// Package atomicfile replaces a file whole or not at all, and keeps its owner and permissions.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives path the content that write produces. If anything fails, path is as it was.
// An existing file keeps its permissions and its owner; a new one gets perm.
// A read-only file is refused, even to root.
func Write(path string, perm fs.FileMode, write func(io.Writer) error) error {
	d, err := find(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	if d.isStream() {
		return overwrite(path, write)
	}
	draft, err := d.newDraft(perm)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer discard(draft)
	if err := write(draft); err != nil {
		return err
	}
	if d.old != nil && copyOwner(draft, d.old) != nil {
		// Only root can give a file away. Another's file stays theirs if the finished draft is copied into it.
		return overwrite(path, func(w io.Writer) error { return copyAll(w, draft) })
	}
	if err := d.replaceWith(draft); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// WriteBytes is [Write] for content that is already in memory.
func WriteBytes(path string, perm fs.FileMode, content []byte) error {
	return Write(path, perm, writing(content))
}

// Check gives the error with which [Write] would refuse path, so that no work is spent on it first.
func Check(path string) error {
	d, err := find(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	if d.isStream() {
		return nil
	}
	draft, err := d.newDraft(0o600)
	if err != nil {
		return cannotWrite(path, err)
	}
	discard(draft)
	return nil
}

// A destination is where a path leads.
type destination struct {
	target string      // the path after following links
	old    fs.FileInfo // nil if nothing is there yet
}

func find(path string) (destination, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return destination{target: followLinks(path)}, nil
	case err != nil:
		return destination{}, err
	case old.IsDir():
		return destination{}, errors.New("it is a folder; name a file")
	case old.Mode().IsRegular() && isReadOnly(path, old):
		return destination{}, errors.New("the file is read-only; choose another name, or make it writable")
	}
	return destination{followLinks(path), old}, nil
}

// followLinks also follows a link to a file that doesn't exist yet.
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = beside(path, next)
		}
		path = next
	}
	return path
}

// beside puts name in path's folder. Unlike filepath.Join it leaves ".." for the system to follow through links.
func beside(path, name string) string {
	dir, _ := filepath.Split(path)
	return dir + name
}

// isReadOnly is needed because a rename asks only for the folder's permission.
func isReadOnly(path string, info fs.FileInfo) bool {
	const anyoneMayWrite = 0o222
	if info.Mode()&anyoneMayWrite == 0 {
		return true
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

// isStream is true of a pipe or a device, which is written to and never replaced.
func (d destination) isStream() bool { return d.old != nil && !d.old.Mode().IsRegular() }

func (d destination) newDraft(perm fs.FileMode) (*os.File, error) {
	if d.old != nil {
		perm = d.old.Mode().Perm()
	}
	return os.OpenFile(beside(d.target, ".evalnb-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
}

func (d destination) replaceWith(draft *os.File) error {
	if d.old != nil {
		// The umask may have taken some permissions from the draft.
		if err := draft.Chmod(d.old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), d.target)
}

// discard does nothing to a draft that has been renamed.
func discard(draft *os.File) {
	_ = draft.Close()
	_ = os.Remove(draft.Name())
}

func overwrite(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(write(file), file.Close())
}

func copyAll(w io.Writer, file *os.File) error {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := io.Copy(w, file)
	return err
}

func writing(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// cannotWrite names the user's path in place of the temporary one.
func cannotWrite(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
