package alignment

import (
	"fmt"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/internal/wording"
)

// A Base is the number that a file gives to the first word or sentence. The zero Base is told from the file.
type Base string

// The bases.
const (
	FromZero Base = "from 0"
	FromOne  Base = "from 1"

	untold Base = ""
)

// evidence gives the base that a file shows, if it shows one, and whether that is only an inference:
// a 0 anywhere, or none in so many sentences that some first word would have been aligned.
func (c *corpus) evidence() (base Base, inferred bool) {
	const enough = 20
	if c.numbered {
		return FromOne, false
	}
	aligned := 0
	for _, p := range c.pairs {
		if slices.ContainsFunc(p.all, isNull) {
			return FromZero, false
		}
		aligned += min(len(p.all), 1)
	}
	for _, d := range c.documents {
		if slices.ContainsFunc(d.beads, func(b bead) bool { return b.first() == 0 }) {
			return FromZero, false
		}
	}
	if aligned >= enough {
		return FromOne, true
	}
	return untold, true
}

// isNull reports a link to word 0, which stands for no word where words count from 1.
func isNull(l Link) bool { return l.Source == 0 || l.Target == 0 }

// bases settles where the gold and each system count from. It never guesses without a warning.
func (s Scorer) bases(gold *Gold, systems []*System, report *task.Report) (ofGold Base, ofSystems []Base, err error) {
	settle := func(c *corpus, system, setting string, set Base) Base {
		shown, inferred := c.evidence()
		if set == untold && shown != untold && inferred {
			report.Add(c.warningOf(system, diag.Setting, "has no word 0, so it was read as counting from 1; confirm that with %s", fromOne(setting)))
		}
		if set != untold {
			return set
		}
		return shown
	}
	ofGold = settle(&gold.corpus, "", "GoldBase", s.GoldBase)
	for _, system := range systems {
		ofSystems = append(ofSystems, settle(&system.corpus, system.name, "SystemBase", s.SystemBase))
	}
	if ofGold == untold {
		if at := slices.Index(ofSystems, FromZero); at >= 0 {
			return untold, nil, fmt.Errorf("%s counts from 0, and %s has no 0, so it may count from 1; say which with %s or alignment.FromZero",
				systems[at].name, gold.origin, fromOne("GoldBase"))
		}
		ofGold = FromOne
	}
	for i, system := range systems {
		switch {
		case ofSystems[i] != untold:
		case ofGold == FromOne && s.GoldBase == untold || system.isEmpty():
			ofSystems[i] = ofGold
		default:
			ofSystems[i] = FromZero
			report.Add(system.warningOf(system.name, diag.Setting, "has no 0 but was read as counting from 0; if it counts from 1, use %s", fromOne("SystemBase")))
		}
	}
	report.Notef("%s", baseNote(ofGold, ofSystems, systems))
	return ofGold, ofSystems, nil
}

func baseNote(ofGold Base, ofSystems []Base, systems []*System) string {
	var fromOne []string
	for i, base := range ofSystems {
		if base == FromOne {
			fromOne = append(fromOne, systems[i].name)
		}
	}
	if len(fromOne) == 0 || len(fromOne) == len(systems) {
		return fmt.Sprintf("The gold counts %v, and the systems count %v.", ofGold, ofSystems[0])
	}
	return fmt.Sprintf("The gold counts %v, and the systems from 0 except for %s.", ofGold, names.List(fromOne, 10))
}

// fromZero gives the corpus counted from 0, without the links to no word, and the number of those.
func (c *corpus) fromZero(base Base) (moved corpus, nullLinks int, err error) {
	if moved = *c; base == FromZero {
		return moved, 0, nil
	}
	lower := func(links []Link) []Link {
		lowered := make([]Link, 0, len(links))
		for _, l := range links {
			if !isNull(l) {
				lowered = append(lowered, Link{l.Source - 1, l.Target - 1})
			}
		}
		return lowered
	}
	moved.pairs, moved.documents = slices.Clone(c.pairs), slices.Clone(c.documents)
	for i, p := range c.pairs {
		moved.pairs[i].all, moved.pairs[i].sure = lower(p.all), lower(p.sure)
		nullLinks += len(p.all) - len(moved.pairs[i].all)
	}
	for i, d := range c.documents {
		moved.documents[i].beads = make([]bead, len(d.beads))
		for j, b := range d.beads {
			if b.first() == 0 {
				return corpus{}, 0, fmt.Errorf("%s has the bead %v, so it can't count from 1", c.origin, b)
			}
			for side, sentences := range b {
				for _, n := range sentences {
					moved.documents[i].beads[j][side] = append(moved.documents[i].beads[j][side], n-1)
				}
			}
		}
	}
	return moved, nullLinks, nil
}

// fromOne words the Scorer in which a side counts from 1.
func fromOne(field string) string {
	return wording.Set("Scorer{%s}", field, wording.Constant("alignment.FromOne"))
}
