package coref_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"evalnb/evallib/coref"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

// randomFiles writes documents with a mention every five tokens, in chains of skewed sizes,
// and a response that misses, moves and invents some. Mentions repeat at the given rate.
func randomFiles(tb testing.TB, seed uint64, documents, mentions int, repeats float64) (gold, system string) {
	random := rand.New(rand.NewPCG(seed, 1))
	var key, response strings.Builder
	entity := func() int { return random.IntN(1 + random.IntN(mentions/2)) }
	write := func(file *strings.Builder, e, length int) {
		cells := [5][]string{}
		for ; length > 0; e = entity() {
			if length == 1 {
				cells[0] = append(cells[0], fmt.Sprintf("(%d)", e))
			} else {
				cells[0], cells[length-1] = append(cells[0], fmt.Sprintf("(%d", e)), append(cells[length-1], fmt.Sprintf("%d)", e))
			}
			if random.Float64() >= repeats {
				break
			}
		}
		for i, cell := range cells {
			if cell == nil {
				cell = []string{"-"}
			}
			fmt.Fprintf(file, "doc\t0\t%d\tword\t%s\n", i, strings.Join(cell, "|"))
		}
	}
	for d := range documents {
		for _, file := range []*strings.Builder{&key, &response} {
			fmt.Fprintf(file, "#begin document (doc%d); part %03d\n", d/2, d%2)
		}
		for range mentions {
			e, length := entity(), 1+random.IntN(3)
			write(&key, e, length)
			if random.IntN(4) == 0 {
				e = entity()
			}
			if random.IntN(4) == 0 {
				length = random.IntN(5)
			}
			write(&response, e, length)
		}
		key.WriteString("#end document\n")
		response.WriteString("#end document\n")
	}
	return testenv.WriteFile(tb, "key", key.String()), testenv.WriteFile(tb, "s", response.String())
}

func runPerl(scorer, metric, gold, system string) string {
	return string(must(exec.Command("perl", scorer, metric, gold, system, "none").Output()))
}

// besidePerl runs both scorers from files to scores, checks that they agree, and reports the ratio of their times.
func besidePerl(b *testing.B, gold, system string) {
	const runs = 10 // ours is too short to time once
	scorer := testenv.Peer(b, "EVALNB_COREF_SCORER", "scorer.pl")
	for b.Loop() {
		start := time.Now()
		for range runs - 1 {
			must(scoreFiles(coref.Scorer{}, gold, system))
		}
		res := must(scoreFiles(coref.Scorer{}, gold, system))
		ours := time.Since(start) / runs
		b.StopTimer()
		start = time.Now()
		printed := runPerl(scorer, "all", gold, system)
		b.ReportMetric(float64(time.Since(start))/float64(ours), "x-scorer.pl")
		checkPerl(b, res, printed)
		b.StartTimer()
	}
}

// BenchmarkPeerPerlShortDocuments is the Perl scorer's best case, since its time grows with the cube of a document's chains.
func BenchmarkPeerPerlShortDocuments(b *testing.B) {
	gold, system := randomFiles(b, 1, 350, 57, 0)
	besidePerl(b, gold, system)
}

func BenchmarkPeerPerlGUM(b *testing.B) {
	folder := testenv.Shared(b, "data", "language", "coreference", "gum")
	besidePerl(b, filepath.Join(folder, "key.conll"), filepath.Join(folder, "response-ontogum.conll"))
}

// BenchmarkPeerPerlRepeats is here for its check of mentions that the key or the response repeats.
func BenchmarkPeerPerlRepeats(b *testing.B) {
	scorer := testenv.Peer(b, "EVALNB_COREF_SCORER", "scorer.pl")
	for b.Loop() {
		for seed := range uint64(12) {
			gold, system := randomFiles(b, seed, 1, 8, 0.35)
			res, err := scoreFiles(coref.Scorer{}, gold, system)
			if err != nil {
				continue
			}
			// One metric at a time, since "all" adds up the repeats of each towards its limit.
			for _, metric := range []string{"muc", "bcub", "ceafm", "ceafe", "blanc"} {
				checkPerl(b, res, "METRIC "+metric+":\n"+runPerl(scorer, metric, gold, system))
			}
		}
	}
}

func BenchmarkScaleEvaluate(b *testing.B) {
	texts := func(documents, mentions int) (gold, system string) {
		gold, system = randomFiles(b, 1, documents, mentions, 0)
		return contents(gold), contents(system)
	}
	files.ScaleTexts(b, "documents", 350, func(n int) (string, string) { return texts(n, 57) }, allMeasures()...)
	files.ScaleTexts(b, "one-document", 10_000, func(n int) (string, string) { return texts(1, n) }, allMeasures()...)
	gold, system := texts(10, 50)
	files.ScaleSystems(b, "systems", gold, system)
	// Each chain overlaps two on the other side, so that all of them are rivals in CEAF.
	tasktest.Scale(b, "typed-links", 10_000, func(n int) func() error {
		links := func(shift int) string {
			return tasktest.Lines(n, func(i int) string { return fmt.Sprintf("m%d-m%d", 2*i+shift, 2*i+shift+1) })
		}
		gold, system := links(0), links(1)
		return func() error {
			_, err := coref.Evaluate(must(coref.NewGold(gold)), []*coref.System{must(coref.NewSystem("s", system))})
			return err
		}
	})
}

func BenchmarkScaleAnaphora(b *testing.B) {
	judging := func(anaphors, systems int) func() error {
		gold, answers, resolvers := make([]coref.Anaphor, anaphors), map[string]string{}, make([]coref.Resolver, systems)
		for i := range gold {
			gold[i] = coref.Anaphor{ID: fmt.Sprint("it", i), Antecedents: []string{fmt.Sprint("noun", i)}}
			answers[gold[i].ID] = fmt.Sprint("noun", i+i%3/2)
		}
		for i := range resolvers {
			resolvers[i] = coref.Resolver{Name: fmt.Sprint(i), Answers: answers}
		}
		return func() error { _, err := coref.EvaluateAnaphora(gold, resolvers); return err }
	}
	tasktest.Scale(b, "anaphors", 5000, func(n int) func() error { return judging(n, 1) })
	tasktest.Scale(b, "resolvers", 100, func(n int) func() error { return judging(100, n) })
}
