package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"evalnb/internal/userpath"
)

// Save is [Write] for a path that a user typed: "~" is the home folder, and a name
// that ends in .gz, .bz2 or .zst gets its content compressed that way.
func Save(path string, write func(io.Writer) error) error {
	compress, compressed := compressors[extension(path)]
	if inner := Format(path); compressors[inner] != nil || isOtherArchive(inner) {
		return fmt.Errorf("cannot write %s: to compress a file, end its name in one of .gz, .bz2 and .zst", path)
	}
	return Write(userpath.Expand(path), 0o644, func(w io.Writer) error {
		if !compressed {
			return write(w)
		}
		packer, err := compress(w)
		if err != nil {
			return err
		}
		return errors.Join(write(packer), packer.Close())
	})
}

// SaveBytes is [Save] for content that is already in memory.
func SaveBytes(path string, content []byte) error { return Save(path, writing(content)) }

// Format is the extension, in lower case, that says what a file holds: ".csv" for both "r.CSV" and "r.csv.gz".
func Format(path string) string {
	if compressors[extension(path)] != nil {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	return extension(path)
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// compressors has the methods that the library's readers unpack.
var compressors = map[string]func(io.Writer) (io.WriteCloser, error){
	".gz":   func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	".bz2":  func(w io.Writer) (io.WriteCloser, error) { return bzip2.NewWriter(w, nil) },
	".zst":  newZstd,
	".zstd": newZstd,
}

func newZstd(w io.Writer) (io.WriteCloser, error) {
	return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
}

func isOtherArchive(extension string) bool {
	switch extension {
	case ".xz", ".lzma", ".lz4", ".zip", ".7z", ".rar", ".tar", ".tgz":
		return true
	}
	return false
}
