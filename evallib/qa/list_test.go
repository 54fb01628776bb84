package qa

import (
	"slices"
	"testing"
)

func TestAlternativesAsPandasSavesAList(t *testing.T) {
	for field, want := range map[string][]string{
		`['Paris', "l'Isle", 'a \'b\' | c']`: {"Paris", "l'Isle", "a 'b' | c"},
		"Scott|Walter Scott":                 {"Scott", "Walter Scott"},
		"[sic] 'em":                          {"[sic] 'em"},
	} {
		if got := alternatives(field); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", field, got, want)
		}
	}
}
