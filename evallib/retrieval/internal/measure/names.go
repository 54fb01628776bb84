package measure

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A Measure is a formula with its parameters.
type Measure struct {
	evallib.Measure
	Traits
	Family, Parameters string
	Score              func(*Topic) float64

	position int
	order    float64
}

// Usual names the measures that are computed when none is named.
func Usual() []string { return []string{"map", "P_10", "Rprec", "recip_rank", "ndcg_cut_10"} }

// Parse finds what a name asks for: one measure, or several as in "P.5,10" and "all_trec".
func Parse(name string) ([]Measure, error) {
	measures, ownErr := parseOwn(name)
	if ownErr == nil {
		return measures, nil
	}
	measures, err := parseForeign(name)
	if err = cmp.Or(err, ownErr); measures != nil {
		return measures, nil
	} else if _, unknown := errors.AsType[*unknownError](err); unknown {
		return nil, unknownName(name)
	}
	return nil, fmt.Errorf("measure %q: %w", name, err)
}

// Reserves reports whether a user's measure may not have that name.
func Reserves(name string) bool {
	measures, err := parseOwn(name)
	return err == nil && !measures[0].Has(Yields)
}

func parseOwn(name string) ([]Measure, error) {
	key := strings.ToLower(strings.TrimSpace(name))
	if members, ok := sets()[key]; ok {
		var all []Measure
		for _, member := range members {
			measures, _ := parseOwn(member)
			all = append(all, measures...)
		}
		return all, nil
	}
	var failure error
	for position, spellings := range lowerSpellings() {
		for _, spelling := range spellings {
			parameters, ok := parametersAfter(key, spelling)
			if !ok {
				continue
			}
			f := families()[position]
			variants, err := f.bind(parameters)
			if err == nil {
				return f.measures(position, variants, name), nil
			}
			if failure == nil || errors.Is(failure, errNoParameter) {
				failure = err
			}
		}
	}
	return nil, cmp.Or(failure, error(&unknownError{}))
}

func unknownName(name string) error {
	var known []string
	for _, d := range catalog() {
		known = append(append(known, d.Name), d.Aliases...)
	}
	hint := ""
	if near, ok := names.Nearest(name, known); ok {
		hint = fmt.Sprintf(" (did you mean %q?)", near)
	}
	return fmt.Errorf("unknown measure %q%s; the usual ones are %s, and retrieval.Measures() lists all",
		name, hint, strings.Join(Usual(), ", "))
}

// An unknownError is for a name that no family has.
type unknownError struct{}

func (*unknownError) Error() string { return "unknown measure" }

func (f family) spellings() []string { return append([]string{f.name}, strings.Fields(f.aliases)...) }

// lowerSpellings has those of each family, in lower case.
var lowerSpellings = sync.OnceValue(func() (all [][]string) {
	for _, f := range families() {
		all = append(all, strings.Fields(strings.ToLower(f.name+" "+f.aliases)))
	}
	return all
})

func parametersAfter(key, spelling string) (string, bool) {
	rest, ok := strings.CutPrefix(key, spelling)
	if !ok || rest == "" {
		return "", ok
	}
	parameters := rest[1:]
	return parameters, strings.Contains("_.@", rest[:1]) && parameters != "" &&
		(strings.Contains("0123456789.-+", parameters[:1]) || strings.HasPrefix(parameters, "p="))
}

func (f family) measures(position int, variants []variant, asked string) []Measure {
	measures := make([]Measure, len(variants))
	for i, v := range variants {
		m := Measure{Traits: f.traits, Family: f.name, Parameters: v.suffix, Score: v.score, position: position, order: v.order}
		m.rename(joined(f.name, "_", v.suffix))
		m.Aliases = f.aliasesWith(v.suffix)
		if len(variants) == 1 {
			m.Aliases = append(m.Aliases, asked)
		}
		m.LowerIsBetter, m.Descriptive = f.traits.Has(LowerIsBetter), f.traits.Has(Descriptive)
		measures[i] = m
	}
	return measures
}

// rename also names the count that the measure pools.
func (m *Measure) rename(name string) {
	m.Name = name
	switch {
	case m.Has(Summed):
		m.Pooling = evallib.Sum(name)
	case m.Has(Geometric):
		m.Pooling, m.Unit = evallib.GeometricMean("log "+name), evallib.Proportion
	case m.Has(Unbounded):
		m.Pooling = evallib.Mean(name)
	default:
		m.Pooling, m.Unit = evallib.Mean(name), evallib.Proportion
	}
}

func (f family) aliasesWith(suffix string) (aliases []string) {
	for _, alias := range strings.Fields(f.aliases) {
		aliases = append(aliases, joined(alias, "@", suffix))
	}
	if suffix != "" {
		aliases = append(aliases, f.name+"."+suffix)
	}
	if short := strings.TrimSuffix(suffix, "0"); strings.Contains(suffix, ".") && short != suffix {
		aliases = append(aliases, f.name+"_"+short)
	}
	return aliases
}

func joined(name, mark, suffix string) string {
	if suffix == "" {
		return name
	}
	return name + mark + suffix
}

// Compare orders measures as trec_eval prints them.
func Compare(a, b Measure) int {
	return cmp.Or(cmp.Compare(a.position, b.position), cmp.Compare(a.order, b.order))
}

func catalog() (c task.Catalog) {
	for _, f := range families() {
		d := task.Definition{Meaning: f.meaning}
		d.Name = joined(f.name, "_", f.example)
		for i, spelling := range f.spellings() {
			if i > 0 || (f.example != "" && !strings.Contains(f.name, "_")) {
				d.Aliases = append(d.Aliases, joined(spelling, "@", f.example))
			}
		}
		c = append(c, d)
	}
	return append(c,
		task.Definition{Measure: evallib.Measure{Name: "official"}, Meaning: "the measures that trec_eval prints by default"},
		task.Definition{Measure: evallib.Measure{Name: "all_trec"}, Meaning: "all of trec_eval's measures, from runid to unj"})
}

// Table lists the measures.
func Table() *evallib.Table {
	t := catalog().Usually(Usual()...).Table("retrieval")
	t.Note("The number in a name is an example: P_5, P@20 and P.5,10,20 all work.")
	t.Note("So do the names of ir_measures and ranx, such as AP(rel=2) and map@100-l2.")
	return t
}
