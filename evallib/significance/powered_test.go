package significance

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/internal/testenv"
)

func TestPredictionPoweredEqualsPpiPy(t *testing.T) {
	r := expectedValues(t, "data/preferences/llmjudge/expected.json")
	read := func(file, target string, every int) evallib.Scores {
		var ids []string
		var grades []float64
		text := string(must(os.ReadFile(testenv.Shared(t, "data/preferences/llmjudge", file+".txt"))))
		for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
			fields := strings.Fields(line)
			grade := must(strconv.Atoi(fields[3]))
			if target == "grade_ge_2" {
				grade = min(1, grade/2)
			}
			if i%every == 0 {
				ids, grades = append(ids, fields[0]+" "+fields[2]), append(grades, float64(grade))
			}
		}
		return must(evallib.NewItemScores(file, ids, grades))
	}
	for _, judge := range []string{"willia-umbrela1", "Olz-gpt4o", "RMITIR-llama38b"} {
		for _, target := range []string{"grade", "grade_ge_2"} {
			for _, every := range []int{10, 40} {
				for method, c := range map[string]Classical{"ppi": {Untuned: true}, "ppi++": {}} {
					i := must(c.PredictionPowered(read("llmjudge_test_qrel_idx", target, every), read(judge, target, 1)))
					path := fmt.Sprintf("judges/%s/%s_every_%d/%s/", judge, target, every, method)
					r.check(t, path+"estimate", i.Value)
					r.check(t, path+"ci/0", i.Low)
					r.check(t, path+"ci/1", i.High)
					if !c.Untuned {
						p := must(newPowered(read("llmjudge_test_qrel_idx", target, every), read(judge, target, 1)))
						r.check(t, path+"lambda", p.bestWeight())
					}
				}
			}
		}
	}
}

func TestPredictionPoweredKeepsItsLevelWithABiasedJudgeAndClusters(t *testing.T) {
	const trials, items, size = 400, 600, 10
	random, covered := rand.New(rand.NewPCG(1, 1)), 0.0
	for range trials {
		truth, judged := make([]float64, items), make([]float64, items)
		var sampled []string
		var shared float64
		for i := range truth {
			if i%size == 0 {
				shared = random.NormFloat64()
			}
			truth[i] = shared + random.NormFloat64()
			judged[i] = 1 + truth[i] + random.NormFloat64()
			if random.IntN(5) == 0 {
				sampled = append(sampled, fmt.Sprint(i+1))
			}
		}
		res := clustered(resultsOf(meanOf("m"), evallib.Counts{"m": truth}, evallib.Counts{"m": judged}), func(i int) int { return i / size })
		if i := must(PredictionPowered(res.Scores("a", "m").Subset(sampled...), res.Scores("b", "m"))); i.Low <= 0 && i.High >= 0 {
			covered += 1.0 / trials
		}
	}
	if t.Logf("%.1f%% covered", 100*covered); covered < 0.915 || covered > 0.985 {
		t.Errorf("the interval covers %v", covered)
	}
}

func TestPredictionPoweredRefusesWhatItCannotAnswer(t *testing.T) {
	results := simulate(2, 10, 0, 1)
	all := results.Scores("s0", "ap")
	some := all.Subset("1", "2", "3")
	wantError(t, second(PredictionPowered(all, some)), "people's scores first")
	wantError(t, second(PredictionPowered(all, all)), "adds nothing")
	wantError(t, second(PredictionPowered(plain(1, 2), plain(1, 2, 3))), "item ids")
	wantError(t, second(PredictionPowered(some, results.Scores("s1", "F"))), "for a mean")
	wantError(t, second(PredictionPowered(all.Subset("1"), all)), "one topic")
	if i := must(PredictionPowered(some, results.Scores("s1", "ap"))); !warns(i.Warnings, "only 3 topics") {
		t.Error(i)
	}
}
