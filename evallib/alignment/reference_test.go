package alignment_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/alignment"
	"evalnb/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func contents(elem ...string) string { return string(must(os.ReadFile(filepath.Join(elem...)))) }
func number(text string) float64     { return must(strconv.ParseFloat(text, 64)) }

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

var wordMeasures = []string{"aer", "precision", "recall", "f1"}

func checkAER(t *testing.T, res *evallib.Results, system, printed string) {
	t.Helper()
	row := regexp.MustCompile(`([\d.]+)% \(([\d.]+)%/([\d.]+)%/(\d+)\)(?:\nF-Measure: (\S+))?`).FindStringSubmatch(printed)
	for i, measure := range wordMeasures[:3] {
		near(t, system+" "+measure, 100*res.Value(system, measure), number(row[i+1]), 0.0501)
	}
	links := 0.0
	for _, n := range res.Counts(system)["system"] {
		links += n
	}
	if near(t, system+" links", links, number(row[4]), 0); row[5] != "" {
		near(t, system+" f1", res.Value(system, "f1"), number(row[5]), 0.000501)
	}
}

func checkVecalign(t *testing.T, res *evallib.Results, printed string) {
	t.Helper()
	for _, measure := range []string{"Precision", "Recall", "F1"} {
		row := regexp.MustCompile(measure + ` +\| +(\S+) \| +(\S+)`).FindStringSubmatch(printed)
		near(t, "strict "+measure, res.Value(res.Systems()[0], "strict_"+measure), number(row[1]), 0.000501)
		near(t, "lax "+measure, res.Value(res.Systems()[0], "lax_"+measure), number(row[2]), 0.000501)
	}
}

func TestHansards(t *testing.T) {
	folder := testenv.Shared(t, "data", "language", "alignment", "words")
	gold := must(must(alignment.LoadGold(filepath.Join(folder, "enfr.gold"))).WithTextFiles(filepath.Join(folder, "enfr.src-tgt")))
	systems := must(alignment.LoadSystems(filepath.Join(folder, "enfr.system-*")))
	var naacl strings.Builder
	for i, line := range strings.Split(contents(folder, "enfr.gold"), "\n") {
		for _, link := range regexp.MustCompile(`(\d+)([-p])(\d+)`).FindAllStringSubmatch(line, -1) {
			fmt.Fprintf(&naacl, "%04d %s %s %s\n", i+1, link[1], link[3], map[string]string{"-": "S", "p": "P"}[link[2]])
		}
	}
	for warnings, results := range [][]*evallib.Results{
		{
			must(alignment.Scorer{GoldBase: alignment.FromOne}.Evaluate(gold, systems, wordMeasures...)),
			must(alignment.Evaluate(must(alignment.ReadGold(strings.NewReader(naacl.String()))), systems, wordMeasures...)),
		},
		{must(alignment.Evaluate(gold, systems, wordMeasures...))},
	} {
		for _, res := range results {
			for _, name := range res.Systems() {
				checkAER(t, res, name, contents(folder, "expected-"+strings.TrimPrefix(name, "enfr.system-")+".txt"))
			}
			if len(res.Warnings()) != warnings {
				t.Errorf("warnings: %q", res.Warnings())
			}
		}
	}
	wrong := must(alignment.Scorer{GoldBase: alignment.FromZero}.Evaluate(must(alignment.LoadGold(filepath.Join(folder, "enfr.gold"))), systems))
	if got := strings.Join(wrong.Warnings(), "\n"); strings.Count(got, "1 added") != 1 || strings.Count(got, "enfr.system-") != len(systems) {
		t.Errorf("a wrong base gave the warnings %q", got)
	}
}

func TestTextBerg(t *testing.T) {
	folder := testenv.Shared(t, "data", "language", "alignment", "sentences")
	gold := must(must(alignment.LoadGoldDocuments(filepath.Join(folder, "test?.gold"))).WithTextFiles(filepath.Join(folder, "test?.de"), filepath.Join(folder, "test?.fr")))
	for _, name := range []string{"bleualign", "galechurch"} {
		systems := []*alignment.System{must(alignment.LoadSystemDocuments(name, filepath.Join(folder, "test?.system-"+name)))}
		res := must(alignment.Evaluate(gold, systems))
		checkVecalign(t, res, contents(folder, "expected-"+name+"-vecalign.txt"))
		checkVecalign(t, must(alignment.Scorer{PerBead: true}.Evaluate(gold, systems)), contents(folder, "expected-"+name+"-vecalign.txt"))
		articles := regexp.MustCompile(`(?s)recall strict: \n(\S+)\nrecall lax: \n(\S+).*?total precision.*?strict: (\S+)\nprecision lax: (\S+)`).
			FindAllStringSubmatch(contents(folder, "expected-"+name+"-bleualign.txt"), -1)
		for i, item := range res.Items() {
			for j, measure := range []string{"strict_recall", "lax_recall", "strict_precision", "lax_precision"} {
				near(t, name+" "+item+" "+measure, res.Scores(name, measure).Item(item), number(articles[i][j+1]), 1e-12)
			}
		}
		if len(res.Items()) != 7 || len(res.Warnings()) > 0 {
			t.Errorf("items %q, warnings %q", res.Items(), res.Warnings())
		}
	}
}

func TestTraps(t *testing.T) {
	trap := func(name string, scorer alignment.Scorer, measures ...string) (*evallib.Results, []string, error) {
		folder := testenv.Shared(t, "traps", "language", name)
		res, err := scorer.Evaluate(must(alignment.LoadGold(filepath.Join(folder, "gold"))), must(alignment.LoadSystems(filepath.Join(folder, "system"))), measures...)
		return res, strings.Split(contents(folder, "expected.txt"), "###")[1:], err
	}
	res, expected, err := trap("aer-sure-possible", alignment.Scorer{}, wordMeasures...)
	checkAER(t, must(res, err), "system", expected[0])
	for i, base := range []alignment.Base{alignment.FromZero, alignment.FromOne} {
		res, expected, err = trap("aer-index-base", alignment.Scorer{GoldBase: base}, wordMeasures...)
		checkAER(t, must(res, err), "system", expected[i])
	}
	if _, _, err = trap("aer-index-base", alignment.Scorer{}); err == nil || !strings.Contains(err.Error(), "GoldBase") {
		t.Errorf("an unknown base gave %v", err)
	}
	res, expected, err = trap("sentalign-null-beads", alignment.Scorer{})
	checkVecalign(t, must(res, err), expected[0])
}
