package plots

import (
	"fmt"
	"strings"

	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/ticks"
)

// misfits records the text that a layout leaves out, shortens or makes too small to read.
type misfits struct {
	lost    int      // how many texts; of two layouts, the one with fewer is better
	reasons []string // for warnings
	cramped bool     // nothing need be lost, but the data or the type has less room than it should
}

func (m *misfits) lose(texts int, format string, args ...any) {
	m.lost += texts
	m.reasons = append(m.reasons, fmt.Sprintf(format, args...))
}

// include adds those of a panel.
func (m *misfits) include(other misfits) {
	m.lost += other.lost
	m.reasons = append(m.reasons, other.reasons...)
	m.cramped = m.cramped || other.cramped
}

func (m *misfits) checkText(what string, cut bool) {
	if cut {
		m.lose(1, "the %s is shortened", what)
	}
}

// A shownName is a name as it is drawn.
type shownName struct {
	full, shown string
	cut         bool
}

// checkNames records those that were shortened. where is as in "in the legend".
func (m *misfits) checkNames(where string, names []shownName) {
	var cut []string
	confusable := false
	fullOf := map[string]string{}
	for _, name := range names {
		if !name.cut {
			continue
		}
		cut = append(cut, name.shown)
		if other, seen := fullOf[name.shown]; seen && other != name.full {
			confusable = true
		}
		fullOf[name.shown] = name.full
	}
	if len(cut) == 0 {
		return
	}
	example := glyphs.Clean(strings.TrimSpace(cut[0]))
	switch {
	case confusable:
		m.lose(len(cut), "different names read the same %s, where they are shortened", where)
	case len(cut) == 1:
		m.lose(1, "a name %s is shortened to “%s”", where, example)
	default:
		m.lose(len(cut), "%s names %s are shortened, one to “%s”", ticks.Grouped(len(cut)), where, example)
	}
}
