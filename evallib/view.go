package evallib

import (
	"errors"
	"fmt"
	"strings"

	"evalnb/internal/atomicfile"
	"evalnb/internal/webpage"
)

// A View is a value that can show itself in a notebook.
type View interface {
	String() string
	// MIMEBundle returns the value's forms by MIME type, "text/plain" among them.
	MIMEBundle() (map[string][]byte, error)
}

// Save writes anything that a notebook shows, such as an explanation, to a file that ends in .html or .txt.
// A value with a Save of its own, such as an explanation that is one table, has that method's formats.
//
//	evallib.Save(res.Explain("bm25", "303"), "topic-303.html")
func Save(shown View, path string) error {
	if shown == nil {
		return errors.New("there is nothing to save: the value is nil")
	}
	if saver, ok := shown.(interface{ Save(path string) error }); ok {
		return saver.Save(path)
	}
	bundle, err := shown.MIMEBundle()
	if err != nil {
		return err
	}
	switch format := atomicfile.Format(path); {
	case format == ".txt":
		return atomicfile.SaveBytes(path, []byte(shown.String()+"\n"))
	case format == ".html" && bundle["text/html"] != nil:
		title, _, _ := strings.Cut(shown.String(), "\n")
		return atomicfile.SaveBytes(path, []byte(webpage.Document(title, string(bundle["text/html"]))))
	case bundle["text/html"] == nil:
		return fmt.Errorf("cannot write %s: this value is only text, so end the name in .txt", path)
	}
	return fmt.Errorf("cannot write %s: this value is not one table, so end the name in .html or .txt", path)
}
