package scores_test

import (
	"fmt"
	"testing"

	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/scores"
)

func BenchmarkScale(b *testing.B) {
	for _, c := range []struct {
		job, file, header string
		line              func(i int) string
	}{
		{"long table", "x.csv", "name,qid,measure,value\n", func(i int) string { return fmt.Sprintf("s%d,q%d,m%d,0.5", i%4, i/20, i/4%5) }},
		{"many systems", "x.csv", "system,id,acc\n", func(i int) string { return fmt.Sprintf("s%d,q%d,0.5", i/50, i%50) }},
		{"trials of one item", "x.csv", "id,trial,ok\n", func(i int) string { return fmt.Sprintf("q,%d,%d", i, i%2) }},
		{"lm-eval", mathLog, "", func(i int) string { return sample(i, `"acc": 1`) }},
	} {
		tasktest.Scale(b, c.job, 20_000, func(size int) func() error {
			folder := files{c.file: c.header + tasktest.Lines(size, c.line)}.folder(b)
			return func() error {
				_, err := scores.Load(folder)
				return err
			}
		})
	}
}
