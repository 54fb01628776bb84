package evallib

import (
	"slices"

	"evalnb/evallib/internal/private"
)

type (
	extras = private.Extras[SystemCounts, Table]
	detail = private.Detail[SystemCounts, Table]
)

func init() {
	private.Evallib = private.Access[Evaluation, Results, SystemCounts, Table, Pooling]{
		NewResults: newResults,
		Trial: func(r *Results, system string) (any, []int) {
			kept := r.kept[r.systemIndex(system)]
			return kept.Trial, slices.Clone(kept.items)
		},
		Describe:     (*Results).describe,
		Join:         (*Table).join,
		Follow:       (*Table).follow,
		NotesOf:      func(r private.Remarks) []string { return remarks(r).notes() },
		DataName:     (*Results).dataName,
		Abridge:      (*Table).abridge,
		Formula:      formulaPooling,
		Parameters:   Pooling.parameters,
		OfRows:       Pooling.ofRows,
		Standardize:  Pooling.standardize,
		RenameCounts: Pooling.renameCounts,

		WithChosenAttributes: (*Results).withChosenAttributes,
	}
}

func (r *Results) describe() Evaluation {
	inputs := slices.Clone(r.e.Inputs)
	for i := range inputs {
		inputs[i].SHA256 = r.checksums[i]()
	}
	return Evaluation{Task: r.e.Task, ItemName: r.e.ItemName, Items: r.e.Items, Settings: r.e.Settings, Inputs: inputs}
}
