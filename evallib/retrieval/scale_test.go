package retrieval_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"evalnb/evallib/retrieval"
	"evalnb/internal/testenv"
)

// atBothSizes times what prepare returns, at the usual size and at ten times that.
func atBothSizes(b *testing.B, job string, usual int, prepare func(b *testing.B, n int) func()) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("%s/%dx", job, times), func(b *testing.B) {
			work := prepare(b, times*usual)
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
		})
	}
}

func BenchmarkScaleLoadAndScore(b *testing.B) {
	job := func(b *testing.B, topics, depth int, interleaved bool) func() {
		qrels, run := writeCollection(b, topics, depth, interleaved)
		return func() { must(scoreFiles(retrieval.Scorer{}, qrels, run, "all_trec", "err", "inex_gen")) }
	}
	atBothSizes(b, "by topic", 100, func(b *testing.B, n int) func() { return job(b, n, 500, false) })
	atBothSizes(b, "interleaved", 100, func(b *testing.B, n int) func() { return job(b, n, 500, true) })
	atBothSizes(b, "one topic", 50_000, func(b *testing.B, n int) func() { return job(b, 1, n, false) })
	atBothSizes(b, "tiny topics", 2000, func(b *testing.B, n int) func() { return job(b, n, 3, false) })
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(io.WriteString(w, text))
	if err := w.Close(); err != nil {
		panic(err)
	}
	return packed.String()
}

// BenchmarkScaleFormats reads one topic, whose lines have a rank and a score in random order.
func BenchmarkScaleFormats(b *testing.B) {
	for _, format := range []struct{ name, first, line, last string }{
		{"qrels", "", "1 0 d%d %d", ""},
		{"qrels table", "topic,document,grade\n", "1,d%d,%d", ""},
		{"qrels JSON", `{"1": {`, "\"d%d\": %d,", `"last": 0}}`},
		{"run", "", "1 Q0 d%[1]d %[1]d %[2]d.5 x", ""},
		{"run gzip", "", "1 Q0 d%[1]d %[1]d %[2]d.5 x", ""},
		{"run of ranks", "", "1\td%[1]d-%[2]d\t%[1]d", ""},
		{"run table", "topic,document,score\n", "1,d%d,%d.5", ""},
		{"run JSON", `{"1": {`, "\"d%d\": %d,", `"last": 0}}`},
		{"run JSON records", "", "{\"qid\": 1, \"docno\": \"d%d\", \"score\": %d}", ""},
	} {
		atBothSizes(b, format.name, 10_000, func(_ *testing.B, n int) func() {
			random := rand.New(rand.NewPCG(1, 2))
			text := format.first + grid(1, n, func(_, rank int) string { return fmt.Sprintf(format.line, rank, random.IntN(1000)) }) + format.last
			if strings.HasSuffix(format.name, "gzip") {
				text = gzipped(text)
			}
			if strings.HasPrefix(format.name, "qrels") {
				return func() { must(goldOf(text)) }
			}
			return func() { must(runOf(text)) }
		})
	}
}

func BenchmarkScaleScoreMatrix(b *testing.B) {
	job := func(b *testing.B, topics, systems int) func() {
		header := "topic" + strings.ReplaceAll(lines(systems, ",run%d"), "\n", "") + "\n"
		path := testenv.WriteFile(b, "scores.csv", header+lines(topics, "%d"+strings.Repeat(",0.1234", systems)))
		return func() { must(retrieval.LoadScores(path, "map")) }
	}
	atBothSizes(b, "topics", 2000, func(b *testing.B, n int) func() { return job(b, n, 10) })
	atBothSizes(b, "systems", 100, func(b *testing.B, n int) func() { return job(b, 200, n) })
}

func BenchmarkScaleOneTopic(b *testing.B) {
	for name, work := range map[string]func(*testing.B, *retrieval.Gold, []*retrieval.System){
		"near misses and ties": func(_ *testing.B, gold *retrieval.Gold, runs []*retrieval.System) {
			must(retrieval.Evaluate(gold, runs, "all_trec", "inex_gen"))
		},
		"own measure and Explain": func(_ *testing.B, gold *retrieval.Gold, runs []*retrieval.System) {
			own := retrieval.Scorer{Custom: map[string]func(retrieval.Ranking) float64{"mine": func(r retrieval.Ranking) float64 { return r.Recall(10) }}}
			must(must(own.Evaluate(gold, runs, "mine")).Explain("run", "1").MIMEBundle())
		},
		"Pool and Save": func(b *testing.B, gold *retrieval.Gold, runs []*retrieval.System) {
			if err := must(retrieval.Pool(gold, runs, 1<<30)).Save(filepath.Join(b.TempDir(), "pool")); err != nil {
				b.Fatal(err)
			}
		},
	} {
		atBothSizes(b, name, 10_000, func(b *testing.B, n int) func() {
			qrels := grid(1, n, func(_, i int) string { return fmt.Sprint("1 0 d", i, " ", i%3) })
			run := grid(1, n, func(_, i int) string { return fmt.Sprint("1 Q0 ", "dD"[i%2:][:1], i, " 0 ", i%7, " x") })
			gold, runs := must(goldOf(qrels)), []*retrieval.System{must(runOf(run))}
			return func() { work(b, gold, runs) }
		})
	}
}

func BenchmarkScaleSystems(b *testing.B) {
	simulator := retrieval.Simulator{Topics: 20, Documents: 200, Depth: 20}
	qualities := func(n int) map[string]float64 {
		quality := map[string]float64{}
		for i := range n {
			quality[fmt.Sprint("system", i)] = 0.1 + 0.3*float64(i)/float64(n)
		}
		return quality
	}
	atBothSizes(b, "Simulate", 100, func(b *testing.B, n int) func() { return func() { simulate(b, simulator, qualities(n)) } })
	atBothSizes(b, "LeaveOneOut", 100, func(b *testing.B, n int) func() {
		gold, runs := simulate(b, simulator, qualities(n))
		return func() { must(retrieval.LeaveOneOut(gold, runs, 10, "map")) }
	})
	atBothSizes(b, "load, score and print", 100, func(b *testing.B, n int) func() {
		gold, runs := simulate(b, simulator, qualities(1))
		folder, saved := b.TempDir(), filepath.Join(b.TempDir(), "run")
		if err := runs[0].Save(saved); err != nil {
			b.Fatal(err)
		}
		for i := range n {
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i)), []byte(readText(saved)), 0o600); err != nil {
				b.Fatal(err)
			}
		}
		return func() {
			res := must(retrieval.Evaluate(gold, must(retrieval.LoadSystems(filepath.Join(folder, "*")))))
			for _, system := range res.Systems() {
				retrieval.TrecEvalText(res, system, true)
			}
		}
	})
}

// BenchmarkRerun scores a loaded run of 7,000 topics × 1,000 documents again.
func BenchmarkRerun(b *testing.B) {
	qrels, run := writeCollection(b, 7000, 1000, false)
	gold, runs := must(retrieval.LoadGold(qrels)), must(retrieval.LoadSystems(run))
	must(retrieval.Evaluate(gold, runs, "bpref"))
	for b.Loop() {
		must(retrieval.Evaluate(gold, runs, mainMeasures...))
	}
}
