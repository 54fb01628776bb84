package generation

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/generation/internal/edit"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/internal/lent"
)

// A step of an alignment has the tokens that it pairs. One is empty in a deletion or an insertion.
type step struct {
	op                edit.Op
	reference, output string
}

func steps(ops []edit.Op, reference, output []string) iter.Seq[step] {
	return func(yield func(step) bool) {
		i, j := 0, 0
		for _, op := range ops {
			s := step{op: op}
			if op != edit.Insertion {
				s.reference = reference[i]
				i++
			}
			if op != edit.Deletion {
				s.output = output[j]
				j++
			}
			if !yield(s) {
				return
			}
		}
	}
}

// eachError passes on each step of a system's word alignments that is no hit.
func eachError(res *evallib.Results, system string, use func(segment string, s step)) error {
	t, segments, ok := task.TrialOf[*trial](res, system)
	if !ok {
		return errors.New("these results have no texts to align: they are of another task, or were loaded from a file")
	}
	words := speech{t.Scorer, byWord}
	w := newWorkspace()
	return task.Serial("aligning "+system, len(segments), func(n int) error {
		i := segments[n]
		ops, best, err := words.align(w, t.gold.references[i], t.outputs[i])
		if err != nil {
			return fmt.Errorf("%s, segment %s: %w", system, t.gold.ids[i], err)
		}
		for s := range steps(ops, words.split(nil, t.gold.references[i][best]), words.split(nil, t.outputs[i])) {
			if s.op != edit.Hit {
				use(t.gold.ids[i], s)
			}
		}
		return nil
	})
}

// Errors lists the word errors that wer counts, with a row for each: the system, the segment,
// the kind (substitution, deletion or insertion), the reference's word and the output's.
func Errors(res *evallib.Results) (*evallib.Table, error) {
	kinds := map[edit.Op]string{edit.Substitution: "substitution", edit.Deletion: "deletion",
		edit.Insertion: "insertion"}
	table := evallib.NewTable("Word errors", "system", "segment", "kind", "reference", "output")
	for _, system := range res.Systems() {
		err := eachError(res, system, func(segment string, s step) {
			table.Add(system, segment, kinds[s.op], s.reference, s.output)
		})
		if err != nil {
			return nil, err
		}
	}
	return withOrigin(table, res), nil
}

// withOrigin gives a table the results' warnings, and says whether the data is simulated.
func withOrigin(table *evallib.Table, res *evallib.Results) *evallib.Table {
	isOther := func(d evallib.Diagnostic) bool { return d.Kind != diag.Simulated }
	table.Note(lent.Notes(slices.DeleteFunc(res.Diagnostics(), isOther))...)
	table.Warn(res.Warnings()...)
	return table
}

// Substitutions gives the n commonest pairs of a reference's word and the word that a system put in its place.
// On a slice of the results, it counts only that slice.
func Substitutions(res *evallib.Results, system string, n int) (*evallib.Table, error) {
	if n < 1 {
		return nil, fmt.Errorf("ask for at least 1 substitution, not %d", n)
	}
	counts, total := map[step]int{}, 0
	err := eachError(res, system, func(_ string, s step) {
		if s.op == edit.Substitution {
			counts[s]++
			total++
		}
	})
	if err != nil {
		return nil, err
	}
	commonestFirst := func(a, b step) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.reference, b.reference), cmp.Compare(a.output, b.output))
	}
	table := evallib.NewTable("The commonest substitutions of "+system, "reference", "output", "count")
	for _, s := range slices.SortedFunc(maps.Keys(counts), commonestFirst)[:min(n, len(counts))] {
		table.Add(s.reference, s.output, counts[s])
	}
	table.Note(fmt.Sprintf("In all there are %d, of %d different pairs.", total, len(counts)))
	return withOrigin(table, res.Select(system)), nil
}
