package collocation

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

type association struct {
	name, aliases, formula string
	score                  func(Counts) float64
}

func associations() [12]association {
	return [...]association{
		{"frequency", "f, freq", "f", func(c Counts) float64 { return c.F }},
		{"MI", "PMI, mi_log2", "log2(f / E)", func(c Counts) float64 { return math.Log2(c.F / c.Expected()) }},
		{"mi_log10", "", "log10(f / E), which ranks as MI does", func(c Counts) float64 { return math.Log10(c.F / c.Expected()) }},
		{"t", "t-score", "(f − E) / √f", func(c Counts) float64 { return c.excess() / math.Sqrt(c.F) }},
		{"z", "z-score", "(f − E) / √E", func(c Counts) float64 { return c.excess() / math.Sqrt(c.Expected()) }},
		{"chisq", "chi-squared, chi2, X2", "Σ (O − E)² / E over the four cells; negative if f < E", func(c Counts) float64 { return c.chiSquared(0) }},
		{"chisq_yates", "", "chisq with each |O − E| less ½, but not below 0", func(c Counts) float64 { return c.chiSquared(c.N / 2) }},
		{"log_likelihood", "G2, LL, LLR", "2 Σ O·ln(O / E) over the four cells; negative if f < E", func(c Counts) float64 { return c.signed(2 * c.deviance()) }},
		{"dice", "", "2f / (f1 + f2)", func(c Counts) float64 { return 2 * c.F / (c.F1 + c.F2) }},
		{"fisher", "fisher_neglog10p", "−log10 of the one-sided p of Fisher's exact test", Counts.fisher},
		{"odds_ratio", "", "O11·O22 / (O12·O21), infinite if O12 or O21 is 0", func(c Counts) float64 { return c.oddsRatio(0) }},
		{"log_odds_ratio", "", "ln of the odds ratio with ½ added to each cell", func(c Counts) float64 { return math.Log(c.oddsRatio(0.5)) }},
	}
}

func (c Counts) oddsRatio(added float64) float64 {
	o11, o12, o21, o22 := c.cells()
	return (o11 + added) * (o22 + added) / ((o12 + added) * (o21 + added))
}

// Associations lists the association measures that [Rank] and [Counts.Score] know.
func Associations() *evallib.Table {
	t := evallib.NewTable("Association measures", "name", "also written", "formula")
	for _, a := range associations() {
		t.Add(a.name, a.aliases, a.formula)
	}
	t.Note(notation)
	return t
}

const notation = "f is the pair's frequency, f1 and f2 are its words', and E = f1·f2 / N. " +
	"O11, O12, O21 and O22 are the cells of the contingency table."

func findAssociation(name string) (association, error) {
	all := associations()
	if i := slices.IndexFunc(all[:], func(a association) bool { return a.name == name }); i >= 0 {
		return all[i], nil
	}
	var known []string
	for _, a := range all {
		spellings := textfile.Row{Fields: strings.Split(a.name+", "+a.aliases, ", ")}
		if at := spellings.Find(name); at >= 0 && spellings.Fields[at] != "" {
			return a, nil
		}
		known = append(known, a.name)
	}
	return association{}, names.Unknown("association measure", name, known)
}

// Rank makes a system for each of the named [Associations], computed from the gold's counts.
// With no names they are frequency, MI, t, chisq and log_likelihood.
func Rank(gold *Gold, associations ...string) ([]*System, error) {
	if err := gold.check(); err != nil {
		return nil, err
	}
	if len(associations) == 0 {
		associations = []string{"frequency", "MI", "t", "chisq", "log_likelihood"}
	}
	systems := make([]*System, len(associations))
	for i, name := range associations {
		a, err := findAssociation(name)
		if err == nil {
			err = gold.checkCounts(a.name != "frequency")
		}
		if err != nil && gold.table != nil && gold.table.Find(name).Found() {
			return nil, fmt.Errorf("%w; for the table's own column %q, use RankByColumn", err, name)
		} else if err != nil {
			return nil, err
		}
		if systems[i], err = gold.rank(name, a.score); err != nil {
			return nil, err
		}
	}
	return systems, nil
}

// RankBy makes a system from an association measure of your own. Higher scores come first.
//
//	mi3 := collocation.RankBy(gold, "MI3", func(c collocation.Counts) float64 {
//		return math.Log2(c.F * c.F * c.F / c.Expected())
//	})
//	lists = append(lists, mi3)
func RankBy(gold *Gold, name string, score func(Counts) float64) (*System, error) {
	if err := gold.check(); err != nil {
		return nil, err
	}
	if strings.TrimSpace(name) == "" || score == nil {
		return nil, errors.New("your association measure needs a name and a function")
	}
	if err := gold.checkCounts(true); err != nil {
		return nil, err
	}
	return gold.rank(name, score)
}

func (g *Gold) rank(name string, score func(Counts) float64) (*System, error) {
	const batch = 1024
	s := &System{name: textfile.Composed(name), ids: g.ids, scores: make([]float64, len(g.ids)), source: derivedFrom("the gold's counts")}
	err := task.Serial("computing "+name, (len(g.ids)+batch-1)/batch, func(b int) error {
		for i := b * batch; i < min((b+1)*batch, len(g.ids)); i++ {
			s.scores[i] = score(g.counts[i])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// RankByColumn makes a system from each named column of ready scores in the gold's table.
// Higher scores come first.
func RankByColumn(gold *Gold, columns ...string) ([]*System, error) {
	if err := gold.check(); err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, errors.New("name at least one column of scores")
	}
	systems := make([]*System, len(columns))
	for i, name := range columns {
		column, err := gold.column(name)
		if err != nil {
			return nil, err
		}
		scores, err := gold.table.scores(column)
		if err != nil {
			return nil, err
		}
		systems[i] = &System{name: textfile.Composed(name), ids: gold.ids, scores: scores, source: derivedFrom("the gold's column " + name)}
		if isLowerBetter(name) {
			systems[i].source.Diagnostics = diag.Warnings(diag.OddContent, "puts the highest values first; if it holds ranks or p-values, its list is upside down, so negate the column")
		}
	}
	return systems, nil
}

// isLowerBetter goes by a column's heading, such as "rank_MI" or "p-value".
func isLowerBetter(heading string) bool {
	words := textfile.WordsOf(heading)
	isNegated := func(word string) bool { return strings.Contains(word, "log") || strings.HasPrefix(word, "neg") }
	return !slices.ContainsFunc(words, isNegated) && words.Has("rank position p pval pvalue")
}
