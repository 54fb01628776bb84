package batch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"evalnb/internal/limit"
	"evalnb/internal/userpath"
)

var submissionLimit = limit.Limit{Variable: "EVALNB_MAX_SUBMISSION", Default: 256 << 20, Bytes: true}

// A submission is one student's notebook, and what it came to.
type submission struct {
	student, path string
	page          string // the name of the file with the feedback
	info          fs.FileInfo

	unreadable string // why it was not run
	outcomes   []outcome
}

func (s *submission) read() (*notebook, error) {
	switch {
	case !s.info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a notebook: it is no ordinary file", s.path)
	case s.info.Size() > submissionLimit.Value():
		return nil, fmt.Errorf("%s is larger than %v", s.path, submissionLimit)
	}
	return readNotebook(s.path)
}

// findSubmissions expands patterns and folders. It passes over the master, unless that is named alone, and over repeats.
func findSubmissions(arguments []string, master string) (class []*submission, err error) {
	masterInfo, err := os.Stat(master)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, argument := range arguments {
		argument = userpath.Expand(argument)
		paths, err := notebooksAt(argument)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			info, err := os.Stat(path)
			if err != nil {
				info, err = os.Lstat(path) // a broken link, which gets its reason among the marks
			}
			if err != nil {
				return nil, err
			}
			absolute, _ := filepath.Abs(path)
			if seen[absolute] || (path != argument && os.SameFile(info, masterInfo)) {
				continue
			}
			seen[absolute] = true
			class = append(class, &submission{path: path, info: info})
		}
	}
	if len(class) == 0 {
		return nil, fmt.Errorf("there is no submission in %s", strings.Join(arguments, ", "))
	}
	nameStudents(class)
	if only := class[0]; len(class) == 1 && filepath.Base(only.path) == filepath.Base(master) {
		// The file's name is the assignment's, and no other path shows which folder is the student's.
		only.student = filepath.ToSlash(filepath.Clean(only.path))
	}
	return class, nil
}

// notebooksAt lists a file, the matches of a pattern, or the notebooks in a folder and below it.
func notebooksAt(argument string) (paths []string, err error) {
	matches := []string{argument}
	if _, missing := os.Lstat(argument); missing != nil {
		if matches, _ = filepath.Glob(argument); matches == nil {
			return nil, fmt.Errorf("there is no submission %s", argument)
		}
	}
	for _, match := range matches {
		if info, err := os.Stat(match); err != nil || !info.IsDir() {
			paths = append(paths, match)
			continue
		}
		err := fs.WalkDir(os.DirFS(match), ".", func(path string, entry fs.DirEntry, err error) error {
			// Jupyter's checkpoints and macOS's resource files are hidden copies.
			isHidden := path != "." && strings.HasPrefix(filepath.Base(path), ".")
			switch {
			case err != nil:
				return fmt.Errorf("%s: %w", match, err)
			case isHidden && entry.IsDir():
				return fs.SkipDir
			case !isHidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".ipynb"):
				paths = append(paths, filepath.Join(match, path))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// passedOver lists what lies directly in a folder of submissions and holds none of them, as a student's PDF or ZIP does.
func passedOver(arguments []string, class []*submission, master string) (paths []string) {
	used := map[string]bool{}
	use := func(path string) {
		for path, _ = filepath.Abs(path); !used[path]; path = filepath.Dir(path) {
			used[path] = true
		}
	}
	use(master)
	for _, s := range class {
		use(s.path)
	}
	for _, argument := range arguments {
		argument = userpath.Expand(argument)
		entries, _ := os.ReadDir(argument) // none for a file or a pattern
		for _, entry := range entries {
			path := filepath.Join(argument, entry.Name())
			if absolute, _ := filepath.Abs(path); !used[absolute] && !strings.HasPrefix(entry.Name(), ".") {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// nameStudents uses the parts in which the paths differ: alice for both alice.ipynb and submitted/alice/week3.ipynb.
func nameStudents(class []*submission) {
	parts := make([][]string, len(class))
	for i, s := range class {
		path, _ := filepath.Abs(s.path)
		if strings.EqualFold(filepath.Ext(path), ".ipynb") {
			path = strings.TrimSuffix(path, filepath.Ext(path))
		}
		parts[i] = strings.Split(filepath.ToSlash(path), "/")
	}
	dropShared(parts)
	for _, p := range parts {
		slices.Reverse(p)
	}
	dropShared(parts)
	taken := map[string]bool{}
	for i, s := range class {
		slices.Reverse(parts[i])
		s.student = strings.Join(parts[i], "/")
		s.page = unusedName(strings.Map(safeInFileName, s.student), taken) + ".html"
	}
}

// dropShared removes the leading parts that all have in common, and leaves each at least one.
func dropShared(parts [][]string) {
	differs := func(p []string) bool { return len(p) < 2 || p[0] != parts[0][0] }
	for !slices.ContainsFunc(parts, differs) {
		for i := range parts {
			parts[i] = parts[i][1:]
		}
	}
}

func safeInFileName(r rune) rune {
	if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
		return '_'
	}
	return r
}
