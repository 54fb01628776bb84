package collocation

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// warnOfMistakes is for a table that reads well but has wrong counts, or was cut off at the end of a line.
func (g *Gold) warnOfMistakes(f *textfile.File, idColumns []tabular.Column) {
	for _, alike := range names.LookAlikes("candidate", g.ids) {
		f.Report(0, diag.Warnf(diag.LookAlike, "%s", alike))
	}
	for _, column := range idColumns {
		if word, early := g.table.endsEarlyInTheAlphabet(column); early {
			f.Report(0, diag.Warnf(diag.CutOff, "the column %q is in alphabetical order and stops at %q; is the file cut off?", column.Name(), word))
			break
		}
	}
	if !g.complete {
		return
	}
	g.warnOfSampleSize(f)
	if len(idColumns) != 2 {
		return
	}
	f1, f2 := func(c Counts) float64 { return c.F1 }, func(c Counts) float64 { return c.F2 }
	first, second := g.marginOf(idColumns[0], f1), g.marginOf(idColumns[1], f2)
	if first.conflict+second.conflict > 0 && g.marginOf(idColumns[0], f2).conflict+g.marginOf(idColumns[1], f1).conflict == 0 {
		return // f1 and f2 have changed places, which no measure minds
	}
	for _, m := range []margin{first, second} {
		if m.conflict > 0 {
			row := g.table.Rows[m.conflict]
			w := m.words[wordInSample{m.column.Text(row), g.counts[m.conflict].N}]
			f.Warnf(row.Line, "%q has the frequency %.0f here, but %.0f on line %d; f1 and f2 must count all pairs with the word, this one included",
				m.column.Text(row), m.of(g.counts[m.conflict]), w.stated, w.line)
			return
		}
	}
	if lost := max(g.lostPairs(first), g.lostPairs(second)); lost > 0 {
		f.Report(0, diag.Warnf(diag.CutOff, "the table lists every pair of its words, but the counts show that %.0f more should follow; is the file cut off?", lost))
	}
}

// warnOfSampleSize allows a table that joins several samples, but not an N that only one row has.
func (g *Gold) warnOfSampleSize(f *textfile.File) {
	rows := map[float64]int{}
	for _, c := range g.counts {
		rows[c.N]++
	}
	if odd := slices.IndexFunc(g.counts, func(c Counts) bool { return rows[c.N] == 1 }); odd >= 0 && len(g.counts) > 2 {
		other := slices.IndexFunc(g.counts, func(c Counts) bool { return c.N != g.counts[odd].N })
		f.Warnf(g.table.Rows[odd].Line, "the number of all pairs, N, is %.0f here but %.0f on line %d; scores compare only within one sample",
			g.counts[odd].N, g.counts[other].N, g.table.Rows[other].Line)
	}
}

// A margin is what a table says of the words in one column.
type margin struct {
	column   tabular.Column
	of       func(Counts) float64
	words    map[wordInSample]wordCounts
	conflict int // the first row that gives a word another frequency, or 0
}

type wordInSample struct {
	word string
	n    float64
}

type wordCounts struct {
	stated, listed float64 // its frequency, and the sum of its pairs'
	line           int
}

func (g *Gold) marginOf(column tabular.Column, of func(Counts) float64) margin {
	m := margin{column: column, of: of, words: map[wordInSample]wordCounts{}}
	for i, row := range g.table.Rows {
		key := wordInSample{column.Text(row), g.counts[i].N}
		w, seen := m.words[key]
		if !seen {
			w = wordCounts{stated: of(g.counts[i]), line: row.Line}
		} else if w.stated != of(g.counts[i]) {
			m.conflict = i
			break
		}
		w.listed += g.counts[i].F
		m.words[key] = w
	}
	return m
}

// lostPairs is for a table without a threshold, in which each word's pairs add up to its frequency.
// If only the last word's don't, or the words nearly make up the corpus, the end is missing.
func (g *Gold) lostPairs(m margin) float64 {
	const fewWords, manyWords = 4, 20
	last := len(g.counts) - 1
	lastWord, listed := wordInSample{m.column.Text(g.table.Rows[last]), g.counts[last].N}, 0.0
	for word, w := range m.words {
		if listed += w.listed; w.listed != w.stated && word != lastWord {
			return 0
		}
	}
	// Counting a corpus's words rather than its pairs leaves one over.
	switch lost, w := lastWord.n-listed, m.words[lastWord]; {
	case lost <= 1 || len(m.words) < fewWords:
	case len(m.words) >= manyWords && lost < listed:
		return lost
	case w.listed < w.stated:
		return w.stated - w.listed
	}
	return 0
}

// endsEarlyInTheAlphabet is true of many words in order that begin by c and don't get to s.
func (t *table) endsEarlyInTheAlphabet(column tabular.Column) (lastWord string, early bool) {
	const manyWords, manyInitials = 100, 3
	initial := func(row textfile.Row) rune {
		r, _ := utf8.DecodeRuneInString(column.Text(row))
		return unicode.ToLower(r)
	}
	words, rises, falls := 1, 0, 0
	for i, row := range t.Rows[1:] {
		if column.Text(row) != column.Text(t.Rows[i]) {
			words++
		}
		if initial(row) > initial(t.Rows[i]) {
			rises++
		} else if initial(row) < initial(t.Rows[i]) {
			falls++
		}
	}
	last := t.Rows[len(t.Rows)-1]
	inOrder := rises >= manyInitials-1 && 5*falls <= rises // accents and capitals are sorted in several ways
	return column.Text(last), inOrder && words >= manyWords && initial(t.Rows[0]) <= 'c' && initial(last) >= 'a' && initial(last) < 's'
}
