package generation_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/generation"
	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/significance"
)

// A job is texts in memory, for both sides to score.
type job struct {
	Name           string
	References     [][]string
	Outputs, Other []string
}

// run does what testdata/scores.py's timed does.
func (j job) run() float64 {
	switch j.Name {
	case "rouge", "stemmed":
		scorer := generation.Scorer{Stem: j.Name == "stemmed"}
		return evaluate(scorer, j.References, j.Outputs, withPrecisionAndRecall(rougeMeasures...)...).Value("s",
			"rougeLsum")
	case "randomization":
		a, b := peertest.Must(generation.NewSystem("a", j.Outputs)), peertest.Must(generation.NewSystem("b", j.Other))
		res := peertest.Must(generation.Evaluate(peertest.Must(generation.NewGold(j.References...)),
			[]*generation.System{a, b}, "bleu"))
		return peertest.Must(significance.Randomization{Shuffles: 10000}.Paired(res.Scores("a", "bleu"),
			res.Scores("b", "bleu"))).P
	}
	return evaluate(generation.Scorer{}, j.References, j.Outputs, j.Name).Value("s", j.Name)
}

func jobs(b *testing.B) (all []job) {
	reference := [][]string{linesOf(wmt(b, "de", "ref.A"))}
	outputs, other := linesOf(wmt(b, "de", "hyp.Facebook-AI")), linesOf(wmt(b, "de", "hyp.VolcTrans-GLAT"))
	for _, name := range []string{"bleu", "chrf", "ter", "randomization"} {
		all = append(all, job{name, reference, outputs, other})
	}

	var references, summaries []string
	for _, line := range linesOf(shared(b, "realsumm", "sentences.jsonl")) {
		var row map[string]string
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			b.Fatal(err)
		}
		for _, system := range []string{"abs_bart_out", "abs_t5_out_11B", "ext_matchsumm_out"} {
			references, summaries = append(references, row["reference"]), append(summaries, row[system])
		}
	}
	all = append(all, job{"rouge", [][]string{references}, summaries, nil},
		job{"stemmed", [][]string{references}, summaries, nil})

	byID := func(name string) (texts []string) {
		for _, line := range slices.Sorted(slices.Values(linesOf(shared(b, "librispeech", name)))) {
			_, text, _ := strings.Cut(line, "\t")
			texts = append(texts, text)
		}
		return texts
	}
	spoken, heard := [][]string{byID("test-clean.ref.tsv.gz")}, byID("test-clean.b1.rnnt_baseline.tsv.gz")
	return append(all, job{"wer", spoken, heard, nil}, job{"cer", spoken, heard, nil})
}

// BenchmarkBesidePeers goes from texts in memory to a score. The peer's time leaves out Python's start and imports.
func BenchmarkBesidePeers(b *testing.B) {
	for _, j := range jobs(b) {
		b.Run(j.Name, func(b *testing.B) {
			peer := askPeers[struct{ Seconds, Value float64 }](b, "scores.py", "timed", j)
			allowed := tolerance
			if j.Name == "randomization" {
				allowed = 0.03 // sampling error
			}
			for b.Loop() {
				peertest.Near(b, j.Name, j.run(), peer.Value, allowed)
			}
			b.ReportMetric(peer.Seconds*float64(b.N)/b.Elapsed().Seconds(), "times-faster")
		})
	}
}

// BenchmarkJobs is our side alone, for profiles.
func BenchmarkJobs(b *testing.B) {
	for _, j := range jobs(b) {
		b.Run(j.Name, func(b *testing.B) {
			for b.Loop() {
				j.run()
			}
		})
	}
}

// simulatedTexts has sentences of 20 words on their own lines. One word in ten of the output is wrong.
func simulatedTexts(segments, words int) (references, outputs []string) {
	random := rand.New(rand.NewPCG(6, 6))
	word := rand.NewZipf(random, 1.1, 3, 20000)
	for range segments {
		var reference, output strings.Builder
		for i := range words {
			next, gap := word.Uint64(), " "
			if i%20 == 19 {
				gap = " \n"
			}
			fmt.Fprint(&reference, "w", next, gap)
			if random.IntN(10) == 0 {
				next = word.Uint64()
			}
			fmt.Fprint(&output, "w", next, gap)
		}
		references, outputs = append(references, reference.String()), append(outputs, output.String())
	}
	return references, outputs
}

func BenchmarkScale(b *testing.B) {
	for _, measure := range []string{"bleu", "chrf++", "ter", "rougeL", "rougeLsum", "wer", "cer"} {
		for _, times := range []int{1, 10} {
			for shape, size := range map[string][2]int{"segments": {2000 * times, 25},
				"one segment": {1, 3000 * times}} {
				b.Run(fmt.Sprintf("%s by %s/%dx", measure, shape, times), func(b *testing.B) {
					references, outputs := simulatedTexts(size[0], size[1])
					b.ReportAllocs()
					for b.Loop() {
						evaluate(generation.Scorer{}, [][]string{references}, outputs, measure)
					}
				})
			}
		}
	}
}
