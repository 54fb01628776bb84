// Package batch runs a notebook file without Jupyter, and writes it with its
// outputs as a notebook or as a web page.
//
// Cells run in a child process, as they do in the kernel: see kernel.Work.
package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"evalnb/internal/atomicfile"
	"evalnb/internal/userpath"
	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
	"evalnb/kernel/internal/worker"
)

// A Runner holds the settings for running notebooks.
type Runner struct {
	// Parameters replace the values of variables in the cell tagged "parameters".
	// Each is read as a value of its variable's type, never as code.
	Parameters map[string]string
	PNGOnly    bool      // store a figure as PNG, without its SVG and PDF
	HideCode   bool      // leave the code out of a web page
	Echo       io.Writer // if not nil, gets the text of each output as it comes

	curesAsFlags bool // see wording.CuresAsFlags
}

// Run runs the notebook at in, in its own folder, and writes it to out, which
// ends in .ipynb or .html; if out is empty, it writes no file. When a cell fails
// or ctx ends, the outputs so far are written and the error says what happened.
func (r Runner) Run(ctx context.Context, in, out string) error {
	in = userpath.Expand(in)
	n, err := readNotebook(in)
	if err != nil {
		return err
	}
	save, err := r.saver(n, in, out)
	if err != nil {
		return err
	}
	if err := n.checkParameters(r.Parameters); err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	err = r.execute(ctx, n, filepath.Dir(in), isPage(out))
	if err == nil {
		return save()
	}
	failed := fmt.Errorf("%s: %w", in, err)
	if _, inCell := errors.AsType[cellError](err); !inCell {
		return failed
	}
	return errors.Join(failed, save())
}

// saver checks the destination before any time is spent on the cells.
func (r Runner) saver(n *notebook, in, out string) (func() error, error) {
	var write func(io.Writer) error
	extension := strings.ToLower(filepath.Ext(out))
	switch {
	case isPage(out):
		write = func(w io.Writer) error { return n.writeHTML(w, in, r.HideCode) }
	case r.HideCode:
		return nil, errors.New("code can be hidden only in an output that ends in .html")
	case out == "":
		return func() error { return nil }, nil
	case extension == ".ipynb":
		write = n.writeJSON
	default:
		return nil, fmt.Errorf("cannot tell a format from %s: end it in .ipynb or .html", out)
	}
	out = userpath.Expand(out)
	if err := checkDestination(out); err != nil {
		return nil, err
	}
	return func() error { return atomicfile.Write(out, 0o644, write) }, nil
}

func checkDestination(out string) error {
	if info, err := os.Stat(filepath.Dir(out)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", out, filepath.Dir(out))
	}
	return atomicfile.Check(out)
}

func isPage(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".html" || extension == ".htm"
}

type cellError struct {
	number  int
	failure *cell.Error // nil for an interrupt between cells
}

func (e cellError) Error() string {
	if e.failure == nil {
		return fmt.Sprintf("interrupted before cell %d", e.number)
	}
	return fmt.Sprintf("stopped in cell %d:\n%s", e.number, strings.Join(e.failure.Traceback, "\n"))
}

func (r Runner) execute(ctx context.Context, n *notebook, dir string, forPage bool) error {
	w, err := worker.Start(dir)
	if err != nil {
		return err
	}
	defer w.Close()
	outputs := &recorder{pngOnly: r.PNGOnly, echo: r.Echo, displays: map[string]*notebookCell{}}
	if len(r.Parameters) > 0 {
		n.dropInjected()
	}
	count := 0
	for i := 0; i < len(n.cells); i++ { // parameters add a cell on the way
		c := n.cells[i]
		if !c.runs() {
			continue
		}
		if count++; ctx.Err() != nil {
			return cellError{number: count}
		}
		c.count = count
		code := c.source
		if _, asksForHelp := worker.HelpQuery(code); asksForHelp {
			code = "" // Jupyter's pager is no part of a notebook
		}
		failure := w.Run(ctx, worker.Cell{
			Code: code, Number: count, CuresAsFlags: r.curesAsFlags,
			Output: func(o output.Output) { outputs.record(c, o) },
		})
		if forPage {
			c.drawExplorers(ctx, w, outputs, dir)
		}
		if failure == nil && ctx.Err() != nil && len(outputs.panels(c)) > 0 {
			failure = cell.NewError("Interrupted", "interrupted while its controls' frames were drawn")
		}
		if failure != nil {
			outputs.fail(c, failure)
			if !c.hasTag("raises-exception") || ctx.Err() != nil {
				return cellError{count, failure}
			}
			outputs.printFailure(failure)
		}
		if len(r.Parameters) > 0 && c == n.lastParametersCell() {
			if err := n.inject(i+1, r.Parameters, w.Names(ctx)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *notebookCell) runs() bool {
	return c.kind == "code" && strings.TrimSpace(c.source) != "" && !c.keepsOutputs()
}
