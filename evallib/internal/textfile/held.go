package textfile

import (
	"io"
	"os"
	"sync/atomic"
)

// A heldFile is a file that this user can't change until it is closed.
type heldFile struct {
	file   *os.File
	start  int64 // where reading began
	leased bool  // if not, the user may not write to it
}

// filesHeld keeps a folder of thousands of runs from using up the process's file descriptors.
var filesHeld atomic.Int32

const mostFilesHeld = 128

// hold opens the file behind r a second time. It gives nil if there is none, or it can't be held.
func hold(r io.Reader) *heldFile {
	original, ok := r.(*os.File)
	if !ok || filesHeld.Load() >= mostFilesHeld {
		return nil
	}
	start, err := original.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	file, err := reopen(original)
	if err != nil {
		return nil
	}
	filesHeld.Add(1)
	h := &heldFile{file: file, start: start, leased: takeLease(file)}
	if !h.leased && !belongsToOthers(file) {
		h.close()
		return nil
	}
	return h
}

// isUndisturbed is true until a writer waits for the file, or it is closed.
func (h *heldFile) isUndisturbed() bool { return h.leased && hasLease(h.file) }

func (h *heldFile) close() {
	_ = h.file.Close() // it was only read
	filesHeld.Add(-1)
}
