package gramrel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/progress"
)

// A Scorer holds settings. The zero Scorer is Carroll's original scheme.
type Scorer struct {
	// Scheme says which names of relations match.
	Scheme Scheme

	// Hierarchy is, if nil, whichever of [RASPHierarchy] and [SusanneHierarchy] fits the relations.
	Hierarchy *Hierarchy

	// HeadDependentOnly ignores all other slots.
	HeadDependentOnly bool

	// Mappings score a system that has relations of its own. They take the place of the three settings above.
	Mappings []Mapping

	// Only selects the relations that are counted, on both sides. It is written as the left side of a [Mapping]'s rule:
	//
	//	"dobj or obj2"
	//	"ncsubj(V, S) and xcomp(_, Main, V) and ncsubj(Main, S)" // subjects by control
	//
	// A selected relation may still match one that is not.
	Only string

	// Filter keeps only the relations for which it is true, on both sides.
	Filter func(Relation) bool

	// Custom adds measures of your own, by name. Each scores one sentence; the mean is reported.
	Custom map[string]func(Sentence) float64

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
}

// A Sentence is what a custom measure sees: all of its relations, selected or not.
type Sentence struct{ Gold, System []Relation }

// A method is a way of counting: by one of Carroll's schemes, or by mappings.
type method interface {
	rows() []string
	catalog(selects bool) task.Catalog
	count(s sentence, rows []task.Tally, work *progress.Task) (total task.Tally, err error)
	breakdown(system string, rows []task.Tally) *evallib.Table
	explain(s sentence, page *view.Page, work *progress.Task) error
	check(gold, system *corpus, report *task.Report) error
}

type sentence struct {
	gold, system                 []fact
	goldSelected, systemSelected []bool
}

// Measures lists the measures that [Evaluate] knows. Each [Mapping] adds three of its own.
func Measures() *evallib.Table {
	return listed().Table("gramrel")
}

// listed has every measure, whatever the data.
func listed() task.Catalog {
	return carroll{matcher: matcher{Hierarchy: RASPHierarchy()}}.catalog(false)
}

func init() { task.Document("gramrel", "Measures", listed) }

// Evaluate scores each system by Carroll's original scheme. With no measures named it gives precision, recall and f1.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (task.Plan[System, *trial], error) {
		r, err := s.prepare(gold, systems, report)
		if err != nil {
			return task.Plan[System, *trial]{}, err
		}
		relations := func(item int) int { return len(gold.sentences[gold.ids[item]]) }
		return task.Plan[System, *trial]{
			Task: "gramrel", ItemName: "sentence", Items: gold.ids, Gold: gold.source, Settings: r.settings,
			Attributes: []task.Attribute{task.Number("relations", relations)},
			Identify:   func(system *System) (string, textfile.Source) { return system.role, system.source },
			Pair:       r.pair,
			Serial:     s.Filter != nil,
			Menu:       func([]*trial) task.Menu { return r.catalog(s.selects()) },
			Review:     r.review,
			Count:      r.countAll,
			Custom:     task.PerItem(s.Custom, s.CustomMeasures, r.callCustom),
			Explain:    r.explainItem,
			Breakdown:  r.breakdownOf,
		}, nil
	})
}

// A trial is a system with its selected relations, by sentence.
type trial struct {
	system   *System
	selected map[string][]bool
	rows     [][]rowTally // of each of the gold's sentences, once they are counted
}

// A rowTally is a sentence's part in one of the method's rows.
type rowTally struct {
	row int
	task.Tally
}

func (r *run) pair(system *System, report *task.Report) (*trial, error) {
	if err := r.check(&r.gold.corpus, &system.corpus, report); err != nil {
		return nil, err
	}
	selected, err := r.selection(&system.corpus)
	return &trial{system: system, selected: selected}, err
}

func (r *run) review(_ []*trial, measures []evallib.Measure, report *task.Report) error {
	if c, ok := r.method.(carroll); ok {
		c.noteMacro(measures, report)
	}
	return nil
}

func (r *run) callCustom(measure func(Sentence) float64, t *trial, item int) float64 {
	s := r.sentence(t, item)
	return measure(Sentence{export(s.gold), export(s.system)})
}

func (r *run) explainItem(t *trial, name string, item int) evallib.View {
	work := progress.Start("matching relations", 0)
	defer work.Finish()
	page := &view.Page{}
	page.Heading(fmt.Sprintf("Sentence %s, %s", r.gold.ids[item], name))
	if err := r.explain(r.sentence(t, item), page, work); err != nil {
		page.Paragraph("This is incomplete: " + err.Error())
	}
	return page
}

func (r *run) breakdownOf(t *trial, name string, items []int) *evallib.Table {
	return r.breakdown(name, r.sums(t, items))
}

func (r *run) sums(t *trial, items []int) []task.Tally {
	sums := make([]task.Tally, len(r.rows()))
	for _, item := range items {
		for _, part := range t.rows[item] {
			sums[part.row] = sums[part.row].Plus(part.Tally)
		}
	}
	return sums
}

func describeTally(t task.Tally) string {
	return fmt.Sprintf("Precision %d/%d, recall %d/%d.", t.Right, t.System, t.Found, t.Gold)
}

func (s Scorer) selects() bool { return s.Only != "" || s.Filter != nil }

// A run is one call of Evaluate.
type run struct {
	Scorer
	method
	gold         *Gold
	only         *condition
	goldSelected map[string][]bool
	settings     map[string]string
}

func (s Scorer) prepare(gold *Gold, systems []*System, report *task.Report) (*run, error) {
	corpora := []*corpus{&gold.corpus}
	for _, system := range systems {
		corpora = append(corpora, &system.corpus)
	}
	r := &run{Scorer: s, gold: gold, settings: map[string]string{}}
	var err error
	if len(s.Mappings) > 0 {
		r.method, err = s.byMappings(r.settings, report)
	} else {
		r.method, err = s.byScheme(corpora, r.settings, report)
	}
	if err != nil {
		return nil, err
	}
	if s.Only != "" {
		if r.only, err = parseSelection(s.Only); err != nil {
			return nil, err
		}
		if absent := absentFrom(gold.widths(), r.only.relations()); len(absent) > 0 && len(s.Mappings) == 0 {
			report.Warnf(diag.Setting, "the gold has no %s, which your selection looks for", names.List(absent, 8))
		}
		r.settings["only"] = s.Only
		report.Notef("Only %s.", s.Only)
	}
	if s.Filter != nil {
		r.settings["filter"] = "your function"
		report.Notef("Only relations that pass your filter.")
	}
	if gold.patterns != nil {
		r.settings["patterns"] = strings.Join(gold.patterns, "; ")
	}
	r.goldSelected, err = r.selection(&gold.corpus)
	return r, err
}

func (s Scorer) byMappings(settings map[string]string, report *task.Report) (method, error) {
	if s.Scheme != Original || s.Hierarchy != nil || s.HeadDependentOnly {
		return nil, errors.New("with Mappings the rules alone decide what matches; leave out Scheme, Hierarchy and HeadDependentOnly")
	}
	for _, m := range s.Mappings {
		settings[m.Name+" precision"], settings[m.Name+" recall"] = strings.Join(m.Precision, "; "), strings.Join(m.Recall, "; ")
	}
	report.Notef("Scored through your mappings; relations that no rule counts are left out.")
	return compileMappings(s.Mappings)
}

func (s Scorer) byScheme(corpora []*corpus, settings map[string]string, report *task.Report) (_ method, err error) {
	h := s.Hierarchy
	if s.Scheme < Original || s.Scheme > Unlabelled {
		return nil, fmt.Errorf("there is no scheme %d; use Original, Hierarchical, Exact, Subsumed or Unlabelled", s.Scheme)
	} else if h == nil {
		if h, err = chooseHierarchy(corpora); err != nil {
			return nil, err
		}
	}
	for _, c := range corpora {
		if err := h.check(c); err != nil {
			return nil, err
		}
	}
	if i := slices.IndexFunc(h.kinds, func(k kind) bool { return !slices.Contains(k.slots, "head") }); i >= 0 && s.HeadDependentOnly {
		return nil, fmt.Errorf("HeadDependentOnly needs slots called head and dependent, which %s lacks in %s", h.kinds[i].name, h.title)
	}
	settings["scheme"], settings["hierarchy"], settings["head and dependent only"] = s.Scheme.String(), h.title, strconv.FormatBool(s.HeadDependentOnly)
	note := fmt.Sprintf("The %v scheme, on %s", s.Scheme, h.title)
	if s.Hierarchy != nil {
		settings["hierarchy"] = h.outline
	}
	if s.HeadDependentOnly {
		note += ", comparing only heads and dependents"
	}
	if s.Scheme == Hierarchical {
		note += "; a relation counts once at each level"
	}
	report.Notef("%s.", note)
	return carroll{matcher{h, s.Scheme, s.HeadDependentOnly}, s.selects()}, nil
}

func (r *run) selection(c *corpus) (map[string][]bool, error) {
	work := progress.Start("selecting relations of "+c.role, 0)
	defer work.Finish()
	selected := make(map[string][]bool, len(c.ids))
	for _, id := range c.ids {
		facts := c.sentences[id]
		marks, s := make([]bool, len(facts)), newSolver(facts, work)
		for i := range facts {
			marks[i] = (r.only == nil || s.solve(r.only, i, nil, succeed)) && (r.Filter == nil || r.Filter(export(facts[i : i+1])[0]))
			if err := cmp.Or(s.err, work.Add(0)); err != nil {
				return nil, err
			}
		}
		selected[id] = marks
	}
	return selected, nil
}

func (r *run) sentence(t *trial, item int) sentence {
	id := r.gold.ids[item]
	return sentence{r.gold.sentences[id], t.system.sentences[id], r.goldSelected[id], t.selected[id]}
}

// countAll keeps a column for each row only if a measure needs them.
func (r *run) countAll(t *trial, measures []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	result := evallib.SystemCounts{Counts: evallib.Counts{}}
	column := func(name string) []float64 {
		if result.Counts[name] == nil {
			result.Counts[name] = make([]float64, len(r.gold.ids))
		}
		return result.Counts[name]
	}
	record := func(suffix string, item int, t task.Tally) {
		for i, n := range [...]int{t.Right, t.System, t.Found, t.Gold} {
			column([...]string{"right", "system", "found", "gold"}[i] + suffix)[item] = float64(n)
		}
	}
	byRow := slices.ContainsFunc(measures, func(m evallib.Measure) bool { return strings.Contains(m.Name, "_") })
	rowNames := r.rows()
	rows := make([]task.Tally, len(rowNames))
	t.rows = make([][]rowTally, len(r.gold.ids))
	work := progress.Start("scoring "+t.system.role, int64(len(r.gold.ids)))
	defer work.Finish()
	for item := range r.gold.ids {
		clear(rows)
		total, err := r.count(r.sentence(t, item), rows, work)
		if err = cmp.Or(err, work.Add(1)); err != nil {
			return result, err
		}
		record("", item, total)
		for i, row := range rows {
			isEmpty := row == task.Tally{}
			if !isEmpty {
				t.rows[item] = append(t.rows[item], rowTally{i, row})
			}
			if byRow && (item == 0 || !isEmpty) {
				record(" "+rowNames[i], item, row)
			}
		}
	}
	if c, ok := r.method.(carroll); ok {
		c.checkMacro(measures, r.sums(t, task.Positions(len(r.gold.ids))), report)
	}
	return result, nil
}
