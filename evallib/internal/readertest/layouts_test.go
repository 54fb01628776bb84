package readertest

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib/internal/texttest"
)

// layouts gives a table as pandas, R and people with a spreadsheet lay it out.
func (f file) layouts() map[string]string {
	changed := func(change func(i int, row []string) []string) (rows [][]string) {
		for i, row := range f.rows() {
			rows = append(rows, change(i, row))
		}
		return rows
	}
	numbered := func(heading string, from int) [][]string {
		return changed(func(i int, row []string) []string {
			if i == 0 {
				return append([]string{heading}, row...)
			}
			return append([]string{strconv.Itoa(from + i - 1)}, row...)
		})
	}
	noted := changed(func(i int, row []string) []string {
		return append(row, []string{"notes", "", "check this one"}[min(i, 1+i%2)])
	})
	rowNames := numbered("", 1)
	rowNames[0] = rowNames[0][1:]
	csv, quoted := texttest.Dialect{Separator: ","}, texttest.Dialect{Separator: ",", Quoted: true}
	return map[string]string{
		"pandas' index":         csv.Write(numbered("", 0)),
		"pandas' unnamed index": csv.Write(numbered("Unnamed: 0", 0)),
		"R's write.csv":         quoted.Write(numbered("", 1)),
		"R's write.table":       texttest.Dialect{Separator: " ", Quoted: true}.Write(rowNames),
		"reversed columns":      csv.Write(changed(func(_ int, row []string) []string { slices.Reverse(row); return row })),
		"a column of notes":     csv.Write(noted),
		"no header":             csv.Write(f.rows()[1:]),
		"no header, tabs":       texttest.Dialect{Separator: "\t"}.Write(f.rows()[1:]),
		"a commented header":    "#" + f.clean(),
		"a repeated header":     csv.Write(slices.Insert(f.rows(), 2, f.rows()[0])),
		"Markdown":              markdown(f.rows()),
	}
}

func markdown(rows [][]string) string {
	var text strings.Builder
	for _, row := range slices.Insert(rows, 1, slices.Repeat([]string{"---"}, len(rows[0]))) {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return text.String()
}

func TestLayoutsOfTables(t *testing.T) {
	forEachFile(t, func(t trial) {
		if !t.file.isTable {
			return
		}
		for form, content := range t.file.layouts() {
			if got := t.withText(content); !t.isRight(got) && (got.err == nil || !t.file.mayRefuse(form, got.err)) {
				t.Errorf("%s: got %v; want %v", form, got, t.reader.want)
			}
		}
	})
}
