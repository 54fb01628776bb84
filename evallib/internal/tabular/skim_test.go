package tabular_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

func TestSkimGivesTheLinesOfEach(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	spec := tabular.Spec{
		Roles:  []tabular.Role{{Name: "Token", Headings: []string{"word"}}, {Name: "Tag", Headings: []string{"tag"}}},
		Tokens: true, IsRow: func(fields []string) bool { return slices.Contains(fields, "O") },
	}
	pieces := []string{"a", "O", "\t", "\t", " ", "\n", "\n", "#", "word\ttag\n", "\tO\n"}
	for i := range 300 {
		text := "word\ttag\n" + strings.Repeat("a\tO\n", 30)
		if i%2 == 0 {
			text = strings.ReplaceAll(text, "\t", " ")
		}
		for range 30 {
			text += pieces[random.IntN(len(pieces))]
		}
		linesBy := func(walk func(*tabular.Table, func(tabular.Line) error) error) (lines string) {
			_, err := textfile.Read("f", strings.NewReader(text), func(f *textfile.File) error {
				table, err := tabular.Open(f, spec)
				if err != nil {
					return err
				}
				return walk(table, func(line tabular.Line) error {
					lines += fmt.Sprintf("%d %q %q\n", line.Line, line.Fields, line.Comment)
					return nil
				})
			})
			return fmt.Sprint(lines, err)
		}
		if got, want := linesBy((*tabular.Table).Skim), linesBy((*tabular.Table).Each); got != want {
			t.Fatalf("%q: got\n%s\nwant\n%s", text, got, want)
		}
	}
}
