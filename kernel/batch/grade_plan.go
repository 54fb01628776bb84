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
func (a *assignment) plan(submitted *notebook) (steps []step) {
	copies := matchCells(a.notebook.cells, submitted.cells)
	// added[i] runs before the submission's cell i; the last runs at the end.
	added := make([][]step, len(submitted.cells)+1)
	replaced := map[int]bool{}
	for m, c := range a.notebook.cells {
		at := placeOf(m, copies, len(submitted.cells))
		added[at] = append(added[at], a.stepsOf(c)...)
		if c.runs() && c.isLocked() && copies[m] != missing {
			replaced[copies[m]] = true
		}
	}
	number := 0
	for i, before := range added {
		for _, s := range before {
			s.number = max(number, 1)
			steps = append(steps, s)
		}
		if i == len(submitted.cells) || !submitted.cells[i].runs() {
			continue
		}
		number++
		_, code := cutChecks(submitted.cells[i].source)
		_, asksForHelp := worker.HelpQuery(code)
		if !replaced[i] && !asksForHelp && strings.TrimSpace(code) != "" {
			steps = append(steps, step{code: code, number: number, mayFail: submitted.cells[i].hasTag("raises-exception")})
		}
	}
	return steps
}

// stepsOf gives what is run of a master's cell.
func (a *assignment) stepsOf(c *notebookCell) (steps []step) {
	if c.runs() && c.isLocked() && !c.isWholeCheck() {
		_, code := cutChecks(c.source)
		steps = append(steps, step{code: code, origin: "a locked cell", mayFail: c.hasTag("raises-exception")})
	}
	for _, check := range a.checks {
		if check.cell == c {
			steps = append(steps, step{code: check.code, origin: "the check", check: check})
		}
	}
	return steps
}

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
