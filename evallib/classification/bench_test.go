package classification

import (
	"fmt"
	"testing"

	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
)

// texts gives a gold and a system that is right on most items. A row's format gets the item and its label.
func texts(row string, items, labels int) (gold, system string) {
	return tasktest.Lines(items, func(i int) string { return fmt.Sprintf(row, i, i%labels) }),
		tasktest.Lines(items, func(i int) string { return fmt.Sprintf(row, i, (i+i%7/5)%labels) })
}

func BenchmarkScale(b *testing.B) {
	const list, table = "c%[2]d", "d%d,c%d"
	files.ScaleTexts(b, "List", 20_000, func(n int) (string, string) { return texts(list, n, 5) })
	files.ScaleTexts(b, "Table", 20_000, func(n int) (string, string) { return texts(table, n, 5) })
	files.ScaleTexts(b, "ManyLabels", 20_000, func(n int) (string, string) { return texts(table, n, n/20) })
	gold, system := texts(table, 200, 5)
	files.ScaleSystems(b, "Systems", gold, system)
	tasktest.Scale(b, "ConfusionMatrix", 100_000, func(cells int) func() error {
		gold, system := manyLabels(cells/10, map[int]int{100_000: 316, 1_000_000: 1000}[cells])
		g, s := Must(NewGold(gold...)), Must(NewSystem("s", system...))
		return func() error { _, err := ConfusionMatrix(g, s); return err }
	})
	tasktest.Scale(b, "SimulateAndBaselines", 20_000, func(n int) func() error {
		return func() error {
			gold, systems, err := Simulator{Items: n}.Simulate(map[string]float64{"a": 0.9})
			if err == nil {
				_, err = AgreementCeiling(gold, systems[0], Must(MajorityBaseline(gold)), Must(RandomBaseline(gold, 1)), Must(UniformBaseline(gold, 1)))
			}
			return err
		}
	})
}
