package evallib

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
)

// distinctNames gives the names of two Scores. If they are the same, as for one measure under
// two pools, each gets what sets its results apart: "map (pool of 17 systems to depth 10)".
func distinctNames(a, b Scores) (first, second string) {
	if a.Name() != b.Name() {
		return a.Name(), b.Name()
	}
	first, second = "first", "second"
	if a.origin != nil && b.origin != nil {
		first, second = tellApart(&a.origin.e, &b.origin.e)
	}
	name := cmp.Or(a.Name(), "scores")
	return name + " (" + first + ")", name + " (" + second + ")"
}

// tellApart words the first difference between two evaluations: in the gold, a setting or the items.
func tellApart(a, b *Evaluation) (first, second string) {
	goldA, goldB := a.goldName(), b.goldName()
	if goldA != goldB {
		goldA, goldB = cmp.Or(goldA, "gold made in a cell"), cmp.Or(goldB, "gold made in a cell")
		if filepath.Base(goldA) != filepath.Base(goldB) {
			return filepath.Base(goldA), filepath.Base(goldB)
		}
		return goldA, goldB
	}
	if x, y := a.Settings[private.GoldPart], b.Settings[private.GoldPart]; x != y {
		return cmp.Or(x, "all judgments"), cmp.Or(y, "all judgments")
	}
	for _, setting := range slices.Sorted(maps.Keys(a.Settings)) {
		other, isShared := b.Settings[setting]
		isLayout := strings.HasPrefix(setting, private.LayoutSetting(""))
		if isShared && !isLayout && other != a.Settings[setting] {
			return setting + " " + a.Settings[setting], setting + " " + other
		}
	}
	if len(a.Items) != len(b.Items) {
		return names.Count(len(a.Items), a.ItemName), names.Count(len(b.Items), b.ItemName)
	}
	return "first", "second"
}

func (e *Evaluation) goldName() string {
	if len(e.Inputs) == 0 || e.Inputs[0].Role != "gold" {
		return ""
	}
	return e.Inputs[0].Name
}
