package task

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"evalnb/evallib"
	"evalnb/evallib/internal/textfile"
)

// SwapWarning goes by the names of the files, since in most formats nothing in their
// content tells a gold standard from a system. It is nil until e has the gold as its first input.
func SwapWarning(e *evallib.Evaluation, system textfile.Source) []string {
	if len(e.Inputs) == 0 || e.Inputs[0].SHA256 == system.Digest.SHA256() || !system.WasRead() || e.Inputs[0].SHA256 == "" {
		return nil
	}
	gold := e.Inputs[0].Name
	if !namesLookSwapped(gold, system.Path) {
		return nil
	}
	return []string{fmt.Sprintf("%s was scored as a system against %s; going by their names, are the two swapped?", system.Path, gold)}
}

const (
	ofGold        = "gold gld key qrels truth reference ref"
	plainlyGold   = "gold gld qrels truth"
	ofSystem      = "system sys response output outputs tst " + plainlyOutput
	plainlyOutput = "pred preds predicted prediction predictions hyp submission"
)

// namesLookSwapped takes one name alone only if it leaves little doubt: a parser may be called gold-tags.
func namesLookSwapped(goldPath, systemPath string) bool {
	gold, system := words(filepath.Base(goldPath)), words(filepath.Base(systemPath))
	goldFolder, systemFolder := words(filepath.Base(filepath.Dir(goldPath))), words(filepath.Base(filepath.Dir(systemPath)))
	if gold.Has(ofGold) || system.Has(ofSystem) {
		return false
	}
	return gold.Has(ofSystem) && system.Has(ofGold) || gold.Has(plainlyOutput) ||
		!goldFolder.Has(ofGold) && words(textfile.SystemName(systemPath)).EndIn(plainlyGold) ||
		goldFolder.Has(ofSystem) && !goldFolder.Has(ofGold) && systemFolder.Has(ofGold) && !systemFolder.Has(ofSystem)
}

// words, unlike [textfile.WordsOf], keeps camel case whole: myGold may be a system's name.
func words(name string) textfile.Words {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}
