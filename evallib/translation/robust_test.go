package translation

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib/internal/tasktest"
)

func TestHostileLabels(t *testing.T) {
	const label = tasktest.Hostile
	gold := must(NewGold("<$&\a東京>", "dog", "owl", "fox", "bee"))
	gold.ids[0] = label
	system := must(NewSystem(label, "cat", "dog", "owl", "fox", "bee"))
	system.ids[0] = label
	res := must(Evaluate(gold, []*System{system}))
	tasktest.StaysText(t, res, 1)
	explained := res.Explain(label, label)
	if tasktest.StaysText(t, explained, 2); !strings.Contains(explained.String(), "\n東京") {
		t.Errorf("the word among the marks is missing:\n%s", explained)
	}
}

func TestSwappedFileNames(t *testing.T) {
	files.SwappedFileNames(t, tasktest.CSV(goldRows), tasktest.CSV(systemRows))
}

func TestMistakesThatGiveANumber(t *testing.T) {
	const key, output = "id,text\n1,cat\n2,dog\n3,owl\n4,fox\na,bee\n", "id,text\n1,elk\n2,dog\n3,owl\n4,fox\na,bee\n"
	edit := func(text, old, new string) string { return strings.Replace(text, old, new, 1) }
	scored := edit(strings.ReplaceAll(output, "\n", ",0.5\n"), "text,0.5", "text,score")
	long := func(words int) string { return strings.Repeat("bee ", words) }
	files.Mistakes(t, [][3]string{
		{key, output, ""},
		{key, scored, ""},
		{key, edit(output, "a,bee", "A,bee"), "only by case"},
		{key, edit(output, "1,", "01,"), "only by zero padding"},
		{key, edit(output, "1,", "doc1,"), "only by a prefix"},
		{key + "A,ant\n", output, "only by case"},
		{key, edit(output, "a,bee\n", ""), "lacks 1 text"},
		{edit(key, "a,bee\n", ""), output, "1 text that the gold lacks"},
		{edit(key, "bee", long(100)), edit(output, "bee", long(40)), "is one cut off"},
		{edit(key, "bee", long(40)), edit(output, "bee", long(100)), "is one cut off"},
		{edit(key, "bee", long(100)), edit(output, "bee", long(70)), ""},
		{scored, key, "swapped: only the gold has a column of confidences"},
		{edit(output, "elk", "an <unk>"), key, "swapped: only the gold has a decoder's marks"},
		{edit(output, "elk", ""), key, "swapped: only the gold leaves a text empty"},
		{key, edit(output, "elk", "rein@@ deer"), "s has a decoder's marks, such as @@"},
		{key, edit(output, "elk", strings.Repeat("猫坐在垫子上看着窗外的小鸟。", 5)), "no spaces between its words"},
		{edit(key, "dog", strings.Repeat("小猫 坐 在 垫子 上 看着 窗外 。", 6)), edit(output, "dog", strings.Repeat("猫 躺 在 垫子 上 看着 窗外 。", 6)), ""},
	})
}

// simulatedTexts gives a file of texts, and one that differs in every fifth word.
func simulatedTexts(texts, words int) (gold, system string) {
	file := func(shift int) string {
		return "id,text\n" + tasktest.Lines(texts, func(i int) string {
			line := fmt.Appendf(nil, "%d,", i)
			for j := range words {
				line = fmt.Appendf(line, "w%d ", (i*words+j+shift*(j%5/4))%(texts*words/2+7))
			}
			return string(line)
		})
	}
	return file(0), file(words)
}

func BenchmarkScaleEvaluate(b *testing.B) {
	gold, system := simulatedTexts(10, 50)
	files.ScaleSystems(b, "systems", gold, system)
	files.ScaleTexts(b, "texts", 100, func(n int) (string, string) { return simulatedTexts(n, 300) })
	files.ScaleTexts(b, "long-texts", 2000, func(n int) (string, string) { return simulatedTexts(10, n) })
}
