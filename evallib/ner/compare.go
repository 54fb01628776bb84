package ner

import (
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
)

// CompareScorings shows the same output under every way of scoring, one row for each:
// a figure means little until you know how credit was given. One system gets its precision,
// recall and F1; several get a column of F1 each.
func CompareScorings(gold *Gold, systems []*System) (*evallib.Table, error) {
	return Scorer{}.CompareScorings(gold, systems)
}

// CompareScorings is the package's [CompareScorings] with these settings.
func (s Scorer) CompareScorings(gold *Gold, systems []*System) (*evallib.Table, error) {
	var measures []string
	for _, way := range scorings() {
		measures = append(measures, way.measures()...)
	}
	res, err := s.Evaluate(gold, systems, measures...)
	if err != nil {
		return nil, err
	}
	caption, columns := "F1 under each way of scoring", res.Systems()
	if len(systems) == 1 {
		caption, columns = systems[0].name+" under each way of scoring", []string{"precision", "recall", "f1"}
	}
	table := evallib.NewTable(caption, slices.Concat([]string{"scoring"}, columns, []string{"credit for"})...)
	for _, way := range scorings() {
		var values []float64
		for _, column := range columns {
			if len(systems) == 1 {
				values = append(values, res.Value(systems[0].name, way.prefix+column))
			} else {
				values = append(values, res.Value(column, way.prefix+"f1"))
			}
		}
		row, best := []any{way.name}, slices.Max(values)
		for _, value := range values {
			row = append(row, evallib.Cell{Value: value, Format: "%.4f", Best: len(systems) > 1 && value == best})
		}
		table.Add(append(row, way.credit)...)
	}
	table.Note(res.Notes()...)
	var said []diag.Diagnostic
	for _, d := range res.Diagnostics() {
		// A type without entities would otherwise be reported for each of the six averages over types.
		isRepeat := d.Measure == "macro_precision" || d.Measure == "macro_recall" ||
			strings.HasPrefix(d.Measure, "weighted_")
		if !isRepeat {
			said = append(said, diag.Diagnostic(d))
		}
	}
	table.Warn(diag.Render(said, diag.Warning)...)
	return table, nil
}
