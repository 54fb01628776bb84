package textfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
)

// A Layout is what the user stated of a file. It converts to evallib.Layout, which documents the fields.
type Layout struct {
	Format        string
	Separator     string
	Encoding      string
	Sheet         string
	Rows          string
	Skip          int
	Header        bool
	NoHeader      bool
	Comment       string
	Transposed    bool
	Missing       []string
	Rename        map[string]string
	ListSeparator string
}

// The formats.
const (
	Text      = "text"
	CSV       = "csv"
	TSV       = "tsv"
	JSON      = "json"
	JSONLines = "jsonl"
	XLSX      = "xlsx"
	Parquet   = "parquet"
	Npy       = "npy"
)

// None states that there is no separator, no comment mark, or no column for a role.
const None = "none"

// checked refuses what no file could obey, and spells the format in one way.
func (l Layout) checked() (Layout, error) {
	formats := []string{Text, CSV, TSV, JSON, JSONLines, XLSX, Parquet, Npy}
	l.Format = strings.ToLower(strings.TrimPrefix(l.Format, "."))
	switch {
	case l.Format != "" && !slices.Contains(formats, l.Format):
		return l, names.Unknown("format", l.Format, formats)
	case l.Header && l.NoHeader:
		return l, errors.New("the Layout has both Header and NoHeader; set one")
	case l.Skip < 0:
		return l, fmt.Errorf("the Layout's Skip is %d; give a number of lines", l.Skip)
	}
	return l, nil
}

// MayHaveTitle is false once the user has said where the content begins.
func (l Layout) MayHaveTitle() bool { return l.Skip == 0 && !l.Header && !l.NoHeader }

// IsComment reports whether a line begins with the comment mark, which is # unless stated.
func (l Layout) IsComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	if l.Comment == "" {
		return strings.HasPrefix(line, "#")
	}
	return l.Comment != None && strings.HasPrefix(line, l.Comment)
}

// IsMissing is the package's [IsMissing], unless the marks were stated. An empty field is always missing,
// and a stated number matches however it is spelt: -99 and -99.0.
func (l Layout) IsMissing(field string) bool {
	if l.Missing == nil || field == "" {
		return IsMissing(field)
	}
	return slices.ContainsFunc(l.Missing, func(mark string) bool { return areSameValue(mark, field) })
}

// Renamed gives a value its stated new name, if it has one. A number matches however it is spelt.
func (l Layout) Renamed(field string) string {
	if len(l.Rename) == 0 {
		return field
	}
	if renamed, ok := l.Rename[field]; ok {
		return Composed(renamed)
	}
	if number, ok := ParseNumber(field); ok {
		if renamed, ok := l.Rename[fmt.Sprint(number)]; ok {
			return Composed(renamed)
		}
	}
	return field
}

func areSameValue(typed, field string) bool {
	if Composed(strings.TrimSpace(typed)) == field {
		return true
	}
	a, isNumber := ParseNumber(typed)
	if !isNumber {
		return false
	}
	b, isNumber := ParseNumber(field)
	return isNumber && a == b
}
