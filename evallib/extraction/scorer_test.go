package extraction

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/assign"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/progress"
	"evalnb/evallib/significance"
)

const header = "message,template,slot,value\n"

var files = tasktest.Task[Gold, System]{LoadGold: LoadGold, ReadGold: ReadGold, LoadSystems: LoadSystems, ReadSystem: ReadSystem, Evaluate: Evaluate}

func (s Scorer) evaluateText(gold, system string, measures ...string) (*evallib.Results, error) {
	scored := files
	scored.Evaluate = s.Evaluate
	return scored.Score(gold, system, measures...)
}

// Template 1 aligns with b (2 correct, 1 incorrect), and 2 with a (2 partial, 1 missing, 1 spurious).
// The template of m2 is spurious (2 fills), and that of m3 is missing (1 fill).
const (
	workedGold = header + `m1,1,org,Burns Fry Ltd. | Burns Fry
m1,1,post,president
m1,1,status,out
m1,2,org,Merrill Lynch Canada
m1,2,post,chair
m1,2,status,in
m2,-,-,-
m3,1,org,Acme
m4,,,
`
	workedSystem = header + `m1,a,org,Merrill Lynch
m1,a,post,deputy chair
m1,a,city,Toronto
m1,b,org,BURNS  FRY
m1,b,post,president
m1,b,status,in
m2,a,org,Acme
m2,a,post,chair
m3,,,
`
)

func TestWorkedCase(t *testing.T) {
	anything := func(_, _, _ string) Verdict { return Correct }
	for _, c := range []struct {
		scorer Scorer
		want   map[string]float64
	}{
		{Scorer{Beta: 2}, map[string]float64{"correct": 2, "partial": 2, "incorrect": 1, "missing": 2, "spurious": 3, "possible": 7, "actual": 8,
			"precision": 3.0 / 8, "recall": 3.0 / 7, "f1": 6.0 / 15, "fbeta": 15.0 / 36, "overgeneration": 3.0 / 8, "undergeneration": 2.0 / 7,
			"muc3": 3.0 / 10, "muck2": (2*3.0 + 2) / 20, "template_precision": 2.0 / 3, "template_recall": 2.0 / 3}},
		{Scorer{PartialCredit: 0.25}, map[string]float64{"recall": 2.5 / 7}},
		{Scorer{PartialCredit: NoCredit}, map[string]float64{"recall": 2.0 / 7, "partial": 2}},
		{Scorer{ExactSlots: []string{"post"}}, map[string]float64{"partial": 1, "incorrect": 2}},
		{Scorer{Templates: MatchedMissing}, map[string]float64{"precision": 3.0 / 6, "recall": 3.0 / 7}},
		{Scorer{Templates: MatchedOnly}, map[string]float64{"precision": 3.0 / 6, "recall": 3.0 / 6}},
		{Scorer{SlotValues: map[string]float64{"org": 4, "city": 0}}, map[string]float64{"value_precision": 7.5 / 16, "value_recall": 7.5 / 16}},
		{Scorer{SlotValues: map[string]float64{"status": 3}}, map[string]float64{"value_precision": 3.0 / 10, "value_recall": 3.0 / 11}},
		{Scorer{Judge: anything}, map[string]float64{"correct": 5}},
		{Scorer{Custom: map[string]func(Tally) float64{"extra": func(t Tally) float64 { return float64(t.Spurious) }}}, map[string]float64{"extra": 0.75}},
	} {
		for measure, want := range c.want {
			Near(t, fmt.Sprint(measure, c.scorer), Must(c.scorer.evaluateText(workedGold, workedSystem, measure)).Value("s", measure), want, 1e-12)
		}
	}
	res := Must(Scorer{}.evaluateText(workedGold, workedSystem))
	Near(t, "recall of org", res.Breakdown("s").Value("org", "recall"), 0.5, 0)
	if text := res.Explain("s", "m1").String(); !strings.Contains(text, "2 – a") || !strings.Contains(text, "excess words") || !strings.Contains(text, "lacks words") {
		t.Error(text)
	}
	if len(res.Warnings()) != 1 {
		t.Errorf("want only a warning about the slot city, got %q", res.Warnings())
	}
	Near(t, "by hand", Must(Summarize(Tally{6, 2, 1, 3, 1})).Value("precision", "value"), 0.7, 0)
	Near(t, "one template, all wrong", Must(Scorer{}.evaluateText("message,slot,value\nm,a,x\n", "message,slot,value\nm,a,y\n", "incorrect")).Value("s", "incorrect"), 1, 0)
}

// bestOf tries every one-to-one pairing of some rows with some columns. Worth is compared in order.
func bestOf(rows, columns int, worth func(row, column int) [3]float64) [3]float64 {
	var search func(row, taken int) [3]float64
	search = func(row, taken int) (best [3]float64) {
		if row == rows {
			return best
		}
		best = search(row+1, taken)
		for column := range columns {
			if taken>>column&1 == 0 {
				sum, own := search(row+1, taken|1<<column), worth(row, column)
				if sum = [3]float64{sum[0] + own[0], sum[1] + own[1], sum[2] + own[2]}; slices.Compare(sum[:], best[:]) > 0 {
					best = sum
				}
			}
		}
		return best
	}
	return search(0, 0)
}

func TestAlignmentAgainstBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	draw := func() (templates [][]Fill) {
		for n := range 1 + random.IntN(4) {
			fills := []Fill{{"m", strconv.Itoa(n), "x", pick(random, []string{"a", "b", "a b", "d"})}}
			for range random.IntN(4) {
				fills = append(fills, Fill{"m", strconv.Itoa(n), pick(random, []string{"x", "y", "z"}), pick(random, []string{"a", "b", "c", "a b", "b c", "a b c", "c a"})})
			}
			templates = append(templates, fills)
		}
		return templates
	}
	for range 300 {
		gold, system := draw(), draw()
		scorer := Scorer{PartialCredit: pick(random, []float64{NoCredit, 0.25, 0.5, 0.75})}
		want := bestOf(len(gold), len(system), func(g, s int) [3]float64 {
			best := bestOf(len(gold[g]), len(system[s]), func(i, j int) [3]float64 {
				switch key, response := gold[g][i], system[s][j]; {
				case key.Slot != response.Slot:
					return [3]float64{}
				case key.Value == response.Value:
					return [3]float64{1, 1, 1}
				case strings.Contains(key.Value, response.Value) || strings.Contains(response.Value, key.Value):
					return [3]float64{max(0, scorer.PartialCredit), 1, 1}
				}
				return [3]float64{0, 0, 1}
			})
			if best[1] == 0 {
				return [3]float64{}
			}
			return best
		})
		keys, responses := slices.Concat(gold...), slices.Concat(system...)
		shuffled := slices.Clone(responses)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		res := Must(scorer.Evaluate(Must(NewGold(keys...)), []*System{Must(NewSystem("s", responses...)), Must(NewSystem("t", shuffled...))}, "recall", "correct", "partial", "missing", "spurious"))
		Near(t, "recall", res.Value("s", "recall"), want[0]/float64(len(keys)), 1e-12)
		Near(t, "matches", res.Value("s", "correct")+res.Value("s", "partial"), want[1], 0)
		Near(t, "missing", res.Value("s", "missing"), float64(len(keys))-want[2], 0)
		Near(t, "spurious", res.Value("s", "spurious"), float64(len(responses))-want[2], 0)
		if !slices.Equal(res.Breakdown("s").Column("correct"), res.Breakdown("t").Column("correct")) {
			t.Errorf("the order of rows changed the scores of %v against %v", responses, keys)
		}
	}
}

// Groups and the index of words serve only long messages, so they are checked against weighing every pair.
func TestGroupsChangeNoScore(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	draw := func(isGold bool) []template {
		b := builder{isGold: isGold}
		for n := range 1 + random.IntN(40) {
			for range 1 + random.IntN(4) {
				value := pick(random, []string{"a", "a", "b", "a b", "c", "c | b", "x" + strconv.Itoa(random.IntN(20)), "a x" + strconv.Itoa(random.IntN(20))})
				if err := b.add(Fill{"m", strconv.Itoa(n), pick(random, []string{"x", "y"}), value}); err != nil {
					t.Fatal(err)
				}
			}
		}
		return b.finish().messages[0]
	}
	inside := func(_, gold, system string) Verdict {
		switch key, response := " "+gold+" ", " "+system+" "; {
		case key == response:
			return Correct
		case strings.Contains(key, response) || strings.Contains(response, key):
			return Partial
		}
		return Incorrect
	}
	for range 150 {
		gold, system := draw(true), draw(false)
		credit := pick(random, []float64{NoCredit, 0.5, 0.75, 1})
		aims := func(s Scorer, commonAbove int) [3]float64 {
			m := newMatcher(s, progress.Start("", 0))
			m.commonAbove = commonAbove
			tally, counts := s.countMessage(Must(m.align(gold, system)))
			if credit == 1 {
				return [3]float64{counts["credit"], float64(tally.Correct), float64(tally.Missing)}
			}
			return [3]float64{counts["credit"], float64(tally.Correct + tally.Partial), float64(tally.Missing)}
		}
		want := aims(Scorer{PartialCredit: credit, Judge: inside}, math.MaxInt)
		for _, commonAbove := range []int{0, 2, 8} {
			if got := aims(Scorer{PartialCredit: credit}, commonAbove); got != want {
				t.Fatalf("common above %d: credit, matches and missing are %v, want %v", commonAbove, got, want)
			}
		}
	}
}

func TestTheFlowEqualsTheHungarianMethod(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 200 {
		m, edges := market{copies: func(_, _ int) int { return 1 }}, make([]assign.Edge, random.IntN(300))
		for i := range edges {
			edges[i] = assign.Edge{Row: random.IntN(60), Column: random.IntN(60), Weight: float64(1 + random.IntN(20))}
			m.options = append(m.options, option{ends: [2]int{edges[i].Row, edges[i].Column}, worth: worth{credit: int64(edges[i].Weight)}})
		}
		var got, want float64
		for _, pair := range Must(m.choose(progress.Start("", 0))) {
			got += float64(pair.worth.credit)
		}
		for _, edge := range assign.Best(edges) {
			want += edge.Weight
		}
		Near(t, "the total", got, want, 0)
	}
}

func TestALongMessageWithSharedValues(t *testing.T) {
	const templates = 3000
	gold, system := sharedValues(templates)
	res := Must(Scorer{}.evaluateText(gold, system, "correct", "incorrect"))
	Near(t, "correct", res.Value("s", "correct"), templates*2.5, 0)
	Near(t, "incorrect", res.Value("s", "incorrect"), templates/2, 0)
}

func TestChinchorsTestPoolsCounts(t *testing.T) {
	const messages = 10
	gold, systems, err := Simulator{Messages: messages, Seed: 1}.Simulate(map[string]float64{"a": 0.8, "b": 0.5, "perfect": 1})
	if err != nil {
		t.Fatal(err)
	}
	res := Must(Evaluate(gold, systems))
	Near(t, "a perfect system", res.Value("perfect", "f1"), 1, 0)
	counts := [2]evallib.Counts{res.Counts("a"), res.Counts("b")}
	difference := func(swaps int) float64 {
		var credit, actual [2]float64
		for i := range messages {
			for side := range 2 {
				from := counts[side^swaps>>i&1]
				credit[side], actual[side] = credit[side]+from["credit"][i], actual[side]+from["actual"][i]
			}
		}
		return math.Abs(credit[0]/actual[0] - credit[1]/actual[1])
	}
	extreme := 0.0
	for swaps := range 1 << messages {
		if difference(swaps) >= difference(0)-1e-12 {
			extreme++
		}
	}
	Near(t, "p", Must(significance.Randomization{Exact: true}.Paired(res.Scores("a", "precision"), res.Scores("b", "precision"))).P, extreme/(1<<messages), 1e-12)
}

func TestBadSettings(t *testing.T) {
	for want, scorer := range map[string]Scorer{
		"PartialCredit": {PartialCredit: 50}, "Beta": {Beta: math.NaN()}, "Templates": {Templates: "some"}, `"Org"`: {ExactSlots: []string{"Org"}},
		"0 or more": {SlotValues: map[string]float64{"org": -1}}, "Judge gave": {Judge: func(_, _, _ string) Verdict { return "" }},
	} {
		_, err := scorer.evaluateText(workedGold, workedSystem)
		Refused(t, err, want)
	}
	t.Setenv("EVALNB_MAX_MATCHES", "2")
	_, err := Scorer{}.evaluateText(workedGold, workedSystem)
	Refused(t, err, "EVALNB_MAX_MATCHES")
}

func TestValuesStayText(t *testing.T) {
	fills := []Fill{{"<script>", "<script>", "<script>", "<script> $&\a語"}}
	res := Must(Evaluate(Must(NewGold(fills...)), []*System{Must(NewSystem("s", fills...))}))
	StaysText(t, res.Breakdown("s"))
	StaysText(t, res.Explain("s", "<script>"))
}

func TestSimulatedDataSaysSo(t *testing.T) {
	const note = "The data is simulated."
	gold, systems, err := Simulator{}.Simulate(map[string]float64{"a": 0.5})
	if err != nil {
		t.Fatal(err)
	}
	if res := Must(Evaluate(gold, systems)); !strings.Contains(res.String(), note) {
		t.Errorf("no note in\n%s", res)
	}
	if res := Must(Evaluate(Must(NewGold([]Fill{{"m", "", "a", "b"}}...)), []*System{Must(NewSystem("a", []Fill{{"m", "", "a", "b"}}...))})); strings.Contains(res.String(), note) {
		t.Errorf("typed data is called simulated in\n%s", res)
	}
}
