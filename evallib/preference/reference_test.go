package preference

import (
	"encoding/json"
	"math"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

func must[T any](value T, err error) T { return peertest.Must(value, err) }

func near(tb testing.TB, what string, got, want float64) {
	tb.Helper()
	peertest.Near(tb, what, got, want, 1e-9)
}

func shared(t *testing.T, folder, name string) string {
	return testenv.Shared(t, "data", "preferences", folder, name)
}

func expected[T any](t *testing.T, folder, file string) (want T) {
	var all map[string]json.RawMessage
	if err := json.Unmarshal([]byte(peertest.Text(shared(t, folder, "expected.json"))), &all); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(all[file], &want); err != nil {
		t.Fatal(err)
	}
	return want
}

func TestRatingsEqualStatsmodels(t *testing.T) {
	for _, file := range []string{"crowd-comparisons.csv", "gpt4-crowd-comparisons.csv"} {
		want := expected[struct {
			Battles int
			Models  map[string]map[string]float64
		}](t, "llmfao", file)
		battles := must(LoadBattles(shared(t, "llmfao", file+".gz")))
		if battles.Len() != want.Battles || len(battles.Systems()) != len(want.Models) || battles.Warnings() != nil {
			t.Fatalf("%s: %v, with the warnings %q", file, battles, battles.Warnings())
		}
		ratings, modelBased := must(BradleyTerry(battles)), must(Rater{ModelBased: true}.BradleyTerry(battles))
		untied := must(BradleyTerry(battles.WithoutTies()))
		rates, board := must(WinRates(battles)), ratings.Table()
		for system, w := range want.Models {
			near(t, system+" rating", ratings.Rating(system), w["bt_elo"])
			if early, has := w["bt_elo_fastchat"]; has { // its optimiser stops early
				peertest.Near(t, system+" by FastChat", ratings.Rating(system), early, 0.07)
			}
			for _, column := range []string{"wins", "ties", "losses", "win_rate"} {
				near(t, system+" "+column, rates.Value(system, column), w[column])
				near(t, system+" "+column, board.Value(system, column), w[column])
			}
			if file != "crowd-comparisons.csv" { // only that has the other values
				continue
			}
			near(t, system+" without ties", untied.Rating(system), w["bt_elo_ties_dropped"])
			near(t, system+" sandwich error", ratings.StandardError(system), w["bt_se_sandwich"])
			near(t, system+" high", board.Value(system, "high"), w["bt_elo"]+1.959963984540054*w["bt_se_sandwich"])
			// statsmodels takes these from the weights of its last step but one.
			peertest.Near(t, system+" model's error", modelBased.StandardError(system), w["bt_se"], 1e-6)
		}
	}
}

func TestAverageWinRatesAndRatingsEqualEvalica(t *testing.T) {
	battles := must(LoadBattles(shared(t, "llmfao", "crowd-comparisons.csv.gz")))
	rates, ratings := must(WinRates(battles)), must(BradleyTerry(battles))
	want := must(evallib.LoadTable(shared(t, "llmfao", "expected-evalica.csv")))
	for row := range rates.Len() { // that algorithm comes first
		system := want.Cell(row, "item").Text
		near(t, system, rates.Value(system, "average_win_rate"), want.Cell(row, "score").Value)
	}
	first := rates.Len() // of the strengths by Bradley-Terry, which come next
	for row := first; row < 2*first; row++ {
		system := want.Cell(row, "item").Text
		lead := 400 * math.Log10(want.Cell(row, "score").Value/want.Cell(first, "score").Value)
		near(t, system, ratings.Rating(system)-ratings.Rating(want.Cell(first, "item").Text), lead)
	}
}

// The values are those of statsmodels' binomial GLM. Its cluster covariance was taken
// without its own correction, and multiplied by 13/12.
func TestClustersAndPositionEqualStatsmodels(t *testing.T) {
	const z, t12 = 1.959963984540054, 2.1788128296672284
	battles := must(LoadBattles(shared(t, "llmfao", "crowd-comparisons.csv.gz")))
	halfWidth := func(i *significance.Interval) float64 { return i.High - i.Value }
	plain, clustered := must(BradleyTerry(battles)), must(BradleyTerry(battles.Clustered("prompt")))
	near(t, "difference", halfWidth(plain.Difference("GPT 4", "command")), z*33.270687949296835)
	near(t, "clustered error", clustered.StandardError("GPT 4"), 37.77634718243406)
	near(t, "clustered difference", halfWidth(clustered.Difference("GPT 4", "command")), t12*54.22032505294012)
	says(t, plain.Warnings(), "8931 battles share 13 prompts")
	says(t, clustered.Warnings(), "only 13 clusters")

	bias := must(PositionBias(battles))
	near(t, "advantage", bias.Advantage, 15.787548308521359)
	near(t, "its interval", bias.High-bias.Advantage, z*2.9542132245914887)
	near(t, "its p", bias.P/9.08780223972662e-08, 1)
	peertest.Says(t, bias, "15.8 rating points", "the first won 2911 battles and the second 2549, with 3471 ties")
	bias = must(PositionBias(battles.Clustered("prompt")))
	near(t, "its clustered interval", bias.High-bias.Advantage, t12*8.144996285849796)
	bias = must(PositionBias(must(LoadBattles(shared(t, "llmfao", "gpt4-crowd-comparisons.csv.gz")))))
	near(t, "GPT-4's advantage", bias.Advantage, -61.49040709663577)
}

func TestWinRatesEqualAlpacaEval(t *testing.T) {
	for file, baseline := range map[string]string{
		"alpaca-7b-neft.alpaca_eval_gpt4.annotations.json.gz":           "text_davinci_003",
		"alpaca-7b.weighted_alpaca_eval_gpt4_turbo.annotations.json.gz": "gpt4_1106_preview",
	} {
		want := expected[struct{ Computed map[string]float64 }](t, "alpacaeval", file).Computed
		battles := must(LoadBattles(shared(t, "alpacaeval", file)))
		res := must(Evaluate(battles, baseline, "win_rate", "wins", "ties", "losses", "discrete_win_rate"))
		system, n := res.Systems()[0], want["n_total"]
		near(t, "win rate", 100*res.Value(system, "win_rate"), want["win_rate"])
		near(t, "discrete", res.Value(system, "discrete_win_rate"), (want["n_wins"]+want["n_draws"]/2)/n)
		near(t, "wins", res.Value(system, "wins"), want["n_wins"])
		near(t, "ties", res.Value(system, "ties"), want["n_draws"])
		near(t, "losses", res.Value(system, "losses"), want["n_wins_base"])
		squares := 0.0
		for _, value := range res.Scores(system, "win_rate").Values() {
			gap := 100*value - want["win_rate"]
			squares += gap * gap
		}
		near(t, "standard error", math.Sqrt(squares/(n-1)/n), want["standard_error"])
		if got := len(res.By("dataset").Names()); got != 5 {
			t.Errorf("%s has %d data sets", file, got)
		}
		if n < 805 {
			says(t, res.Warnings(), "left out 2 battles without a verdict")
		}
		_, err := PositionBias(battles)
		peertest.Refused(t, err, "position can't be told from strength")
	}
}
