package evallib_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/tasktest"
)

func largeEvaluation(systems, items int) evallib.Evaluation {
	e := evallib.Evaluation{Measures: []evallib.Measure{{Name: "f1", Pooling: f1}}}
	for i := range items {
		e.Items = append(e.Items, fmt.Sprint("item ", i))
	}
	column := slices.Repeat([]float64{1}, items)
	ranking := &evallib.Ranking{Hits: slices.Repeat([][]int{{1, 5, 70}}, items), Depth: 100, Interpolated: make([][11]float64, items)}
	for i := range systems {
		counts := evallib.Counts{"matched": column, "gold": column, "system": column}
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: fmt.Sprint("system ", i), Counts: counts, Ranking: ranking})
	}
	return e
}

func BenchmarkScaleResults(b *testing.B) {
	path := filepath.Join(b.TempDir(), "results.json")
	for job, use := range map[string]func(*evallib.Results) error{
		"show": func(r *evallib.Results) error { _, err := r.MIMEBundle(); return err },
		"export": func(r *evallib.Results) error {
			for _, table := range []*evallib.Table{r.Table(), r.Scores("system 0", "f1").Table()} {
				_, _, _ = table.CSV(), table.Markdown(), table.LaTeX()
			}
			return nil
		},
		"save and load": func(r *evallib.Results) error {
			saveErr := r.Save(path)
			_, err := evallib.LoadResults(path)
			return errors.Join(saveErr, err)
		},
		"look up all": func(r *evallib.Results) error {
			items := r.Items()
			for _, system := range r.Systems() {
				scores := r.Scores(system, "f1")
				for _, item := range items {
					scores.Item(item)
				}
			}
			return nil
		},
		"curves": func(r *evallib.Results) (err error) {
			for _, system := range r.Systems() {
				_, atRank := r.PrecisionCurve(system, 100)
				_, interpolated := r.InterpolatedCurve(system)
				err = errors.Join(err, atRank, interpolated)
			}
			return err
		},
	} {
		work := func(e evallib.Evaluation) func() error {
			return func() error { return use(must(evallib.NewResults(e))) }
		}
		tasktest.Scale(b, job+", systems", 100, func(n int) func() error { return work(largeEvaluation(n, 50)) })
		tasktest.Scale(b, job+", items", 5000, func(n int) func() error { return work(largeEvaluation(2, n)) })
	}
}
