package coref

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/marked"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

// mostRepeats is the number of repeated gold mentions that the reference scorer accepts in a response.
const mostRepeats = 10

// A Scorer holds the settings of an evaluation. The zero Scorer is the reference scorer's way.
type Scorer struct {
	// DropSingletons leaves out the chains of one mention, in the gold and in the systems.
	DropSingletons bool

	// AllowRepeats scores a system that repeats more than 10 gold mentions, which the
	// reference scorer refuses. Each stays in its first chain.
	AllowRepeats bool

	// Custom adds measures by name. Each scores the chains of one document, and the scores are averaged.
	Custom map[string]func(gold, system [][]Mention) float64
}

// A Mention is what a custom measure sees in a chain. It covers the tokens of its document
// from Start up to End, counted from 0; the same mention on both sides is ==.
type Mention struct {
	Start, End int
	Text       string
}

// Evaluate scores each system against the gold, with counts summed over the documents. With no
// measures it gives muc_f1, b3_f1, ceafe_f1 and their mean, conll. [Measures] lists the rest.
//
// The chain A-B-C-D needs three links. The response A-B has one of them, so muc_recall is 1/3.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// A trial is one document of the gold beside a system's chains for it.
type trial struct {
	id           string
	text         *marked.Text
	named        bool
	gold, system []chain
	respelt      bool
	likeness     string // why a name that the gold lacks may be one of its own
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	if err := task.CheckArguments(gold, systems); err != nil {
		return nil, err
	}
	if len(gold.documents) == 0 {
		return nil, errors.New("the gold standard is empty; make it with LoadGold or NewGold")
	}
	known, err := task.WithCustom(catalog(), s.Custom)
	if err != nil {
		return nil, err
	}
	trials := make([][]trial, len(systems))
	e := evallib.Evaluation{
		Task: "coref", ItemName: "document", Items: gold.ids(),
		Settings:  map[string]string{"DropSingletons": fmt.Sprint(s.DropSingletons), "AllowRepeats": fmt.Sprint(s.AllowRepeats)},
		Notes:     []string{"Singletons are scored."},
		Explain:   func(system, item int) evallib.View { return trials[system][item].explain(systems[system].name) },
		Breakdown: func(system int) *evallib.Table { return breakdown(systems[system].name, trials[system]) },
	}
	if s.DropSingletons {
		e.Notes = []string{"Singletons are left out, in the gold and in the systems."}
	}
	if e.Measures, err = known.Select(measures); err != nil {
		return nil, err
	}
	systems = slices.Clone(systems)
	task.AddInput(&e, "gold", gold.source)
	e.Warnings = slices.Concat(e.Warnings, names.LookAlikes("gold document", e.Items), task.SwapSigns(systems, gold.swapSign))
	for i, system := range systems {
		task.AddInput(&e, system.name, system.source)
		if trials[i], err = s.pair(&e, gold, system); err != nil {
			return nil, err
		}
		if err := s.count(&e, system, trials[i]); err != nil {
			return nil, err
		}
	}
	err = task.CountCustom(&e, s.Custom, func(measure func(gold, system [][]Mention) float64, system, item int) float64 {
		t := trials[system][item]
		return measure(t.exported(t.gold), t.exported(newOverlap(t.gold, t.system).system))
	})
	if err != nil {
		return nil, err
	}
	return evallib.NewResults(e)
}

// swapSign knows that a key has all of CoNLL-2012's columns, where a response needs only the last.
func (g *Gold) swapSign(s *System) string {
	const annotated, bare = 12, 6
	if s.columns >= annotated && g.columns > 0 && g.columns <= bare {
		return "only the system has CoNLL-2012's columns of annotation"
	}
	return ""
}

func (s Scorer) pair(e *evallib.Evaluation, gold *Gold, system *System) ([]trial, error) {
	positions, warnings, err := names.Pair(system.name, "document", e.Items, system.ids())
	if err != nil {
		return nil, err
	}
	trials := make([]trial, len(positions))
	var respelt []string
	for i, d := range gold.documents {
		t := trial{id: d.id, text: &d.text, named: d.named, gold: d.chains}
		if positions[i] >= 0 {
			if err := t.place(system.documents[positions[i]]); err != nil {
				return nil, fmt.Errorf("%s, document %s: %w", system.origin, d.id, err)
			}
		}
		if t.likeness != "" {
			warnings = append(warnings, fmt.Sprintf("%s, document %s: %s", system.name, d.id, t.likeness))
		}
		if t.respelt {
			respelt = append(respelt, d.id)
		}
		if s.DropSingletons {
			t.gold, t.system = withoutSingletons(t.gold), withoutSingletons(t.system)
		}
		trials[i] = t
	}
	if len(respelt) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s has other words than the gold in %s (%s); mentions were paired by position",
			system.name, names.Count(len(respelt), "document"), names.List(respelt, 3)))
	}
	const many = 20
	_, inGold, _ := gold.size()
	if _, inSystem, _ := system.size(); !s.DropSingletons && min(inGold, inSystem) == 0 && max(inGold, inSystem) >= many {
		warnings = append(warnings, fmt.Sprintf("%s has %s and the gold has %d, which lowers every measure but MUC; Scorer{DropSingletons: true} leaves them out",
			system.name, names.Count(inSystem, "singleton"), inGold))
	}
	e.Warnings = append(e.Warnings, warnings...)
	return trials, nil
}

func withoutSingletons(chains []chain) []chain {
	return slices.DeleteFunc(slices.Clone(chains), func(c chain) bool { return len(c) == 1 })
}

// place puts a system's chains on the gold's tokens.
func (t *trial) place(d *document) error {
	switch {
	case t.named && d.named:
		t.placeNames(d)
	case t.named != d.named && d.text.Len() > 0:
		return errors.New("one side is links between names and the other a text with mentions in brackets; write both alike")
	case d.text.Len() != t.text.Len() && (d.text.Len() > 0 || !d.named):
		at := 0
		for at < min(d.text.Len(), t.text.Len()) && bytes.Equal(d.text.Token(at), t.text.Token(at)) {
			at++
		}
		return fmt.Errorf("it has %s and the gold has %d, so mentions can't be paired; from token %d it has %s for %s",
			names.Count(d.text.Len(), "token"), t.text.Len(), at+1, textfile.Excerpt(d.text.Words(at, at+4)), textfile.Excerpt(t.text.Words(at, at+4)))
	default:
		t.system = d.chains
		t.respelt = len(d.text.Bytes) > 0 && len(t.text.Bytes) > 0 && !bytes.Equal(d.text.Bytes, t.text.Bytes)
	}
	return nil
}

// placeNames numbers the system's names as the gold does, and its other names after them.
func (t *trial) placeNames(d *document) {
	all, positions := &marked.Text{}, map[string]int{}
	position := func(name []byte) int {
		if _, ok := positions[string(name)]; !ok {
			positions[string(name)] = all.Len()
			all.Add(name)
		}
		return positions[string(name)]
	}
	for i := range t.text.Len() {
		position(t.text.Token(i))
	}
	for _, c := range d.chains {
		var placed chain
		for _, m := range c {
			at := position(d.text.Token(m.start))
			placed = append(placed, mention{at, at + 1})
		}
		t.system = append(t.system, placed)
	}
	spelt := make([]string, all.Len())
	for name, at := range positions {
		spelt[at] = name
	}
	// A prefix is no sign here: m1 and n1 are plain names for different mentions.
	if inGold := t.text.Len(); len(spelt) > inGold && names.LookAlikes("mention", spelt[:inGold]) == nil {
		t.likeness = strings.Join(names.LookAlikes("mention", spelt), "; ")
	}
	t.text = all
}

func (s Scorer) count(e *evallib.Evaluation, system *System, trials []trial) error {
	type row struct {
		counts                              map[string]float64
		dropped, systemRepeats, goldRepeats int
	}
	rows := make([]row, len(trials))
	work := progress.Start("pairing chains", 0)
	defer work.Finish()
	err := task.Parallel("scoring "+system.name, len(trials), func(i int) error {
		o := newOverlap(trials[i].gold, trials[i].system)
		counts, err := o.counts(work)
		rows[i] = row{counts, o.dropped, o.systemRepeats, o.goldRepeats}
		return err
	})
	if err != nil {
		return err
	}
	counts := evallib.Counts{}
	for name := range rows[0].counts {
		counts[name] = make([]float64, len(rows))
		for i, r := range rows {
			counts[name][i] = r.counts[name]
		}
	}
	repeats := func(of func(row) int) (total int, where string) {
		var ids []string
		for i, r := range rows {
			if total += of(r); of(r) > 0 {
				ids = append(ids, trials[i].id)
			}
		}
		return total, fmt.Sprintf("%s (in %s)", names.Count(total, "time"), names.List(ids, 3))
	}
	if n, where := repeats(func(r row) int { return r.dropped }); n > mostRepeats && !s.AllowRepeats {
		return fmt.Errorf("%s repeats a gold mention %s, and the reference scorer refuses more than %d; mend the output, or use Scorer{AllowRepeats: true} to keep each in its first chain", system.origin, where, mostRepeats)
	} else if n > 0 {
		e.Warnings = append(e.Warnings, fmt.Sprintf("%s repeats a gold mention %s; each stays in its first chain only", system.name, where))
	}
	if n, where := repeats(func(r row) int { return r.systemRepeats }); n > 0 {
		e.Warnings = append(e.Warnings, fmt.Sprintf("%s repeats a mention that the gold lacks %s; each time costs precision, as in the reference scorer", system.name, where))
	}
	if n, where := repeats(func(r row) int { return r.goldRepeats }); n > 0 && len(e.Systems) == 0 {
		e.Warnings = append(e.Warnings, fmt.Sprintf("the gold repeats a mention %s, so no system can be perfect; are the gold and the system swapped?", where))
	}
	e.Systems = append(e.Systems, evallib.SystemCounts{Name: system.name, Counts: counts})
	return nil
}

func (t trial) exported(chains []chain) [][]Mention {
	all := make([][]Mention, len(chains))
	for i, c := range chains {
		for _, m := range c {
			all[i] = append(all[i], Mention{m.start, m.end, t.text.Words(m.start, m.end)})
		}
	}
	return all
}
