package generation_test

// What else is known of WMT21: the scores that it published, sacreBLEU's tests, and people's ratings.

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/generation"
	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/regression"
	"evalnb/evallib/significance"
)

// wmtScores scores one system against the references with these letters.
func wmtScores(t *testing.T, language, references, system, measure string) evallib.Scores {
	var paths []string
	for _, letter := range references {
		paths = append(paths, wmt(t, language, "ref."+string(letter)))
	}
	scorer := generation.Scorer{Tokenizer: map[string]string{"de": "13a", "zh": "zh"}[language]}
	systems := peertest.Must(generation.LoadSystems(wmt(t, language, "hyp."+system)))
	res := peertest.Must(scorer.Evaluate(peertest.Must(generation.LoadGold(paths...)), systems, measure))
	if warnings := res.Warnings(); len(warnings) > 0 {
		t.Errorf("right files got the warnings %q", warnings)
	}
	return res.Scores(systems[0].Name(), measure)
}

func TestScoresPublishedByWMT21(t *testing.T) {
	t.Parallel()
	for language, all := range map[string]string{"de": "ACD", "zh": "AB"} {
		published := expected[struct {
			Scores map[string]map[string]float64 `json:"published_by_wmt"`
		}](t, "wmt21-en-"+language).Scores
		for system, scores := range published {
			for name, want := range scores {
				measure, references, _ := strings.Cut(strings.Replace(name, "all", all, 1), "-")
				got := wmtScores(t, language, references, system, measure).Value()
				peertest.Near(t, language+" "+system+" "+name, got, want, tolerance)
			}
		}
	}
}

// A pairedAnswer is what sacreBLEU's PairedTest says of one system.
type pairedAnswer struct {
	P         float64 `json:"p_value"`
	HalfWidth float64 `json:"ci"`
}

// pairedAnswers gives them by measure and system.
func pairedAnswers(t *testing.T, language, test string) map[string]map[string]pairedAnswer {
	decode := func(raw json.RawMessage, into any) {
		if err := json.Unmarshal(raw, into); err != nil {
			t.Fatal(err)
		}
	}
	var byMeasure map[string]json.RawMessage
	decode(expected[map[string]json.RawMessage](t, "wmt21-en-"+language)[test], &byMeasure)
	delete(byMeasure, "baseline")
	all := map[string]map[string]pairedAnswer{}
	for measure, raw := range byMeasure {
		var bySystem map[string]json.RawMessage
		decode(raw, &bySystem)
		delete(bySystem, "signature")
		all[measure] = map[string]pairedAnswer{}
		for system, raw := range bySystem {
			var answer pairedAnswer
			decode(raw, &answer)
			all[measure][system] = answer
		}
	}
	return all
}

func TestRandomizationOnWMT21(t *testing.T) {
	t.Parallel()
	const baseline, shuffles = "Facebook-AI", 10000
	for _, language := range []string{"de", "zh"} {
		for measure, answers := range pairedAnswers(t, language, "paired_approximate_randomization_refs_A") {
			base := wmtScores(t, language, "A", baseline, measure)
			delete(answers, baseline)
			for system, want := range answers {
				other := wmtScores(t, language, "A", system, measure)
				got := peertest.Must(significance.Randomization{Shuffles: shuffles}.Paired(base, other)).P
				// Four standard errors of the difference between two samples.
				peertest.Near(t, "p of "+system+" by "+measure, got, want.P, 4*math.Sqrt(2*want.P*(1-want.P)/shuffles))
			}
		}
	}
}

func TestBootstrapOnWMT21(t *testing.T) {
	t.Parallel()
	for system, want := range pairedAnswers(t, "de", "paired_bootstrap_refs_A")["BLEU"] {
		got := peertest.Must(significance.ConfidenceInterval(wmtScores(t, "de", "A", system, "bleu")))
		// sacreBLEU's 1,000 samples leave its half-width a standard error of about 3%.
		peertest.Near(t, system, (got.High-got.Low)/2, want.HalfWidth, 0.12*want.HalfWidth)
	}
}

type correlations struct {
	Pearson, Spearman float64
	Kendall           float64 `json:"kendall_tau_b"`
}

func (want correlations) check(t *testing.T, what string, people, metric []float64) {
	t.Helper()
	systems := []*regression.System{peertest.Must(regression.NewSystem("metric", metric...))}
	res := peertest.Must(regression.Evaluate(peertest.Must(regression.NewGold(people...)), systems))
	peertest.Near(t, what+" pearson", res.Value("metric", "pearson"), want.Pearson, tolerance)
	peertest.Near(t, what+" spearman", res.Value("metric", "spearman"), want.Spearman, tolerance)
	peertest.Near(t, what+" kendall", res.Value("metric", "kendall"), want.Kendall, tolerance)
}

func TestCorrelationsWithMQM(t *testing.T) {
	t.Parallel()
	want := expected[struct {
		MQM struct {
			Means    map[string]float64      `json:"system_mean"`
			Systems  map[string]correlations `json:"system_level_refs_A"`
			Segments correlations            `json:"segment_level_chrf_refs_A_first_two_systems_pooled"`
		} `json:"human_mqm"`
	}](t, "wmt21-en-de").MQM
	for name, measure := range map[string]string{"bleu_13a": "bleu", "chrf": "chrf"} {
		var people, metric []float64
		for _, system := range slices.Sorted(maps.Keys(want.Means)) {
			people = append(people, want.Means[system])
			metric = append(metric, wmtScores(t, "de", "A", system, measure).Value())
		}
		want.Systems[name].check(t, "systems by "+measure, people, metric)
	}
	var people, metric []float64
	for _, system := range []string{"Facebook-AI", "VolcTrans-GLAT"} {
		chrF := wmtScores(t, "de", "A", system, "chrf").Values()
		for _, line := range linesOf(shared(t, "wmt21-en-de", "mqm_newstest2021_ende.avg_seg_scores.tsv.gz")) {
			if fields := strings.Fields(line); fields[0] == system && fields[1] != "None" {
				people = append(people, peertest.Must(strconv.ParseFloat(fields[1], 64)))
				metric = append(metric, chrF[peertest.Must(strconv.Atoi(fields[2]))-1])
			}
		}
	}
	want.Segments.check(t, "segments by chrf", people, metric)
}
