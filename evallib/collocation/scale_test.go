package collocation_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"evalnb/evallib/collocation"
)

func BenchmarkScaleCandidates(b *testing.B) {
	for _, times := range []int{1, 10} {
		n := 10_000 * times
		run := func(job string, work func()) {
			b.Run(fmt.Sprintf("%s/%dx", job, times), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					work()
				}
			})
		}
		simulate := func() *collocation.Gold { return must(collocation.Simulator{Candidates: n}.Simulate()) }
		gold := simulate()
		var table, scores strings.Builder
		for i, c := range gold.Candidates() {
			fmt.Fprintf(&table, "a%d,b%[1]d,%v,%.0f,%.0f,%.0f,%.0f\n", i, c.True, c.F, c.F1, c.F2, c.N)
			fmt.Fprintf(&scores, "pair%d,%v\n", n-i, c.F/c.F1)
		}
		lists := append(must(collocation.Rank(gold, "frequency", "t", "fisher")), must(systemOf("pair,score\n"+scores.String()))...)
		res := must(collocation.Evaluate(gold, lists))
		run("Simulate", func() { simulate() })
		run("read the gold", func() { must(goldOf("w1,w2,label,f,f1,f2,N\n" + table.String())) })
		run("read a system", func() { must(systemOf("pair,score\n" + scores.String())) })
		run("Rank", func() { must(collocation.Rank(gold, "frequency", "t", "log_likelihood", "fisher")) })
		run("Evaluate", func() { must(collocation.Evaluate(gold, lists)) })
		run("NBest", func() { must(collocation.NBest(res, n/10)) })
		run("Compare", func() { must(collocation.Compare(res, "t", "fisher", n/10)) })
	}
}

func BenchmarkScaleSystems(b *testing.B) {
	gold := must(collocation.Simulator{Candidates: 1000}.Simulate())
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("rank and score/%dx", times), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				var lists []*collocation.System
				for i := range 100 * times {
					power := func(c collocation.Counts) float64 { return math.Pow(c.F, 1+float64(i)/100) / c.Expected() }
					lists = append(lists, must(collocation.RankBy(gold, fmt.Sprint("power", i), power)))
				}
				must(collocation.NBest(must(collocation.Evaluate(gold, lists)), 100))
			}
		})
	}
}
