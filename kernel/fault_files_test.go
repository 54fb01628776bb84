package kernel

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

// loaderCall finds a call that a message offers, and its package, method and arguments.
var loaderCall = regexp.MustCompile(`(\w+)\.Loader\{.*?\}\.(Load\w+)(\([^()]*\))`)

// Each folder of ../shared/faults/files has a cell, the files that it reads, and what it must show.
func TestFilesThatWereMisread(t *testing.T) {
	root := testenv.Shared(t, "faults", "files")
	folders, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	c := start(t)
	for _, folder := range folders {
		read := func(name string) string {
			content, err := os.ReadFile(filepath.Join(root, folder.Name(), name))
			if err != nil {
				t.Fatal(err)
			}
			return strings.TrimSpace(string(content))
		}
		cell, want := read("cell.txt"), read("want.txt")
		c.run("%cd " + filepath.Join(root, folder.Name()))
		shown := c.run(cell).String()
		holds := strings.HasPrefix(shown, "[stdout]"+want+"\n")
		if word, ok := strings.CutPrefix(want, "SAYS "); ok {
			holds = strings.Contains(shown, word)
		} else if want == "STATE" {
			holds = loaderCall.MatchString(shown)
		} else if value, ok := strings.CutPrefix(want, "STATE "); ok {
			const files = 2 // the gold and the system may each need a call
			holds = c.leadsTo(value, cell, files)
		}
		if !holds {
			t.Errorf("%s: want %s; got\n%s", folder.Name(), want, shown)
		}
	}
}

// leadsTo reports whether a cell prints a value, at once or after pasting calls that it shows. All of those must compile.
func (c *client) leadsTo(value, cell string, pastes int) bool {
	shown := c.run(cell).String()
	if strings.HasPrefix(shown, "[stdout]"+value+"\n") {
		return true
	}
	if pastes == 0 {
		return false
	}
	for _, offer := range loaderCall.FindAllStringSubmatch(shown, -1) {
		call, task, method, arguments := offer[0], offer[1], offer[2], offer[3]
		c.equal(c.run("_ = func() { "+call+" }").String(), "")
		present := regexp.MustCompile(task + `\.(Loader\{[^()]*\}\.)?` + method + regexp.QuoteMeta(arguments))
		if c.leadsTo(value, present.ReplaceAllLiteralString(cell, call), pastes-1) {
			return true
		}
	}
	return false
}
