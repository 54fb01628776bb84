package batch

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/internal/atomicfile"
)

// fixedColumns are the headings of the marks, besides the checks' names.
var fixedColumns = []string{"student", "total", "possible", "status", "problem", "file"}

// points writes a mark, without the noise of adding thirds.
func points(value float64) string {
	return strconv.FormatFloat(math.Round(value*1e6)/1e6, 'f', -1, 64)
}

func (s *submission) outcomeOf(c *check) (outcome, bool) {
	i := slices.IndexFunc(s.outcomes, func(o outcome) bool { return o.check == c })
	if i < 0 {
		return outcome{}, false
	}
	return s.outcomes[i], true
}

func (s *submission) earned(c *check) float64 {
	if o, ran := s.outcomeOf(c); ran && o.earns() {
		return c.points
	}
	return 0
}

func (s *submission) total(a *assignment) (total float64) {
	for _, c := range a.checks {
		total += s.earned(c)
	}
	return total
}

// status gives the gravest thing that went wrong in a word, and its reason. A wrong answer is no such thing.
func (s *submission) status() (word, reason string) {
	if s.unreadable != "" {
		return "unreadable", s.unreadable
	}
	for _, word := range []string{"timeout", "out of memory", "crash"} {
		for _, o := range s.outcomes {
			if o.limitReached() == word {
				return word, o.problem()
			}
		}
	}
	for _, o := range s.outcomes {
		if o.isMisplaced {
			return "misplaced", o.place() + ": " + misplaced
		}
	}
	for _, o := range s.outcomes {
		if o.failure != nil && !o.mayFail {
			return "error", o.problem()
		}
	}
	return "ok", ""
}

const misplaced = "it passes only after later cells have run; an answer must come before its check"

// limitReached gives the status of a step that was stopped or died, and "" for any other.
func (o outcome) limitReached() string {
	if o.failure == nil {
		return ""
	}
	statuses := map[string]string{
		timedOut: "timeout", notReached: "timeout", "OutOfMemory": "out of memory", "Crash": "crash",
	}
	return statuses[o.failure.Name]
}

func (o outcome) place() string {
	switch {
	case o.check != nil:
		return strings.TrimSpace("the check " + o.check.name)
	case o.origin != "":
		return o.origin
	}
	return fmt.Sprint("cell ", o.number)
}

// problem says in one line where a step failed, and why.
func (o outcome) problem() string {
	reason := strings.Join(strings.Fields(shortened(o.failure.Message, 300)), " ")
	if rest, found := strings.CutPrefix(reason, cmp.Or(o.origin, o.place())+", line"); found {
		return o.place() + ", line" + rest
	}
	return o.place() + ": " + reason
}

// shortened bounds text that a student's code may have made.
func shortened(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// summary is a line for the terminal. Names and messages are quoted if they hold control characters.
func (s *submission) summary(a *assignment) string {
	line := fmt.Sprintf("%s: %s of %s", s.student, points(s.total(a)), points(a.possible()))
	if _, reason := s.status(); reason != "" {
		line += " (" + reason + ")"
	}
	if strings.ContainsFunc(line, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(line)
	}
	return line
}

func (a *assignment) marksTable(class []*submission) *evallib.Table {
	const beforeChecks = 3
	var names []string
	for _, c := range a.checks {
		names = append(names, c.name)
	}
	t := evallib.NewTable("", slices.Insert(slices.Clone(fixedColumns), beforeChecks, names...)...)
	for _, s := range class {
		row := []any{s.student, points(s.total(a)), points(a.possible())}
		for _, c := range a.checks {
			row = append(row, points(s.earned(c)))
		}
		word, reason := s.status()
		t.Add(append(row, word, reason, s.path)...)
	}
	return t
}

// makeFeedbackFolder refuses a page that can't be written before any time is spent on the submissions.
func makeFeedbackFolder(dir string, class []*submission) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, s := range class {
		if err := atomicfile.Check(s.feedbackPath(dir)); err != nil {
			return err
		}
	}
	return nil
}

func (s *submission) feedbackPath(dir string) string { return filepath.Join(dir, s.page) }

// feedback writes a student's page. It holds nothing of the master's code, and all of the student's as text.
func (s *submission) feedback(a *assignment, title string) func(io.Writer) error {
	const mostErrors, longest = 20, 10_000
	p := &page{}
	fmt.Fprintf(p, "<div class=\"prose\"><h1>%s</h1>\n<p>%s: <b>%s of %s</b> points.</p></div>\n",
		html.EscapeString(title), html.EscapeString(s.student), points(s.total(a)), points(a.possible()))
	if s.unreadable != "" {
		p.pre("error", html.EscapeString(strings.Replace(s.unreadable, s.path, filepath.Base(s.path), 1)))
	}
	for _, c := range a.checks {
		o, ran := s.outcomeOf(c)
		fmt.Fprintf(p, "<div class=\"prose\"><h3>%s: %s of %s</h3>\n", html.EscapeString(c.name), points(s.earned(c)), points(c.points))
		for _, message := range o.messages(ran) {
			fmt.Fprintf(p, "<p>%s</p>\n", html.EscapeString(shortened(message, longest)))
		}
		p.WriteString("</div>\n")
	}
	errors := slices.DeleteFunc(slices.Clone(s.outcomes), func(o outcome) bool { return o.check != nil || o.mayFail })
	if len(errors) > 0 {
		p.WriteString("<div class=\"prose\"><h2>Cells that failed</h2>\n<p>Cells are counted from the top, as Restart and Run All counts them.</p></div>\n")
	}
	for _, o := range errors[:min(len(errors), mostErrors)] {
		fmt.Fprintf(p, "<div class=\"prose\"><h3>In %s</h3></div>\n", o.place())
		p.pre("error", html.EscapeString(shortened(o.report(), longest)))
	}
	return func(w io.Writer) error { return p.write(w, title) }
}

// title is the master's, from its first cell of text.
func (a *assignment) title() string {
	opening := &page{}
	if i := slices.IndexFunc(a.notebook.cells, func(c *notebookCell) bool { return c.kind == "markdown" }); i >= 0 {
		opening.markdown(a.notebook.cells[i].source, nil)
	}
	return a.notebook.title(a.path, opening.String())
}

// messages says why a check did or didn't earn its points.
func (o outcome) messages(ran bool) (messages []string) {
	const mostVerdicts = 20
	if !ran {
		return []string{"Not run."}
	}
	for _, verdict := range o.Verdicts[:min(len(o.Verdicts), mostVerdicts)] {
		messages = append(messages, verdict.Message)
	}
	switch {
	case o.isMisplaced:
		return append(messages, "No points: "+misplaced+".")
	case o.failure != nil:
		return append(messages, "The check failed: "+o.failure.Message)
	case len(o.Verdicts) < o.check.verdicts:
		return append(messages, "The check ended early.")
	case messages == nil:
		return []string{"Correct."}
	}
	return messages
}

// report is a failed step's error, with the lines of code if they are the student's.
func (o outcome) report() string {
	if o.origin != "" {
		return o.failure.Message
	}
	return strings.Join(o.failure.Traceback, "\n")
}
