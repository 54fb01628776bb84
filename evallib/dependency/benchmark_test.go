package dependency

import (
	"os/exec"
	"strings"
	"testing"

	"evalnb/evallib/constituency"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

// BenchmarkPeerUDScorer scores Czech PUD, five times over, from files. It then checks
// every count against conll18_ud_eval.py, there and on random tokenisations and parses.
func BenchmarkPeerUDScorer(b *testing.B) {
	python, script := testenv.Peer(b, "EVALNB_PYTHON", "python3"), testenv.Peer(b, "EVALNB_UD_EVAL", "conll18_ud_eval.py")
	repeated := func(name string) string {
		return testenv.WriteFile(b, name, strings.Repeat(Text(testenv.Shared(b, "data/language/dependency/cs_pud", name)), 5))
	}
	gold, system := repeated("gold.conllu"), repeated("system-udpipe.conllu")
	agreesWithScorer(b, gold, system, Race(b, "x-UD-scorer", func() { evaluateFiles(gold, system) }, python, script, "-c", gold, system))

	gold, system = testenv.WriteFile(b, "gold", randomAnalysis(1, 30_000)), testenv.WriteFile(b, "system", randomAnalysis(2, 30_000))
	agreesWithScorer(b, gold, system, string(Must(exec.Command(python, script, "-c", gold, system).Output())))
}

func BenchmarkScaleTreebank(b *testing.B) {
	gold, system := randomAnalysis(1, 1000), randomAnalysis(2, 1000)
	for _, form := range [][2]string{{"tabs", "\t"}, {"semicolons", ";"}} {
		parsing.ScaleTexts(b, form[0], 25, func(n int) (string, string) {
			return strings.Repeat(strings.ReplaceAll(gold, "\t", form[1]), n), strings.Repeat(strings.ReplaceAll(system, "\t", form[1]), n)
		})
	}
	parsing.ScaleSystems(b, "systems", gold, system)
}

func BenchmarkScaleOneSentence(b *testing.B) {
	parsing.ScaleTexts(b, "chain", 20_000, func(n int) (string, string) {
		var rightwards, leftwards strings.Builder
		for i := 1; i <= n; i++ {
			writeWord(&rightwards, i, "w", "", (i+1)%(n+1), "det")
			writeWord(&leftwards, i, "w", "", i-1, "det")
		}
		return rightwards.String(), leftwards.String()
	}, "LAS")
}

func BenchmarkScaleFromTrees(b *testing.B) {
	const clause = "(S (NP (DT a) (NN cat)) (VP (VBD left)) (. .))\n"
	for _, shape := range [][3]string{{"treebank", "", ""}, {"one sentence", "(S ", ")"}} {
		tasktest.Scale(b, shape[0], 2500, func(n int) func() error {
			treebank := Must(constituency.ReadGold(strings.NewReader(shape[1] + strings.Repeat(clause, n) + shape[2])))
			return func() error { _, _, err := FromTrees(treebank, nil, nil); return err }
		})
	}
}
