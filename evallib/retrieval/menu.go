package retrieval

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/retrieval/internal/measure"
	"evalnb/internal/wording"
)

// A menu parses the names of measures for the driver, and keeps their formulas.
type menu struct {
	byName map[string]*measure.Measure
	parsed map[string][]measure.Measure // by what was asked for
	grades *gradeString                 // nil unless relstring was asked for
}

// newMenu reads all the names ahead, so that a measure asked for twice answers to both spellings.
// It leaves unknown names to the driver, which also knows the user's measures.
func (s Scorer) newMenu(wanted []string) (*menu, error) {
	if len(wanted) == 0 {
		wanted = measure.Usual()
	}
	var all []measure.Measure
	parsed, onlyText := map[string][]measure.Measure{}, true
	for _, name := range wanted {
		found, err := measure.Parse(name)
		onlyText = onlyText && err == nil && len(found) == 1 && found[0].Has(measure.Text)
		all, parsed[name] = append(all, found...), found
	}
	if onlyText {
		return nil, errors.New("runid and relstring are text, not scores; name another measure too")
	}
	mn := &menu{byName: map[string]*measure.Measure{}, parsed: parsed, grades: gradeStringAmong(all)}
	for _, m := range all {
		if m.Family == "utility" && s.CollectionSize == 0 && weighsTheRest(m.Parameters) {
			return nil, fmt.Errorf("%s counts the documents that were rightly left out, so it needs %s",
				m.Name, wording.Setting("CollectionSize"))
		}
		if first := mn.byName[m.Name]; first != nil {
			first.Aliases = slices.Concat(first.Aliases, m.Aliases)
		} else {
			mn.byName[m.Name] = &m
		}
	}
	return mn, nil
}

func weighsTheRest(weights string) bool {
	last, _ := strconv.ParseFloat(strings.TrimSpace(weights[strings.LastIndex(weights, ",")+1:]), 64)
	return last != 0
}

func (mn *menu) Select(wanted []string) (selected []evallib.Measure, err error) {
	if len(wanted) == 0 {
		wanted = measure.Usual()
	}
	for _, name := range wanted {
		if mn.parsed[name] == nil {
			_, err := measure.Parse(name)
			return nil, err
		}
		for _, m := range mn.parsed[name] {
			if !m.Has(measure.Text) {
				selected = append(selected, mn.byName[m.Name].Measure)
			}
		}
	}
	return selected, nil
}

func (*menu) Reserves(name string) bool { return measure.Reserves(name) }
