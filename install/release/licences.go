package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// notices has the licences of Go and gonum, whose doc comments the program shows.
const notices = "kernel/internal/symbols/generated/docs/NOTICES.txt"

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]es?|copying|notice|third_party_licenses)\b`)

// copyLicences fills dir with the notices, and with the licences of each module that the project links.
func copyLicences(dir, project string, env []string) error {
	if err := copyFile(filepath.Join(project, notices), filepath.Join(dir, "NOTICES.txt")); err != nil {
		return err
	}
	list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}")
	list.Dir, list.Env, list.Stderr = project, env, os.Stderr
	listing, err := list.Output()
	if err != nil {
		return err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listing)))) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := copyModuleLicences(folder, filepath.Join(dir, module)); err != nil {
			return fmt.Errorf("%s: %w", module, err)
		}
	}
	return nil
}

func copyModuleLicences(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !licenceName.MatchString(e.Name()) })
	if len(entries) == 0 {
		return fmt.Errorf("there is no licence in %s", from)
	}
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		if entry.IsDir() {
			err = os.CopyFS(target, os.DirFS(source))
		} else {
			err = copyFile(source, target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
