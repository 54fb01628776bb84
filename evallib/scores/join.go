package scores

// This file joins the files' rows by system and item, and refuses a score that is there twice.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A join makes Results of sheets.
type join struct {
	*request
	sheets []*sheet
	said   []diag.Diagnostic

	itemName       string
	systems, items index[string]
	entries        [][]entry // by system, in the order of the items
	measures       []*measure
	measureOf      map[series]*measure // keyed without the system; nil for one that is not wanted
}

// An entry is a row, with its file and its item's position.
type entry struct {
	*row
	sheet *sheet
	at    int
}

// An index numbers keys in the order in which they first come.
type index[Key comparable] struct {
	keys      []Key
	positions map[Key]int
}

func (x *index[Key]) add(key Key) int {
	at, ok := x.positions[key]
	if !ok {
		if x.positions == nil {
			x.positions = map[Key]int{}
		}
		at = len(x.keys)
		x.keys, x.positions[key] = append(x.keys, key), at
	}
	return at
}

func (j *join) results() (*evallib.Results, error) {
	j.shortenPaths()
	j.separateRuns()
	j.separateTasks()
	if err := j.arrange(); err != nil {
		return nil, err
	}
	if err := j.findMeasures(); err != nil {
		return nil, err
	}
	for system := range j.entries {
		if err := j.tally(system); err != nil {
			return nil, err
		}
	}
	e, err := j.evaluation()
	if err != nil {
		return nil, err
	}
	j.warnOfOtherQuestions()
	return task.Loaded(e, j.attributes(), j.inputs()...)
}

func (j *join) eachRow(use func(s *sheet, r *row)) {
	for _, s := range j.sheets {
		for i := range s.rows {
			use(s, &s.rows[i])
		}
	}
}

// separateTasks puts the task before a table's ids, if one of them occurs in two tasks. A log's have it already.
// A stated Task always stands there, so that a sample of the rows has the ids of the whole file.
func (j *join) separateTasks() {
	taskOf, repeated := map[string]string{}, ""
	j.eachRow(func(s *sheet, r *row) {
		if s.isLog || r.task == "" {
			return
		}
		if other, ok := taskOf[r.item]; ok && other != r.task {
			repeated = cmp.Or(repeated, r.item)
		}
		taskOf[r.item] = r.task
	})
	if repeated == "" && j.Task == "" {
		return
	}
	j.eachRow(func(s *sheet, r *row) {
		if !s.isLog && r.task != "" {
			r.item = r.task + "/" + r.item
		}
	})
	if repeated != "" {
		j.said = append(j.said, diag.Notef(diag.Method, "Ids repeat across tasks, so an item is named as in %s/%s.",
			taskOf[repeated], repeated))
	}
}

// arrange numbers the systems and items, and sorts each system's rows by item.
func (j *join) arrange() error {
	longest := slices.MaxFunc(j.sheets, func(a, b *sheet) int { return cmp.Compare(len(a.rows), len(b.rows)) })
	j.items.positions = make(map[string]int, len(longest.rows))
	j.eachRow(func(s *sheet, r *row) {
		system := j.systems.add(r.system)
		if system == len(j.entries) {
			j.entries = append(j.entries, nil)
		}
		j.entries[system] = append(j.entries[system], entry{r, s, j.items.add(r.item)})
	})
	for _, entries := range j.entries {
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
	}
	j.itemName = cmp.Or(j.sheets[0].itemName, "item")
	if len(j.entries) == 0 {
		return j.nothingToScore()
	}
	return nil
}

func (j *join) nothingToScore() error {
	s := j.sheets[0]
	problem := s.source.Path + ": there are no scores for single items"
	return errors.New(strings.Join(append([]string{problem}, s.source.Warnings()...), "; "))
}

// eachItem passes the entries of each of a system's items.
func (j *join) eachItem(system int, use func(entries []entry) error) error {
	for rest := j.entries[system]; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].at == rest[0].at {
			end++
		}
		if err := use(rest[:end]); err != nil {
			return err
		}
		rest = rest[end:]
	}
	return nil
}

// tally adds up a system's trials.
func (j *join) tally(system int) error {
	return j.eachItem(system, func(entries []entry) error {
		if err := j.refuseRepeats(entries); err != nil {
			return err
		}
		for _, e := range entries {
			for _, s := range e.scores {
				if m := j.measureFor(s, e.row); m != nil && !math.IsNaN(s.value) {
					m.add(system, e.at, s.value)
				}
			}
		}
		return nil
	})
}

// refuseRepeats is given the rows of one system on one item.
func (j *join) refuseRepeats(entries []entry) error {
	if len(entries) == 1 {
		return nil
	}
	first := make(map[[3]string]entry, len(entries))
	for _, e := range entries {
		mayRepeat := e.trial == "" && (e.sheet.repeatsAreTrials || j.passes != nil)
		for _, s := range e.scores {
			key := [3]string{s.measure, e.filter, e.trial}
			if other, ok := first[key]; !ok {
				first[key] = e
			} else if !mayRepeat || other.sheet != e.sheet {
				return j.repeated(e, other, s.measure)
			}
		}
	}
	return nil
}

func (j *join) repeated(e, first entry, measure string) error {
	what := fmt.Sprintf("%s %q", j.itemName, e.item)
	if e.trial != "" {
		what = "trial " + e.trial + " of " + what
	}
	cure := "remove one"
	switch column := tellingColumn(e, first); {
	case e.sheet != first.sheet && !e.sheet.isLog:
		cure += "; if each file is a system, use " + j.with("System", "none")
	case e.sheet != first.sheet:
	case column != "":
		cure = fmt.Sprintf("if %q tells them apart, use %s; or state it as System, Trial or Filter",
			column, j.with("Task", column))
		fallthrough
	case e.trial == "":
		cure += "; if the rows are repeated trials, use " + j.with("PassAt", []int{1})
	}
	return fmt.Errorf("%s: %s has %s twice under %s (first at %s); %s",
		e.sheet.place(e.row), e.system, what, measure, first.sheet.place(first.row), cure)
}

// tellingColumn names a spare column in which two rows of a table differ, or gives "".
func tellingColumn(a, b entry) string {
	for _, c := range a.sheet.spare {
		if a.sheet == b.sheet && c.Text(a.sheet.table.Rows[a.inTable]) != c.Text(a.sheet.table.Rows[b.inTable]) {
			return c.Name()
		}
	}
	return ""
}

// warnOfOtherQuestions finds logs in which one id stands for different questions, as after a shuffle.
func (j *join) warnOfOtherQuestions() {
	firsts := make([]entry, len(j.items.keys))
	for system, entries := range j.entries {
		var differing, against index[string]
		for _, e := range entries {
			switch first := firsts[e.at]; {
			case e.question == 0:
			case first.row == nil:
				firsts[e.at] = e
			case first.question != e.question:
				differing.add(e.item)
				against.add(first.system)
			}
		}
		if ids := differing.keys; ids != nil {
			d := diag.Warnf(diag.OddContent, "has other questions than %s under the same ids, for %s (%s); "+
				"if the data set was shuffled or changed, they should not be paired",
				names.List(against.keys, 3), names.Count(len(ids), j.itemName), names.List(ids, 3))
			d.Against = against.keys
			j.said = append(j.said, d.Of(j.systems.keys[system]).On(ids))
		}
	}
}

// inputs gives each file to its system, if it has only one, so that its warnings go where the system goes.
func (j *join) inputs() []task.Input {
	inputs := make([]task.Input, len(j.sheets))
	for i, s := range j.sheets {
		inputs[i] = task.Input{Role: "scores", Source: s.source}
		if len(s.rows) == 0 || slices.ContainsFunc(s.rows, func(r row) bool { return r.system != s.rows[0].system }) {
			continue
		}
		inputs[i].Role = s.rows[0].system
		for d, said := range s.source.Diagnostics {
			inputs[i].Source.Diagnostics[d] = said.Of(inputs[i].Role)
		}
	}
	last := &inputs[len(inputs)-1]
	last.Source = last.Source.With(j.said...)
	return inputs
}
