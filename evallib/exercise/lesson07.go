package exercise

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"evalnb/evallib/ner"
)

func init() { lessons["7"] = lesson7 }

func lesson7() []Key {
	return []Key{{
		Exercise: "7.1",
		Want:     0.5 * 1 / 3,
		Start:    blank,
		Mistakes: []Mistake{
			{1.0 / 3, "That is the share of the words. A partial match earns half of that."},
			{0.5, "That is the most that a partial match can earn. Multiply it by the share of the words."},
			{0.5 * 1 / 4, "Coimbra is in both spans, and counts once among the words in either."},
		},
	}, {
		Exercise: "7.2",
		Judge:    judgeBrackets,
		Start:    "[ORG U.N.] official [PER Ekeus] heads for Baghdad",
	}, {
		Exercise: "7.3",
		Want:     0.5,
		Start:    blank,
		Mistakes: []Mistake{
			{0, "That is what MUC-3 gives, and also what 1 / 2 gives in Go, which divides whole numbers."},
			{1, "That is what a missing fill earns. Divide it by what a right one earns."},
		},
	}}
}

func judgeBrackets(sentence string) string {
	const marked = "[ORG U.N.] official [PER Ekeus] heads for [LOC Baghdad]"
	system, err := ner.NewSystem("mine", sentence)
	if err != nil {
		return unusable(err)
	}
	brackets := regexp.MustCompile(`\[\S+|\]`)
	words := func(text string) []string { return strings.Fields(brackets.ReplaceAllString(text, " ")) }
	if !slices.Equal(words(sentence), words(marked)) {
		return fmt.Sprintf("the words must stay as they are: %s.", strings.Join(words(marked), " "))
	}
	res, err := ner.Evaluate(must(ner.NewGold(marked)), []*ner.System{system}, "f1", "muc_f1")
	if err != nil {
		return unusable(err)
	}
	if conll := res.Value("mine", "f1"); conll > 0 {
		return fmt.Sprintf("its CoNLL F is %.3g, so an entity is still wholly right.", conll)
	}
	if muc := res.Value("mine", "muc_f1"); !within(distance(muc, 0.5), tolerance) {
		return fmt.Sprintf("its CoNLL F is 0, but its MUC F of %.3g can be higher.", muc)
	}
	return ""
}
