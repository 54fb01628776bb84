package textfile

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"

	"github.com/zeebo/xxh3"

	"evalnb/evallib/progress"
)

// A storedReader reads a file as it is stored, and makes its [Digest] on the way.
type storedReader struct {
	source   io.Reader
	task     *progress.Task
	size     int64
	consumed int64
	ended    bool

	fast xxh3.Hasher
	// Exactly one of these is set: the SHA-256 is taken now, or later from the held file.
	sha256 hash.Hash
	held   *heldFile
}

func newStoredReader(r io.Reader, size int64, task *progress.Task) *storedReader {
	s := &storedReader{source: r, task: task, size: size}
	if size >= smallestHashedLater {
		s.held = hold(r)
	}
	if s.held == nil {
		s.sha256 = sha256.New()
	}
	return s
}

func (s *storedReader) Read(p []byte) (int, error) {
	if s.ended {
		return 0, io.EOF
	}
	n, err := s.source.Read(p)
	_, _ = s.fast.Write(p[:n]) // a hash never fails
	if s.sha256 != nil {
		s.sha256.Write(p[:n])
	}
	s.consumed += int64(n)
	s.ended = errors.Is(err, io.EOF)
	if stop := s.task.Add(int64(n)); stop != nil {
		return n, stop
	}
	return n, err
}

// digest reads to the end.
func (s *storedReader) digest() (*Digest, error) {
	if _, err := io.Copy(io.Discard, s); err != nil {
		return nil, err
	}
	read := fingerprint{s.consumed, s.fast.Sum128()}
	if held := s.held; held != nil {
		s.held = nil // the digest closes it
		return hashLater(read, held), nil
	}
	sum := hex.EncodeToString(s.sha256.Sum(nil))
	return &Digest{read, func() string { return sum }}, nil
}

// close lets go of a file whose reading failed.
func (s *storedReader) close() {
	if s.held != nil {
		s.held.close()
	}
}
