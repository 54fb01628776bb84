package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"evalnb/internal/limit"
	"evalnb/kernel/batch"
)

const gradeHelp = `Run the master notebook's checks on each submission, and write the marks and a page of feedback for each.
A submission is a notebook, or a folder that is searched for notebooks.

This runs the students' code WITH YOUR RIGHTS: it can read, change and delete your files.
Run it as a user who has nothing else, on copies that this user can only read:
  sudo -u grader -i evalnb grade /srv/grading/master.ipynb /srv/grading/handed-in -o marks.csv`

func gradeCommand() *cobra.Command {
	var (
		grader      batch.Grader
		out, memory string
	)
	command := &cobra.Command{
		Use:     "grade MASTER.ipynb SUBMISSIONS...",
		Short:   "Mark students' notebooks with the master's checks",
		Long:    gradeHelp,
		Example: "  evalnb grade solutions/05-significance.ipynb handed-in/ -o marks.csv",
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) < 2 {
				return fmt.Errorf("usage: %s", command.UseLine())
			}
			var isAmount bool
			if grader.Memory, isAmount = limit.Parse(memory); !isAmount {
				return fmt.Errorf("--memory %s: write an amount such as 512MiB or 4GiB", memory)
			}
			if grader.Timeout <= 0 {
				return errors.New("--timeout must be a time above zero, such as 30s")
			}
			grader.Log = command.OutOrStdout()
			ctx, stop := untilFirstStop(command.Context())
			defer stop()
			return grader.Grade(ctx, arguments[0], arguments[1:], out)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&out, "output", "o", "", "write the marks to this `file`, which ends in .csv")
	flags.StringVar(&grader.Feedback, "feedback", "", "write the feedback into this `folder` (default: marks-feedback for marks.csv)")
	flags.DurationVar(&grader.Timeout, "timeout", 30*time.Second, "stop a cell after this `time`, and a submission after three times as long")
	flags.StringVar(&memory, "memory", "2GiB", "let a submission use this `amount` of memory")
	flags.IntVar(&grader.Jobs, "jobs", 0, "run this `number` of submissions at once (default: one for each processor)")
	flags.StringArrayVar(&grader.Data, "data", nil, "copy this `file` or folder into each submission's folder; may be repeated")
	return command
}
