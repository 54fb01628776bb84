package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"evalnb/internal/atomicfile"
	"evalnb/internal/userpath"
	"evalnb/kernel/internal/memory"
)

// A Grader holds the settings for marking students' notebooks.
// It runs their code with this program's rights.
type Grader struct {
	// Timeout stops a cell, and the next one goes on. A submission is stopped
	// after three times as long. It is 30 seconds unless set.
	Timeout time.Duration
	Memory  int64 // the bytes that a submission may use; 2 GiB unless set
	Jobs    int   // the submissions that run at once; one for each processor unless set
	// Data are files and folders to copy into each submission's folder,
	// beside those that the master's code names.
	Data     []string
	Feedback string    // the folder for the students' pages; marks-feedback for marks.csv unless set
	Log      io.Writer // if not nil, gets each submission's total as it is known
}

const leastMemory = 128 << 20

// Grade runs the checks of the notebook at master on each submission: a notebook, a pattern, or
// a folder of notebooks. It writes the marks to out, which ends in .csv; if out is empty, it only logs them.
// A submission that fails gets its reason among the marks, and is no error.
func (g Grader) Grade(ctx context.Context, master string, submissions []string, out string) error {
	g, err := g.withDefaults(out)
	if err != nil {
		return err
	}
	if err := checkMarksFile(out); err != nil {
		return err
	}
	a, err := readAssignment(userpath.Expand(master))
	if err != nil {
		return err
	}
	class, err := findSubmissions(submissions, a.path)
	if err != nil {
		return err
	}
	if others := passedOver(submissions, class, a.path); others != nil {
		fmt.Fprintf(g.Log, "Warning: these get no marks, since no notebook was found in them: %q\n", others)
	}
	if a.files, err = a.supportingFiles(g.Data, class); err != nil {
		return err
	}
	if err := g.tryMaster(ctx, a); err != nil {
		return cmp.Or(interruption(ctx), err)
	}
	if err := makeFeedbackFolder(g.Feedback, class); err != nil {
		return err
	}
	if err := g.markAll(ctx, a, class); err != nil {
		return err
	}
	return g.write(a, class, out)
}

func (g Grader) withDefaults(out string) (Grader, error) {
	g.Timeout = cmp.Or(g.Timeout, 30*time.Second)
	g.Memory = cmp.Or(g.Memory, 2<<30)
	g.Jobs = cmp.Or(g.Jobs, runtime.GOMAXPROCS(0))
	if g.Log == nil {
		g.Log = io.Discard
	}
	if g.Feedback == "" && out != "" {
		g.Feedback = strings.TrimSuffix(out, filepath.Ext(out)) + "-feedback"
	}
	g.Feedback = userpath.Expand(g.Feedback)
	switch {
	case g.Timeout < 0 || g.Jobs < 0:
		return g, errors.New("the timeout and the number of jobs can't be negative")
	case g.Memory < leastMemory:
		return g, fmt.Errorf("a submission needs at least %s of memory; write a unit, as in 2GiB", memory.Amount(leastMemory))
	}
	return g, nil
}

// checkMarksFile refuses a destination before any time is spent on the submissions.
func checkMarksFile(out string) error {
	if out == "" {
		return nil
	}
	if !strings.EqualFold(filepath.Ext(out), ".csv") {
		return fmt.Errorf("cannot write the marks to %s: end it in .csv", out)
	}
	return checkDestination(userpath.Expand(out))
}

func interruption(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return errors.New("interrupted; no marks were written")
}

// markAll fills in each submission's marks. It fails only for a cause that is not a student's.
func (g Grader) markAll(ctx context.Context, a *assignment, class []*submission) error {
	var (
		running  sync.WaitGroup
		logging  sync.Mutex
		places   = make(chan struct{}, g.Jobs)
		failures = make([]error, len(class))
	)
	for i, s := range class {
		places <- struct{}{}
		running.Go(func() {
			defer func() { <-places }()
			if failures[i] = g.mark(ctx, a, s); failures[i] != nil || ctx.Err() != nil {
				return
			}
			logging.Lock()
			defer logging.Unlock()
			fmt.Fprintln(g.Log, s.summary(a))
		})
	}
	running.Wait()
	return cmp.Or(interruption(ctx), cmp.Or(failures...))
}

func (g Grader) write(a *assignment, class []*submission, out string) error {
	if out != "" {
		if err := atomicfile.SaveBytes(out, []byte(a.marksTable(class).CSV())); err != nil {
			return err
		}
		fmt.Fprintln(g.Log, "Marks:", out)
	}
	if g.Feedback == "" {
		return nil
	}
	title := a.title()
	for _, s := range class {
		if err := atomicfile.Write(s.feedbackPath(g.Feedback), 0o644, s.feedback(a, title)); err != nil {
			return err
		}
	}
	fmt.Fprintln(g.Log, "Feedback:", g.Feedback)
	return nil
}
