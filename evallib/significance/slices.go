package significance

import (
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/internal/wording"
)

// A SliceComparison holds the tests between systems within each slice of some results. It shows as one table.
type SliceComparison struct {
	Baseline string  // "" if all pairs were tested
	Level    float64 // a pair differs in a slice if its adjusted p is at most this

	Method      string // the test and its settings, for a caption
	Warnings    []string
	Diagnostics []evallib.Diagnostic // what the results said, as data

	attribute string
	systems   []string
	slices    []string
	bySlice   []*Comparison
	notes     []string
}

// CompareSlices is [Compare] within each slice. A measure's pairs in all the slices are one family
// for the correction, since among many slices some would differ by chance.
//
//	significance.CompareSlices(res.By("set"), "map")
//
// That a pair differs in one slice and not in another doesn't show that the slices differ.
func CompareSlices(by *evallib.Slices, measures ...string) (*SliceComparison, error) {
	return Comparer{}.CompareSlices(by, measures...)
}

// CompareSlices is the function [CompareSlices] with these settings.
func (c Comparer) CompareSlices(by *evallib.Slices, measures ...string) (*SliceComparison, error) {
	if by == nil || by.Whole() == nil {
		return nil, errors.New("there are no slices to compare; get them from res.By")
	}
	if c.Correction == Tukey {
		return nil, errors.New("the Tukey test allows for the pairs of one set of items, not for slices; use another Correction")
	}
	whole := by.Whole()
	parts := make([]part, len(by.Names()))
	for i, name := range by.Names() {
		parts[i] = part{by.Slice(name), fmt.Sprintf("where %s is %s, ", by.Attribute(), name)}
	}
	all, err := c.compare(whole, parts, measures)
	if err != nil {
		return nil, err
	}
	s := &SliceComparison{Baseline: all.Baseline, Level: all.Level, Method: all.Method, Warnings: all.Warnings,
		Diagnostics: all.Diagnostics, attribute: by.Attribute(), systems: whole.Systems(), slices: by.Names(), notes: all.notes}
	for range parts {
		own := *all
		own.families = nil
		s.bySlice = append(s.bySlice, &own)
	}
	for _, f := range all.families {
		s.bySlice[f.part].families = append(s.bySlice[f.part].families, f)
	}
	return s, nil
}

// Slice gives the comparison within one slice, with p-values that are adjusted over all the slices.
//
//	c.Slice("hard").Pair("dense", "bm25", "map").AdjustedP
func (s *SliceComparison) Slice(name string) *Comparison {
	c := s.bySlice[names.Index("slice", name, s.slices)]
	if c.families == nil {
		panic(fmt.Errorf("nothing could be tested where %s is %s; Warnings says why", s.attribute, name))
	}
	return c
}

// Table has a row for each slice, measure and pair. A pair has the same order in every slice.
func (s *SliceComparison) Table() *evallib.Table {
	columns := []string{"n", "measure", "A", "B", "A − B", "low", "high", "p", "adjusted p"}
	t := evallib.NewTable(s.Method+".", slices.Insert(columns, 0, wording.AttributeHeading(s.attribute, columns...))...)
	place := map[string]int{}
	for i, system := range s.systems {
		place[system] = i
	}
	place[s.Baseline] = len(s.systems)
	var intervals []string
	for i, c := range s.bySlice {
		for _, f := range c.families {
			pairs := f.describe(0, f.pairs.len())
			for k, p := range pairs {
				if place[p.A] > place[p.B] {
					pairs[k] = p.reversed()
				}
			}
			slices.SortFunc(pairs, func(p, q Pair) int {
				return slices.Compare([]int{place[p.A], place[p.B]}, []int{place[q.A], place[q.B]})
			})
			for _, p := range pairs {
				t.Add(s.slices[i], f.length(), f.measure.Name, p.A, p.B, p.Difference, p.Low, p.High, task.PCell(p.P, p.AtFloor), f.adjustedCell(p))
			}
			intervals = joinWarnings(intervals, []string{f.intervals + "."})
		}
	}
	t.Note(intervals...)
	t.Note("† significant. That a pair differs in one slice and not in another doesn't show that the slices differ.")
	t.Note(s.notes...)
	t.Warn(s.Warnings...)
	if len(s.bySlice) > 0 { // each has the whole comparison's texts
		task.Follow(t, s.bySlice[0].pairRemarks(s.bySlice[0].method+"."))
	}
	return t
}

// String gives the table as text.
func (s *SliceComparison) String() string { return s.Table().String() }

// MIMEBundle shows the table in a notebook.
func (s *SliceComparison) MIMEBundle() (map[string][]byte, error) { return s.Table().MIMEBundle() }
