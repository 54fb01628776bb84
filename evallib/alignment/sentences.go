package alignment

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/progress"
)

func sentenceCatalog() task.Catalog {
	var all task.Catalog
	for _, way := range [][6]string{
		{"strict_", "beads that are identical", "strict_right", "system_beads", "strict_found", "gold_beads"},
		{"lax_", "beads that overlap on both sides", "lax_right", "system_beads", "lax_found", "gold_beads"},
		{"pair_", "pairs of a source and a target sentence (Simard)", "shared_pairs", "system_pairs", "shared_pairs", "gold_pairs"},
		{"char_", "the same pairs, each weighted by the product of its lengths", "shared_area", "system_area", "shared_area", "gold_area"},
	} {
		for _, d := range task.PRF(way[0], "", evallib.Ratio(way[2], way[3]).OrZero(), evallib.Ratio(way[4], way[5]).OrZero()) {
			d.Meaning = "sentences: " + strings.TrimPrefix(d.Name, way[0]) + " of " + way[1]
			d.Usual = way[3] == "system_beads"
			all = append(all, d)
		}
	}
	return all
}

// A trial is one document of the gold beside a system's beads for it.
type trial struct {
	document
	gold, system *index
	owned        [][]bead // by gold bead, the system beads that are counted with it; nil until needed
}

// length counts a sentence's characters; it is 0 without the text.
func (d *document) length(side, sentence int) float64 {
	if sentence >= len(d.sentences[side]) {
		return 0
	}
	return float64(utf8.RuneCountInString(strings.TrimSpace(d.sentences[side][sentence])))
}

// count passes each count to add, with the gold bead that it belongs to.
func (t *trial) count(work *progress.Task, add func(goldBead int, count string, n float64)) error {
	addIf := func(is bool, goldBead int, count string) {
		if is {
			add(goldBead, count, 1)
		}
	}
	for i, b := range t.gold.beads {
		if err := work.Add(1); err != nil {
			return err
		}
		strict, lax := t.system.judge(b)
		addIf(!b.isNull(), i, "gold_beads")
		addIf(!b.isNull() && strict, i, "strict_found")
		addIf(!b.isNull() && lax, i, "lax_found")
	}
	owners := t.owners()
	for i, b := range t.system.beads {
		if err := work.Add(1); err != nil {
			return err
		}
		owner := owners[i]
		strict, lax := t.gold.judge(b)
		add(owner, "system_beads", 1)
		addIf(strict, owner, "strict_right")
		addIf(lax, owner, "lax_right")
	}
	return t.countPairs(owners, work, add)
}

// fits refuses a bead beyond the text, if it is known.
func (d *document) fits(origin string, beads []bead) error {
	for _, b := range beads {
		for side, sentences := range b {
			if n := len(d.sentences[side]); n > 0 && len(sentences) > 0 && slices.Max(sentences) >= n {
				return fmt.Errorf("%s, document %s: the bead %v, counting from 0, goes beyond the %s of the %s text", origin, d.name, b, names.Count(n, "sentence"), sideName(side))
			}
		}
	}
	return nil
}

func sentenceMenu([][]trial) task.Menu {
	known := sentenceCatalog()
	for i, plain := range []string{"precision", "recall", "f1"} {
		known[i].Aliases = append(known[i].Aliases, plain)
	}
	return known
}

func (s Scorer) planSentences(plan *task.Plan[System, []trial], both sides, report *task.Report) error {
	gold := both.gold
	firstItems, indexes := make([]int, len(gold.documents)), make([]*index, len(gold.documents))
	for i, d := range gold.documents {
		if len(d.beads) == 0 {
			return fmt.Errorf("%s, document %s: there is no bead", gold.origin, d.name)
		}
		if err := d.fits(gold.origin, d.beads); err != nil {
			return err
		}
		firstItems[i], indexes[i] = len(plan.Items), newIndex(d.beads)
		plan.Items = append(plan.Items, s.itemsOf(d, len(gold.documents) > 1)...)
	}
	report.Add(diag.Warnings(diag.OddContent, textDoubts(gold, indexes)...)...)
	locate := func(item int) (document, bead int) {
		after, _ := slices.BinarySearch(firstItems, item+1)
		return after - 1, item - firstItems[after-1]
	}
	plan.ItemName, plan.Menu, plan.Review = "document", sentenceMenu, gold.checkTexts
	plan.Attributes = []task.Attribute{task.Number("length", func(item int) int { return len(gold.documents[item].beads) })}
	if s.PerBead {
		plan.ItemName, plan.Attributes = "bead", beadAttributes(gold, locate)
	}
	plan.Pair = func(system *System, report *task.Report) ([]trial, error) {
		trials, err := pairDocuments(gold, indexes, both.systems[system])
		checkBeads(trials, both.systems[system].documents, report)
		return trials, err
	}
	items := len(plan.Items)
	plan.Count = func(trials []trial, _ []evallib.Measure, _ *task.Report) (evallib.SystemCounts, error) {
		counts, err := s.countBeads(trials, firstItems, items)
		return evallib.SystemCounts{Counts: counts}, err
	}
	callCustom := func(measure func(gold, system []Bead) float64, trials []trial, item int) float64 {
		document, at := locate(item)
		t := &trials[document]
		if s.PerBead {
			return measure(published(t.gold.beads[at:at+1]), published(t.ownedBy(at)))
		}
		return measure(published(t.gold.beads), published(t.system.beads))
	}
	plan.Custom = task.PerItem(s.CustomBeads, s.CustomMeasures, callCustom)
	plan.Explain = func(trials []trial, name string, item int) evallib.View {
		document, bead := locate(item)
		return trials[document].explain(name, bead)
	}
	plan.Breakdown = func(trials []trial, name string, kept []int) *evallib.Table {
		isKept := make([]bool, items)
		for _, item := range kept {
			isKept[item] = true
		}
		return beadBreakdown(name, trials, func(document, goldBead int) bool {
			if !s.PerBead {
				goldBead = 0
			}
			return isKept[firstItems[document]+goldBead]
		})
	}
	return nil
}

func beadAttributes(gold *corpus, locate func(item int) (document, bead int)) []task.Attribute {
	return []task.Attribute{
		{Name: "document", Value: func(item int) string {
			document, _ := locate(item)
			return gold.documents[document].name
		}},
		{Name: "shape", Value: func(item int) string {
			document, at := locate(item)
			b := gold.documents[document].beads[at]
			return fmt.Sprintf("%d-%d", len(b[sourceSide]), len(b[targetSide]))
		}},
	}
}

func (c *corpus) checkTexts(_ [][]trial, measures []evallib.Measure, _ *task.Report) error {
	needsText := func(m evallib.Measure) bool { return strings.HasPrefix(m.Name, "char_") }
	lacksText := func(d document) bool { return len(d.sentences[sourceSide]) == 0 || len(d.sentences[targetSide]) == 0 }
	if slices.ContainsFunc(measures, needsText) && slices.ContainsFunc(c.documents, lacksText) {
		return errors.New(`the char_ measures need the sentences: use gold.WithTextFiles("source.txt", "target.txt")`)
	}
	return nil
}

// owners gives the gold bead that each of the system's is counted with: the first that it shares a sentence with, or else the last such.
func (t *trial) owners() []int {
	owners, owner := make([]int, len(t.system.beads)), 0
	for i, b := range t.system.beads {
		if first, ok := t.gold.firstNear(b); ok {
			owner = first
		}
		owners[i] = owner
	}
	return owners
}

func (t *trial) ownedBy(goldBead int) []bead {
	if t.owned == nil {
		t.owned = make([][]bead, len(t.gold.beads))
		for i, owner := range t.owners() {
			t.owned[owner] = append(t.owned[owner], t.system.beads[i])
		}
	}
	return t.owned[goldBead]
}

// published gives copies, which a user's function may change.
func published(beads []bead) []Bead {
	copies := make([]Bead, len(beads))
	for i, b := range beads {
		copies[i] = Bead{slices.Clone(b[sourceSide]), slices.Clone(b[targetSide])}
	}
	return copies
}

func (s Scorer) itemsOf(d document, several bool) []string {
	if !s.PerBead {
		return []string{d.name}
	}
	items := make([]string, len(d.beads))
	for i := range items {
		if items[i] = strconv.Itoa(i + 1); several {
			items[i] = d.name + ":" + items[i]
		}
	}
	return items
}

func pairDocuments(gold *corpus, indexes []*index, system *corpus) ([]trial, error) {
	if len(system.documents) != len(gold.documents) {
		return nil, fmt.Errorf("%s has %s and the gold has %d; read a file for each with LoadSystemDocuments and LoadGoldDocuments",
			system.origin, names.Count(len(system.documents), "document"), len(gold.documents))
	}
	trials := make([]trial, len(indexes))
	for i, d := range gold.documents {
		if err := d.fits(system.origin, system.documents[i].beads); err != nil {
			return nil, err
		}
		trials[i] = trial{document: d, gold: indexes[i], system: newIndex(system.documents[i].beads)}
	}
	return trials, nil
}

func (s Scorer) countBeads(trials []trial, firstItems []int, items int) (evallib.Counts, error) {
	counts := evallib.Counts{}
	for _, d := range sentenceCatalog() {
		for _, count := range d.Pooling.Counts() {
			counts[count] = make([]float64, items)
		}
	}
	work := progress.Start("comparing beads", 0)
	defer work.Finish()
	for i := range trials {
		err := trials[i].count(work, func(goldBead int, count string, n float64) {
			if !s.PerBead {
				goldBead = 0
			}
			counts[count][firstItems[i]+goldBead] += n
		})
		if err != nil {
			return nil, err
		}
	}
	return counts, nil
}
