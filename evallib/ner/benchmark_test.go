package ner_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/ner"
	"evalnb/internal/testenv"
)

// randomFiles writes random tags, well-formed or not, and a copy with a tenth of them redrawn.
func randomFiles(tb testing.TB, tokens, sentenceLength int, prefixes string) (gold, system string) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() string {
		if random.IntN(5) > 0 {
			return "O"
		}
		return fmt.Sprintf("%c-%s", prefixes[random.IntN(len(prefixes))], []string{"PER", "LOC", "ORG", "MISC"}[random.IntN(4)])
	}
	var g, s strings.Builder
	for i, tag := 1, "O"; i <= tokens; i++ {
		if tag == "O" || random.IntN(2) > 0 {
			tag = draw()
		} else {
			tag = string(prefixes[1+random.IntN(len(prefixes)-1)]) + tag[1:]
		}
		guess, end := tag, "\n"
		if random.IntN(10) == 0 {
			guess = draw()
		}
		if i%sentenceLength == 0 {
			end = "\n\n"
		}
		fmt.Fprintf(&g, "w%d\t%s%s", i%5000, tag, end)
		fmt.Fprintf(&s, "w%d\t%s%s", i%5000, guess, end)
	}
	return testenv.WriteFile(tb, "gold", g.String()), testenv.WriteFile(tb, "s", s.String())
}

const seqevalScript = `
import sys
from seqeval import metrics, scheme
def tags(path):
    return [[line.split()[-1] for line in block.splitlines()] for block in open(path).read().strip().split("\n\n")]
gold, system = tags(sys.argv[1]), tags(sys.argv[2])
strict = dict(mode="strict", scheme=getattr(scheme, sys.argv[3])) if len(sys.argv) > 3 else {}
report = metrics.classification_report(gold, system, output_dict=True, **strict)
for average in "micro", "macro", "weighted":
    print(report[average + " avg"]["f1-score"])
`

func seqevalPython(b *testing.B) string {
	python := testenv.Peer(b, "EVALNB_SEQEVAL_PYTHON", "python3")
	if exec.Command(python, "-c", "import seqeval.metrics").Run() != nil {
		b.Skip("set EVALNB_SEQEVAL_PYTHON to a Python that has seqeval")
	}
	return python
}

// beside runs both scorers from files to scores, checks that they agree, and gives the ratio of their times.
func beside(b *testing.B, python string, scorer ner.Scorer, arguments ...string) float64 {
	measures := []string{"f1", "macro_f1", "weighted_f1"}
	runtime.GC()
	start := time.Now()
	res := must(scorer.Evaluate(must(ner.LoadGold(arguments[0])), must(ner.LoadSystems(arguments[1])), measures...))
	ours := time.Since(start)
	b.StopTimer()
	defer b.StartTimer()
	start = time.Now()
	printed := strings.Fields(string(must(exec.Command(python, append([]string{"-c", seqevalScript}, arguments...)...).Output())))
	theirs := time.Since(start)
	for i, measure := range measures {
		near(b, measure, res.Value("s", measure), number(printed[i]), 1e-12)
	}
	return float64(theirs) / float64(ours)
}

func BenchmarkPeerSeqeval(b *testing.B) {
	python := seqevalPython(b)
	gold, system := randomFiles(b, 1_000_000, 20, "BI")
	for b.Loop() {
		b.ReportMetric(beside(b, python, ner.Scorer{}, gold, system), "x-seqeval")
	}
}

// BenchmarkPeerSeqevalSchemes is here for its check of ill-formed tags in each scheme.
func BenchmarkPeerSeqevalSchemes(b *testing.B) {
	python := seqevalPython(b)
	for b.Loop() {
		for scheme, prefixes := range map[string]string{"IOB2": "BI", "IOBES": "BIES", "BILOU": "BILU"} {
			gold, system := randomFiles(b, 20_000, 7, prefixes)
			scorer := ner.Scorer{Strict: true, Scheme: ner.Scheme(strings.Replace(scheme, "BILOU", "IOBES", 1))}
			if beside(b, python, scorer, gold, system, scheme); scheme == "IOBES" {
				beside(b, python, ner.Scorer{}, gold, system)
			}
		}
	}
}

func BenchmarkScaleEvaluate(b *testing.B) {
	columns := func(tokens, sentenceLength int) (gold, system string) {
		gold, system = randomFiles(b, tokens, sentenceLength, "BI")
		return contents(gold), contents(system)
	}
	same := func(text string) (gold, system string) { return text, text }
	all := allMeasures()
	files.ScaleTexts(b, "columns", 50_000, func(n int) (string, string) { return columns(n, 20) }, all...)
	files.ScaleTexts(b, "one-sentence", 25_000, func(n int) (string, string) { return columns(n, n) }, all...)
	files.ScaleTexts(b, "joint-csv", 20_000, func(n int) (string, string) {
		return same("token,gold,system\n" + strings.Repeat("a,B-A,B-A\nb,I-A,O\nc,O,O\n.,O,O\n,,\n", n/4))
	})
	files.ScaleTexts(b, "muc", 1000, func(n int) (string, string) {
		return same(strings.Repeat(`a <ENAMEX TYPE="A" ALT="c" STATUS="OPT">b c</ENAMEX> d &amp; e`+"\n", n))
	}, all...)
	files.ScaleTexts(b, "harem-one-document", 1000, func(n int) (string, string) {
		return same("<DOC>" + strings.Repeat(`a <ALT><EM CATEG="A|B">b c</EM>|<EM CATEG="A">b</EM> c</ALT> <OMITIDO>d</OMITIDO> `, n) + "</DOC>")
	}, all...)
	files.ScaleTexts(b, "inside-one-entity", 2000, func(n int) (string, string) {
		return `<EM CATEG="B">x ` + strings.Repeat(`<ALT><EM CATEG="A">a b</EM>|a b</ALT> c `, n) + "</EM>",
			`x <EM CATEG="B">` + strings.Repeat(`a <EM CATEG="A">b c</EM> `, n) + "</EM>"
	}, all...)
	gold, system := columns(5000, 20)
	files.ScaleSystems(b, "systems", gold, system)
}

func BenchmarkScaleSimulate(b *testing.B) {
	simulating := func(sentences int) (*ner.Gold, []*ner.System, error) {
		return ner.Simulator{Sentences: sentences, Seed: 1}.Simulate(map[string]float64{"weak": 0.6, "strong": 0.8})
	}
	tasktest.Scale(b, "sentences", 5000, func(n int) func() error {
		return func() error { _, _, err := simulating(n); return err }
	})
	tasktest.Scale(b, "compare-scorings", 2000, func(n int) func() error {
		gold, systems, err := simulating(n)
		if err != nil {
			b.Fatal(err)
		}
		return func() error { _, err := ner.CompareScorings(gold, systems); return err }
	})
}
