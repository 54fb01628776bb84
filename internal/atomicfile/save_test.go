package atomicfile

import (
	"compress/bzip2"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func TestSaveCompressesAsTheNameSays(t *testing.T) {
	gunzip := func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }
	unzstd := func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) }
	for name, unpack := range map[string]func(io.Reader) (io.Reader, error){
		"run.txt": func(r io.Reader) (io.Reader, error) { return r, nil },
		"run.bz2": func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil },
		"run.gz":  gunzip, "RUN.TXT.GZ": gunzip, "run.zst": unzstd, "run.zstd": unzstd,
	} {
		for _, text := range []string{"", strings.Repeat("303 Q0 FT911-3 1 2.5 bm25\n", 1000)} {
			path := filepath.Join(t.TempDir(), name)
			if err := SaveBytes(path, []byte(text)); err != nil {
				t.Fatal(err)
			}
			stored, _ := os.ReadFile(path)
			unpacked, err := unpack(strings.NewReader(string(stored)))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if got, err := io.ReadAll(unpacked); err != nil || string(got) != text {
				t.Errorf("%s: %d bytes of %d, error %v", name, len(got), len(text), err)
			}
		}
	}
}

func TestSaveRefusesArchivesThatItCannotMake(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"run.xz", "run.zip", "run.tar.gz", "run.gz.gz"} {
		if err := SaveBytes(filepath.Join(dir, name), nil); err == nil || !strings.Contains(err.Error(), ".zst") {
			t.Errorf("%s: %v", name, err)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestFormatLooksUnderTheCompression(t *testing.T) {
	for path, want := range map[string]string{"r.CSV": ".csv", "r.json.GZ": ".json", "r.gz": "", "a.b/r": ""} {
		if got := Format(path); got != want {
			t.Errorf("Format(%q) = %q, want %q", path, got, want)
		}
	}
}
