package meta_test

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/meta"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

type references struct {
	Correlation      map[string]map[string]*float64 `json:"rank_correlation"`
	Generalizability map[string]map[string]float64
	Power            []struct {
		Matrix, A, B, Alternative string
		Delta, Alpha, Power       float64
		Topics                    float64 `json:"topics_for_power_0.8"`
		Detectable                float64 `json:"delta_for_power_0.8"`
	} `json:"paired_t_power"`
}

func expected(t *testing.T) (r references) {
	if err := json.Unmarshal(must(os.ReadFile(testenv.Shared(t, "data", "meta", "expected.json"))), &r); err != nil {
		t.Fatal(err)
	}
	if len(r.Correlation) == 0 || len(r.Generalizability) == 0 || len(r.Power) == 0 {
		t.Fatal("the reference values are incomplete")
	}
	return r
}

// matrix loads a track's scores under the measure "score".
func matrix(tb testing.TB, name string) *evallib.Results {
	return must(retrieval.LoadScores(testenv.Shared(tb, "data", "retrieval", "score-matrices", name+".csv"), "score"))
}

func TestCorrelationsEqualIrcor(t *testing.T) {
	for pair, want := range expected(t).Correlation {
		first, second, _ := strings.Cut(pair, " ")
		x, y := matrix(t, first).BySystem("score"), matrix(t, second).BySystem("score")
		near(t, pair+" τ-b", must(significance.Kendall(x, y)).Observed, *want["kendall_tau_b"], 1e-10)
		near(t, pair+" τ_AP-b", must(significance.SymmetricTauAP(x, y)).Observed, *want["tauAP_b"], 1e-10)
		got := must(significance.TauAP(x, y))
		if want["tauAP_a_x_true"] != nil {
			near(t, pair+" τ_AP", got.Observed, *want["tauAP_a_x_true"], 1e-10)
		} else {
			near(t, pair+" with a tied truth", got.Observed, *want["tauAP_b"], 1e-10)
			wantText(t, got.String(), "has ties")
		}
		if want["tauAP_y_true"] != nil {
			near(t, pair+" reversed", must(significance.TauAP(y, x)).Observed, *want["tauAP_y_true"], 1e-10)
		}
	}
}

func TestGeneralizabilityEqualsGt4ireval(t *testing.T) {
	for name, want := range expected(t).Generalizability {
		track, _, _ := strings.Cut(name, " ")
		res := matrix(t, track)
		systems := res.Systems()
		slices.SortFunc(systems, func(a, b string) int { return int(math.Copysign(1, res.Value(b, "score")-res.Value(a, "score"))) })
		g := must(meta.Generalizability(res.Select(systems[:int(want["n.s"])]...), "score"))
		got := map[string]float64{
			"var.s": g.SystemVariance, "var.q": g.ItemVariance, "var.e": g.ResidualVariance,
			"Erho2": g.Coefficient, "n.q_Erho2": g.ItemsNeeded, "Erho2_100_topics": g.CoefficientAt(100),
			"Phi": g.Dependability, "n.q_Phi": g.ItemsNeededForDependability, "Phi_100_topics": g.DependabilityAt(100),
		}
		table := g.Table()
		for key, row := range map[string]string{"Erho2": "generalizability", "Phi": "dependability"} {
			got[key+".lwr"], got[key+".upr"] = table.Value(row, "low"), table.Value(row, "high")
			got["n.q_"+key+".lwr"], got["n.q_"+key+".upr"] = table.Value(row, "at most"), table.Value(row, "at least")
		}
		for key, value := range got {
			near(t, name+" "+key, value, want[key], 1e-9)
		}
	}
}

func TestPowerEqualsR(t *testing.T) {
	for _, want := range expected(t).Power {
		res, what := matrix(t, want.Matrix), fmt.Sprint(want)
		a, b := res.Scores(want.A, "score"), res.Scores(want.B, "score")
		plan := significance.Power{Difference: want.Delta, Level: want.Alpha}
		if want.Alternative == "one.sided" {
			plan.Alternative = significance.Greater
		}
		near(t, what+" power", must(plan.Chance(a, b)), want.Power, 1e-9)
		near(t, what+" difference", must(plan.Detectable(a, b)), want.Detectable, 1e-9)
		near(t, what+" topics", float64(must(plan.Items(a, b))), math.Ceil(want.Topics), 0)
	}
}

func TestOverlapEqualsCorsiAndUrbano(t *testing.T) {
	stored := must(os.ReadFile(testenv.Shared(t, "data", "meta", "expected-rbo-per-topic.tsv.gz")))
	reader := csv.NewReader(must(gzip.NewReader(strings.NewReader(string(stored)))))
	reader.Comma = '\t'
	run := func(name string) *retrieval.System {
		return must(retrieval.LoadSystems(testenv.Shared(t, "data", "retrieval", "robust03", "runs", name+".txt.gz")))[0]
	}
	ties := map[string]retrieval.OverlapTies{"a": retrieval.TiesAveraged, "b": retrieval.TiesCorrected, "w": retrieval.TiesEqual}
	results := map[string]*evallib.Results{}
	for _, row := range must(reader.ReadAll())[1:] {
		key := strings.Join(row[:4], " ")
		if results[key] == nil {
			overlap := retrieval.Overlap{Persistence: must(strconv.ParseFloat(row[3], 64)), Ties: ties[row[2]]}
			results[key] = must(overlap.RankBiasedOverlap(run(row[0]), run(row[1])))
		}
		for i, measure := range []string{"rbo", "rbo_min", "rbo_max"} {
			got := results[key].Scores(row[1], measure).Item(row[4])
			near(t, key+" "+row[4]+" "+measure, got, must(strconv.ParseFloat(row[5+i], 64)), 1e-10)
		}
	}
	if len(results) < 7 {
		t.Errorf("only %d cases were checked", len(results))
	}
}
