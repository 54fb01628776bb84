package batch

import (
	"slices"
	"strings"

	"evalnb/kernel/internal/worker"
)

// A step is one piece of code in the run of a submission.
type step struct {
	code   string
	number int    // of the submission's code cell that it is or follows
	origin string // for the master's code, its name in messages
	check  *check // nil unless it earns points

	mayFail bool // an error in it is intended
}

// plan lists a submission's cells without their own checks, and the master's checks and locked cells where they belong.
// A check that is a statement takes the place of each of the student's copies of it. Any other follows its cell's copy.
func (a *assignment) plan(submitted *notebook) (steps []step) {
	copies := matchCells(a.notebook.cells, submitted.cells)
	replaced := map[int]bool{}
	for m, c := range a.notebook.cells {
		if c.runs() && c.isLocked() {
			replaced[copies[m]] = true
		}
	}

	own := make([][]step, len(submitted.cells)+1) // with none at the end
	statements, placed := a.statements(), map[*check]bool{}
	for i, c := range submitted.cells {
		if !c.runs() || replaced[i] {
			continue
		}
		own[i] = submittedSteps(c, statements)
		for _, s := range own[i] {
			placed[s.check] = true
		}
	}

	added := make([][]step, len(own)) // added[i] runs before own[i]
	for m, c := range a.notebook.cells {
		at := placeOf(m, copies, len(submitted.cells))
		for _, s := range a.stepsOf(c) {
			if s.check == nil || !placed[s.check] {
				added[at] = append(added[at], s)
			}
		}
	}

	number := 0
	add := func(more []step) {
		for _, s := range more {
			s.number = max(number, 1)
			steps = append(steps, s)
		}
	}
	for i := range own {
		add(added[i])
		if i < len(submitted.cells) && submitted.cells[i].runs() {
			number++
		}
		add(own[i])
	}
	return steps
}

// statements gives the checks that are known by their text alone, wherever a student has put them.
// One in a locked cell may need that cell's data, and two with the same text can't be told apart.
func (a *assignment) statements() map[string]*check {
	byText := map[string]*check{}
	for _, c := range a.checks {
		text := withoutSpacing(c.code)
		if _, isRepeated := byText[text]; isRepeated || c.cell.isLocked() {
			byText[text] = nil
		} else {
			byText[text] = c
		}
	}
	return byText
}

// submittedSteps gives what is run of a student's cell, with the master's checks for its copies of them.
func submittedSteps(c *notebookCell, statements map[string]*check) (steps []step) {
	if _, asksForHelp := worker.HelpQuery(c.source); asksForHelp {
		return nil
	}
	for _, p := range cutAtChecks(c.source) {
		if strings.TrimSpace(p.code) != "" {
			steps = append(steps, step{code: p.code, mayFail: c.hasTag("raises-exception")})
		}
		for _, code := range p.checks {
			if check := statements[withoutSpacing(code)]; check != nil {
				steps = append(steps, check.step())
			}
		}
	}
	return steps
}

// stepsOf gives what is run of a master's cell: its checks, and the rest too if it is locked.
func (a *assignment) stepsOf(c *notebookCell) (steps []step) {
	for _, check := range a.checks {
		if check.cell == c {
			steps = append(steps, check.step())
		}
	}
	if !c.runs() || !c.isLocked() || c.isWholeCheck() {
		return steps
	}
	checks, steps := steps, nil
	for _, p := range cutAtChecks(c.source) {
		steps = append(steps, step{code: p.code, origin: "a locked cell", mayFail: c.hasTag("raises-exception")})
		steps, checks = append(steps, checks[:len(p.checks)]...), checks[len(p.checks):]
	}
	return steps
}

func (c *check) step() step { return step{code: c.code, origin: "the check", check: c} }

const missing = -1

// placeOf gives the submitted cell before which the steps of master cell m run: the one after its copy.
// Without a copy they run as late as they can, so that they follow any cell that the student added there.
func placeOf(m int, copies []int, end int) int {
	if copies[m] != missing {
		return copies[m] + 1
	}
	afterEarlier := 0
	for _, at := range copies[:m] {
		afterEarlier = max(afterEarlier, at+1)
	}
	if later := slices.IndexFunc(copies[m:], func(at int) bool { return at >= afterEarlier }); later >= 0 {
		return copies[m+later]
	}
	return end
}

// matchCells finds each master cell's copy: by its text where that is unchanged, since some programs
// give cells new ids, and else by its id. A key that two cells of one notebook have matches neither.
func matchCells(master, submitted []*notebookCell) []int {
	copies := slices.Repeat([]int{missing}, len(master))
	taken := map[int]bool{}
	for _, key := range []func(*notebookCell) string{gradeID, trimmedSource, cellID} {
		inMaster, inSubmission := indexBy(master, key), indexBy(submitted, key)
		for m, c := range master {
			at, found := inSubmission[key(c)]
			isSingle := found && at != missing && inMaster[key(c)] == m
			if isSingle && copies[m] == missing && !taken[at] && submitted[at].kind == c.kind {
				copies[m], taken[at] = at, true
			}
		}
	}
	return copies
}

func indexBy(cells []*notebookCell, key func(*notebookCell) string) map[string]int {
	index := map[string]int{}
	for i, c := range cells {
		k := key(c)
		if _, isRepeated := index[k]; isRepeated || k == "" {
			index[k] = missing
		} else {
			index[k] = i
		}
	}
	return index
}

func trimmedSource(c *notebookCell) string { return strings.TrimSpace(c.source) }

func gradeID(c *notebookCell) string {
	id, _ := c.nbgrader()["grade_id"].(string)
	return id
}

func cellID(c *notebookCell) string {
	id, _ := c.fields["id"].(string)
	return id
}
