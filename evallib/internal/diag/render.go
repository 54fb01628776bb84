package diag

import (
	"fmt"
	"slices"
	"strings"
)

// mostSubjects bounds the files or systems that one message names.
const mostSubjects = 20

// Render words the diagnostics of one severity. Those with the same cause, which is the
// same kind and text, become one message that names all their subjects:
//
//	each of bm25, dense lacks 2 topics of the gold (303, 307)
func Render(all []Diagnostic, severity string) []string {
	type cause struct {
		kind, text string
		inFile     bool
	}
	var causes []cause
	subjects := map[cause][]string{}
	for _, d := range all {
		if d.Severity != severity {
			continue
		}
		c := cause{d.Kind, d.Text, d.File != ""}
		if subjects[c] == nil {
			causes = append(causes, c)
		}
		subjects[c] = append(subjects[c], d.subject())
	}
	var messages []string
	for _, c := range causes {
		messages = append(messages, message(distinct(subjects[c]), c.inFile, c.text, severity))
	}
	return messages
}

// String words d alone.
func (d Diagnostic) String() string {
	return message([]string{d.subject()}, d.File != "", d.Text, d.Severity)
}

func (d Diagnostic) subject() string {
	if d.File == "" {
		return strings.TrimSpace(d.System + " " + d.Measure)
	}
	place, owner := d.File, ""
	if d.Severity == Note { // it goes into captions, whose readers don't have the folder
		place = FileName(d.File)
		if !strings.Contains(place, d.System) {
			owner = " of " + d.System
		}
	}
	if d.Line > 0 {
		place = fmt.Sprint(place, ":", d.Line)
	}
	return place + owner
}

// FileName is the last part of a path, whichever operating system it was written on.
func FileName(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

func message(subjects []string, inFile bool, text, severity string) string {
	list := strings.Join(subjects[:min(len(subjects), mostSubjects)], ", ")
	if more := len(subjects) - mostSubjects; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	switch {
	case inFile:
		return list + ": " + text
	case slices.Contains(subjects, ""):
		return text
	case len(subjects) == 1:
		return list + " " + text
	case severity == Note:
		return "Each of " + list + " " + text
	}
	return "each of " + list + " " + text
}

func distinct(names []string) []string {
	seen := make(map[string]bool, len(names))
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// About keeps the diagnostics that still hold when only these systems are shown.
func About(all []Diagnostic, systems ...string) []Diagnostic {
	isShown := make(map[string]bool, len(systems))
	for _, system := range systems {
		isShown[system] = true
	}
	var kept []Diagnostic
	for _, d := range all {
		isOwn := d.System == "" || isShown[d.System]
		matters := d.Against == nil || slices.ContainsFunc(d.Against, func(other string) bool { return isShown[other] })
		if isOwn && matters {
			kept = append(kept, d)
		}
	}
	return kept
}

// Renamed gives the diagnostics with a system under a new name.
func Renamed(all []Diagnostic, old, new string) []Diagnostic {
	all = slices.Clone(all)
	for i, d := range all {
		if d.System == old {
			all[i].System = new
		}
		if at := slices.Index(d.Against, old); at >= 0 {
			all[i].Against = slices.Clone(d.Against)
			all[i].Against[at] = new
		}
	}
	return all
}

// Has reports whether any diagnostic is of that kind.
func Has(all []Diagnostic, kind string) bool {
	return slices.ContainsFunc(all, func(d Diagnostic) bool { return d.Kind == kind })
}
