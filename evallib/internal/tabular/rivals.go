package tabular

import (
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// mostCandidates are searched for an answer; a wider table holds features.
const mostCandidates = 50

func (t *Table) candidates() []Column {
	spare := t.Spare()
	return spare[:min(len(spare), mostCandidates)]
}

func asIs(value string) string { return value }

// shared is the share of a column's values that are found in another, once both are spelt by spell.
func (t *Table) shared(column, other Column, spell func(string) string) float64 {
	values := map[string]bool{}
	for _, row := range t.Sample() {
		values[spell(asNumber(other.Value(row)))] = true
	}
	return column.Share(func(value string) bool { return value != "" && values[spell(asNumber(value))] })
}

// asNumber spells 1.0 and True as 1, since data frames turn one into another.
func asNumber(value string) string {
	switch value {
	case "True", "TRUE", "true":
		return "1"
	case "False", "FALSE", "false":
		return "0"
	}
	return strings.TrimSuffix(value, ".0")
}

func (t *Table) valuesOf(c Column) []string {
	values := map[string]bool{}
	for _, row := range t.Sample() {
		values[c.Value(row)] = true
	}
	return slices.Sorted(maps.Keys(values))
}

// doubtRivals names each other column that may hold the answers that were meant.
func (t *Table) doubtRivals(role Role) {
	const mostDoubts = 3
	chosen, doubts := t.Column(role.Name), 0
	for _, c := range t.candidates() {
		if doubts < mostDoubts && t.isRival(role, chosen, c) {
			doubts++
			t.file.Doubtf(t.Header.Line, "the %s were read from %v, and not from %v; for those, use %s",
				plural(role.Name), chosen, c, t.file.Call.With(t.readingOf(role, chosen, c)))
		}
	}
}

func (t *Table) isRival(role Role, chosen, c Column) bool {
	author := t.file.Call.Author
	has := func(c Column, headings ...[]string) bool {
		return Row{Fields: []string{c.Heading}}.Find(slices.Concat(headings...)...) == 0
	}
	isPlain := func(c Column) bool { return has(c, role.Headings, role.Vague) }
	other := otherSide(author)
	isOtherSides := other != textfile.Anyone && authorOf(c) == other || has(c, role.headingsOf(other))
	isCarriedAlong := isPlain(c) && !isPlain(chosen)
	fits := role.Fits == nil || 2*c.Share(role.Fits) > 1
	switch {
	case isOtherSides || isCarriedAlong || !fits:
		return false
	case author == textfile.System && authorOf(c) == author && authorOf(chosen) != author:
		return true
	case !role.Classes:
		return author != textfile.Anyone && Row{Fields: []string{c.Heading}}.FindBy(author, role.ownHeadings()...) == 0
	case c.Share(textfile.IsFraction) > 0 && chosen.Share(textfile.IsFraction) == 0: // probabilities, of which many may be 0.0
		return false
	case 2*t.shared(c, chosen, names.AlikeKey) > 1:
		return true
	}
	values := len(t.valuesOf(c))
	return has(chosen, role.Vague) && values > 1 && 2*values <= len(t.Sample())
}

// readingOf takes a rival for the role, and renames its classes where they differ from the chosen ones only in form.
func (t *Table) readingOf(role Role, chosen, rival Column) textfile.Settings {
	settings := textfile.Settings{role.Name: rival.Name()}
	if !role.Classes || t.layout.Rename != nil {
		return settings
	}
	if renaming := Renaming(t.valuesOf(rival), t.valuesOf(chosen)); renaming != nil {
		settings["Layout.Rename"] = renaming
	}
	return settings
}

// Renaming gives a Layout.Rename that turns values into the known ones that differ only in form, as Pos and pos do.
// It is nil if there are none, or too many to print.
func Renaming(values, known []string) map[string]string {
	const mostRenamed = 30
	isKnown, byKey := map[string]bool{}, map[string]string{}
	for _, value := range known {
		isKnown[value], byKey[names.AlikeKey(value)] = true, value
	}
	renaming := map[string]string{}
	for _, value := range values {
		if alike := byKey[names.AlikeKey(value)]; alike != "" && !isKnown[value] {
			renaming[value] = alike
		}
	}
	if len(renaming) == 0 || len(renaming) > mostRenamed {
		return nil
	}
	return renaming
}
