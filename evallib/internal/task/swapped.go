package task

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"evalnb/evallib"
	"evalnb/evallib/internal/textfile"
)

// SwapWarning goes by the names of the files, since in most formats nothing in their
// content tells a gold standard from a system. It is nil until e has the gold as its first input.
func SwapWarning(e *evallib.Evaluation, system textfile.Source) []string {
	if len(e.Inputs) == 0 || e.Inputs[0].SHA256 == system.SHA256 || system.SHA256 == "" || e.Inputs[0].SHA256 == "" {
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
	if has(gold, ofGold) || has(system, ofSystem) {
		return false
	}
	stem := words(textfile.SystemName(systemPath))
	return has(gold, ofSystem) && has(system, ofGold) || has(gold, plainlyOutput) ||
		!has(goldFolder, ofGold) && len(stem) > 0 && has(stem[len(stem)-1:], plainlyGold) ||
		has(goldFolder, ofSystem) && !has(goldFolder, ofGold) && has(systemFolder, ofGold) && !has(systemFolder, ofSystem)
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

func has(name []string, anyOf string) bool {
	return slices.ContainsFunc(strings.Fields(anyOf), func(word string) bool { return slices.Contains(name, word) })
}
