package batch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const (
	checkTag  = "check"
	lockedTag = "locked"
	pointsTag = "points="
)

// An assignment is a master notebook with its checks.
type assignment struct {
	path     string
	notebook *notebook
	checks   []*check
	files    []supportingFile
	declared map[string]bool // the names that the master's cells declare
	byHand   []string        // nbgrader's ids of the cells that no check can mark
}

// A check is code of the master's that earns points: a call of package exercise, or a whole cell.
type check struct {
	name   string
	code   string
	cell   *notebookCell
	points float64
	names  []string // those that it takes from the notebook, from Go or from the packages
	// verdicts is how many it gives on the master. Fewer mean that it didn't run to its end.
	verdicts int
}

func readAssignment(path string) (*assignment, error) {
	n, err := readNotebook(path)
	if err != nil {
		return nil, err
	}
	a := &assignment{path: path, notebook: n}
	heading := ""
	for i, c := range n.cells {
		if c.kind == "markdown" {
			heading = lastExercise(c.source, heading)
		}
		if c.isMarkedByHand() {
			a.byHand = append(a.byHand, gradeID(c))
			continue
		}
		if !c.runs() {
			continue
		}
		if err := a.addChecks(c, heading); err != nil {
			return nil, fmt.Errorf("%s: cell %d, counting those of text: %w", path, i+1, err)
		}
	}
	if len(a.checks) == 0 {
		return nil, fmt.Errorf("%s has no check: no call such as exercise.Check, and no cell tagged %q", path, checkTag)
	}
	return a, nil
}

var exerciseHeading = regexp.MustCompile(`(?m)^#+ +Exercise +(\w+(?:\.\w+)*)`)

// lastExercise gives the number in the last heading such as "### Exercise 5.3", or else the one before.
func lastExercise(markdown, before string) string {
	if found := exerciseHeading.FindAllStringSubmatch(markdown, -1); found != nil {
		return found[len(found)-1][1]
	}
	return before
}

// addChecks shares a cell's points among its checks.
func (a *assignment) addChecks(c *notebookCell, heading string) error {
	codes, err := c.checks()
	if err != nil {
		return err
	}
	points, isStated, err := c.points()
	if err != nil {
		return err
	}
	if isStated && len(codes) == 0 {
		return fmt.Errorf("it has points but no check; tag it %q, or remove them: answers can't be marked by hand here", checkTag)
	}
	if isStated {
		points /= float64(len(codes))
	}
	name := cmp.Or(gradeID(c), heading)
	for _, code := range codes {
		a.checks = append(a.checks, &check{name: name, code: code, cell: c, points: points, names: outsideNames(code)})
	}
	return nil
}

// checks gives the code of each check in a master's cell.
func (c *notebookCell) checks() (codes []string, err error) {
	if c.isWholeCheck() {
		if losesVerdict(c.source) {
			return nil, errors.New("a verdict that is printed, stored or made in a function can't be seen, " +
				"so every answer would pass; let the call stand alone as a statement")
		}
		return []string{c.source}, nil
	}
	for _, p := range cutAtChecks(c.source) {
		if usesChecks(p.code) {
			return nil, fmt.Errorf("a check must stand alone as a statement; "+
				"or else tag its cell %q, and all of the cell is the master's", checkTag)
		}
		codes = append(codes, p.checks...)
	}
	return codes, nil
}

func (c *notebookCell) nbgrader() object { return child(child(c.fields, "metadata"), "nbgrader") }

// isWholeCheck reports whether all of the cell is one check, as nbgrader's "autograder tests" are.
func (c *notebookCell) isWholeCheck() bool {
	return c.hasTag(checkTag) || (c.nbgrader()["grade"] == true && c.nbgrader()["solution"] != true)
}

// isMarkedByHand is true for nbgrader's "manually graded" answers and tasks, unless they hold a check.
func (c *notebookCell) isMarkedByHand() bool {
	settings := c.nbgrader()
	isManual := settings["task"] == true || settings["grade"] == true && settings["solution"] == true
	holdsACheck := c.runs() && (c.hasTag(checkTag) || usesChecks(c.source))
	return isManual && !holdsACheck
}

// isLocked reports whether the master's cell is run in place of a student's copy of it.
func (c *notebookCell) isLocked() bool {
	return c.isWholeCheck() || c.hasTag(lockedTag) || c.nbgrader()["locked"] == true
}

// points are 1 unless a tag or nbgrader's metadata says otherwise.
func (c *notebookCell) points() (points float64, isStated bool, err error) {
	stated, isStated := c.nbgrader()["points"].(json.Number)
	isStated = isStated && c.nbgrader()["grade"] == true
	tags, _ := child(c.fields, "metadata")["tags"].([]any)
	for _, tag := range tags {
		text, _ := tag.(string)
		if number, found := strings.CutPrefix(text, pointsTag); found {
			stated, isStated = json.Number(number), true
		}
	}
	if !isStated {
		return 1, false, nil
	}
	points, err = strconv.ParseFloat(string(stated), 64)
	if err != nil || math.IsNaN(points) || math.IsInf(points, 0) || points < 0 {
		return 0, false, fmt.Errorf("%q is no number of points; write a tag such as %s2.5", stated, pointsTag)
	}
	return points, true, nil
}

// nameChecks gives every check a heading of its own among the marks.
func (a *assignment) nameChecks() {
	taken := map[string]bool{}
	for _, heading := range fixedColumns {
		taken[heading] = true
	}
	for i, c := range a.checks {
		if c.name == "" {
			c.name = fmt.Sprint("check ", i+1)
		}
		c.name = unusedName(c.name, taken)
	}
}

// unusedName numbers a name until it is new, whatever its case, and notes it as taken.
func unusedName(name string, taken map[string]bool) string {
	unused := name
	for n := 2; taken[strings.ToLower(unused)]; n++ {
		unused = fmt.Sprintf("%s (%d)", name, n)
	}
	taken[strings.ToLower(unused)] = true
	return unused
}

func (a *assignment) possible() (points float64) {
	for _, c := range a.checks {
		points += c.points
	}
	return points
}
