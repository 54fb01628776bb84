package temporal

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib/internal/tasktest"
)

func TestHostileLabels(t *testing.T) {
	const label = tasktest.Hostile
	gold := must(NewGold(map[string][]string{label: {label + " before b"}}))
	res := must(Evaluate(gold, []*System{must(NewSystem(label, map[string][]string{label: {label + " meets b"}}))}))
	tasktest.StaysText(t, res, 1)
	tasktest.StaysText(t, res.Explain(label, label), 3)
	tasktest.StaysText(t, res.Breakdown(label), 1)
	tasktest.StaysText(t, gold.Annotation(label), 1)
}

func TestSwappedFileNames(t *testing.T) {
	files.SwappedFileNames(t, tasktest.CSV(goldRows), tasktest.CSV(systemRows[:3]))
}

const header = "document,first,relation,second\n"

func TestNearlyEqualNames(t *testing.T) {
	files.Mistakes(t, [][3]string{
		{header + "d,e1,<,e2", header + "d,e01,<,e2", "only by zero padding"},
		{header + "d,1,<,2", header + "d,e1,<,e2", "only by a prefix"},
		{header + "d,a,<,b", header + "d,a,<,b\nd,B,<,c", "only by case"},
		{header + "d,a,<,b", header + "d,a,<,**b**", "only by punctuation"},
		{header + "d,a,<,b\nd,B,<,c", header + "d,a,<,b", "only by case"},
		{header + "d,a,<,b\nD,a,<,b", header + "d,a,<,b", "only by case"},
		{header + "1,a,<,b\n2,a,<,b", header + "1,a,<,b\n02,a,<,b", "only by zero padding"},
	})
}

func TestSwappedContent(t *testing.T) {
	const key, cyclic, scored = header + "d,a,<,b\nd,b,<,c\n", header + "d,a,<,b\nd,b,<,c\nd,c,<,a\n", "document,first,relation,second,score\nd,a,<,b,0.9\n"
	files.Mistakes(t, [][3]string{
		{cyclic, key, "s is consistent there, so are the two swapped?"},
		{scored, key, "may be swapped: only the gold has a column of confidences"},
		{key, scored, ""},
	})
	if got := files.Complaints(cyclic, cyclic); strings.Contains(got, "swapped") {
		t.Errorf("two inconsistent files gave %q", got)
	}
}

// chains has documents of seven intervals, each related to the next or, with a step of 2, to the one after that.
func chains(documents, step int, relation string) string {
	return header + tasktest.Lines(6*documents, func(i int) string {
		return fmt.Sprintf("d%d,e%d,%s,e%d", i/6, max(i%6+1-step, 0), relation, i%6+1)
	})
}

func TestCutAtEveryLineEnd(t *testing.T) {
	key := chains(4, 1, "before")
	for step, fewest := range map[int]int{1: 1, 2: 6} {
		output := chains(4, step, "before|meets")
		files.Mistakes(t, [][3]string{{key, output, ""}})
		for rows := fewest; rows < 24; rows++ {
			cut := func(text string) string { return strings.Join(strings.SplitAfter(text, "\n")[:1+rows], "") }
			if files.Complaints(key, cut(output)) == "" || files.Complaints(cut(key), output) == "" {
				t.Errorf("with a step of %d, a cut after %d rows went unnoticed", step, rows)
			}
		}
	}
	files.Mistakes(t, [][3]string{{chains(1, 1, "<") + "d0,e0,<,e6\n", chains(1, 1, "<|m"), "stops after 6 of its 7; is it cut off?"}})
}

func TestCompareWarnsOfLookAlikes(t *testing.T) {
	c := must(Compare(must(NewAnnotation("a before b", "B before c")), must(NewAnnotation("a before b"))))
	if !strings.Contains(fmt.Sprint(c.Warnings), "only by case") {
		t.Errorf("warnings: %s", c.Warnings)
	}
}

func BenchmarkScaleEvaluate(b *testing.B) {
	files.ScaleSystems(b, "systems", chains(10, 1, "before"), chains(10, 1, "meets"))
	files.ScaleTexts(b, "documents", 500, func(n int) (string, string) { return chains(n, 1, "before"), chains(n, 2, "before|meets") })
	files.ScaleTexts(b, "one-document", 2000, func(n int) (string, string) {
		pairs := func(relation string) string {
			return header + tasktest.Lines(n, func(i int) string { return fmt.Sprintf("d,e%d,%s,t%d", i, relation, i/3) })
		}
		return pairs("during"), pairs("during|starts")
	})
}
