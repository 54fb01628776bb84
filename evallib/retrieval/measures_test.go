package retrieval_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/retrieval"
)

func inTrecOrder(scores map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(b, a)) })
}

// oneTopic judges documents by position: a grade for each rank, then for those not retrieved.
func oneTopic(scores, grades []float64) (*retrieval.Gold, []*retrieval.System) {
	byID := func(list []float64) values {
		topic := map[string]float64{}
		for i, v := range list {
			topic[fmt.Sprint("d", i+1)] = v
		}
		return values{"q": topic}
	}
	return must(retrieval.NewGold(byID(grades))), []*retrieval.System{must(retrieval.NewScoredSystem("s", byID(scores)))}
}

func falling(n int) (scores []float64) {
	for i := range n {
		scores = append(scores, float64(n-i))
	}
	return scores
}

func wantValues(t *testing.T, scorer retrieval.Scorer, scores, grades []float64, want map[string]float64) {
	t.Helper()
	gold, runs := oneTopic(scores, grades)
	res := must(scorer.Evaluate(gold, runs, slices.Collect(maps.Keys(want))...))
	for measure, value := range want {
		near(t, measure, res.Value("s", measure), value, 1e-12)
	}
}

func TestSantosExample(t *testing.T) {
	grades := make([]float64, 20)
	grades[0], grades[1], grades[3], grades[14] = 1, 1, 1, 1
	wantValues(t, retrieval.Scorer{}, falling(20), grades, map[string]float64{
		"AP": (1 + 1 + 0.75 + 4.0/15) / 4, "R-precision": 0.75, "P@10": 0.3, "MRR": 1, "PxR": 0.2,
		"iprec_at_recall_0.5": 1, "iprec@0.6": 0.75, "11pt_avg": (6 + 2*0.75 + 3*4.0/15) / 11,
	})
}

func TestThreeInterpolations(t *testing.T) {
	grades := []float64{1, 0, 1, 0, 0, 0, 0, 0, 0, 1}
	gold, runs := oneTopic(falling(10), grades)
	for definition, want := range map[retrieval.Interpolation]struct {
		name       string
		at40, at70 float64
	}{retrieval.Textbook: {"textbook", 2.0 / 3, 0.3}, retrieval.TrecEval9: {"trec_eval 9", 2.0 / 3, 2.0 / 3}, retrieval.TrecEval10: {"trec_eval 10", 1, 2.0 / 3}} {
		res := must(retrieval.Scorer{Interpolation: definition}.Evaluate(gold, runs, "iprec_at_recall"))
		curve := must(res.InterpolatedCurve("s"))
		wantEqual(t, want.name, []float64{curve.Y[4], curve.Y[7], res.Value("s", "iprec_at_recall_0.40"), res.Value("s", "iprec_at_recall_0.7")}, []float64{want.at40, want.at70, want.at40, want.at70})
		if !strings.Contains(res.String(), want.name) || !strings.Contains(curve.Method, want.name) {
			t.Errorf("%s is not named in %v", want.name, res)
		}
	}
}

func TestGradedMeasures(t *testing.T) {
	// Grade 1 stops a reader with probability 1/16, and grade 4 with 15/16.
	wantValues(t, retrieval.Scorer{}, falling(3), []float64{1, -1, 4}, map[string]float64{
		"ndcg_exp_3": (1 + 15.0/2) / (15 + 1/math.Log2(3)), "ndcg.1=1,4=15": (1 + 15.0/2) / (15 + 1/math.Log2(3)), "dcg": 3,
		"ERR@20": 1.0/16 + 15.0/16*15/16/3, "err_2": 1.0 / 16, "judged@2": 0.5, "judged@10": 2.0 / 3, "rbp_p=0.5": 0.5 * (0.25 + 0.25),
	})
	wantValues(t, retrieval.Scorer{TopGrade: 4}, falling(1), []float64{1}, map[string]float64{"err": 1.0 / 16})
	wantValues(t, retrieval.Scorer{RelevanceLevel: retrieval.AnyGrade}, falling(3), []float64{0, -1, 1}, map[string]float64{"num_rel_ret": 2})
	wantValues(t, retrieval.Scorer{CollectionSize: 10}, falling(3), []float64{1, 0, 0, 1}, map[string]float64{"utility.0,0,0,1": 6})
}

// meanSearchLength tries every order of the documents that keeps their scores from rising.
func meanSearchLength(scores, grades []float64, wanted int) float64 {
	var total, orders float64
	var visit func(used uint, last float64, found, passed int)
	visit = func(used uint, last float64, found, passed int) {
		if used == 1<<len(scores)-1 {
			total, orders = total+float64(passed), orders+1
		}
		for d, score := range scores {
			if used&(1<<d) != 0 || score > last {
				continue
			}
			if grades[d] == 0 && found < wanted {
				visit(used|1<<d, score, found, passed+1)
			} else {
				visit(used|1<<d, score, found+int(grades[d]), passed)
			}
		}
	}
	visit(0, math.Inf(1), 0, 0)
	return total / orders
}

func TestSearchLengthAgainstEveryOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		const size = 7
		retrieved, relevant := 1+random.IntN(size), 0
		scores, grades := make([]float64, size), make([]float64, size)
		for d := range size {
			if grades[d] = float64(random.IntN(2)); d < retrieved {
				scores[d] = float64(1 + random.IntN(3))
			}
			relevant += int(grades[d])
		}
		for k := 1; k <= relevant; k++ {
			length := meanSearchLength(scores, grades, k)
			precall, recall := float64(k)/(float64(k)+length), fmt.Sprint(float64(k)/float64(relevant))
			wantValues(t, retrieval.Scorer{CollectionSize: size}, scores[:retrieved], grades, map[string]float64{
				fmt.Sprint("esl_", k): length, "precall_" + recall: precall, "precall_strict_" + recall: precall, "precall_gen_" + recall: precall,
			})
		}
	}
}

func TestINEXQuantisations(t *testing.T) {
	// Two ties: {½, 0} and {1, 0, ¼}; ¼ more is never retrieved. So n is 2, or 1 if strict.
	scores := []float64{2, 2, 1, 1, 1}
	grades := []float64{retrieval.INEXGrade(2, 2), retrieval.INEXGrade(0, 0), retrieval.INEXGrade(3, 3), 0, retrieval.INEXGrade(1, 2), retrieval.INEXGrade(1, 1)}
	strictMean := 0.0
	for i := 1.0; i <= 100; i++ {
		strictMean += i / 100 / (i/100 + 2 + i/100*2/2) / 100
	}
	wantValues(t, retrieval.Scorer{}, scores, grades, map[string]float64{
		"precall_gen_0.25": 0.5 / (0.5 + 0.5*1.5/1.5), "precall_gen_0.5": 1 / (1 + 1.5 + 0.5*1.75/2.25), "precall_gen_1": 0,
		"precall_strict_1": 1.0 / (1 + 2 + 1), "inex_strict": strictMean,
	})
}

func randomCollection(random *rand.Rand) (grades, scores values) {
	grades, scores = values{}, values{}
	for topic := range 4 {
		id := fmt.Sprint(topic)
		grades[id], scores[id] = map[string]float64{"never": float64(random.IntN(2))}, map[string]float64{"unknown": 3}
		for d := range random.IntN(60) {
			if random.IntN(3) > 0 {
				grades[id][fmt.Sprint("d", d)] = float64(random.IntN(5) - 1)
			}
			if random.IntN(4) > 0 {
				scores[id][fmt.Sprint("d", d)] = float64(random.IntN(20))
			}
		}
	}
	return grades, scores
}

func TestOwnMeasuresAgreeWithBuiltInOnes(t *testing.T) {
	own := map[string]func(retrieval.Ranking) float64{
		"my_P_5":       func(r retrieval.Ranking) float64 { return r.Precision(5) },
		"my_recall_10": func(r retrieval.Ranking) float64 { return r.Recall(10) },
		"my_dcg": func(r retrieval.Ranking) (sum float64) {
			for i, grade := range r.Grades {
				sum += grade / math.Log2(float64(i+2))
			}
			clear(r.IdealGrades) // must not reach the gold
			return sum
		},
		"my_iprec_at_recall_0.30": func(r retrieval.Ranking) (best float64) {
			for k := 1; k <= len(r.Relevant); k++ {
				if 10*r.Found(k) >= 3*r.TotalRelevant {
					best = max(best, r.Precision(k))
				}
			}
			return best
		},
	}
	random := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		grades, scores := randomCollection(random)
		gold, runs := must(retrieval.NewGold(grades)), []*retrieval.System{must(retrieval.NewScoredSystem("s", scores))}
		scorer := retrieval.Scorer{Custom: own, RelevanceLevel: float64(random.IntN(3)), Depth: random.IntN(30), JudgedOnly: random.IntN(2) == 0}
		for name := range own {
			res := must(scorer.Evaluate(gold, runs, name, name[3:]))
			near(t, name, res.Value("s", name), res.Value("s", name[3:]), 1e-12)
		}
		for topic, grade := range must(scorer.Evaluate(gold, runs, "ndcg")).Scores("s", "ndcg").Values() {
			if !(grade >= 0 && grade <= 1+1e-12) {
				t.Errorf("ndcg of topic %d is %v", topic, grade)
			}
		}
	}
}

func TestEveryListedNameWorks(t *testing.T) {
	gold, runs := oneTopic(falling(3), []float64{1, 0, 2})
	table := retrieval.Measures()
	for row := range table.Len() {
		name := table.Cell(row, "measure").Text
		res := must(retrieval.Evaluate(gold, runs, "num_q", name))
		for alias := range strings.FieldsSeq(strings.ReplaceAll(table.Cell(row, "also written").Text, ",", "")) {
			wantEqual(t, alias, must(retrieval.Evaluate(gold, runs, "num_q", strings.ToUpper(alias))).Measures(), res.Measures())
			near(t, alias, res.Value("s", alias), res.Value("s", name), 0)
		}
	}
}

func TestBadRequests(t *testing.T) {
	gold, runs := oneTopic(falling(2), []float64{0, 0, 1})
	for measure, cause := range map[string]string{
		"mapp": `did you mean "map"`, "P_0": "cutoff", "P_ten": "unknown measure", "bpref_10": "no parameter", "iprec_at_recall_2": "from 0 to 1",
		"utility.1,2": "like 1,-1,0,0", "utility.1,1,1,1": "CollectionSize", "esl_1": "CollectionSize", "ndcg.1=x": "gain", "runid": "text", "rbp_2": "persistence",
	} {
		_, err := retrieval.Evaluate(gold, runs, measure)
		wantError(t, err, cause)
	}
	for cause, scorer := range map[string]retrieval.Scorer{
		"RelevanceLevel": {RelevanceLevel: math.NaN()}, "Depth": {Depth: -1}, "Interpolation": {Interpolation: 9}, "TopGrade": {TopGrade: 0.5},
		"name 3 documents": {CollectionSize: 2},
		"name of another":  {Custom: map[string]func(retrieval.Ranking) float64{"AP": func(retrieval.Ranking) float64 { return 0 }}},
	} {
		_, err := scorer.Evaluate(gold, runs)
		wantError(t, err, cause)
	}
	_, err := retrieval.Evaluate(&retrieval.Gold{}, runs)
	wantError(t, err, "empty")
	_, err = retrieval.NewSystem("s", map[string][]string{"q": {"a", "a"}})
	wantError(t, err, "twice")
	_, err = retrieval.NewGold(values{"q": {"a": math.NaN()}})
	wantError(t, err, "NaN")
}

func TestARunIsJudgedAfreshByEachGold(t *testing.T) {
	first, runs := oneTopic(falling(2), []float64{1, 0})
	second, _ := oneTopic(falling(2), []float64{0, 1})
	for i, gold := range []*retrieval.Gold{first, second, first} {
		near(t, "map", must(retrieval.Evaluate(gold, runs)).Value("s", "map"), []float64{1, 0.5, 1}[i], 0)
	}
}

func TestSavedResultsKeepTheirTextForm(t *testing.T) {
	gold, runs := oneTopic(falling(3), []float64{2, -1})
	res, path := must(retrieval.Evaluate(gold, runs, "all_trec")), filepath.Join(t.TempDir(), "results.json")
	if err := res.Save(path); err != nil {
		t.Fatal(err)
	}
	text := retrieval.TrecEvalText(must(evallib.LoadResults(path)), "s", true)
	if text != retrieval.TrecEvalText(res, "s", true) || !strings.Contains(text, "'2.-'") {
		t.Errorf("got %s", text)
	}
}

func TestExplainKeepsIdsAsText(t *testing.T) {
	const id = "<script>$&\x07漢"
	gold := must(retrieval.NewGold(values{id: {id: 1, id + "2": 1}}))
	res := must(retrieval.Evaluate(gold, []*retrieval.System{must(retrieval.NewSystem(id, map[string][]string{id: {id}}))}))
	html := string(must(res.Explain(id, id).MIMEBundle())["text/html"])
	if strings.Contains(html, "<script>") || strings.Contains(html, "\x07") || !strings.Contains(html, "&lt;script&gt;") {
		t.Errorf("got %s", html)
	}
}
