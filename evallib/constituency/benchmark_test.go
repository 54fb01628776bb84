package constituency

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

// BenchmarkPeerEVALB scores 50,000 trees, GUM's repeated, from files. It then checks
// every sentence against EVALB, there and on random trees under each parameter file.
func BenchmarkPeerEVALB(b *testing.B) {
	evalb := testenv.Peer(b, "EVALNB_EVALB", "evalb")
	in := func(path string) string { return testenv.Shared(b, "data/language/constituency", path) }
	repeated := func(name string) string {
		lines := strings.SplitAfter(strings.Repeat(Text(in("gum/"+name)), 193), "\n")
		return testenv.WriteFile(b, name, strings.Join(lines[:50_000], ""))
	}
	gold, system := repeated("gold.trees"), repeated("system-stanford.trees")
	report := Race(b, "x-EVALB", func() { evaluateFiles(Scorer{}, gold, system) }, evalb, "-p", in("root.prm"), "-e", "50000", gold, system)
	Near(b, "rows", float64(agreesWithEVALB(b, Scorer{}, gold, system, report)), 50_000, 0)

	gold, system = randomTreebanks(5000)
	gold, system = testenv.WriteFile(b, "gold", gold), testenv.WriteFile(b, "system", system)
	for _, prm := range []string{"COLLINS.prm", "new.prm", "root-unlabeled.prm"} {
		report := Must(exec.Command(evalb, "-p", in(prm), "-e", "5000", gold, system).Output())
		agreesWithEVALB(b, Scorer{Parameters: Must(LoadParameters(in(prm)))}, gold, system, string(report))
	}
}

func BenchmarkScaleTrees(b *testing.B) {
	gold, system := randomTreebanks(100)
	for _, form := range []struct {
		name    string
		rewrite func(string) string
	}{
		{"one a line", strings.Clone},
		{"indented", strings.NewReplacer(" (", "\n  (").Replace},
		{"untagged", strings.NewReplacer("(NN cat)", "cat", "(DT the)", "the", "(", "[", ")", "]").Replace},
	} {
		parsing.ScaleTexts(b, form.name, 25, func(n int) (string, string) {
			return strings.Repeat(form.rewrite(gold), n), strings.Repeat(form.rewrite(system), n)
		}, "f1", "leaf_ancestor")
	}
	tasktest.Scale(b, "breakdown", 25, func(n int) func() error {
		res := score(Scorer{}, strings.Repeat(gold, n), strings.Repeat(system, n))
		return func() error { _, err := res.Breakdown("s").MIMEBundle(); return err }
	})
	parsing.ScaleSystems(b, "systems", gold, system)
}

func BenchmarkScaleOneSentence(b *testing.B) {
	parsing.ScaleTexts(b, "flat", 5000, func(n int) (string, string) {
		return "(S " + strings.Repeat("(NP (DT a) (NN b)) ", n) + "(DT a))", "(S (DT a) " + strings.Repeat("(NP (NN b) (DT a)) ", n) + ")"
	}, "f1", "leaf_ancestor")
	for _, shape := range [][3]string{{"right-branching", "(S (NN a) (NN b) ", ")"}, {"left-branching", "(S ", " (NN a) (NN b))"}} {
		parsing.ScaleTexts(b, shape[0], 990, func(n int) (string, string) {
			deep := strings.Repeat(shape[1], n) + "(NN c)" + strings.Repeat(shape[2], n)
			return "(S " + deep + ")", "(NP " + deep + ")"
		}, "f1", "leaf_ancestor")
	}
}

func BenchmarkScaleParameters(b *testing.B) {
	tasktest.Scale(b, "file", 100, func(n int) func() error {
		path := testenv.WriteFile(b, "p.prm", tasktest.Lines(n, func(i int) string { return fmt.Sprint("DELETE_LABEL L", i) }))
		return func() error { _, err := LoadParameters(path); return err }
	})
}
