package scores

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/atomicfile"
	"evalnb/internal/userpath"
)

// findFiles expands patterns and folders. The diagnostics name the files in a folder that were passed over.
func findFiles(patterns []string) (files []textfile.SystemFile, said []diag.Diagnostic, err error) {
	var paths []string
	for _, pattern := range patterns {
		folders := foldersOf(pattern)
		matches, err := textfile.Expand(pattern)
		if err != nil && folders == nil {
			return nil, nil, err
		}
		if len(matches) > 1 || folders != nil {
			matches = slices.DeleteFunc(matches, isCompanion)
		}
		for _, folder := range folders {
			taken, others, err := filesIn(folder)
			if err != nil {
				return nil, nil, err
			}
			matches = append(matches, taken...)
			if others != nil {
				said = append(said, diag.Warnf(diag.SkippedLines, "%s passed over (%s); name a file to have it read",
					wasOrWere(len(others), "file"), names.List(others, 5)).At(folder, 0))
			}
		}
		if len(matches) == 0 {
			return nil, nil, fmt.Errorf("%s: no file here has scores for each item; lm-eval writes them only "+
				"with --log_samples", pattern)
		}
		paths = append(paths, matches...)
	}
	files, err = textfile.SystemFiles(paths...)
	for i, file := range files {
		files[i].Name = strings.TrimSuffix(file.Name, ".eval")
	}
	return files, said, err
}

func wasOrWere(n int, noun string) string {
	if n == 1 {
		return names.Count(n, noun) + " was"
	}
	return names.Count(n, noun) + " were"
}

// foldersOf gives the folder that a pattern names, or those that it matches.
func foldersOf(pattern string) []string {
	path := userpath.Expand(pattern)
	if isFolder(path) {
		return []string{path}
	}
	matches, _ := filepath.Glob(path) // Expand reports a malformed pattern
	matches = slices.DeleteFunc(matches, func(match string) bool { return !isFolder(match) || isHidden(match) })
	if len(matches) == 0 {
		return nil
	}
	return matches
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isHidden(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || name == "__MACOSX"
}

// The kinds of file in a folder. Only those of the highest kind that it has are read.
const (
	noScores = iota
	perhapsScores
	tableOfScores
	logOfScores
)

// filesIn searches a folder and those under it. others are the files that may hold scores too.
func filesIn(folder string) (taken, others []string, err error) {
	byKind := make([][]string, logOfScores+1)
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case name != "." && isHidden(name) && entry.IsDir():
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && isFolder(path):
			others = append(others, path)
		case !entry.IsDir() && !isHidden(name) && !isCompanion(name):
			kind := kindOf(path)
			byKind[kind] = append(byKind[kind], path)
		}
		return nil
	})
	for _, paths := range byKind[perhapsScores:] {
		if paths != nil {
			taken, others = paths, append(others, taken...)
		}
	}
	for i, path := range others {
		others[i], _ = filepath.Rel(folder, path) // it was joined to the folder
	}
	return taken, others, err
}

func kindOf(path string) int {
	switch extension := atomicfile.Format(path); {
	case extension == ".eval", samplesName.MatchString(filepath.Base(path)):
		return logOfScores
	case extension == ".json" && beginsAsInspectLog(path):
		return logOfScores
	case slices.Contains([]string{".jsonl", ".csv", ".tsv", ".xlsx", ".parquet"}, extension):
		return tableOfScores
	case slices.Contains([]string{".md", ".py", ".sh", ".ipynb", ".yaml", ".yml", ".png", ".pdf", ".html"}, extension):
		return noScores
	}
	return perhapsScores
}

func beginsAsInspectLog(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true // so that reading it gives the error
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 512))
	keys, _ := firstKeys(string(start))
	return keys["version"] && keys["eval"]
}

// lm-eval names its files samples_TASK_TIME.jsonl and results_TIME.json.
const harnessTime = `(\d{4}-\d\d-\d\dT\d\d[-:]\d\d[-:]\d\d(?:\.\d+)?)`

var (
	samplesName = regexp.MustCompile(`^samples_(.+)_` + harnessTime + `\.jsonl`)
	resultsName = regexp.MustCompile(`_` + harnessTime + `\.json(\.gz|\.zst|\.bz2)?$`)
)

// isCompanion is true of the files that lm-eval and Inspect write beside their logs.
func isCompanion(path string) bool {
	name := filepath.Base(path)
	isTotals := strings.HasPrefix(name, "results_") && resultsName.MatchString(name)
	return isTotals || name == "logs.json" || name == "listing.json" || name == "eval-set.json"
}
