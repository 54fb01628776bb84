package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"evalnb/internal/userpath"
)

// A Report is what "evalnb report" makes of some files: a short notebook that loads and scores
// them and shows the sections of package report, or that notebook's page without the code.
type Report struct {
	Task  string   // a package, such as "retrieval" or "scores"
	Files []string // the gold, if the task has one, and then the systems' files or patterns

	References []string // further gold files, where a task takes several
	Read       []string // fields of the task's Loader and Layout, each as [whose:]name=value
	Set        []string // fields of the task's Scorer, each as name=value
	Measures   []string // lists with commas between the names, the main one first

	Annotate []string // tables of the items' attributes
	Where    []string // the items to keep, each as attribute=value
	By       []string // attributes to slice by
	Cluster  string   // the attribute that joins items that are not independent

	Rename []string // each as old=new

	Title    string
	Baseline string // under its new name, if it was renamed
}

// Write runs the report's notebook and writes it to out, which ends in .html or .ipynb. It prints the
// finding and the warnings. If anything fails, out stays as it was.
func (r Report) Write(ctx context.Context, out string, finding, warnings io.Writer) error {
	if out == "" {
		return errors.New("name the file to write, as in -o report.html or -o report.ipynb")
	}
	plan, err := newReportPlan(r)
	if err != nil {
		return err
	}
	runner := Runner{HideCode: isPage(out), curesAsFlags: true}
	n := &notebook{fields: object{"nbformat": 4, "metadata": object{}}}
	save, err := runner.saver(n, out, out)
	if err != nil {
		return err
	}
	// A notebook runs in its own folder. A page's cells run here, so that messages have the paths as they were typed.
	dir := "."
	if !isPage(out) {
		dir = filepath.Dir(userpath.Expand(out))
	}
	if n.cells, err = plan.cells(dir); err != nil {
		return err
	}
	if asMarkdown(r.Title) != r.Title { // the heading's escapes must not reach a browser's tab
		child(n.fields, "metadata")["title"] = r.Title
	}
	if err := runner.execute(ctx, n, dir, false); err != nil {
		return plan.explain(ctx, n, err, out)
	}
	if err := save(); err != nil {
		return err
	}
	fmt.Fprintln(finding, n.textOf(openingCell))
	if text := n.textOf(warningsCell); text != "" {
		fmt.Fprintln(warnings, text)
	}
	return nil
}

// textOf gives what the cell with that id showed, as text.
func (n *notebook) textOf(id string) string {
	var texts []string
	i := slices.IndexFunc(n.cells, func(c *notebookCell) bool { return c.fields["id"] == id })
	for _, r := range n.cells[i].outputs {
		texts = append(texts, r.Bundle.Data["text/plain"])
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// explain gives the cause of a failure without the cell, which the user has not seen.
func (p *reportPlan) explain(ctx context.Context, n *notebook, err error, out string) error {
	failed, inCell := errors.AsType[cellError](err)
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("interrupted; %s was not written", out)
	case !inCell:
		return err
	}
	message := failed.failure.Message
	i := slices.IndexFunc(n.cells, func(c *notebookCell) bool { return c.count == failed.number })
	isStated := slices.ContainsFunc(p.read, func(s setting) bool { return s.whose == ofSystems })
	if n.cells[i].fields["id"] == loadCell && isStated && len(p.systems) > 1 {
		message += "\n--read systems:… holds for every system's file. For one file alone, put its name in place of systems."
	}
	return errors.New(message)
}
