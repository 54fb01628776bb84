package gramrel

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"evalnb/evallib/constituency"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

// BenchmarkPeerCarroll scores DepBank from files by the three schemes that Carroll's scorer runs together;
// its time includes compiling it. It then checks every table against it on random relations.
func BenchmarkPeerCarroll(b *testing.B) {
	sbcl, scorer := testenv.Peer(b, "EVALNB_SBCL", "sbcl"), testenv.Peer(b, "EVALNB_GRAMRELEVAL", "gramreleval-new-scheme.lsp")
	command := func(scheme, text, gold, system string) []string {
		return []string{sbcl, "--noinform", "--non-interactive", "--load", scorer, "--eval",
			fmt.Sprintf("(progn (setq *type '%s *output-orig t *output-unl t) (handler-bind ((warning #'muffle-warning)) (gramreleval %q %q %q nil)))", scheme, text, gold, system)}
	}
	in := func(name string) string { return testenv.Shared(b, "data/language/relations/depbank560", name) }
	gold, system := in("gold.gr"), in("system-rasp.gr")
	report := Race(b, "x-Carroll", func() {
		loadedGold, systems := Must(LoadGold(gold)), Must(LoadSystems(system))
		for _, scheme := range []Scheme{Original, Hierarchical, Unlabelled} {
			Must(Scorer{Scheme: scheme}.Evaluate(loadedGold, systems))
		}
	}, command("hier", in("text.txt"), gold, system)...)
	agreesWithScorer(b, gold, system, report, Hierarchical, false)

	r := rand.New(rand.NewPCG(1, 2))
	var text, goldText, systemText strings.Builder
	for i := 1; i <= 200; i++ {
		fmt.Fprintln(&text, i, "a b c")
		fmt.Fprintf(&goldText, "%d\n%s", i, randomRelations(r, 1+r.IntN(90)))
		fmt.Fprintf(&systemText, "%d\n%s", i, randomRelations(r, r.IntN(90)))
	}
	gold, system = testenv.WriteFile(b, "gold", goldText.String()), testenv.WriteFile(b, "system", systemText.String())
	for _, scheme := range []string{"hier", "eq", "sub"} {
		args := command(scheme, testenv.WriteFile(b, "text", text.String()), gold, system)
		agreesWithScorer(b, gold, system, string(Must(exec.Command(args[0], args[1:]...).Output())), schemeOf(scheme), false)
	}
}

func BenchmarkScaleFiles(b *testing.B) {
	parsing.ScaleTexts(b, "Carroll", 2000, func(n int) (string, string) { return numbered(n, fiveRelations), numbered(n, "(subj eat cat _)") }, "f1", "macro_f1")
	parsing.ScaleTexts(b, "Prolog", 10_000, func(n int) (string, string) {
		facts := tasktest.Lines(n, func(i int) string { return fmt.Sprintf("det(cat, 'w%d', %d).", i, 1+i/20) })
		return facts, facts
	})
	text := numbered(20, randomRelations(rand.New(rand.NewPCG(1, 2)), 20))
	parsing.ScaleSystems(b, "systems", text, text)
}

func BenchmarkScaleOneSentence(b *testing.B) {
	for _, shape := range [][3]string{
		{"plain words", "(ncsubj v%[1]d n%[1]d _)", "(subj v%[1]d n%[1]d _)"},
		{"shared words", "(ncmod t%d cat the) (ncsubj v n _)", "(ncmod u%d cat the) (xsubj v n _)"},
		{"compounds", "(ncsubj v_%[1]dx n_%[1]dx _)", "(subj %[1]dx m_%[1]dx _)"},
		{"ellipses", "(ncsubj ellip ellip a%d)", "(subj v ellip b%d)"},
	} {
		for _, method := range []struct {
			name   string
			scorer Scorer
		}{{"scheme", Scorer{Scheme: Hierarchical}}, {"mapping", Scorer{Mappings: schneider().Mappings[:1]}}} {
			tasktest.Scale(b, method.name+", "+shape[0], 2000, func(n int) func() error {
				gold, system := Must(NewGold(repeated(shape[1], n))), Must(NewSystem("s", repeated(shape[2], n)))
				return func() error { _, err := method.scorer.Evaluate(gold, []*System{system}); return err }
			})
		}
	}
}

func BenchmarkScaleFromTrees(b *testing.B) {
	for _, shape := range [][3]string{{"treebank", "", ""}, {"one sentence", "(S ", ")"}} {
		tasktest.Scale(b, shape[0], 1000, func(n int) func() error {
			clauses := repeated("(S (NP-%[1]d (NN cat)) (VP (VBN seen) (NP (-NONE- *-%[1]d))))", n)
			treebank := Must(constituency.ReadGold(strings.NewReader(shape[1] + clauses + shape[2])))
			return func() error {
				_, _, err := FromTrees(treebank, nil, nil, "dobj(V, N): VP=V < NP=N", "det(N, D): NN=N [.. DT=D | ,, DT=D | >> (S $ DT=D)]")
				return err
			}
		})
	}
}
