package scores_test

// These tests hold the readers to real logs, and to what the tools that wrote them reported.

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"gonum.org/v1/gonum/stat"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/faulttest"
	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/scores"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

func must[T any](value T, err error) T { return peertest.Must(value, err) }

func samples(t *testing.T, elem ...string) string {
	return testenv.Shared(t, append([]string{"data", "samples"}, elem...)...)
}

func expected[T any](t *testing.T, folder string) (want T) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile(samples(t, folder, "expected.json"))), &want); err != nil {
		t.Fatal(err)
	}
	return want
}

func hasMeanAndError(t *testing.T, s evallib.Scores, mean, standardError float64) {
	t.Helper()
	peertest.Near(t, s.Name(), s.Value(), mean, 1e-12)
	values := s.Values()
	peertest.Near(t, "the error of "+s.Name(), stat.StdErr(stat.StdDev(values, nil), float64(len(values))), standardError, 1e-12)
}

func saysUnfinished(res *evallib.Results) bool {
	return slices.ContainsFunc(res.Diagnostics(), func(d evallib.Diagnostic) bool { return d.Kind == diag.CutOff })
}

type harnessRun struct {
	Model string
	Tasks map[string]struct {
		FromSamples map[string]struct {
			N          int
			ExactMatch float64 `json:"exact_match"`
			Stderr     float64
		} `json:"from_samples"`
	}
	Pooled    struct{ Mean float64 } `json:"pooled_over_tasks"`
	Clustered struct {
		Interval [2]float64 `json:"ci_95_t"`
	} `json:"object_placements_clustered_by_narrative"`
}

func (run harnessRun) check(t *testing.T, res *evallib.Results) {
	t.Helper()
	if len(run.Tasks) == 0 {
		t.Fatal("no task is expected")
	}
	for task, want := range run.Tasks {
		for _, values := range want.FromSamples {
			s := res.Where("task", task).Scores(run.Model, "exact_match")
			hasMeanAndError(t, s, values.ExactMatch, values.Stderr)
			peertest.Near(t, "samples", float64(s.Len()), float64(values.N), 0)
		}
	}
}

func TestHarnessLogs(t *testing.T) {
	type paired struct {
		P float64 `json:"mcnemar_exact_p"`
	}
	want := expected[struct {
		Musr, Gsm8k harnessRun
		Korean      struct {
			Llama  harnessRun `json:"meta-llama__Llama-3.1-8B-Instruct"`
			Solar  harnessRun `json:"upstage__SOLAR-10.7B-Instruct-v1.0"`
			Paired paired
		} `json:"ko_winogrande"`
		MMLU struct {
			Base, Tuned harnessRun
			Paired      paired `json:"paired_tuned_base"`
		} `json:"mmlu_pro_plus"`
	}](t, "lm-eval")
	for _, c := range []struct {
		folder     string
		a, b       harnessRun
		p          float64
		unfinished bool
	}{
		{"ko_winogrande", want.Korean.Llama, want.Korean.Solar, want.Korean.Paired.P, false},
		{"mmlu_pro_plus", want.MMLU.Base, want.MMLU.Tuned, want.MMLU.Paired.P, true},
	} {
		res := must(scores.Load(samples(t, "lm-eval", c.folder)))
		c.a.check(t, res)
		c.b.check(t, res)
		test := must(significance.McNemar(res.Scores(c.a.Model, "exact_match"), res.Scores(c.b.Model, "exact_match")))
		peertest.Near(t, "McNemar's p", test.P, c.p, 1e-12)
		peertest.Near(t, "Compare's p", must(significance.Compare(res)).Pair(c.a.Model, c.b.Model, "exact_match").P, c.p, 0.02)
		if saysUnfinished(res) != c.unfinished || !c.unfinished && len(res.Warnings()) > 0 {
			t.Errorf("%s: %q", c.folder, res.Warnings())
		}
	}
	gsm8k := must(scores.Load(samples(t, "lm-eval", "gsm8k")))
	want.Gsm8k.check(t, gsm8k)
	peertest.Warned(t, gsm8k, "3 of the run's 1")

	musr := must(scores.Load(samples(t, "lm-eval", "musr")))
	want.Musr.check(t, musr)
	peertest.Near(t, "all tasks", musr.Value("gpt-4o", "exact_match"), want.Musr.Pooled.Mean, 1e-12)
	const placements = "leaderboard_musr_object_placements"
	low, high := musr.Clustered("narrative").By("task").Interval(placements, "gpt-4o", "exact_match")
	peertest.Near(t, "the low end by story", low, want.Musr.Clustered.Interval[0], 1e-9)
	peertest.Near(t, "the high end by story", high, want.Musr.Clustered.Interval[1], 1e-9)
	if len(musr.Warnings()) > 0 {
		t.Error(musr.Warnings())
	}
}

// withZstandard packs an .eval log as newer releases of Inspect do.
func withZstandard(t *testing.T, path string) string {
	from := must(zip.OpenReader(path))
	defer from.Close()
	var packed strings.Builder
	to := zip.NewWriter(&packed)
	to.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	for _, entry := range from.File {
		w := must(to.CreateHeader(&zip.FileHeader{Name: entry.Name, Method: zstd.ZipMethodWinZip}))
		must(io.Copy(w, must(entry.Open())))
	}
	must(0, to.Close())
	return testenv.WriteFile(t, "log.eval", packed.String())
}

func TestInspectLogs(t *testing.T) {
	for name, want := range expected[map[string]struct {
		Model    string
		Records  int `json:"sample_records"`
		Reported map[string]struct{ Accuracy, Stderr float64 }
	}](t, "inspect") {
		paths := []string{samples(t, "inspect", name)}
		if strings.HasSuffix(name, ".eval") {
			paths = append(paths, withZstandard(t, paths[0]))
		}
		for _, path := range paths {
			res, err := scores.Load(path)
			if want.Records == 0 {
				peertest.Refused(t, err, "unfinished")
				continue
			}
			for scorer, reported := range want.Reported {
				hasMeanAndError(t, must(res, err).Scores(want.Model, scorer), reported.Accuracy, reported.Stderr)
			}
			if isCancelled := strings.HasPrefix(name, "2025-05"); saysUnfinished(res) != isCancelled || !isCancelled && len(res.Warnings()) > 0 {
				t.Errorf("%s: %q", name, res.Warnings())
			}
		}
	}
	arc := must(scores.Load(filepath.Join(samples(t, "inspect"), "data_arc_*")))
	peertest.Warned(t, arc, "no score for 2 of the 5 samples")
	must(significance.Comparer{CommonItems: true}.Compare(arc))
	peertest.Warned(t, must(scores.Load(samples(t, "inspect"))), "expected.json")
}

func TestCruxEval(t *testing.T) {
	for task, want := range expected[map[string]struct {
		PassAt map[string]float64 `json:"pass_at_k"`
		Errors map[string]float64 `json:"se_over_problems"`
	}](t, "cruxeval") {
		path := samples(t, "cruxeval", "sample_scored_codellama-7b_temp0.2_"+task+".json.gz")
		res := must(scores.Loader{PassAt: []int{1, 2, 5, 10}}.Load(path))
		for k, value := range want.PassAt {
			hasMeanAndError(t, res.Scores(res.Systems()[0], "pass@"+k), value, want.Errors[k])
		}
		_, err := scores.Loader{PassAt: []int{11}}.Load(path)
		peertest.Refused(t, err, "needs 11 trials")
	}
}

func TestHumanEval(t *testing.T) {
	want := expected[struct {
		PassAt1 map[string]struct{ Value, Stderr float64 } `json:"pass_at_1"`
		Paired  map[string]struct {
			P float64 `json:"mcnemar_exact_p"`
		}
	}](t, "humaneval")
	for _, loader := range []scores.Loader{{}, {PassAt: []int{1}}, {Measures: []string{"passed"}}} {
		res := must(loader.Load(samples(t, "humaneval")))
		for model, value := range want.PassAt1 {
			hasMeanAndError(t, res.Scores(model+"_results", "pass@1"), value.Value, value.Stderr)
		}
		for pair, test := range want.Paired {
			a, b, _ := strings.Cut(pair, " - ")
			got := must(significance.McNemar(res.Scores(a+"_results", "passed"), res.Scores(b+"_results", "passed")))
			peertest.Near(t, pair, got.P/test.P, 1, 1e-9)
		}
	}
}

func TestFaultCases(t *testing.T) {
	for name, file := range map[string]string{"scores-long-table-a": "perquery.csv", "scores-long-table-b": "bm25.tsv"} {
		t.Run(name, func(t *testing.T) {
			c := faulttest.Open(t, name)
			c.Holds(faulttest.Shown(scores.Load(file)))
			c.Holds(faulttest.Shown(retrieval.LoadScores(file, "map")))
		})
	}
	t.Run("trec_eval", func(t *testing.T) {
		faulttest.Open(t, "scores-trec-eval-q-a").Holds(faulttest.Shown(retrieval.LoadScores("bm25.eval", "map")))
		hasTotals(t, must(scores.Load("bm25.eval")), "bm25", string(must(os.ReadFile("bm25.eval"))))
	})
	t.Run("direction", func(t *testing.T) {
		c := faulttest.Open(t, "scores-lower-is-better")
		c.Holds(fmt.Sprint(must(scores.Load("wer.csv")).Scores("large", "WER").Measure().LowerIsBetter))
	})
	t.Run("transposed", func(t *testing.T) {
		c, cure := faulttest.Open(t, "scores-transposed-a"), scores.Loader{Layout: evallib.Layout{Transposed: true}}
		c.IsCuredBy(faulttest.Shown(scores.Load("m.csv")), cure, faulttest.Shown(cure.Load("m.csv")))
	})
}

// hasTotals checks the results against each of the "all" rows in trec_eval's output.
func hasTotals(t *testing.T, res *evallib.Results, system, output string) {
	t.Helper()
	for line := range strings.Lines(output) {
		if f := strings.Fields(line); f[1] == "all" && f[0] != "runid" && f[0] != "num_q" {
			peertest.Near(t, f[0], res.Value(system, f[0]), must(strconv.ParseFloat(f[2], 64)), 1.01e-4)
		}
	}
	if len(res.Warnings()) > 0 {
		t.Error(res.Warnings())
	}
}

func TestTrecEvalOutput(t *testing.T) {
	folder := testenv.Shared(t, "data", "retrieval", "trec_eval")
	for _, name := range []string{"out.test.aq", "out.test.aqc"} {
		path := filepath.Join(folder, name)
		hasTotals(t, must(scores.Load(path)), name, string(must(os.ReadFile(path))))
	}
	// One of its topics has an average precision that prints as 0.0003.
	rounded := filepath.Join(folder, "out.test.aql")
	peertest.Warned(t, must(scores.Load(rounded)), "reported 0.021 for gm_map")
	if warnings := must(retrieval.LoadScores(rounded, "map")).Warnings(); len(warnings) > 0 {
		t.Error(warnings)
	}
}

func TestRetrievalReadsOneMeasure(t *testing.T) {
	for _, text := range []string{
		"q1\tnDCG@10\t0.5\nq1\tAP\t1\nq2\tnDCG@10\t0.25\nq2\tAP\t1\n",
		"ndcg_cut_10 1 0.5\nndcg_cut_10 2 0.25\nndcg_cut_10 all 0.3750\n",
		"query_id,metric,score\n1,nDCG@10,0.5\n2,nDCG@10,0.25\n1,AP,1\n2,AP,1\n",
		"run,topic,score\na,1,0.5\na,2,0.25\nb,1,1\nb,2,1\n",
		"item,system,AP,nDCG@10\n1,a,1,0.5\n2,a,1,0.25\n1,b,1,1\n2,b,1,1\n",
	} {
		res := must(retrieval.LoadScores(testenv.WriteFile(t, "a.txt", text), "ndcg_cut_10"))
		if len(res.Measures()) != 1 || res.Value("a", "ndcg_cut_10") != 0.375 || len(res.Warnings()) > 0 {
			t.Errorf("%q gives\n%v", text, res)
		}
	}
}

func TestItemTableReadsBack(t *testing.T) {
	qrels := testenv.WriteFile(t, "qrels", "1 0 a 1\n1 0 b 1\n2 0 a 1\n=3 0 c 1\nall 0 c 1\n")
	a := testenv.WriteFile(t, "a.run", "1 Q0 a 1 2 x\n1 Q0 c 2 1 x\n2 Q0 b 1 2 x\n2 Q0 a 2 1 x\n=3 Q0 a 1 1 x\nall Q0 c 1 1 x\n")
	b := testenv.WriteFile(t, "b.run", "1 Q0 b 1 2 x\n1 Q0 a 2 1 x\n2 Q0 a 1 2 x\n=3 Q0 c 1 1 x\nall Q0 a 1 1 x\n")
	for _, runs := range [][]string{{a}, {a, b}} {
		want := must(retrieval.Evaluate(must(retrieval.LoadGold(qrels)), must(retrieval.LoadSystems(runs...)), "map", "P_5"))
		path := filepath.Join(t.TempDir(), "long.csv")
		must(0, want.ItemTable().Save(path))
		got := must(scores.Load(path))
		if g, w := got.ItemTable().CSV(), want.ItemTable().CSV(); g != w || !slices.Equal(got.Items(), want.Items()) ||
			!slices.Equal(got.Measures(), want.Measures()) || !slices.Equal(got.Attributes(), want.Attributes()) {
			t.Errorf("got\n%s\nwant\n%s", g, w)
		}
		if !strings.Contains(got.String(), "mean of the items' scores") || math.Abs(got.Value("a", "map")-want.Value("a", "map")) > 1e-12 {
			t.Error(got)
		}
	}
}
