package task

import (
	"path/filepath"
	"strings"
	"unicode"

	"evalnb/evallib/internal/textfile"
)

const (
	ofGold        = "gold gld key qrels truth reference ref"
	plainlyGold   = "gold gld qrels truth"
	ofSystem      = "system sys response output outputs tst " + plainlyOutput
	plainlyOutput = "pred preds predicted prediction predictions hyp submission"
)

// namesLookSwapped goes by the files' names, since in most formats nothing else tells a gold from a system.
// It takes one name alone only if it leaves little doubt: a parser may be called gold-tags.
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
