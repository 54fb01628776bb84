package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/alignment"
	"evalnb/evallib/classification"
	"evalnb/evallib/collocation"
	"evalnb/evallib/constituency"
	"evalnb/evallib/coref"
	"evalnb/evallib/dependency"
	"evalnb/evallib/extraction"
	"evalnb/evallib/generation"
	"evalnb/evallib/gramrel"
	"evalnb/evallib/ner"
	"evalnb/evallib/preference"
	"evalnb/evallib/qa"
	"evalnb/evallib/regression"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/temporal"
	"evalnb/evallib/translation"
)

// measureFeatures are names that notebooks give as strings, which no type check protects.
func measureFeatures() (features []string) {
	for kind, table := range map[string]*evallib.Table{
		"alignment measure": alignment.Measures(), "classification measure": classification.Measures(),
		"collocation measure": collocation.Measures(), "collocation association": collocation.Associations(),
		"constituency measure": constituency.Measures(), "coref measure": coref.Measures(),
		"coref anaphora measure": coref.AnaphoraMeasures(), "dependency measure": dependency.Measures(),
		"extraction measure": extraction.Measures(), "gramrel measure": gramrel.Measures(), "ner measure": ner.Measures(),
		"regression measure": regression.Measures(),
		"qa measure":         qa.Measures(), "retrieval measure": retrieval.Measures(), "temporal measure": temporal.Measures(),
		"translation measure": translation.Measures(),
		"preference measure":  preference.Measures(),
		"generation measure":  generation.Measures(),
	} {
		for row := range table.Len() {
			spellings := table.Cell(row, table.Columns()[0]).Text + " " + table.Cell(row, "also written").Text
			for name := range strings.FieldsSeq(strings.ReplaceAll(spellings, ", ", " ")) {
				features = append(features, "evallib/"+kind+" "+strings.ToLower(name))
			}
		}
	}
	slices.Sort(features)
	return slices.Compact(features)
}

func variableFeatures(t *testing.T) (features []string) {
	t.Helper()
	variable, source := regexp.MustCompile(`"(EVALNB_[A-Z_]+)"`), os.DirFS(".")
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || strings.Contains(entry.Name(), "test")):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		content, err := fs.ReadFile(source, path)
		for _, match := range variable.FindAllSubmatch(content, -1) {
			features = append(features, "variable "+string(match[1]))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(features)
	return slices.Compact(features)
}
