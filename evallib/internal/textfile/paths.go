package textfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/internal/userpath"
)

// A SystemFile is a file and the name of the system in it.
type SystemFile struct{ Name, Path string }

// SystemFiles expands patterns, in the order given and each sorted by path. A system is
// named after its file without known extensions; equal names are told apart by their folders.
func SystemFiles(patterns ...string) ([]SystemFile, error) {
	if len(patterns) == 0 {
		return nil, fmt.Errorf("name at least one file, or a pattern such as %q", "runs/*")
	}
	var paths []string
	seen := map[string]bool{}
	for _, pattern := range patterns {
		matches, err := Expand(pattern)
		if err != nil {
			return nil, err
		}
		for _, path := range matches {
			if absolute, _ := filepath.Abs(path); !seen[absolute] {
				seen[absolute] = true
				paths = append(paths, path)
			}
		}
	}
	return nameSystems(paths)
}

// Expand gives the files that a pattern matches, sorted, or the one file that a path names.
func Expand(pattern string) ([]string, error) {
	path := userpath.Expand(pattern)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; for the files in it write %q", pattern, filepath.ToSlash(filepath.Join(pattern, "*")))
	} else if err == nil {
		return []string{path}, nil
	} else if !strings.ContainsAny(path, "*?[") {
		return nil, cannotOpen(pattern, err)
	}
	matches, err := glob(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	// As in a shell, * passes over hidden files such as .DS_Store.
	wantHidden := strings.HasPrefix(filepath.Base(path), ".")
	matches = slices.DeleteFunc(matches, func(match string) bool {
		info, err := os.Stat(match)
		return (err == nil && info.IsDir()) || (!wantHidden && strings.HasPrefix(filepath.Base(match), "."))
	})
	if len(matches) == 0 {
		return nil, notFoundError{pattern + ": no file matches this pattern" + whereLooked(pattern)}
	}
	slices.Sort(matches)
	return matches, nil
}

// glob takes a folder that exists literally, so that one named "runs [2024]" works.
func glob(pattern string) ([]string, error) {
	dir, base := filepath.Split(pattern)
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		pattern = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(dir) + base
	}
	return filepath.Glob(pattern)
}

// whereLooked helps with a path that was not found: a near name, or the working folder.
func whereLooked(path string) string {
	path = userpath.Expand(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	var siblings []string
	for _, entry := range entries {
		siblings = append(siblings, entry.Name())
	}
	if near, ok := names.Nearest(filepath.Base(path), siblings); ok {
		return fmt.Sprintf(" (did you mean %q?)", filepath.Join(filepath.Dir(path), near))
	}
	if dir, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		return " (looked in " + dir + ")"
	}
	return ""
}

const knownExtensions = " .gz .bz2 .zst .zstd .txt .text .run .res .trec .dat .out .tsv .csv .xlsx .json .jsonl" +
	" .parquet .npy .xml .sgml .sgm" +
	" .conll .conllu .conllx .iob .bio .trees .tree .mrg .ptb .tst .gr .pl .response .align .talp "

// SystemName is a file's name without its folder and known extensions.
func SystemName(path string) string {
	name := filepath.Base(path)
	for {
		extension := filepath.Ext(name)
		if extension == "" || extension == name || !strings.Contains(knownExtensions, " "+strings.ToLower(extension)+" ") {
			return Composed(name)
		}
		name = strings.TrimSuffix(name, extension)
	}
}

func nameSystems(paths []string) ([]SystemFile, error) {
	files := make([]SystemFile, len(paths))
	folders := make([]string, len(paths)) // the part of each path that its name doesn't have yet
	for i, path := range paths {
		files[i] = SystemFile{SystemName(path), path}
		absolute, _ := filepath.Abs(path)
		folders[i] = filepath.Dir(absolute)
	}
	for {
		first := map[string]int{}
		clashing := map[string]bool{}
		for i, file := range files {
			if other, ok := first[file.Name]; !ok {
				first[file.Name] = i
			} else if clashing[file.Name] = true; folders[i] == folders[other] {
				return nil, fmt.Errorf("%s and %s would both be the system %q; rename one, or leave it out", files[other].Path, file.Path, SystemName(file.Path))
			}
		}
		if len(clashing) == 0 {
			return files, nil
		}
		for i, file := range files {
			if parent := filepath.Dir(folders[i]); clashing[file.Name] {
				files[i].Name, folders[i] = filepath.Base(folders[i])+"/"+file.Name, parent
			}
		}
	}
}
