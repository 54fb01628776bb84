package retrieval_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/retrieval"
	"evalnb/internal/testenv"
)

func scoreFiles(scorer retrieval.Scorer, qrels, run string, measures ...string) (*evallib.Results, error) {
	gold, err := retrieval.LoadGold(qrels)
	if err != nil {
		return nil, err
	}
	runs, err := retrieval.LoadSystems(run)
	if err != nil {
		return nil, err
	}
	return scorer.Evaluate(gold, runs, measures...)
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func wantWarning(t *testing.T, warnings []string, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(warnings, "\n"), part) {
		t.Errorf("got the warnings %q, want one with %q", warnings, part)
	}
}

func TestTraps(t *testing.T) {
	refused := map[string]string{
		"duplicate-in-run":   "run.txt:3: document a appears twice for topic 7 (first on line 1)",
		"duplicate-in-qrels": "qrels.txt:3: document a appears twice for topic 7 (first on line 1)",
		"no-topic-overlap":   "zero padding",
	}
	// Where trec_eval 10 fails or truncates.
	departures := map[string]func(*testing.T, *evallib.Results){
		"qrels-two-comment-lines": func(t *testing.T, res *evallib.Results) { near(t, "map", res.Value("run", "map"), 1, 0) },
		"topic-missing-from-run": func(t *testing.T, res *evallib.Results) {
			near(t, "num_q", res.Value("run", "num_q"), 1, 0)
			near(t, "map", res.Value("run", "map"), 1, 0)
			wantWarning(t, res.Warnings(), "left out")
		},
		"fractional-relevance": func(t *testing.T, res *evallib.Results) {
			near(t, "map", res.Value("run", "map"), 0.5, 0)
			near(t, "ndcg", res.Value("run", "ndcg"), (0.9+1.7/math.Log2(3))/(1.7+0.9/math.Log2(3)), 1e-12)
			wantWarning(t, res.Warnings(), "fractional")
		},
	}
	root := testenv.Shared(t, "traps", "retrieval")
	for _, entry := range must(os.ReadDir(root)) {
		t.Run(entry.Name(), func(t *testing.T) {
			path := func(name string) string { return filepath.Join(root, entry.Name(), name) }
			scorer, measures, _ := fromFlags("10", readText(path("flags.txt")))
			res, err := scoreFiles(scorer, path("qrels.txt"), path("run.txt"), measures...)
			switch cause, check := refused[entry.Name()], departures[entry.Name()]; {
			case cause != "":
				wantError(t, err, cause)
			case err != nil:
				t.Fatal(err)
			case check != nil:
				check(t, res)
			default:
				compareText(t, retrieval.TrecEvalText(res, "run", true), readText(path("expected.txt")), "10")
			}
		})
	}
}

func TestOtherRealFiles(t *testing.T) {
	testenv.Shared(t) // a subtest can't skip its parent
	path := func(name string) string { return testenv.Shared(t, "data", "retrieval", name) }
	t.Run("MRR@10 as published", func(t *testing.T) {
		res := must(scoreFiles(retrieval.Scorer{}, path("msmarco-passage-small/qrels.tsv"), path("msmarco-passage-small/runs/*"), "MRR@10"))
		for system, want := range map[string]float64{"bm25": 0.1591, "monobert": 0.4027, "monot5": 0.3904} {
			near(t, system, res.Value(system, "mrr@10"), want, 0.00005)
		}
	})
	t.Run("the means of the Web track's gdeval.pl", func(t *testing.T) {
		res := must(scoreFiles(retrieval.Scorer{}, path("web2012/qrels.txt.gz"), path("web2012/runs/*"), "ndcg_exp_20", "ERR@20"))
		for system, want := range map[string][2]float64{
			"ql-cata-filtered": {0.105331, 0.161646},
			"ql-cata":          {0.049478, 0.101804},
			"ql-catb-filtered": {0.105727, 0.178141},
			"rm-cata-filtered": {0.111769, 0.194661},
			"rm-cata":          {0.048801, 0.090368},
			"rm-catb-filtered": {0.106487, 0.190925},
		} {
			near(t, system, res.Value(system, "ndcg_exp_20"), want[0], 0.000005)
			near(t, system, res.Value(system, "ERR@20"), want[1], 0.000005)
		}
	})
	t.Run("Robust03 has one shallow run and one of ties", func(t *testing.T) {
		res := must(scoreFiles(retrieval.Scorer{}, path("robust03/qrels.txt.gz"), path("robust03/runs/*.gz")))
		if len(res.Systems()) != 17 || len(res.Warnings()) != 2 {
			t.Errorf("got %v", res)
		}
		wantWarning(t, res.Warnings(), "NLPR03vb10 lists about 10 documents")
		wantWarning(t, res.Warnings(), "rutcor03100 has tied scores for 9966 of its 10000 documents")
		wantWarning(t, res.Warnings(), "P_10 could be 0.0810 to 0.2580")
		wantEqual(t, "warnings of others", res.Select("InexpC2", "aplrob03a").Warnings(), nil)
	})
	t.Run("Cranfield's codes are reversed", func(t *testing.T) {
		own, asTREC := must(retrieval.LoadGold(path("cranfield/cranqrel"))), must(retrieval.LoadGold(path("cranfield/qrels.trec.txt")))
		for _, topic := range asTREC.Topics() {
			for document, code := range asTREC.Grades(topic) {
				near(t, document, own.Grades(topic)[document], map[float64]float64{-1: -1, 1: 4, 2: 3, 3: 2, 4: 1}[code], 0)
			}
		}
		runs := must(retrieval.LoadSystems(path("cranfield/runs/bm25.txt.gz")))
		reversed, plain := must(retrieval.Evaluate(own, runs)), must(retrieval.Evaluate(asTREC, runs))
		near(t, "map", reversed.Value("bm25", "map"), plain.Value("bm25", "map"), 0)
		wantWarning(t, reversed.Warnings(), "run backwards")
		wantWarning(t, plain.Warnings(), "look like Cranfield's")
	})
	t.Run("score matrices", func(t *testing.T) {
		files := must(filepath.Glob(path("score-matrices/*.csv")))
		if len(files) != 20 {
			t.Fatalf("found %d matrices", len(files))
		}
		for _, file := range files {
			lines := strings.Fields(readText(file))
			res, header := must(retrieval.LoadScores(file, "score")), strings.Split(lines[0], ",")
			if len(res.Systems()) != len(header) || len(res.Items()) != len(lines)-1 || res.Warnings() != nil {
				t.Fatalf("%s: got %v", file, res)
			}
			for topic, line := range lines[1:] {
				near(t, file, res.Scores(header[0], "score").Values()[topic], number(strings.Split(line, ",")[0]), 0)
			}
		}
	})
}
