// Package datasets downloads public evaluation data, once, and checks it.
//
// In a classroom without a network, set the environment variable EVALNB_DATA to a
// folder or a web address that holds a copy of each set under its name.
package datasets

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/progress"
	"evalnb/internal/userpath"
)

const mirrorVariable = "EVALNB_DATA"

// A Dataset is a local folder of checked files. It shows its source, credit and terms.
type Dataset struct {
	Name, Description     string
	Source, Credit, Terms string
	Dir                   string
	Files                 []string // within Dir, with forward slashes
}

// Fetch gives the data set of that name; [List] names them. It downloads only the
// files that aren't on this machine yet, and checks every file's SHA-256.
// If the server is busy or the connection is cut, it tries up to four times.
//
//	data := datasets.Fetch("robust03")
//	gold := retrieval.LoadGold(data.Path("qrels.txt"))
//	runs := retrieval.LoadSystems(data.Path("runs/*"))
func Fetch(name string) (*Dataset, error) {
	var known []string
	for _, e := range catalog {
		if strings.EqualFold(e.name, name) {
			return e.fetch(os.Getenv(mirrorVariable))
		}
		known = append(known, e.name)
	}
	return nil, names.Unknown("data set", name, known)
}

// List shows the data sets that [Fetch] knows.
func List() *evallib.Table {
	t := evallib.NewTable("Data sets", "name", "what", "MB", "terms")
	for _, e := range catalog {
		t.Add(e.name, e.description, evallib.Cell{Value: float64(e.size()) / 1e6, Format: "%.1f"}, e.terms)
	}
	return t
}

func (e entry) size() (total int64) {
	for _, f := range e.files {
		total += f.size
	}
	return total
}

func (e entry) fetch(mirror string) (*Dataset, error) {
	d := &Dataset{Name: e.name, Description: e.description, Source: e.source, Credit: e.credit, Terms: e.terms}
	for _, f := range e.files {
		d.Files = append(d.Files, f.path)
	}
	var err error
	if mirror == "" || strings.HasPrefix(mirror, "http://") || strings.HasPrefix(mirror, "https://") {
		d.Dir, err = e.fillCache(mirror)
	} else {
		d.Dir, err = e.checkFolder(userpath.Expand(mirror))
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (e entry) checkFolder(mirror string) (string, error) {
	dir, err := filepath.Abs(filepath.Join(mirror, e.name))
	if err != nil {
		return "", err
	}
	for _, f := range e.files {
		if err := f.checkIn(dir); err != nil {
			return "", fmt.Errorf("%s names a folder without a good copy of %s: %w", mirrorVariable, e.name, err)
		}
	}
	return dir, nil
}

func (e entry) fillCache(mirror string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder to keep %s in (%w); set %s to a folder that has it", e.name, err, mirrorVariable)
	}
	dir := filepath.Join(cache, "evalnb", "datasets", e.name)
	missing := e
	missing.files = slices.DeleteFunc(slices.Clone(e.files), func(f file) bool { return f.checkIn(dir) == nil })
	task := progress.Start("downloading "+e.name, missing.size())
	defer task.Finish()
	for _, f := range missing.files {
		url := e.baseURL + f.remotePath
		if mirror != "" {
			url = strings.TrimSuffix(mirror, "/") + "/" + e.name + "/" + f.path
		}
		if err := retry(func() error { return f.download(task, url, dir) }); err != nil {
			if interrupted := task.Context().Err(); interrupted != nil {
				return "", interrupted
			}
			return "", fmt.Errorf("cannot download %s of %s: %w", f.path, e.name, err)
		}
	}
	return dir, nil
}

// Path gives the full path of a file or a pattern in the data set, such as "runs/*".
func (d *Dataset) Path(file string) string { return filepath.Join(d.Dir, filepath.FromSlash(file)) }

func (d *Dataset) table() *evallib.Table {
	t := evallib.NewTable("", d.Name, d.Description)
	t.Add("source", d.Source)
	t.Add("credit", d.Credit)
	t.Add("terms", d.Terms)
	t.Add("files", names.List(d.Files, 3))
	return t
}

// String gives the source, credit, terms and files.
func (d *Dataset) String() string { return d.table().String() }

// MIMEBundle shows the source, credit, terms and files.
func (d *Dataset) MIMEBundle() (map[string][]byte, error) { return d.table().MIMEBundle() }
