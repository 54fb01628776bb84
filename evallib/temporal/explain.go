package temporal

import (
	"fmt"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
)

// worded has spaces, at which a long disjunction can wrap.
func (r relation) worded() string { return strings.ReplaceAll(r.String(), "|", " or ") }

func (t *trial) explain(name string, item int) evallib.View {
	id := t.gold.ids[item]
	title, gold, output := name+", document "+id, t.closures[item], t.system.documents[id]
	if output == nil {
		table := gold.table(title + ": the gold's closure")
		table.Warn("the system lacks this document, and earns nothing for it")
		return table
	}
	system, err := output.Closure()
	if err != nil {
		table := output.table(title + ": the system's statements")
		table.Warn(err.Error())
		return table
	}
	const conflict, compatible, shared = 0, 1, 2
	verdicts := [...]evallib.Cell{{Text: "conflict", Tone: evallib.Bad}, {Text: "compatible", Tone: evallib.Partial}, {Text: "shared", Tone: evallib.Good}}
	var pairs [len(verdicts)][]pair
	for _, p := range gold.and(system).informativePairs() {
		verdict := compatible
		if g, s := gold.between(p), system.between(p); g == s {
			verdict = shared
		} else if g&s == 0 {
			verdict = conflict
		}
		pairs[verdict] = append(pairs[verdict], p)
	}
	table := evallib.NewTable(title+": the two closures, with conflicts first", "first", "second", "gold", "system", "match")
	for verdict, list := range pairs {
		for _, p := range list {
			table.Add(p.first, p.second, gold.between(p).worded(), system.between(p).worded(), verdicts[verdict])
		}
	}
	table.Note(fmt.Sprintf("The closures share %s, of %d in the gold's and %d in the system's. A compatible pair may agree but is not shared.",
		names.Count(len(pairs[shared]), "relation"), gold.size(), system.size()))
	return table
}
