package retrieval_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/retrieval"
)

// Each foreign name stands for a trec_eval measure under some flags, as ir_measures' own provider has it.
func TestForeignNamesEqualTheSettingsThatTheyStandFor(t *testing.T) {
	grades, scores := randomCollection(rand.New(rand.NewPCG(7, 8)))
	gold, runs := must(retrieval.NewGold(grades)), []*retrieval.System{must(retrieval.NewScoredSystem("run", scores))}
	plain, level2 := retrieval.Scorer{}, retrieval.Scorer{RelevanceLevel: 2}
	cases := map[string]struct {
		scorer retrieval.Scorer
		name   string
	}{
		"AP(rel=2)":                        {level2, "map"},
		"map-l2":                           {level2, "map"},
		"AP(rel=2)@5":                      {level2, "map_cut_5"},
		"map@5-l2":                         {level2, "map_cut_5"},
		"P(rel=2, cutoff=5)":               {level2, "P_5"},
		"RR(rel=2)@3":                      {level2, "MRR@3"},
		"R(rel=2)@10":                      {level2, "recall_10"},
		"r-precision-l2":                   {level2, "Rprec"},
		"Bpref(rel=2)":                     {level2, "bpref"},
		"GMAP(rel=2)":                      {level2, "gm_map"},
		"IPrec(rel=2)@0.5":                 {level2, "iprec_at_recall_0.50"},
		"NumRet(rel=2)":                    {level2, "num_rel_ret"},
		"hit_rate@1-l2":                    {level2, "success_1"},
		"P(rel=2,judged_only=True)@5":      {retrieval.Scorer{RelevanceLevel: 2, JudgedOnly: true}, "P_5"},
		"nDCG(judged_only=True)@5":         {retrieval.Scorer{JudgedOnly: true}, "ndcg_cut_5"},
		"nDCG(dcg='exp-log2')@5":           {plain, "ndcg_exp_5"},
		"ndcg_burges@5":                    {plain, "ndcg_exp_5"},
		"nDCG(gains={0:0, 1:5, 2:1, 3:2})": {plain, "ndcg.1=5,2=1,3=2"},
		"ndcg-l2":                          {plain, "ndcg.1=0"},
		"NumQ":                             {plain, "num_q"},
		"NumRet":                           {plain, "num_ret"},
		"SetAP":                            {plain, "set_map"},
		"SetP(relative=True)":              {plain, "set_relative_P"},
		"SetF(beta=0.5)":                   {plain, "set_F_0.5"},
		"f1":                               {plain, "set_F"},
	}
	var all []string
	for name := range cases {
		all = append(all, name)
	}
	res := must(retrieval.Evaluate(gold, runs, all...))
	for name, c := range cases {
		want := must(c.scorer.Evaluate(gold, runs, c.name)).Value("run", c.name)
		near(t, name, res.Value("run", name), want, 1e-12)
	}
	for _, shown := range res.Measures() {
		near(t, shown, must(retrieval.Evaluate(gold, runs, shown)).Value("run", shown), res.Value("run", shown), 0)
	}
}

func TestMeasuresOfRanxByHand(t *testing.T) {
	wantValues(t, retrieval.Scorer{}, falling(4), []float64{2, 0, 1, 3}, map[string]float64{
		"f1@2":             2 * (1.0 / 2) * (1.0 / 3) / (1.0/2 + 1.0/3),
		"dcg_burges@3":     3 + 1.0/2,
		"rbp.50":           0.5 * (2 + 1.0/4 + 3.0/8),
		"RBP(p=0.5)":       0.5 * (2 + 1.0/4 + 3.0/8),
		"RBP(p=0.5,rel=2)": 0.5 * (1 + 1.0/8),
	})
}

func TestExponentialGainsOfHugeGrades(t *testing.T) {
	// The gains are as 1 to 2, to a part in 2^1500.
	want := (1 + 2/math.Log2(3)) / (2 + 1/math.Log2(3))
	wantValues(t, retrieval.Scorer{}, falling(3), []float64{1500, 1501, 2}, map[string]float64{"ndcg_exp_10": want})
}

func TestBadForeignNames(t *testing.T) {
	gold, runs := oneTopic(falling(1), []float64{1})
	for name, cause := range map[string]string{
		"AP(rel=high)": "not a grade", "AP(level=2)": `takes no "level"`, "AP(2)": "not like rel=2",
		"alpha_nDCG(alpha=0.5)@10": "unknown measure", "nDCG(dcg='ln')": "exp-log2", "P(rel=2)@0": "a cutoff of 1",
		"RBP(p=0.8)@10": "no cutoff", "NumQ@5": "no parameter",
	} {
		_, err := retrieval.Evaluate(gold, runs, name)
		wantError(t, err, cause)
	}
	if notes := must(retrieval.Evaluate(gold, runs, "hits@5")).Notes(); !strings.Contains(strings.Join(notes, " "), "ranx") {
		t.Errorf("hits@5 has the notes %q", notes)
	}
}

func TestOwnMeasuresOfOtherKinds(t *testing.T) {
	gold := must(goldOf("1 0 a 1\n2 0 b 1\n2 0 c 1\n"))
	runs := []*retrieval.System{must(runOf("1 Q0 a 1 1 x\n2 Q0 x 1 3 x\n2 Q0 y 2 2 x\n2 Q0 b 3 1 x\n"))}
	res := must(retrieval.Scorer{
		Custom: map[string]func(retrieval.Ranking) float64{
			"found": func(r retrieval.Ranking) float64 { return float64(r.Found(10)) },
			"read":  func(r retrieval.Ranking) float64 { return float64(len(r.Documents)) },
			"f1":    func(retrieval.Ranking) float64 { return 7 }, // a later built-in name yields
		},
		CustomMeasures: []evallib.Measure{
			{Name: "read", LowerIsBetter: true}, {Name: "yield", Pooling: evallib.Ratio("found", "read")},
		},
	}.Evaluate(gold, runs, "yield", "read", "f1"))
	near(t, "yield", res.Value("run", "yield"), 2.0/4, 0)
	near(t, "f1", res.Value("run", "f1"), 7, 0)
	wantEqual(t, "lower is better", res.Scores("run", "read").Measure().LowerIsBetter, true)
}
