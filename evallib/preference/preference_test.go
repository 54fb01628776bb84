package preference

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

func says(t *testing.T, lines []string, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(lines, "\n"), want) {
		t.Errorf("no %q in %q", want, lines)
	}
}

// typed reads rows that are written with spaces between them.
func typed(l Loader, rows string) (*Battles, error) {
	return l.ReadBattles(strings.NewReader(strings.ReplaceAll(rows, " ", "\n") + "\n"))
}

func votes(rows string) *Battles { return must(typed(Loader{}, "model_a,model_b,winner "+rows)) }

// simulated writes votes by the model itself: system i has the strength 2·i/systems, and a fifth of the votes tie.
func simulated(seed uint64, systems, count int, advantage float64) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var text strings.Builder
	text.WriteString("question_id,model_a,model_b,winner\n")
	for i := range count {
		a := random.IntN(systems)
		b := (a + 1 + random.IntN(systems-1)) % systems
		chance, winner := logistic(2*float64(a-b)/float64(systems)+advantage), "model_b"
		if draw := random.Float64(); draw < chance-0.1 {
			winner = "model_a"
		} else if draw < chance+0.1 {
			winner = "tie"
		}
		fmt.Fprintf(&text, "q%d,system-%d,system-%d,%s\n", i, a, b, winner)
	}
	return text.String()
}

func TestLayouts(t *testing.T) {
	// In each, x has two wins, a tie and a loss.
	for _, c := range []struct {
		loader Loader
		rows   string
	}{
		{Loader{}, "model_a,model_b,winner x,y,model_a y,x,model_b x,y,tie x,y,model_b"},
		{Loader{}, "winner;left;right Left;x;y RIGHT;y;x Tie;x;y right;x;y"},
		{Loader{}, "x,y,x y,x,x x,y,tie x,y,y"},
		{Loader{}, "x,y,a y,x,b x,y,draw x,y,b"},
		{Loader{}, "x,y,model_a y,x,model_b x,y,tie x,y,model_b"},
		{Loader{}, "a,b,winner,is_tie,weight x,y,a,0,1 y,x,b,0,1.0 x,y,tie,1,1 x,y,b,0,1"},
		{Loader{}, "a,b,winner x,y,x y,x,x x,y,both_bad x,y,y"},
		{Loader{}, "id,model_a,model_b,winner_model_a,winner_model_b,winner_tie 1,x,y,1,0,0 2,y,x,0,1,0 3,x,y,0,0,1 4,x,y,0,1,0"},
		{Loader{}, "generator_1,generator_2,preference x,y,1 y,x,2.0 x,y,0 x,y,2"},
		{Loader{}, "generator_1,generator_2,preference x,y,1.25 y,x,1.75 x,y,1.5 x,y,1.5"},
		{Loader{}, "winner,loser x,y x,y x,y x,y x,y y,x y,x y,x"},
		{Loader{}, `{"model_a":"x","model_b":"y","winner":"model_a"} {"model_a":"y","model_b":"x","winner":"model_b"} ` +
			`{"model_a":"x","model_b":"y","winner":"tie\u0020(bothbad)"} {"model_b":"y","model_a":"x","winner":"model_b"}`},
		{Loader{A: "old", B: "new", Winner: "vote"}, "vote,old,new,winner a,x,y,b b,y,x,b tie,x,y,b b,x,y,b"},
		{Loader{Layout: evallib.Layout{Rename: map[string]string{"1": "a", "2": "b", "0": "tie"}}}, "a,b,winner x,y,1 y,x,2 x,y,0 x,y,2"},
	} {
		battles, err := typed(c.loader, c.rows)
		if err != nil || battles.Warnings() != nil {
			t.Errorf("%s: %v, %v", c.rows, err, battles)
			continue
		}
		near(t, c.rows, must(WinRates(battles)).Value("x", "win_rate"), 0.625)
		near(t, c.rows, must(BradleyTerry(battles)).Rating("x"), 1000+200*math.Log10(5.0/3))
	}
}

func TestBadFiles(t *testing.T) {
	for rows, want := range map[string]string{
		"model_a,model_b,winner x,y,a x,y,modle_a":  `battles:3: the winner "modle_a" is unknown`,
		"model_a,model_b,winner x,y,a x,y,z z,x,z":  `Layout{Missing: []string{"z"}}`,
		"model_a,model_b,winner x,y,1 x,y,0":        `Rename: map[string]string{"1":"tie"}`,
		"model_a,model_b,winner x,y,a ,y,b":         "battles:3: the battle lacks a system's name",
		"model_a,model_b,winner x,y, x,y,NA":        "no row has a verdict",
		"model_a,model_b,winner x,x,a":              "no battle with a verdict between two different systems",
		"model_a,model_b,vote,n x,y,a,1":            `preference.Loader{Winner: "vote"}`,
		"old,new,winner x,y,a":                      `preference.Loader{A: "old"}`,
		"a,b,preference x,y,1 x,y,2.5":              "battles:3: the preference 2.5 is not between",
		"a,b,preference x,y,1 x,y,0":                "only 0 and 1",
		"a,b,winner_model_a,winner_model_b x,y,1,1": "two winners",
	} {
		_, err := typed(Loader{}, rows)
		peertest.Refused(t, err, want)
	}
	says(t, votes("x,y,a x,y, x,y,NA").Warnings(), "battles:3: left out 2 battles without a verdict")
	says(t, votes("x,y,a x,x,a").Warnings(), "1 battle of a system with itself")
	says(t, must(typed(Loader{}, "winner,loser,tie x,y,0 x,y,True")).Warnings(), "tie marks 1 battle that counted as won")
	says(t, must(typed(Loader{}, "a,b,winner,count x,y,a,90 x,y,b,10")).Warnings(), "one battle, whatever its count")
	says(t, votes("gpt,y,a GPT,y,a").Warnings(), "differ only by case")
	says(t, must(typed(Loader{}, "a,b,preference x,y,0 x,y,2")).Warnings(), "0 was read as a tie")
	_, err := NewBattles(Battle{A: "x", B: "y"})
	peertest.Refused(t, err, `battle 1: the winner "" is unknown`)
	_, err = BradleyTerry(nil)
	peertest.Refused(t, err, "no battles")
}

func TestSystemsNamedLikePositions(t *testing.T) {
	wins := func(b *Battles) float64 { return must(WinRates(b)).Value("A", "wins") }
	byName, byPosition, unclear := votes("B,A,A A,C,C"), votes("B,A,A C,B,A"), votes("B,A,A A,B,A")
	if wins(byName) != 1 || wins(byPosition) != 0 || wins(unclear) != 2 || byName.Warnings() != nil || byPosition.Warnings() != nil {
		t.Errorf("A has %v, %v and %v wins", wins(byName), wins(byPosition), wins(unclear))
	}
	says(t, unclear.Warnings(), `{"A":"model_a"}`)
}

func TestSeveralFiles(t *testing.T) {
	one := testenv.WriteFile(t, "one.csv", "a,b,winner,prompt,set\nbase,x,b,q1,easy\nbase,x,a,q2,hard\n")
	two := testenv.WriteFile(t, "two.csv", "judge,prompt,a,b,winner\nj,q2,y,base,tie\nj,q1,y,base,a\n")
	battles := must(LoadBattles(one, two))
	if battles.Where("judge", "j").Len() != 2 || !slices.Equal(battles.Where("set", "hard").Systems(), []string{"base", "x"}) {
		t.Error("the spare columns are out of step")
	}
	res := must(Evaluate(battles, "base"))
	near(t, "paired difference", must(significance.PairedT(res.Scores("y", "win_rate"), res.Scores("x", "win_rate"))).Interval.Value, 0.25)
	_, err := LoadBattles(one, one)
	peertest.Refused(t, err, "would count twice")
}

func TestNoFiniteRatings(t *testing.T) {
	for rows, want := range map[string]string{
		"x,y,a y,z,a y,z,b":                       `x is unbeaten: it won every battle`,
		"x,y,a y,x,a z,x,b":                       `z never won or tied a battle`,
		"x,y,tie v,w,tie w,u,tie x,v,a":           `x, y are unbeaten by the other systems`,
		"x,y,tie v,w,tie w,u,tie x,v,b":           `battles.Without("x", "y")`,
		"x,y,tie v,w,tie w,u,tie":                 `disconnected: the systems fall into 2 groups that never meet, (v, w, u), (x, y)`,
		"x,y,tie v,w,tie w,u,tie p,q,tie q,p,tie": `battles.Without("x", "y", "p", "q")`,
	} {
		_, err := BradleyTerry(votes(rows))
		peertest.Refused(t, err, want)
	}
	near(t, "once cured", must(BradleyTerry(votes("x,y,a y,z,a y,z,b").Without("x"))).Rating("y"), 1000)
	says(t, must(BradleyTerry(votes("x,y,tie y,x,tie"))).Warnings(), "no width")
	_, err := PositionBias(votes("x,y,a y,x,a"))
	peertest.Refused(t, err, "toward the first position has no finite size")
	_, err = PositionBias(votes("x,y,b y,x,b x,y,a"))
	peertest.Refused(t, err, "toward the second position has no finite size")
	t.Setenv(mostSystems.Variable, "2")
	_, err = BradleyTerry(votes("x,y,tie y,z,tie"))
	peertest.Refused(t, err, mostSystems.Variable)
}

// Ratings exist exactly if every split of the systems has a win or a tie in each direction.
// Where they do, each system's expected score is the one that it got.
func TestSmallTournamentsByBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		var typedIn []Battle
		for range 2 + random.IntN(12) {
			order := random.Perm(5)
			winner := []string{"a", "a", "b", "b", "tie"}[random.IntN(5)]
			typedIn = append(typedIn, Battle{A: fmt.Sprint("s", order[0]), B: fmt.Sprint("s", order[1]), Winner: winner})
		}
		b, exists := must(NewBattles(typedIn...)), true
		for split := 1; split < 1<<len(b.systems)-1; split++ {
			exists = exists && slices.ContainsFunc(b.votes, func(v vote) bool {
				hasA, hasB := split>>v.a&1 == 1, split>>v.b&1 == 1
				return hasA && !hasB && v.score > 0 || hasB && !hasA && v.score < 1
			})
		}
		ratings, err := BradleyTerry(b)
		if _, biasErr := PositionBias(b); exists != (err == nil) || err == errUnstable || biasErr == errUnstable { //nolint:errorlint // never wrapped
			t.Fatalf("%v: %v, %v", typedIn, err, biasErr)
		}
		surplus := make([]float64, len(b.systems))
		for i := 0; exists && i < b.Len(); i++ {
			v := b.votes[i]
			residual := v.score - ratings.WinProbability(b.systems[v.a], b.systems[v.b])
			surplus[v.a] += residual
			surplus[v.b] -= residual
		}
		near(t, "surplus of wins", slices.Max(surplus), 0)
	}
}

// In a chain, each link's odds are those of its own battles.
func TestFarApart(t *testing.T) {
	var rows []string
	for i := range 60 {
		rows = append(rows, fmt.Sprintf("s%d,s%d,b", i, i+1))
		rows = append(rows, slices.Repeat([]string{fmt.Sprintf("s%d,s%d,a", i, i+1)}, 100)...)
	}
	near(t, "the top", must(BradleyTerry(votes(strings.Join(rows, " ")))).Rating("s0"), 1000+30*800)
}

func TestIntervalsCover(t *testing.T) {
	const trials, advantage = 300, 0.1
	ratingsCovered, biasesCovered := 0, 0
	for seed := range uint64(trials) {
		ratings := must(BradleyTerry(must(ReadBattles(strings.NewReader(simulated(seed, 4, 400, 0))))))
		if d := ratings.Difference("system-2", "system-0"); d.Low < pointsPerLogit && pointsPerLogit < d.High {
			ratingsCovered++
		}
		bias := must(PositionBias(must(ReadBattles(strings.NewReader(simulated(seed, 4, 400, advantage))))))
		if truth := advantage * pointsPerLogit; bias.Low < truth && truth < bias.High {
			biasesCovered++
		}
	}
	peertest.Near(t, "coverage of a difference", float64(ratingsCovered)/trials, 0.95, 0.035)
	peertest.Near(t, "coverage of the bias", float64(biasesCovered)/trials, 0.95, 0.035)
}

func TestStrengthIsNoPositionBias(t *testing.T) {
	// x wins 3 in 4 from either position, and is mostly first.
	bias := must(PositionBias(votes(strings.Repeat("x,y,a x,y,a x,y,a x,y,b ", 9) + "y,x,b y,x,b y,x,b y,x,a")))
	near(t, "first win rate", bias.FirstWinRate, 0.5)
	near(t, "first wins", float64(bias.FirstWins), 28)
}

func TestResults(t *testing.T) {
	const header = "prompt,a,b,winner,set,voter "
	byPrompt := []string{
		"q1,x,base,a,easy,v1 q1,base,x,a,easy,v2 q1,y,base,tie,easy,v1 q1,x,y,a,easy,v1",
		"q2,x,base,a,hard,v1 q2,y,base,b,hard,v2", "q3,x,base,b,hard,v2 q3,base,y,b,hard,v2", "q4,x,base,a,easy,v1 q4,y,base,a,easy,v1",
	}
	battles := must(typed(Loader{}, header+strings.Join(byPrompt, " ")))
	res := must(Evaluate(battles, "base"))
	near(t, "x", res.Value("x", "win_rate"), 2.5/4)
	near(t, "x on the hard", res.Where("set", "hard").Value("x", "win_rate"), 0.5)
	tasktest.SlicesEqualCutDown(t, res, func(items []int) *evallib.Results {
		rows := header
		for _, item := range items {
			rows += byPrompt[item] + " "
		}
		return must(Evaluate(must(typed(Loader{}, rows)), "base"))
	})
	peertest.Says(t, res.Explain("x", "q1"), "1 first 1.0000 easy v1", "2 second 0.0000 easy v2")
	if got := must(Evaluate(battles.Clustered("set"), "base")).Scores("x", "win_rate").Clusters(); len(got) != 4 {
		t.Errorf("the clusters are %q", got)
	}
	_, err := Evaluate(battles.Clustered("voter"), "base")
	peertest.Refused(t, err, "differs within a prompt")
	_, err = Evaluate(battles, "bass")
	peertest.Refused(t, err, `did you mean "base"`)
	_, err = Evaluate(votes("x,base,a y,base,a"), "base")
	peertest.Refused(t, err, "no prompts")
	near(t, "without prompts", must(Evaluate(votes("x,base,a base,x,tie"), "base")).Value("x", "win_rate"), 0.75)
	gappy := must(Evaluate(must(typed(Loader{}, header+byPrompt[1]+" q5,x,base,b,easy,v1")), "base"))
	peertest.Warned(t, gappy, "y has no battle with the baseline on 1 of the 2 prompts")
}

func TestTextStaysOutOfSavedResultsAndMarkup(t *testing.T) {
	const name = "<script>x</script>"
	battles := must(NewBattles(Battle{name, "y", "a", "What is a secret?"}, Battle{name, "y", "b", "And another secret?"}))
	res, path := must(Evaluate(battles, "y")), filepath.Join(t.TempDir(), "saved.json")
	if err := res.Save(path); err != nil || strings.Contains(peertest.Text(path), "secret") {
		t.Errorf("%v, or a prompt was saved", err)
	}
	peertest.Says(t, res.Explain(name, res.Items()[0]), "What is a secret?")
	peertest.StaysText(t, must(BradleyTerry(battles)))
}
