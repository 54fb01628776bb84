package datasets

import (
	"compress/gzip"
	"io"
	"os"
	"testing"

	"evalnb/internal/testenv"
)

func TestChecksumsAreThoseOfTheReferenceCopies(t *testing.T) {
	files := map[string]file{}
	for _, e := range catalog {
		for _, f := range e.files {
			files[e.name+"/"+f.path] = f
		}
	}
	for name, path := range testenv.DatasetCopies() {
		t.Run(name, func(t *testing.T) {
			compressed, err := os.Open(testenv.Shared(t, "data", path+".gz"))
			if err != nil {
				t.Fatal(err)
			}
			defer compressed.Close()
			content, err := gzip.NewReader(compressed)
			if err == nil {
				err = files[name].copyChecked(io.Discard, content)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}
