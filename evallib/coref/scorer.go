package coref

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/marked"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
	"evalnb/internal/wording"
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

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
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

// A trial is a system beside the gold, with a pair for each of the gold's documents.
type trial struct {
	origin string
	pairs  []pair
}

// A pair is one document of the gold beside a system's chains for it.
type pair struct {
	id           string
	text         *marked.Text
	named        bool
	gold, system []chain
	respelt      bool
	likeness     string // why a name that the gold lacks may be one of its own
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (task.Plan[System, *trial], error) {
		return task.Plan[System, *trial]{
			Task: "coref", ItemName: "document", Items: gold.ids(), Gold: gold.source, Attributes: gold.attributes(),
			Settings: map[string]string{
				"DropSingletons": fmt.Sprint(s.DropSingletons), "AllowRepeats": fmt.Sprint(s.AllowRepeats),
			},
			Identify: func(system *System) (string, textfile.Source) { return system.name, system.source },
			Pair:     func(system *System, report *task.Report) (*trial, error) { return s.pair(gold, system, report) },
			Menu:     func([]*trial) task.Menu { return catalog() },
			Count:    s.count,
			Custom:   task.PerItem(s.Custom, s.CustomMeasures, callCustom),
			SwapSign: gold.swapSign,
			Explain:  func(t *trial, system string, item int) evallib.View { return t.pairs[item].explain(system) },
			Breakdown: func(t *trial, system string, items []int) *evallib.Table {
				return breakdown(system, task.Pick(t.pairs, items))
			},
		}, s.review(gold, report)
	})
}

func (s Scorer) review(gold *Gold, report *task.Report) error {
	if len(gold.documents) == 0 {
		return errors.New("the gold standard is empty; make it with LoadGold or NewGold")
	}
	if s.DropSingletons {
		report.Notef("Singletons are left out, in the gold and in the systems.")
	} else {
		report.Notef("Singletons are scored.")
	}
	report.Add(diag.Warnings(diag.LookAlike, names.LookAlikes("gold document", gold.ids())...)...)
	var repeats tally
	seen := map[mention]bool{}
	for _, d := range gold.documents {
		clear(seen)
		chains := s.scored(d.chains)
		for _, c := range chains {
			for _, m := range c {
				seen[m] = true
			}
		}
		repeats.add(d.id, mentionsIn(chains)-len(seen))
	}
	if repeats.total > 0 {
		report.Add(diag.Warnf(diag.OddContent, "the gold repeats a mention %v, so no system can be perfect; "+
			"are the gold and the system swapped?", repeats).On(repeats.ids))
	}
	return nil
}

// A tally counts how often something happens, and in which documents.
type tally struct {
	total int
	ids   []string
}

func (t *tally) add(id string, times int) {
	if t.total += times; times > 0 {
		t.ids = append(t.ids, id)
	}
}

func (t tally) String() string {
	return fmt.Sprintf("%s (in %s)", names.Count(t.total, "time"), names.List(t.ids, 3))
}

// swapSign knows that a key has all of CoNLL-2012's columns, where a response needs only the last.
func (g *Gold) swapSign(s *System) string {
	const annotated, bare = 12, 6
	if s.columns >= annotated && g.columns > 0 && g.columns <= bare {
		return "only the system has CoNLL-2012's columns of annotation"
	}
	return ""
}

func (s Scorer) pair(gold *Gold, system *System, report *task.Report) (*trial, error) {
	positions, err := report.PairIDs("document", gold.ids(), system.idsBeside(&gold.corpus), "costs recall")
	if err != nil {
		return nil, err
	}
	t := &trial{system.origin, make([]pair, len(positions))}
	var respelt []string
	for i, d := range gold.documents {
		p := pair{id: d.id, text: &d.text, named: d.named, gold: d.chains}
		if positions[i] >= 0 {
			if err := p.place(system.documents[positions[i]]); err != nil {
				return nil, fmt.Errorf("%s, document %s: %w", system.origin, d.id, err)
			}
		}
		if p.likeness != "" {
			report.Add(diag.Warnf(diag.LookAlike, "has other names in document %s: %s", d.id,
				p.likeness).On([]string{d.id}))
		}
		if p.respelt {
			respelt = append(respelt, d.id)
		}
		p.gold, p.system = s.scored(p.gold), s.scored(p.system)
		t.pairs[i] = p
	}
	if len(respelt) > 0 {
		report.Add(diag.Warnf(diag.OddContent,
			"has other words than the gold in %s (%s); mentions were paired by position",
			names.Count(len(respelt), "document"), names.List(respelt, 3)).On(respelt))
	}
	if !s.DropSingletons {
		t.doubtSingletons(gold, system, report)
	}
	return t, nil
}

// doubtSingletons warns where only one side marks singletons, as OntoNotes and many resolvers don't.
// A few prove it only in files, and only if they are not the other side's mentions, left unlinked.
func (t *trial) doubtSingletons(gold *Gold, system *System, report *task.Report) {
	const many = 20
	_, inGold, _ := gold.size()
	_, inSystem, _ := system.size()
	fewer, more := min(inGold, inSystem), max(inGold, inSystem)
	isOneSided := more >= many*max(fewer, 1)
	if !isOneSided && fewer == 0 && gold.source.WasRead() && system.source.WasRead() {
		isOneSided = slices.ContainsFunc(t.pairs, func(p pair) bool {
			return hasOwnSingleton(p.gold, p.system) || hasOwnSingleton(p.system, p.gold)
		})
	}
	if isOneSided {
		report.Warnf(diag.Setting, "has %s and the gold has %d, which lowers every measure but MUC; "+
			"%s leaves them out", names.Count(inSystem, "singleton"), inGold, wording.Set("Scorer{%s}", "DropSingletons", true))
	}
}

func hasOwnSingleton(chains, others []chain) bool {
	return len(others) > 0 && slices.ContainsFunc(chains, func(c chain) bool {
		return len(c) == 1 &&
			!slices.ContainsFunc(others, func(other chain) bool { return slices.Contains(other, c[0]) })
	})
}

func (s Scorer) scored(chains []chain) []chain {
	if !s.DropSingletons {
		return chains
	}
	return slices.DeleteFunc(slices.Clone(chains), func(c chain) bool { return len(c) == 1 })
}

// place puts a system's chains on the gold's tokens.
func (t *pair) place(d *document) error {
	switch {
	case t.named && d.named:
		t.placeNames(d)
	case d.wordless && !t.named:
		isPastEnd := func(m mention) bool { return m.end > t.text.Len() }
		if slices.ContainsFunc(d.chains, func(c chain) bool { return slices.ContainsFunc(c, isPastEnd) }) {
			return fmt.Errorf("a mention is past the gold's %s; tokens count from 0, and the last is included",
				names.Count(t.text.Len(), "token"))
		}
		t.system = d.chains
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
func (t *pair) placeNames(d *document) {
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

func (s Scorer) count(t *trial, _ []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	type row struct {
		counts           map[string]float64
		dropped, repeats int
	}
	rows := make([]row, len(t.pairs))
	work := progress.Start("pairing chains", 0)
	defer work.Finish()
	err := task.Parallel("scoring documents", len(rows), func(i int) error {
		o := newOverlap(t.pairs[i].gold, t.pairs[i].system)
		counts, err := o.counts(work)
		rows[i] = row{counts, o.dropped, o.systemRepeats}
		return err
	})
	if err != nil {
		return evallib.SystemCounts{}, err
	}
	counts := evallib.Counts{}
	for name := range rows[0].counts {
		counts[name] = make([]float64, len(rows))
		for i, r := range rows {
			counts[name][i] = r.counts[name]
		}
	}
	var dropped, repeats tally
	for i, r := range rows {
		dropped.add(t.pairs[i].id, r.dropped)
		repeats.add(t.pairs[i].id, r.repeats)
	}
	if dropped.total > mostRepeats && !s.AllowRepeats {
		return evallib.SystemCounts{}, fmt.Errorf("%s repeats a gold mention %v, and the reference scorer refuses more "+
			"than %d; mend the output, or use %s to keep each in its first chain",
			t.origin, dropped, mostRepeats, wording.Set("Scorer{%s}", "AllowRepeats", true))
	}
	if dropped.total > 0 {
		report.Add(diag.Warnf(diag.OddContent, "repeats a gold mention %v; each stays in its first chain only",
			dropped).On(dropped.ids))
	}
	if repeats.total > 0 {
		report.Add(diag.Warnf(diag.OddContent, "repeats a mention that the gold lacks %v; each time costs precision, "+
			"as in the reference scorer", repeats).On(repeats.ids))
	}
	return evallib.SystemCounts{Counts: counts}, nil
}

func callCustom(measure func(gold, system [][]Mention) float64, t *trial, item int) float64 {
	p := t.pairs[item]
	return measure(p.exported(p.gold), p.exported(newOverlap(p.gold, p.system).system))
}

func (t pair) exported(chains []chain) [][]Mention {
	all := make([][]Mention, len(chains))
	for i, c := range chains {
		for _, m := range c {
			all[i] = append(all[i], Mention{m.start, m.end, t.text.Words(m.start, m.end)})
		}
	}
	return all
}
