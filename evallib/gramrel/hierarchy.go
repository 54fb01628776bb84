package gramrel

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A Hierarchy says which relations there are, what their slots are called, and which are kinds of which.
type Hierarchy struct {
	title, outline string
	kinds          []kind // in the outline's order
	byName         map[string]int
}

type kind struct {
	name      string
	slots     []string
	required  int  // how many of the slots must be written
	openType  bool // _ in the type slot matches anything
	depth     int
	ancestors []int // with itself
	standIns  []int // the parents that a system may give instead
}

const raspTitle = "the RASP hierarchy"

// RASPHierarchy is that of Carroll's scorer and of Briscoe and Carroll's annotation of DepBank. Print it to see it.
func RASPHierarchy() *Hierarchy {
	return builtIn(raspTitle, `
dependent type head dependent
  arg_mod type head dependent
    mod type? head dependent
      ~ncmod type? head dependent
      ~xmod type? head dependent
      ~cmod type? head dependent
      ~pmod head dependent
    arg type? head dependent
      subj head dependent initial
        ~ncsubj head dependent initial
        ~xsubj head dependent initial
        ~csubj head dependent initial
      subj_dobj head dependent
        subj
        dobj
      comp head dependent
        obj head dependent
          ~dobj head dependent
          ~obj2 head dependent
          ~iobj head dependent
        clausal head dependent
          ~xcomp type? head dependent
          ~ccomp type? head dependent
        ~pcomp head dependent
  det head dependent
  aux head dependent
  conj head dependent
  ta type? head dependent
passive head`)
}

// SusanneHierarchy is the earlier one, of Carroll's 500 Susanne sentences, as Schneider's
// lecture gives it: arg_mod is the agent of a passive, and dobj and iobj have three slots.
func SusanneHierarchy() *Hierarchy {
	return builtIn("the Susanne hierarchy", `
dependent type head dependent
  mod type? head dependent
    ~ncmod type? head dependent
    ~xmod type? head dependent
    ~cmod type? head dependent
  arg_mod type head dependent [initial]
  arg type? head dependent
    subj head dependent [initial]
      ~ncsubj head dependent [initial]
      ~xsubj head dependent [initial]
      ~csubj head dependent [initial]
    subj_dobj head dependent
      subj
      dobj
    comp head dependent
      obj head dependent
        ~dobj head dependent [initial]
        ~obj2 head dependent [initial]
        ~iobj type head dependent
      clausal head dependent
        ~xcomp type? head dependent
        ~ccomp type? head dependent`)
}

func builtIn(title, outline string) *Hierarchy {
	h, err := NewHierarchy(outline)
	if err != nil {
		panic(err)
	}
	h.title = title
	return h
}

// NewHierarchy reads an outline. A line has a relation and its slots, and is indented under its parent:
//
//	dependent head dependent
//	  ~subj head dependent [initial]
//	  mod type? head dependent
//
// Slots of the same name are compared. One in square brackets may be left out, and after type? a _
// matches any type. ~ lets a system give the parent instead, in the original scheme. For a
// second parent, write the name again without slots.
func NewHierarchy(outline string) (*Hierarchy, error) {
	h := &Hierarchy{title: "your hierarchy", outline: strings.Trim(textfile.Composed(outline), "\n"), byName: map[string]int{}}
	var lines []outlineLine
	for text := range strings.Lines(h.outline) {
		fields := strings.Fields(text)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		indentation := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
		line := outlineLine{name: strings.TrimPrefix(fields[0], "~"), indent: len(strings.ReplaceAll(indentation, "\t", "    ")), defines: len(fields) > 1}
		if line.standIn = line.name != fields[0]; line.defines {
			if err := h.define(line.name, fields[1:]); err != nil {
				return nil, fmt.Errorf("the hierarchy's line %s: %w", textfile.Excerpt(strings.TrimSpace(text)), err)
			}
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return nil, errors.New("the hierarchy is empty")
	}
	if err := h.link(lines); err != nil {
		return nil, err
	}
	return h, nil
}

type outlineLine struct {
	name             string
	indent           int
	defines, standIn bool
}

func (h *Hierarchy) define(name string, slots []string) error {
	if _, ok := h.byName[name]; ok {
		return fmt.Errorf("%s already has slots; for a second parent, write its name alone", name)
	}
	k := kind{name: name}
	for i, slot := range slots {
		if !strings.HasPrefix(slot, "[") {
			k.required = i + 1
		}
		k.openType = k.openType || slot == "type?"
		k.slots = append(k.slots, strings.Trim(slot, "[]?"))
	}
	if slot, twice := names.Duplicate(k.slots); twice {
		return fmt.Errorf("two slots are called %s", slot)
	}
	h.byName[name], h.kinds = len(h.kinds), append(h.kinds, k)
	return nil
}

func (h *Hierarchy) link(lines []outlineLine) error {
	parents := make([][]int, len(h.kinds))
	var above []outlineLine
	for _, line := range lines {
		i, ok := h.byName[line.name]
		if !ok {
			return fmt.Errorf("the hierarchy gives no slots for %s; write them after it, as in \"%[1]s head dependent\"", line.name)
		}
		for len(above) > 0 && above[len(above)-1].indent >= line.indent {
			above = above[:len(above)-1]
		}
		if line.defines {
			h.kinds[i].depth = len(above)
		}
		if len(above) > 0 {
			parent := h.byName[above[len(above)-1].name]
			if parents[i] = append(parents[i], parent); line.standIn {
				h.kinds[i].standIns = append(h.kinds[i].standIns, parent)
			}
		}
		above = append(above, line)
	}
	for i := range h.kinds {
		ancestors := []int{i}
		for next := 0; next < len(ancestors); next++ {
			for _, parent := range parents[ancestors[next]] {
				if parent == i {
					return fmt.Errorf("the hierarchy has %s under itself", h.kinds[i].name)
				} else if !slices.Contains(ancestors, parent) {
					ancestors = append(ancestors, parent)
				}
			}
		}
		h.kinds[i].ancestors = ancestors
	}
	return nil
}

// String gives the outline, as [NewHierarchy] reads it.
func (h *Hierarchy) String() string { return h.outline }

func (h *Hierarchy) subsumes(general, special int) bool {
	return slices.Contains(h.kinds[special].ancestors, general)
}

const none = -1

// meeting is the lowest relation that subsumes both, or none.
func (h *Hierarchy) meeting(a, b int) int {
	lowest := none
	for _, k := range h.kinds[a].ancestors {
		if h.subsumes(k, b) && (lowest == none || h.subsumes(lowest, k)) {
			lowest = k
		}
	}
	return lowest
}

// check finds the first relation that the hierarchy has no place for.
func (h *Hierarchy) check(c *corpus) error {
	return c.each(func(f fact, id string) error {
		i, ok := h.byName[f.Name]
		if !ok {
			hint := ""
			if near, ok := names.Nearest(f.Name, slices.Sorted(maps.Keys(h.byName))); ok {
				hint = fmt.Sprintf(" (did you mean %q?)", near)
			}
			return fmt.Errorf("%s: %s has no relation %s%s; mend it, or set Scorer.Hierarchy or Scorer.Mappings", c.place(f, id), h.title, textfile.Excerpt(f.Name), hint)
		}
		if k := h.kinds[i]; len(f.Slots) < k.required || len(f.Slots) > len(k.slots) {
			return fmt.Errorf("%s: %s has %s, but in %s %s has %d: %s", c.place(f, id), textfile.Excerpt(f.String()),
				names.Count(len(f.Slots), "slot"), h.title, k.name, len(k.slots), strings.Join(k.slots, ", "))
		}
		return nil
	})
}

// fit counts the relations that the hierarchy has a place for.
func (h *Hierarchy) fit(corpora []*corpus) (fitting int) {
	for _, c := range corpora {
		for _, facts := range c.sentences {
			for _, f := range facts {
				if i, ok := h.byName[f.Name]; ok && len(f.Slots) >= h.kinds[i].required && len(f.Slots) <= len(h.kinds[i].slots) {
					fitting++
				}
			}
		}
	}
	return fitting
}

// chooseHierarchy takes the built-in one that fits best. Relations that a user's patterns invented get a flat one.
func chooseHierarchy(corpora []*corpus) (*Hierarchy, error) {
	h := RASPHierarchy()
	if earlier := SusanneHierarchy(); earlier.fit(corpora) > h.fit(corpora) {
		h = earlier
	}
	if corpora[0].patterns == nil || h.check(corpora[0]) == nil {
		return h, nil
	}
	var lines []string
	for _, pattern := range corpora[0].patterns {
		e, _ := parseExtraction(pattern)
		line := e.name
		for i := range e.slots {
			line += fmt.Sprint(" slot", i+1)
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	h, err := NewHierarchy(strings.Join(lines, "\n"))
	if err != nil {
		return nil, errors.New("two patterns give one relation different numbers of slots; fill the shorter with _")
	}
	h.title = "a flat hierarchy of your patterns' relations"
	return h, nil
}
