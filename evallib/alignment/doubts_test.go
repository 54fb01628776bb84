package alignment_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/alignment"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/internal/texttest"
	"evalnb/internal/testenv"
)

func TestSwappedFiles(t *testing.T) {
	files.SwappedFileNames(t, "0-0 1-1\n", "0-0 1-2\n")
	beads := func(pattern string) string {
		return tasktest.Lines(4, func(i int) string {
			return strings.NewReplacer("a", fmt.Sprint(3*i), "b", fmt.Sprint(3*i+1), "c", fmt.Sprint(3*i+2), ";", "\n").Replace(pattern)
		})
	}
	for _, c := range [][3]string{
		{cleanBeads, "[0]:[0]:0.13\n[1]:[1]:0.4\n", "only the gold has an aligner's scores"},
		{"1 1 1 S 1.0\n1 2 2 S 1\n", "1 1 1 S 0.9\n", "only the gold has an aligner's scores"},
		{strings.Repeat("0-0 0-1 1-2 2-2\n", 50), strings.Repeat("0-0 0-1 1-2\n", 50), "only the gold gives each word of one language at most one link"},
		{beads("[b]:[b];[a, c]:[a, c]"), beads("[a]:[a];[b]:[b];[c]:[c]"), "only the system has beads that skip a sentence"},
		{beads("[a]:[a];[b]:[];[c]:[b, c]"), beads("[a]:[a];[c]:[b, c]"), "the gold leaves sentences out"},
	} {
		files.Mistakes(t, [][3]string{{c[0], c[1], ""}, {c[1], c[0], "may be swapped: " + c[2]}})
	}
	uneven := func(pattern string) string {
		return tasktest.Lines(20, func(i int) string { return fmt.Sprintf(pattern, i, 2*i, 2*i+1) })
	}
	files.Mistakes(t, [][3]string{{uneven("[%d]:[%d, %d]"), uneven("[%[2]d, %[3]d]:[%[1]d]"), "with source and target swapped"}})
}

func firstLines(text string, n int) string {
	return strings.Join(strings.SplitAfter(text, "\n")[:n], "")
}

func TestTextBergSwappedAndCut(t *testing.T) {
	swapsNoticed := 0
	for _, path := range must(filepath.Glob(filepath.Join(testenv.Shared(t, "data", "language", "alignment", "sentences"), "test?.system-*"))) {
		gold, system := contents(strings.TrimSuffix(path, filepath.Ext(path))+".gold"), contents(path)
		files.Mistakes(t, [][3]string{{gold, system, ""}})
		if strings.Contains(files.Complaints(system, gold), "swapped") {
			swapsNoticed++
		}
		for _, lost := range []int{1, 2, 3, 10} {
			cut := func(text string) string { return firstLines(text, strings.Count(text, "\n")-lost) }
			for _, texts := range [][2]string{{cut(gold), system}, {gold, cut(system)}} {
				// A gold may lose last beads that have an empty side without any effect on the scores.
				if res := must(score(texts[0], texts[1])); !strings.Contains(res.String(), "cut off") && res.String() != must(score(gold, system)).String() {
					t.Errorf("%s: the loss of %d lines went unnoticed", path, lost)
				}
			}
		}
	}
	if swapsNoticed < 7 {
		t.Errorf("only %d swaps were noticed", swapsNoticed)
	}
}

func asNAACL(pharaoh string, base int) (sentences []string) {
	link := regexp.MustCompile(`(\d+)([-p])(\d+)`)
	for i, line := range strings.Split(strings.TrimSuffix(pharaoh, "\n"), "\n") {
		var text strings.Builder
		for _, l := range link.FindAllStringSubmatch(line, -1) {
			fmt.Fprintln(&text, i+1, number(l[1])+float64(1-base), number(l[3])+float64(1-base), map[string]string{"-": "S", "p": "P"}[l[2]])
		}
		sentences = append(sentences, text.String())
	}
	return sentences
}

func TestHansardsSwappedAndCut(t *testing.T) {
	folder := testenv.Shared(t, "data", "language", "alignment", "words")
	key, output := contents(folder, "enfr.gold"), contents(folder, "enfr.system-awesome")
	files.Mistakes(t, [][3]string{
		{output, key, "may be swapped"},
		{key, firstLines(output, 446), "is a file cut off"},
		{firstLines(key, 446), output, "is a file cut off"},
	})
	gold, system := asNAACL(key, 1), asNAACL(output, 0)
	var ends, falseAlarms, noticed int
	for n := 100; n <= len(gold); n += 9 {
		g, s := strings.Join(gold[:n], ""), strings.Join(system[:n], "")
		if ends++; files.Complaints(g, s) != "" {
			falseAlarms++
		}
		if strings.Contains(files.Complaints(g, firstLines(s, strings.Count(s, "\n")-strings.Count(system[n-1], "\n")*3/4)), "cut off") {
			noticed++
		}
	}
	if falseAlarms > 0 || 10*noticed < 9*ends {
		t.Errorf("of %d last sentences, %d get a false alarm when whole, and %d a warning with a quarter of their links", ends, falseAlarms, noticed)
	}
}

func TestCutsInTheLastLine(t *testing.T) {
	const links = "0-0 1-1 2-2 3-3 4-4\n"
	gold, naacl := strings.Repeat(links, 20), "1 1 1 S\n1 2 2 S\n1 3 3 P\n1 4 4 S\n1 5 5"
	files.Mistakes(t, [][3]string{
		{gold, strings.TrimSpace(gold), ""},
		{gold, gold[:len(gold)-13] + "\n", ""},
		{gold, gold[:len(gold)-13], "s links unusually few words of its last sentence, 20"},
		{gold[:len(gold)-13], gold, "gold links unusually few words"},
		{naacl, links, "the only one without S, P or a confidence"},
		{naacl + "\n", links, ""},
	})
}

func TestTextFiles(t *testing.T) {
	const source = "Già\n0123456789\n"
	target := testenv.WriteFile(t, "target", "Yes.\nNo\n01234567\n")
	evaluate := func(gold, path string, measure string) (*evallib.Results, error) {
		g, err := must(alignment.ReadGold(strings.NewReader(gold))).WithTextFiles(path, target)
		if err != nil {
			return nil, err
		}
		return alignment.Evaluate(g, []*alignment.System{must(alignment.NewSystem("s", "[0]:[0, 1]", "[1]:[2]"))}, measure)
	}
	for form, path := range texttest.SavedForms(t, source) {
		near(t, form, must(evaluate(cleanBeads, path, "char_recall")).Value("s", "char_recall"), 92.0/112, 1e-15)
	}
	for form, path := range texttest.BrokenForms(t, source) {
		if _, err := evaluate(cleanBeads, path, "char_recall"); err == nil {
			t.Errorf("%s was accepted", form)
		}
	}
	for _, c := range [][3]string{
		{cleanBeads, "Chapter 1\n" + source, "has it a title"},
		{cleanBeads, "Già\n", "goes beyond the 1 sentence"},
		{"0-0\n0-0\n0-0\n", "Chapter 1\na\nb\nc\n", "every line is a sentence"},
		{"0-0\n0-0\n0-0\n", "a\nb\n", "has 2 sentences, and the gold aligns 3"},
	} {
		if got := fmt.Sprint(evaluate(c[0], testenv.WriteFile(t, "source", c[1]), "recall")); !strings.Contains(got, c[2]) {
			t.Errorf("%q: got %s, want %q", c[1], got, c[2])
		}
	}
}
