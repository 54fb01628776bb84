package gramrel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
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
	warnings(gold, system *corpus) ([]string, error)
}

type sentence struct {
	gold, system                 []fact
	goldSelected, systemSelected []bool
}

// Measures lists the measures that [Evaluate] knows. Each [Mapping] adds three of its own.
func Measures() *evallib.Table {
	return carroll{matcher: matcher{Hierarchy: RASPHierarchy()}}.catalog(false).Table("gramrel")
}

// Evaluate scores each system by Carroll's original scheme. With no measures named it gives precision, recall and f1.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	e := evallib.Evaluation{Task: "gramrel", ItemName: "sentence", Settings: map[string]string{}, Systems: make([]evallib.SystemCounts, len(systems))}
	r, err := s.prepare(gold, systems, &e)
	if err != nil {
		return nil, err
	}
	catalog, err := task.WithCustom(r.catalog(s.selects()), s.Custom)
	if err != nil {
		return nil, err
	}
	if e.Measures, err = catalog.Select(measures); err != nil {
		return nil, err
	}
	each, sums, selections, warnings := task.Parallel, make([][]task.Tally, len(systems)), make([]map[string][]bool, len(systems)), make([][]string, len(systems))
	if s.Filter != nil {
		each = task.Serial
	}
	if err := each("scoring parsers", len(systems), func(i int) (err error) {
		if warnings[i], err = r.warnings(&gold.corpus, &systems[i].corpus); err != nil {
			return err
		} else if selections[i], err = r.selection(&systems[i].corpus); err != nil {
			return err
		}
		e.Systems[i], sums[i], err = r.countAll(systems[i], selections[i], e.Measures)
		return err
	}); err != nil {
		return nil, err
	}
	task.AddInput(&e, "gold", gold.source)
	warned := map[string]bool{}
	for i, system := range systems {
		task.AddInput(&e, system.role, system.source)
		for _, warning := range warnings[i] {
			if !warned[warning] {
				warned[warning], e.Warnings = true, append(e.Warnings, warning)
			}
		}
	}
	if err := task.CountCustom(&e, s.Custom, func(measure func(Sentence) float64, system, item int) float64 {
		return measure(Sentence{export(gold.sentences[gold.ids[item]]), export(systems[system].sentences[gold.ids[item]])})
	}); err != nil {
		return nil, err
	}
	if c, ok := r.method.(carroll); ok {
		c.explainMacro(&e, sums)
	}
	systems = slices.Clone(systems)
	e.Breakdown = func(i int) *evallib.Table { return r.breakdown(systems[i].role, sums[i]) }
	e.Explain = func(i, item int) evallib.View {
		work := progress.Start("matching relations", 0)
		defer work.Finish()
		page := &view.Page{}
		page.Heading(fmt.Sprintf("Sentence %s, %s", gold.ids[item], systems[i].role))
		if err := r.explain(r.sentence(systems[i], selections[i], gold.ids[item]), page, work); err != nil {
			page.Paragraph("This is incomplete: " + err.Error())
		}
		return page
	}
	return evallib.NewResults(e)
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
}

func (s Scorer) prepare(gold *Gold, systems []*System, e *evallib.Evaluation) (*run, error) {
	if err := task.CheckArguments(gold, systems); err != nil {
		return nil, err
	}
	corpora := []*corpus{&gold.corpus}
	for _, system := range systems {
		corpora = append(corpora, &system.corpus)
	}
	r := &run{Scorer: s, gold: gold}
	var err error
	if len(s.Mappings) > 0 {
		r.method, err = s.byMappings(e)
	} else {
		r.method, err = s.byScheme(corpora, e)
	}
	if err != nil {
		return nil, err
	}
	if s.Only != "" {
		if r.only, err = parseSelection(s.Only); err != nil {
			return nil, err
		}
		if absent := absentFrom(gold.widths(), r.only.relations()); len(absent) > 0 && len(s.Mappings) == 0 {
			e.Warnings = append(e.Warnings, "the gold has no "+names.List(absent, 8)+", which your selection looks for")
		}
		e.Settings["only"], e.Notes = s.Only, append(e.Notes, "Only "+s.Only+".")
	}
	if s.Filter != nil {
		e.Settings["filter"], e.Notes = "your function", append(e.Notes, "Only relations that pass your filter.")
	}
	if gold.patterns != nil {
		e.Settings["patterns"] = strings.Join(gold.patterns, "; ")
	}
	e.Items = gold.ids
	r.goldSelected, err = r.selection(&gold.corpus)
	return r, err
}

func (s Scorer) byMappings(e *evallib.Evaluation) (method, error) {
	if s.Scheme != Original || s.Hierarchy != nil || s.HeadDependentOnly {
		return nil, errors.New("with Mappings the rules alone decide what matches; leave out Scheme, Hierarchy and HeadDependentOnly")
	}
	for _, m := range s.Mappings {
		e.Settings[m.Name+" precision"], e.Settings[m.Name+" recall"] = strings.Join(m.Precision, "; "), strings.Join(m.Recall, "; ")
	}
	e.Notes = append(e.Notes, "Scored through your mappings; relations that no rule counts are left out.")
	return compileMappings(s.Mappings)
}

func (s Scorer) byScheme(corpora []*corpus, e *evallib.Evaluation) (_ method, err error) {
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
	e.Settings["scheme"], e.Settings["hierarchy"], e.Settings["head and dependent only"] = s.Scheme.String(), h.title, strconv.FormatBool(s.HeadDependentOnly)
	note := fmt.Sprintf("The %v scheme, on %s", s.Scheme, h.title)
	if s.Hierarchy != nil {
		e.Settings["hierarchy"] = h.outline
	}
	if s.HeadDependentOnly {
		note += ", comparing only heads and dependents"
	}
	if s.Scheme == Hierarchical {
		note += "; a relation counts once at each level"
	}
	e.Notes = append(e.Notes, note+".")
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

func (r *run) sentence(system *System, selected map[string][]bool, id string) sentence {
	return sentence{r.gold.sentences[id], system.sentences[id], r.goldSelected[id], selected[id]}
}

// countAll keeps counts by row only if a measure needs them.
func (r *run) countAll(system *System, selected map[string][]bool, measures []evallib.Measure) (evallib.SystemCounts, []task.Tally, error) {
	result := evallib.SystemCounts{Name: system.role, Counts: evallib.Counts{}}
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
	rows, sums := make([]task.Tally, len(rowNames)), make([]task.Tally, len(rowNames))
	work := progress.Start("scoring "+system.role, int64(len(r.gold.ids)))
	defer work.Finish()
	for item, id := range r.gold.ids {
		clear(rows)
		s := r.sentence(system, selected, id)
		total, err := r.count(s, rows, work)
		if err = cmp.Or(err, work.Add(1)); err != nil {
			return result, nil, err
		}
		record("", item, total)
		for i, row := range rows {
			if sums[i] = sums[i].Plus(row); byRow && (item == 0 || row != task.Tally{}) {
				record(" "+rowNames[i], item, row)
			}
		}
	}
	return result, sums, nil
}
