package collocation

import (
	"io"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are laid out. A role takes a heading, a dotted path in JSON, or a column's
// number from 1. What you leave unset is worked out from the file.
//
//	collocation.Loader{Candidate: []string{"verb", "noun"}, Rank: "p"}.LoadSystems("out/*.jsonl")
type Loader struct {
	Candidate []string // its words, which are joined by spaces

	// A gold has a Label. Its counts are F, F1, F2 and N, or else the four Cells O11, O12, O21 and O22.
	Label        string
	F, F1, F2, N string
	Cells        []string

	// A system has a Score, highest first, or else a Rank, lowest first.
	Score, Rank string

	Layout evallib.Layout
}

// LoadGold reads a table with a header and a row for each candidate: its words, a column
// "label" of 1 and 0, and optionally the counts f, f1, f2 and N (or O11, O12, O21 and O22)
// and columns of ready scores.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads a system from each file that the patterns match, and names it after its file.
// The file is a table with a header: the candidate's words, as in the gold, and a column "score" or "rank".
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// LoadGold is the package's [LoadGold] with these settings.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the package's [ReadGold] with these settings.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the package's [LoadSystems] with these settings.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the package's [ReadSystem] with these settings.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}

// MIMEBundle shows the file's first rows under their roles.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the file's first rows under their roles.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (g *Gold, err error) {
		g = &Gold{}
		g.source, err = open(g.parse)
		return g, err
	},
	System: func(name string, open task.Opener) (s *System, err error) {
		s = &System{name: name}
		s.source, err = open(s.parse)
		return s, err
	},
}

var (
	candidateRole = tabular.Role{Name: "Candidate", Optional: true, Several: true}
	labelHeadings = []string{"label", "is_colloc", "is.colloc", "is_collocation", "b.TP", "TP", "gold"}

	goldSpec = tabular.Spec{Roles: []tabular.Role{
		candidateRole,
		{Name: "Label", Headings: labelHeadings, Optional: true, Fits: isLabel},
		{Name: "F", Headings: []string{"f", "freq", "frequency", "f12", "o11", "count"}, Optional: true},
		{Name: "F1", Headings: []string{"f1", "freq1"}, Optional: true},
		{Name: "F2", Headings: []string{"f2", "freq2"}, Optional: true},
		{Name: "N", Headings: []string{"N"}, Optional: true},
		{Name: "Cells", Optional: true, Several: true},
	}}
	systemSpec = tabular.Spec{Roles: []tabular.Role{
		candidateRole,
		{Name: "Score", Headings: []string{"score"}, Optional: true, Fits: isScore},
		{Name: "Rank", Headings: []string{"rank"}, Optional: true, Fits: isScore},
	}}
)

func (g *Gold) parse(f *textfile.File) (err error) {
	if g.table, err = readTable(f, goldSpec); err != nil {
		return err
	}
	t := g.table
	if g.counts, g.complete, err = t.counts(); err != nil {
		return err
	}
	column, err := t.labelColumn()
	if err != nil {
		return err
	}
	g.labelColumn = column.Name()
	if g.labels, err = t.labels(column); err != nil {
		return err
	}
	if g.ids, err = t.ids(); err != nil {
		return err
	}
	g.warnOfMistakes(f, t.Several("Candidate"))
	return nil
}

func (s *System) parse(f *textfile.File) error {
	t, err := readTable(f, systemSpec)
	if err != nil {
		return err
	}
	if !t.Column("Candidate").Found() {
		return t.Lacks("Candidate")
	}
	if s.ids, err = t.ids(); err != nil {
		return err
	}
	if err := t.settleScore(); err != nil {
		return err
	}
	score, rank := t.Column("Score"), t.Column("Rank")
	if !score.Found() || t.IsStated("Rank") && !t.IsStated("Score") {
		t.Assign("Score")
		s.scores, err = t.scores(rank)
		for i := range s.scores {
			s.scores[i] = -s.scores[i]
		}
		return err
	}
	if s.scores, err = t.scores(score); err != nil {
		return err
	}
	cure := f.Call.With(textfile.Settings{"Score": textfile.None, "Rank": score.Name()})
	if line := s.firstAgainstRanks(t, rank); line > 0 {
		f.Doubtf(line, "the scores run against the rank column; candidates are ordered by score, highest first, so if the scores are p-values, use %s", cure)
	} else if !rank.Found() && !t.IsStated("Score") && onlyRise(s.scores) {
		f.Doubtf(0, "the scores rise down the file; candidates are ordered by score, highest first, so if these are p-values or ranks, use %s", cure)
	}
	return nil
}

// settleScore takes the only column beside the words for the score, unless its heading suggests that lower is better.
func (t *table) settleScore() error {
	spare := t.Spare()
	switch {
	case t.Column("Score").Found() || t.Column("Rank").Found():
		return nil
	case t.Find("label", "is_colloc").Found():
		return t.File().Errorf(t.Header.Line, "this looks like the gold, with a column of labels; load it with LoadGold, and take its scores with RankByColumn")
	case len(spare) != 1:
		return t.Lacks("Score")
	case isLowerBetter(spare[0].Heading):
		return t.File().Errorf(t.Header.Line, `%v is the "rank" if its lowest values are the best: use %s, or else %s`,
			spare[0], t.Cures("Rank", spare[0]), t.Cures("Score", spare[0]))
	}
	t.Assign("Score", spare[0])
	return nil
}

func onlyRise(scores []float64) bool {
	const manyScores = 10
	return slices.IsSorted(scores) && len(slices.Compact(slices.Clone(scores))) >= manyScores
}

// firstAgainstRanks gives the first line on which the score and the rank move the same way, or 0.
func (s *System) firstAgainstRanks(t *table, column tabular.Column) int {
	ranks, err := t.scores(column)
	for i := 1; err == nil && i < len(ranks); i++ {
		if (ranks[i]-ranks[i-1])*(s.scores[i]-s.scores[i-1]) > 0 {
			return t.Rows[i].Line
		}
	}
	return 0
}
