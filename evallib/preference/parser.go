package preference

import (
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// A parser adds the rows of one table to a builder.
type parser struct {
	*builder
	table                    *tabular.Table
	a, b, prompt, preference tabular.Column
	winners                  []tabular.Column // one, or a flag for each verdict
	hasLoser                 bool
	spareColumns             []spareColumn
	firstVote                int // the table's first among the builder's

	verdicts              verdicts
	undecided, oneSided   lines // rows that are left out
	zeros                 lines // preferences of 0
	hasPreferenceAboveOne bool
}

type spareColumn struct {
	tabular.Column
	kept int // its place among the builder's
}

// lines counts the rows of some kind.
type lines struct{ count, first int }

func (l *lines) add(line int) {
	if l.count++; l.count == 1 {
		l.first = line
	}
}

func (build *builder) parse(f *textfile.File) error {
	t, err := tabular.Open(f, spec)
	if err != nil {
		return err
	}
	if err := chooseRoles(t); err != nil {
		return err
	}
	p := newParser(build, t)
	if err := t.Each(func(line tabular.Line) error { return p.addRow(line.Row) }); err != nil {
		return err
	}
	if len(build.votes) == p.firstVote && p.oneSided.count == 0 {
		return f.Errorf(0, "no row has a verdict")
	}
	build.pad()
	return p.review()
}

func newParser(build *builder, t *tabular.Table) *parser {
	p := &parser{
		builder: build, table: t, a: t.Column("A"), b: t.Column("B"), prompt: t.Column("Prompt"),
		preference: t.Column("Preference"), winners: t.Several("Winner"), hasLoser: t.Column("Loser").Found(),
		firstVote: len(build.votes),
	}
	if p.hasLoser {
		p.a, p.b, build.lacksOrder = t.Column("Winner"), t.Column("Loser"), true
	}
	if p.prompt.Found() {
		build.promptHeading = p.prompt.Name()
	}
	for _, spare := range t.Spare() {
		if p.prompt.Found() && spare.Name() == promptAttribute { // the text beside its id
			continue
		}
		at := slices.IndexFunc(build.spare, func(c column) bool { return c.name == spare.Name() })
		if at < 0 {
			at, build.spare = len(build.spare), append(build.spare, column{name: spare.Name()})
		}
		p.spareColumns = append(p.spareColumns, spareColumn{spare, at})
	}
	build.pad()
	return p
}

func (p *parser) addRow(row tabular.Row) error {
	a, b := p.a.Text(row), p.b.Text(row)
	if a == "" || b == "" {
		return p.table.File().Errorf(row.Line, "the battle lacks a system's name")
	}
	if a == b {
		p.oneSided.add(row.Line)
		return nil
	}
	score, isDecided, err := p.score(row, a, b)
	if err != nil {
		return err
	}
	if !isDecided {
		p.undecided.add(row.Line)
		return nil
	}
	p.add(a, b, p.prompt.Text(row), score)
	for _, c := range p.spareColumns {
		p.spare[c.kept].values = append(p.spare[c.kept].values, c.Value(row))
	}
	return nil
}

func (p *parser) score(row tabular.Row, a, b string) (score float64, isDecided bool, err error) {
	switch {
	case p.hasLoser:
		return aWins, true, nil
	case len(p.winners) > 1:
		return p.scoreOfFlags(row)
	case len(p.winners) == 1:
		return p.scoreOfWinner(p.winners[0], row, a, b)
	}
	if value, err := p.preference.Float(row); err == nil {
		return p.scoreOfPreference(value, row)
	}
	return p.scoreOfWinner(p.preference, row, a, b)
}

func (p *parser) scoreOfWinner(c tabular.Column, row tabular.Row, a, b string) (float64, bool, error) {
	winner := c.Value(row)
	if score, isKnown := p.verdicts.score(len(p.votes), a, b, winner); isKnown {
		return score, true, nil
	}
	if c.IsMissing(row) {
		return 0, false, nil
	}
	f := p.table.File()
	if row.Line == p.table.Rows[0].Line && !p.table.HasHeader() {
		return 0, false, f.Errorf(row.Line, "%s; if that line is a header, use %s",
			unknownWinner(a, b, winner), p.table.With("Layout.Header", true))
	}
	return 0, false, f.Errorf(row.Line, `%s; say whether it means "a", "b" or "tie", as in %s, or leave such rows out with %s`,
		unknownWinner(a, b, winner), p.withRenaming(map[string]string{c.Text(row): "tie"}),
		p.table.With("Layout.Missing", append(slices.Clone(f.Layout.Missing), c.Text(row))))
}

// withRenaming words the call that renames these values too.
func (p *parser) withRenaming(renaming map[string]string) string {
	all := map[string]string{}
	maps.Copy(all, p.table.File().Layout.Rename)
	maps.Copy(all, renaming)
	return p.table.With("Layout.Rename", all)
}

func (p *parser) scoreOfPreference(value float64, row tabular.Row) (float64, bool, error) {
	switch {
	case value == 0: // AlpacaEval's older way to write a tie
		p.zeros.add(row.Line)
		return tie, true, nil
	case value < 1 || value > 2:
		return 0, false, p.table.File().Errorf(row.Line,
			"the preference %v is not between 1 (the first system wins) and 2 (the second wins)", value)
	}
	p.hasPreferenceAboveOne = p.hasPreferenceAboveOne || value > 1
	return 2 - value, true, nil
}

// scoreOfFlags reads columns such as winner_model_a, winner_model_b and winner_tie, of which one holds 1.
func (p *parser) scoreOfFlags(row tabular.Row) (score float64, isDecided bool, err error) {
	f := p.table.File()
	for _, flag := range p.winners {
		switch flag.Value(row) {
		case "0", "0.0", "false", "False", "FALSE", "":
			continue
		case "1", "1.0", "true", "True", "TRUE":
		default:
			return 0, false, f.Errorf(row.Line, "%v, holds %s, and not 0 or 1", flag, textfile.Excerpt(flag.Value(row)))
		}
		if isDecided {
			return 0, false, f.Errorf(row.Line, "the battle has two winners")
		}
		word := tabular.WithoutPattern(flag.Heading, append(f.Call.Stated("Winner"), "winner_*"))
		if score, isDecided = scoreOfWord(word); !isDecided {
			return 0, false, f.Errorf(row.Line, `the winner is in %v, whose heading doesn't end in a word such as "a", "b" or "tie"`, flag)
		}
	}
	return score, isDecided, nil
}

// review says what shows only once all rows are read.
func (p *parser) review() error {
	f := p.table.File()
	if p.zeros.count > 0 && !p.hasPreferenceAboveOne {
		return f.Errorf(p.zeros.first, "the preferences are only 0 and 1, but they should run from 1 to 2; "+
			`say whether each means "a", "b" or "tie", as in %s`, p.withRenaming(map[string]string{"0": "a", "1": "b"}))
	}
	if isAlpacaEval := p.a.Heading == "generator_1"; p.zeros.count > 0 && !isAlpacaEval {
		f.Doubtf(p.zeros.first, "a preference of 0 was read as a tie, as in AlpacaEval; if that is right, use %s",
			p.withRenaming(map[string]string{"0": "tie"}))
	}
	if doubt := p.verdicts.settle(p.votes); doubt != "" {
		positions := map[string]string{}
		for word, score := range p.verdicts.words {
			if score != tie {
				positions[word] = map[float64]string{aWins: "model_a", bWins: "model_b"}[score]
			}
		}
		f.Doubtf(0, "%s; for positions, use %s", doubt, p.withRenaming(positions))
	}
	p.doubtSpareColumns()
	if n := p.undecided.count; n > 0 {
		f.Report(p.undecided.first, diag.Warnf(diag.SkippedLines, "left out %s without a verdict, the first on this line", names.Count(n, "battle")))
	}
	if n := p.oneSided.count; n > 0 {
		f.Report(p.oneSided.first, diag.Warnf(diag.SkippedLines, "left out %s of a system with itself, the first on this line", names.Count(n, "battle")))
	}
	return nil
}

// doubtSpareColumns warns of a column that was given no role, though it would change what a row is worth.
func (p *parser) doubtSpareColumns() {
	f, votes := p.table.File(), p.votes[p.firstVote:]
	for _, c := range p.spareColumns {
		values := p.spare[c.kept].values[p.firstVote:]
		switch textfile.FoldHeading(c.Heading) {
		case "count", "counts", "n", "votes", "weight", "frequency":
			isNotOne := func(value string) bool {
				number, isNumber := textfile.ParseNumber(value)
				return isNumber && number != 1
			}
			if slices.ContainsFunc(values, isNotOne) {
				f.Doubtf(0, "each row counts as one battle, whatever its %s; "+
					"if that is a number of votes, give each vote a row", c.Heading)
			}
		case "tie", "tied", "istie", "draw", "isdraw":
			missed := 0
			for i, value := range values {
				if slices.Contains([]string{"1", "1.0", "true", "yes"}, strings.ToLower(value)) && votes[i].score != tie {
					missed++
				}
			}
			if missed > 0 {
				f.Doubtf(0, `the column %s marks %s that counted as won; `+
					`for ties, give the columns model_a, model_b and winner, with "tie" as the winner`,
					c.Heading, names.Count(missed, "battle"))
			}
		}
	}
}
