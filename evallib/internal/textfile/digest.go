package textfile

// On a processor without SHA instructions, a large run's SHA-256 takes longer than parsing and
// scoring it. So a large file gets only a fast hash while it is read. It is then held open, which
// outlasts deleting and replacing it, and under a lease, which makes a writer wait, until a second
// reading has taken the SHA-256. That counts only if the fast hash comes out the same.
// Whatever can't be held is hashed as it is read.

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
)

const (
	// smallestHashedLater is a size whose SHA-256 takes a few milliseconds on any processor.
	smallestHashedLater = 1 << 20

	// hashingDelay leaves the cores to the loading and scoring that follow.
	hashingDelay = time.Second

	// LostSHA256 stands for the SHA-256 of bytes that are gone.
	LostSHA256 = "unknown: the file changed before it was hashed"
)

// A Digest identifies the bytes that were read.
type Digest struct {
	fingerprint fingerprint
	sha256      func() string
}

type fingerprint struct {
	size int64
	hash xxh3.Uint128
}

// SHA256 is in hexadecimal, or [LostSHA256], or "" for a nil Digest.
// It may have to wait, so call it only to show or save it.
func (d *Digest) SHA256() string {
	if d == nil {
		return ""
	}
	return d.sha256()
}

// Equal reports whether both stand for the same bytes. It never waits.
func (d *Digest) Equal(other *Digest) bool { return d.fingerprint == other.fingerprint }

// hashLater takes the SHA-256 when it is asked for, a writer is waiting or the delay is over.
func hashLater(read fingerprint, held *heldFile) *Digest {
	d := &Digest{read, sync.OnceValue(func() string {
		defer held.close()
		return checkedSHA256(io.NewSectionReader(held.file, held.start, read.size), read)
	})}
	go func() {
		const pause = 10 * time.Millisecond
		for start := time.Now(); time.Since(start) < hashingDelay && held.isUndisturbed(); {
			time.Sleep(pause)
		}
		d.sha256()
	}()
	return d
}

func checkedSHA256(r io.Reader, want fingerprint) string {
	sum, fast := sha256.New(), xxh3.New()
	size, err := io.CopyBuffer(io.MultiWriter(sum, fast), r, make([]byte, 128<<10))
	if err != nil || (fingerprint{size, fast.Sum128()}) != want {
		return LostSHA256
	}
	return hex.EncodeToString(sum.Sum(nil))
}
