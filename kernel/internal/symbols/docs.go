package symbols

import (
	"encoding/json"
	"strings"
	"sync"

	"evalnb/kernel/internal/symbols/generated"
)

// packageDocs are a package's doc comments. Only those that are not ours have a source and a copyright.
type packageDocs struct {
	Source, Copyright string
	Comments          map[string]string
}

var documented = struct {
	sync.Mutex
	packages map[string]packageDocs
}{packages: map[string]packageDocs{}}

// Doc returns the doc comment of a name in a preloaded package, or "". The name is
// "Func", "Type", "Type.Method", "Type.Field", or "" for the package itself.
func Doc(path, name string) string { return docsOf(path).Comments[name] }

// Credit says whose a package's doc comments are; it is "" for our own.
func Credit(path string) string {
	docs := docsOf(path)
	if docs.Source == "" {
		return ""
	}
	return "From " + docs.Source + ". " + docs.Copyright
}

// Notices returns the licences of the doc comments that are not ours.
func Notices() string { return string(embedded("NOTICES.txt")) }

func docsOf(path string) packageDocs {
	documented.Lock()
	defer documented.Unlock()
	docs, loaded := documented.packages[path]
	p := generated.Packages[path]
	if loaded || p == nil {
		return docs
	}
	if p.Docs != nil {
		docs.Comments = p.Docs()
	} else if err := json.Unmarshal(embedded(strings.TrimSuffix(p.File, ".types")+".json"), &docs); err != nil {
		panic(err)
	}
	documented.packages[path] = docs
	return docs
}

// embedded reads a file that the generator has written.
func embedded(name string) []byte {
	data, err := generated.ForeignDocs.ReadFile("docs/" + name)
	if err != nil {
		panic(err)
	}
	return data
}
