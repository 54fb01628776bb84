package generation_test

// Real outputs, with the answers of sacreBLEU, rouge_score and jiwer.

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/generation"
	"evalnb/evallib/generation/internal/porter"
	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/testenv"
)

const tolerance = 1e-9

func shared(tb testing.TB, set, name string) string {
	return testenv.Shared(tb, "data", "generation", set, name)
}

func linesOf(path string) []string {
	return strings.Split(strings.TrimSuffix(string(peertest.Must(textfile.LoadUnsplit(path))), "\n"), "\n")
}

func expected[T any](tb testing.TB, set string) (answers T) {
	if err := json.Unmarshal([]byte(peertest.Text(shared(tb, set, "expected.json"))), &answers); err != nil {
		tb.Fatal(err)
	}
	return answers
}

// wmt gives the path of a file of WMT21, such as "ref.A" or "hyp.UEdin".
func wmt(tb testing.TB, language, name string) string {
	return shared(tb, "wmt21-en-"+language, "newstest2021.en-"+language+"."+name+"."+language+".gz")
}

func evaluate(s generation.Scorer, references [][]string, outputs []string, measures ...string) *evallib.Results {
	system := peertest.Must(generation.NewSystem("s", outputs))
	return peertest.Must(s.Evaluate(peertest.Must(generation.NewGold(references...)), []*generation.System{system},
		measures...))
}

// fromSignature gives the settings and the measure that one of sacreBLEU's signatures stands for.
func fromSignature(signature string) (s generation.Scorer, measure string) {
	field := map[string]string{}
	for pair := range strings.SplitSeq(signature, "|") {
		name, value, _ := strings.Cut(pair, ":")
		field[name] = value
	}
	switch {
	case field["tok"] == "tercom":
		return generation.Scorer{TERCaseSensitive: field["case"] == "mixed", TERNormalized: field["norm"] == "yes",
			NoPunctuation: field["punct"] == "no", TERAsian: field["asian"] == "yes"}, "ter"
	case field["nc"] != "":
		s = generation.Scorer{Lowercase: field["case"] == "lc", ChrFWhitespace: field["space"] == "yes",
			ChrFEpsilon: field["eff"] == "no"}
		return s, map[string]string{"0": "chrf", "2": "chrf++"}[field["nw"]]
	}
	smoothing, _, _ := strings.Cut(field["smooth"], "[")
	s = generation.Scorer{Lowercase: field["case"] == "lc", Tokenizer: field["tok"], Smoothing: smoothing}
	return s, map[string]string{"no": "bleu", "yes": "sentence_bleu"}[field["eff"]]
}

type sacreAnswer struct {
	Signature string
	Score     float64
	Scores    []float64

	BrevityPenalty float64 `json:"bp"`
	Precisions     []float64
}

func (want sacreAnswer) check(t *testing.T, what string, gold *generation.Gold, systems []*generation.System,
	segments int) {
	t.Helper()
	scorer, measure := fromSignature(want.Signature)
	res := peertest.Must(scorer.Evaluate(gold, systems, measure))
	settings, _, _ := strings.Cut(want.Signature, "version:")
	if got := generation.Signature(res, measure); !strings.HasPrefix(got, settings+"version:evalnb-") {
		t.Errorf("%s has the signature %s, want %s", what, got, want.Signature)
	}
	scores := res.Subset(res.Items()[:min(segments, len(res.Items()))]...).Scores(systems[0].Name(), measure)
	if want.Scores == nil {
		peertest.Near(t, what+" "+want.Signature, scores.Value(), want.Score, tolerance)
	}
	if want.Precisions != nil {
		parts := []string{"precision_1grams", "precision_2grams", "precision_3grams", "precision_4grams"}
		all := peertest.Must(scorer.Evaluate(gold, systems, append(parts, "brevity_penalty")...))
		all = all.Subset(all.Items()[:min(segments, len(all.Items()))]...)
		peertest.Near(t, what+" penalty", all.Value(systems[0].Name(), "brevity_penalty"), want.BrevityPenalty, tolerance)
		for n, part := range parts {
			// sacreBLEU gives an order without a match its smoothed precision.
			if got := 100 * all.Value(systems[0].Name(), part); got > 0 {
				peertest.Near(t, what+" "+part, got, want.Precisions[n], tolerance)
			}
		}
	}
	got := scores.Values()
	for i, score := range want.Scores {
		peertest.Near(t, fmt.Sprint(what, " ", want.Signature, " segment ", i+1), got[i], score, tolerance)
	}
}

func TestWMT21(t *testing.T) {
	for _, language := range []string{"de", "zh"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			answers := expected[struct {
				Corpus    map[string]map[string]map[string]sacreAnswer
				First     map[string]json.RawMessage `json:"corpus_first_50"`
				Sentences map[string]json.RawMessage `json:"sentence_first_50"`
			}](t, "wmt21-en-"+language)
			check := func(system, references string, segments int, all map[string]sacreAnswer) {
				var paths []string
				for _, letter := range strings.TrimPrefix(references, "refs_") {
					paths = append(paths, wmt(t, language, "ref."+string(letter)))
				}
				gold := peertest.Must(generation.LoadGold(paths...))
				systems := peertest.Must(generation.LoadSystems(wmt(t, language, "hyp."+system)))
				for _, want := range all {
					want.check(t, system, gold, systems, segments)
				}
			}
			for system, byReferences := range answers.Corpus {
				for references, all := range byReferences {
					check(system, references, 1002, all)
				}
			}
			for _, part := range []map[string]json.RawMessage{answers.First, answers.Sentences} {
				delete(part, "system")
				for references, raw := range part {
					var all map[string]sacreAnswer
					if err := json.Unmarshal(raw, &all); err != nil {
						t.Fatal(err)
					}
					check("Facebook-AI", references, 50, all)
				}
			}
		})
	}
}

var rougeMeasures = []string{"rouge1", "rouge2", "rougeL", "rougeLsum"}

func withPrecisionAndRecall(measures ...string) (all []string) {
	for _, measure := range measures {
		all = append(all, measure+"_precision", measure+"_recall", measure)
	}
	return all
}

func TestREALSumm(t *testing.T) {
	t.Parallel()
	type answer struct {
		Mean [3]float64   `json:"mean_prf"`
		Each [][3]float64 `json:"per_summary_prf"`
	}
	answers := expected[struct {
		Systems map[string]struct{ Unstemmed, Stemmed map[string]answer }
	}](t, "realsumm")
	path := shared(t, "realsumm", "sentences.jsonl")
	gold := peertest.Must(generation.LoadGold(path))
	for column, system := range answers.Systems {
		systems := peertest.Must(generation.Loader{Text: column}.LoadSystems(path))
		for stem, all := range map[bool]map[string]answer{false: system.Unstemmed, true: system.Stemmed} {
			res := peertest.Must(generation.Scorer{Stem: stem}.Evaluate(gold, systems,
				withPrecisionAndRecall(rougeMeasures...)...))
			if warnings := res.Warnings(); len(warnings) > 0 {
				t.Errorf("right files got the warnings %q", warnings)
			}
			for _, kind := range rougeMeasures {
				for m, measure := range withPrecisionAndRecall(kind) {
					scores := res.Scores("sentences", measure)
					peertest.Near(t, column+" "+measure, scores.Value(), all[kind].Mean[m], tolerance)
					for i, got := range scores.Values() {
						peertest.Near(t, fmt.Sprint(column, " ", measure, " of ", i+1), got, all[kind].Each[i][m],
							tolerance)
					}
				}
			}
		}
	}
	// The references as they are published, with their sentences in tags.
	tagged := peertest.Must(generation.LoadGold(shared(t, "realsumm", "references.txt")))
	systems := peertest.Must(generation.Loader{Text: "abs_bart_out"}.LoadSystems(path))
	peertest.Warned(t, peertest.Must(generation.Evaluate(tagged, systems, "rouge1")),
		`SentenceBreaks: []string{"<t>", "</t>"}`)
	res := peertest.Must(generation.Scorer{SentenceBreaks: []string{"<t>", "</t>"}}.Evaluate(tagged, systems,
		"rougeLsum"))
	want := answers.Systems["abs_bart_out"].Unstemmed["rougeLsum"].Mean[2]
	peertest.Near(t, "rougeLsum", res.Value("sentences", "rougeLsum"), want, tolerance)
}

func TestStemsOfREALSumm(t *testing.T) {
	for _, line := range linesOf(shared(t, "realsumm", "expected-stems.tsv.gz")) {
		if word, want, _ := strings.Cut(line, "\t"); len(word) > 3 && porter.Stem(word) != want {
			t.Errorf("the stem of %q is %q, want %q", word, porter.Stem(word), want)
		}
	}
}

func TestLibriSpeech(t *testing.T) {
	t.Parallel()
	answers := expected[struct {
		Systems map[string]struct{ Words, Characters map[string]float64 }
	}](t, "librispeech")
	gold := peertest.Must(generation.LoadGold(shared(t, "librispeech", "test-clean.ref.tsv.gz")))
	kinds := []string{"hits", "substitutions", "deletions", "insertions"}
	for name, want := range answers.Systems {
		systems := peertest.Must(generation.LoadSystems(shared(t, "librispeech", "test-clean."+name+".tsv.gz")))
		wordMeasures := append([]string{"wer", "mer", "wil"}, kinds[1:]...)
		res := peertest.Must(generation.Evaluate(gold, systems, append(wordMeasures, "cer")...))
		system := systems[0].Name()
		if warnings := res.Warnings(); len(warnings) > 0 {
			t.Errorf("right files got the warnings %q", warnings)
		}
		for _, measure := range wordMeasures {
			peertest.Near(t, name+" "+measure, res.Value(system, measure), want.Words[measure], tolerance)
		}
		peertest.Near(t, name+" cer", res.Value(system, "cer"), want.Characters["cer"], tolerance)
		counts, items := res.Counts(system), res.Items()
		for _, kind := range kinds {
			total := 0.0
			for _, n := range counts["character_"+kind] {
				total += n
			}
			peertest.Near(t, name+" characters' "+kind, total, want.Characters[kind], 0)
		}
		for _, line := range linesOf(shared(t, "librispeech", "expected-per-utterance."+name+".tsv.gz"))[1:] {
			fields := strings.Split(line, "\t")
			i := slices.Index(items, fields[0])
			for k, kind := range kinds {
				peertest.Near(t, fields[0]+" "+kind, counts["word_"+kind][i],
					peertest.Must(strconv.ParseFloat(fields[k+1], 64)), 0)
			}
		}
		errors := want.Words["substitutions"] + want.Words["deletions"] + want.Words["insertions"]
		peertest.Near(t, "rows of Errors", float64(peertest.Must(generation.Errors(res)).Len()), errors, 0)
	}
}
