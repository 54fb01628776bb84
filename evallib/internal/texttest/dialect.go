package texttest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A Dialect is a way to write a table. Its choices are independent, so that tests can combine them.
type Dialect struct {
	Separator string
	Title     string

	Quoted, DecimalCommas, TrailingSeparator, UpperHeader bool
	EmptyRows, Comments, GapUnderTitle, PaddedTitle       bool
}

// RandomDialect combines choices as one program might.
func RandomDialect(random *rand.Rand) Dialect {
	sometimes := func() bool { return random.IntN(3) == 0 }
	d := Dialect{
		Separator: []string{",", ";", "\t", " "}[random.IntN(4)],
		Quoted:    sometimes(), DecimalCommas: sometimes(), TrailingSeparator: sometimes(), UpperHeader: sometimes(),
		EmptyRows: sometimes(), Comments: sometimes(),
	}
	if sometimes() {
		d.Title, d.GapUnderTitle, d.PaddedTitle = "Second round of the whole study", sometimes(), sometimes()
	}
	return d
}

// String names the choices that were made.
func (d Dialect) String() string {
	name := fmt.Sprintf("separator %q", d.Separator)
	for choice, made := range map[string]bool{
		"quotes": d.Quoted, "decimal commas": d.DecimalCommas, "trailing separators": d.TrailingSeparator,
		"upper-case header": d.UpperHeader, "empty rows": d.EmptyRows, "comments": d.Comments,
		"title": d.Title != "", "a gap": d.GapUnderTitle, "padding": d.PaddedTitle,
	} {
		if made {
			name += "\x00" + choice
		}
	}
	parts := strings.Split(name, "\x00")
	slices.Sort(parts[1:])
	return strings.Join(parts, ", ")
}

// Write gives the text of a table whose header is rows[0].
func (d Dialect) Write(rows [][]string) string {
	var lines []string
	padding := strings.Repeat(d.Separator, len(rows[0])-1)
	add := func(wanted bool, line string) {
		if wanted {
			lines = append(lines, line)
		}
	}
	add(d.Comments, "# made by the export script")
	add(d.Title != "" && d.PaddedTitle, d.field(d.Title)+padding)
	add(d.Title != "" && !d.PaddedTitle, d.Title)
	add(d.GapUnderTitle, "")
	for i, row := range rows {
		fields := make([]string, len(row))
		for j, field := range row {
			if i == 0 && d.UpperHeader {
				field = strings.ToUpper(field)
			}
			fields[j] = d.field(field)
		}
		if d.TrailingSeparator {
			fields = append(fields, "")
		}
		add(true, strings.Join(fields, d.Separator))
		add(d.Comments && i == 0, "# checked")
		add(d.EmptyRows && (i == 0 || i == len(rows)-1), padding)
	}
	return strings.Join(lines, "\n") + "\n"
}

func (d Dialect) field(text string) string {
	if _, err := strconv.ParseFloat(text, 64); err == nil && d.DecimalCommas {
		text = strings.Replace(text, ".", ",", 1)
	}
	if d.Quoted || strings.ContainsAny(text, d.Separator+`"`) || (text == "" && d.Separator == " ") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
