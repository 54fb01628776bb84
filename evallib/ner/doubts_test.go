package ner_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/ner"
	"evalnb/internal/testenv"
)

func TestSwappedFiles(t *testing.T) {
	files.SwappedFileNames(t, cleanGold, cleanSystem)
	const marked = `<EM CATEG="A">a b</EM> c`
	for _, c := range [][3]string{
		{cleanGold, strings.Replace(cleanSystem, "Évora B-", "Évora I-", 1), "the gold's tags break IOB2 1 time"},
		{"a I-A\nb O\nc I-B\nd I-A\n", "a I-A\nb O\nc B-B\nd I-A\n", "the gold's tags break IOB1"},
		{"a B-A\nb E-A\nc S-B\n", "a B-A\nb I-A\nc S-B\n", "the gold's tags break IOBES"},
		{cleanGold, strings.ReplaceAll(strings.ReplaceAll(cleanSystem, "\n", " 0.9\n"), "\n 0.9", "\n"), "only the gold has a confidence"},
		{cleanGold, "token predicted\n" + cleanSystem, `the gold's tags are headed "predicted"`},
		{"token gold_tag\n" + cleanGold, cleanSystem, `the system's tags are headed "gold_tag"`},
		{`<ALT><EM CATEG="A">a b</EM>|<EM CATEG="A">a</EM> b</ALT> c`, marked, "only the system has alternatives"},
		{`<EM CATEG="A|B">a b</EM> c`, marked, "only the system has alternatives"},
		{`<EM CATEG="A">a b</EM> <OMITIDO>c</OMITIDO>`, marked, "only the system has alternatives"},
		{`<ENAMEX TYPE="A" STATUS="OPT">a b</ENAMEX> c`, marked, "only the system has alternatives"},
	} {
		files.Mistakes(t, [][3]string{{c[0], c[1], ""}, {c[1], c[0], "may be swapped: " + c[2]}})
	}
}

func evaluateJoint(t *testing.T, text string) *evallib.Results {
	gold, systems, err := ner.LoadJoint(testenv.WriteFile(t, "a.txt", text))
	return must(ner.Evaluate(must(gold, err), systems))
}

func TestSwappedColumnsOfAJointFile(t *testing.T) {
	if got := fmt.Sprint(evaluateJoint(t, "a B-A B-A\nb O O\nc I-A B-A\n").Warnings()); !strings.Contains(got, "a joint file has the gold's column first") {
		t.Errorf("got %q", got)
	}
	near(t, "recall", evaluateJoint(t, "token,predicted,gold\na,B-A,B-A\nb,O,O\nc,O,B-A\n").Value("a", "recall"), 0.5, 0)
	key := strings.Repeat("a B-A\n. O\n\n", 20)
	files.Mistakes(t, [][3]string{{strings.ReplaceAll(strings.ReplaceAll(key, "O", "O O"), "B-A", "B-A O"), key, "the system equals its gold column"}})
}

// A joint file's only sign is a last sentence that doesn't end as the others do.
func TestCutJointFile(t *testing.T) {
	whole := contents(testenv.Shared(t, "data", "language", "spans", "conll2000-sample", "output.txt"))
	lines, cuts, noticed := strings.SplitAfter(whole, "\n"), 0, 0
	for end := len(lines) / 2; end < len(lines)-1; end += 5 {
		isNoticed := strings.Contains(fmt.Sprint(evaluateJoint(t, strings.Join(lines[:end], "")).Notes()), "cut off")
		if strings.TrimSpace(lines[end-1]) == "" || strings.TrimSpace(lines[end]) == "" {
			if isNoticed {
				t.Errorf("whole sentences up to line %d were taken for cut", end)
			}
		} else if cuts++; isNoticed {
			noticed++
		}
	}
	if 10*noticed < 9*cuts {
		t.Errorf("only %d of %d cuts inside a sentence were noticed", noticed, cuts)
	}
	if warnings := evaluateJoint(t, whole).Warnings(); len(warnings) > 0 {
		t.Errorf("the whole file gave %q", warnings)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	documents := func(label string) string {
		return tasktest.Lines(2, func(i int) string {
			return fmt.Sprintf("<DOC ID=\"%d\">\n<EM CATEG=\"A\">a</EM>\n%s\n</DOC>", i, label)
		})
	}
	for gold, system := range map[string]string{
		cleanGold + "in O\nBeja B-LOC\n": strings.Replace(cleanSystem, "Sá I-PER", "Sá B-LOC", 1) + "in O\nBeja B-PER\n",
		cleanMarkup:                      strings.Replace(cleanMarkup, "LOC", "PER", 1),
		documents("b"):                   documents(`<EM CATEG="A">b</EM>`),
	} {
		files.Mistakes(t, [][3]string{{gold, system, ""}})
		for end := range len(gold) - 1 {
			if files.Complaints(gold[:end], system) == "" {
				t.Errorf("the gold %q went unnoticed", gold[:end])
			}
		}
		for end := range len(system) - 1 {
			if files.Complaints(gold, system[:end]) == "" {
				t.Errorf("the system %q went unnoticed", system[:end])
			}
		}
	}
}

func TestWNUT17Swapped(t *testing.T) {
	folder := testenv.Shared(t, "data", "language", "spans", "wnut17")
	// These two break IOB2. The other systems' files have no sign of what they are.
	for _, name := range []string{"system-mic-cis.conll", "system-spinningbytes.conll"} {
		files.Mistakes(t, [][3]string{{contents(filepath.Join(folder, name)), contents(filepath.Join(folder, "gold.conll")), "may be swapped"}})
	}
}

func TestTypeLimit(t *testing.T) {
	t.Setenv("EVALNB_MAX_ENTITY_TYPES", "1")
	if _, err := score(cleanGold, cleanSystem, "macro_f1"); !strings.Contains(fmt.Sprint(err), "EVALNB_MAX_ENTITY_TYPES") {
		t.Errorf("got %v", err)
	}
}
