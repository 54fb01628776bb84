package generation_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/generation"
	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/significance"
)

func allMeasures() (names []string) {
	table := generation.Measures()
	for row := range table.Len() {
		names = append(names, table.Cell(row, "measure").Text)
	}
	return names
}

func one(s generation.Scorer, reference, output string, measures ...string) *evallib.Results {
	return evaluate(s, [][]string{{reference}}, []string{output}, measures...)
}

func TestWorkedExamples(t *testing.T) {
	// Papineni et al.: seven times "the" matches only twice.
	res := evaluate(generation.Scorer{}, [][]string{{"the cat is on the mat"}, {"there is a cat on the mat"}},
		[]string{"the the the the the the the"}, "precision_1grams")
	tasktest.Values(t, res, map[string]float64{"precision_1grams": 2.0 / 7})

	// Snover et al.: one shift, two substitutions and one missing word.
	res = one(generation.Scorer{}, "Saudi Arabia denied this week information published in the American New York Times",
		"this week the Saudis denied information published in the New York Times", "ter")
	tasktest.Values(t, res, map[string]float64{"ter": 100 * 4.0 / 13})

	// Lin: the union of w1 w2 and w1 w3 w5 is four of five words.
	res = one(generation.Scorer{}, "w1 w2 w3 w4 w5", "w1 w2 w6 w7 w8\nw1 w3 w8 w9 w5", "rougeLsum_recall")
	tasktest.Values(t, res, map[string]float64{"rougeLsum_recall": 4.0 / 5})

	// Three hits, a substitution and an insertion.
	res = one(generation.Scorer{}, "a b c d", "a x c d e", "wer", "mer", "wil", "bleu")
	tasktest.Values(t, res, map[string]float64{
		"wer": 2.0 / 4, "mer": 2.0 / 5, "wil": 1 - 3.0/4*3/5, "bleu": 100 * math.Pow(3.0/5*1/4*0.5/3*0.25/2, 0.25),
	})

	res = evaluate(generation.Scorer{}, [][]string{{"x y z"}, {"a b c d"}, {"a"}}, []string{"a b c"}, "wer")
	tasktest.Values(t, res, map[string]float64{"wer": 1.0 / 4})
}

func TestRougeInOtherScripts(t *testing.T) {
	for _, c := range []struct {
		tokenizer, reference, output string
		recall                       float64
	}{
		{"unicode", "Кот спит, дома.", "кот дома", 2.0 / 3},
		{"unicode", "猫在家里。GPT4", "猫在 gpt4", 3.0 / 5},
		{"unicode", "बिल्ली घर में है।", "बिल्ली है", 2.0 / 4},
		{"unicode", "Größe und Grüße", "Grüße", 1.0 / 3},
		{"zh", "猫在家里。", "猫在。", 2.0 / 4},
	} {
		res := one(generation.Scorer{Tokenizer: c.tokenizer, Stem: true}, c.reference, c.output, "rouge1_recall")
		tasktest.Values(t, res, map[string]float64{"rouge1_recall": c.recall})
		peertest.Warned(t, one(generation.Scorer{}, c.reference, c.output, "rouge1"), "throws away")
	}
}

func TestWarnings(t *testing.T) {
	const chinese, japanese = "今天的天气非常好。", "きょうはとても天気がいいですね。"
	long := strings.Repeat("the cat sat on the mat ", 20)
	for _, c := range []struct {
		measure, reference, output, want string
		cure                             *generation.Scorer
	}{
		{"bleu", chinese, chinese, `Tokenizer: "zh"`, &generation.Scorer{Tokenizer: "zh"}},
		{"bleu", japanese, japanese, `Tokenizer: "char"`, &generation.Scorer{Tokenizer: "char"}},
		{"ter", chinese, chinese, "TERAsian", &generation.Scorer{TERNormalized: true, TERAsian: true}},
		{"wer", chinese, chinese, "use cer", nil},
		{"bleu", "It is very good.", "It is very good .", "s looks tokenised", &generation.Scorer{Tokenizer: "none"}},
		{"chrf", "It is good", "It is go@@ od", "subword", nil},
		{"chrf", "café", "cafe\u0301", "NFC", nil},
		{"wer", "THE CAT", "the cat", "Lowercase", &generation.Scorer{Lowercase: true}},
		{"wer", long, long + ".", "NoPunctuation", &generation.Scorer{NoPunctuation: true}},
		{"rougeLsum", "One.\nTwo.", "One. Two.", "no line breaks", nil},
		{"rouge1", "One. Two.", "One.<n>Two.", "SentenceBreaks", &generation.Scorer{SentenceBreaks: []string{"<n>"}}},
		{"bleu", "a b", "a b", "too short", nil},
		{"wer", "", "", "by convention", nil},
	} {
		peertest.Warned(t, one(generation.Scorer{}, c.reference, c.output, c.measure), c.want)
		if c.cure == nil {
			continue
		}
		if left := one(*c.cure, c.reference, c.output, c.measure).Warnings(); len(left) > 0 {
			t.Errorf("%+v leaves the warnings %q", *c.cure, left)
		}
	}
}

func TestBadSettings(t *testing.T) {
	t.Setenv("EVALNB_MAX_ALIGNED_TOKENS", "3")
	gold := peertest.Must(generation.NewGold([]string{"a b c d"}))
	systems := []*generation.System{peertest.Must(generation.NewSystem("s", []string{"a"}))}
	for want, scorer := range map[string]generation.Scorer{
		"intl": {Tokenizer: "14"}, "add-k": {Smoothing: "add"}, "takes no SmoothingValue": {SmoothingValue: 1},
		"above 0": {Smoothing: "floor", SmoothingValue: math.NaN()}, "is empty": {SentenceBreaks: []string{""}},
	} {
		_, err := scorer.Evaluate(gold, systems, "bleu")
		peertest.Refused(t, err, want)
	}
	for _, measure := range []string{"ter", "wer", "cer", "rougeL", "rougeLsum"} {
		_, err := generation.Evaluate(gold, systems, measure)
		peertest.Refused(t, err, "s, segment 1: for "+measure)
	}
	t.Setenv("EVALNB_MAX_SENTENCE_PAIRS", "3")
	lines := []*generation.System{peertest.Must(generation.NewSystem("s", []string{"a\nb"}))}
	_, err := generation.Evaluate(peertest.Must(generation.NewGold([]string{"a\nb"})), lines, "rougeLsum")
	peertest.Refused(t, err, "2 by 2 sentences")
	_, err = generation.NewGold([]string{"a"}, []string{"a", "b"})
	peertest.Refused(t, err, "reference 2 has 2 segments")
	_, err = generation.NewSystem("s", []string{"\xff"})
	peertest.Refused(t, err, "not UTF-8")
	_, err = generation.Evaluate(&generation.Gold{}, []*generation.System{{}})
	peertest.Refused(t, err, "segment")
}

func TestASliceEqualsCutDownFiles(t *testing.T) {
	references, outputs := awkwardCorpus(rand.New(rand.NewPCG(7, 7)), 40, 3)
	whole := evaluate(generation.Scorer{}, references, outputs, allMeasures()...)
	tasktest.SlicesEqualCutDown(t, whole, func(items []int) *evallib.Results {
		var cut [][]string
		for _, texts := range references {
			cut = append(cut, task.Pick(texts, items))
		}
		return evaluate(generation.Scorer{}, cut, task.Pick(outputs, items), allMeasures()...)
	})
}

func TestSavedResultsAreTestedAlike(t *testing.T) {
	references, outputs := awkwardCorpus(rand.New(rand.NewPCG(8, 8)), 40, 2)
	systems := []*generation.System{
		peertest.Must(generation.NewSystem("a", outputs)), peertest.Must(generation.NewSystem("b", references[1])),
	}
	scorer := generation.Scorer{Smoothing: "add-k"}
	res := peertest.Must(scorer.Evaluate(peertest.Must(generation.NewGold(references[0])), systems, allMeasures()...))
	path := filepath.Join(t.TempDir(), "r.json")
	if err := res.Save(path); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(peertest.Text(path), "cats") {
		t.Error("the saved results hold text")
	}
	loaded := peertest.Must(evallib.LoadResults(path))
	for _, measure := range allMeasures() {
		p := func(res *evallib.Results) float64 {
			return peertest.Must(significance.Randomization{Shuffles: 200}.Paired(res.Scores("a", measure),
				res.Scores("b", measure))).P
		}
		peertest.Near(t, measure, loaded.Value("a", measure), res.Value("a", measure), 0)
		peertest.Near(t, "p of "+measure, p(loaded), p(res), 0)
		if got, want := generation.Signature(loaded, measure), generation.Signature(res, measure); got != want {
			t.Errorf("the signature is %s, want %s", got, want)
		}
	}
}

func TestExplanationsKeepTextAsText(t *testing.T) {
	const hostile = "<script>alert(1)</script> $x$ \x1b[31m"
	const file = "id\tsource\ttext\n<script>\t" + hostile + "\t" + hostile + " a b\n"
	gold := peertest.Must(generation.ReadGold(strings.NewReader(file)))
	system := peertest.Must(generation.NewSystem("<script>", []string{"b a " + hostile + " <script>"}))
	res := peertest.Must(generation.Scorer{Tokenizer: "none"}.Evaluate(gold, []*generation.System{system},
		allMeasures()...))
	for _, view := range []evallib.View{res.Explain("<script>", "<script>"), peertest.Must(generation.Errors(res))} {
		peertest.StaysText(t, view)
		if html := string(peertest.Must(view.MIMEBundle())["text/html"]); strings.Contains(html,
			"$x$") || strings.Contains(view.String(), "\x1b") {
			t.Errorf("a formula or an escape code is live in %s", html)
		}
	}
}

func TestSubstitutionsFollowASlice(t *testing.T) {
	res := evaluate(generation.Scorer{}, [][]string{{"a b", "a c d", "e b f"}}, []string{"a x", "y c d", "e x f"},
		"wer")
	for want, slice := range map[string]*evallib.Results{"b,x,2 a,y,1": res, "a,y,1 b,x,1": res.Where("length", "3")} {
		if got := strings.Fields(peertest.Must(generation.Substitutions(slice, "s", 5)).CSV())[1:]; !slices.Equal(got,
			strings.Fields(want)) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
