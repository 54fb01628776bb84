package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"evalnb/kernel/batch"
)

const reportHelp = `Score the systems' files against the gold, and write a report: who is best and from whom it can't
be told apart, the table, the figures, the errors, the warnings and the method.

-o FILE.html gives one page to send, and -o FILE.ipynb a short notebook to go on editing.

Tasks: alignment, classification, collocation, constituency, coref, dependency, extraction, generation,
gramrel, ner, preference, qa, regression, retrieval, scores, temporal, translation.
The task scores reads scores that another tool computed, and takes no gold. Nor does preference,
which gives win rates against --baseline.`

const reportExamples = `  evalnb report retrieval qrels.txt runs/* --measures map,P_10 --baseline bm25 -o report.html
  evalnb report ner gold.conll out/*.conll --title "Our taggers" -o report.ipynb
  evalnb report classification test.csv out/*.csv --read gold:label=target --by genre -o report.html
  evalnb report generation ref.zh out/*.zh --set tokenizer=zh -o report.html
  evalnb report scores logs --cluster passage -o report.html`

func reportCommand() *cobra.Command {
	var (
		report batch.Report
		out    string
	)
	command := &cobra.Command{
		Use:     "report TASK GOLD SYSTEMS...",
		Short:   "Go from files to a finished report",
		Long:    reportHelp,
		Example: reportExamples,
		Args: func(command *cobra.Command, arguments []string) error {
			if len(arguments) == 0 {
				return fmt.Errorf("usage: %s", command.UseLine())
			}
			return nil
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			report.Task, report.Files = arguments[0], arguments[1:]
			ctx, stop := untilFirstStop(command.Context())
			defer stop()
			return report.Write(ctx, out, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&out, "output", "o", "", "write the report to this `file`, .html or .ipynb")
	flags.StringVar(&report.Title, "title", "", "head the report with this `text`")
	flags.StringArrayVar(&report.Measures, "measures", nil, "compute and test the measures in this `list`; the finding rests on the first")
	flags.StringVar(&report.Baseline, "baseline", "", "also test each system against the one with this `name`")
	flags.StringArrayVar(&report.Rename, "rename", nil, "give a system another name, as `old=new`")
	flags.StringArrayVar(&report.Read, "read", nil, "state a column or the layout, as `[whose:]name=value`; whose is gold, systems or a file")
	flags.StringArrayVar(&report.Set, "set", nil, "change how the task scores, as `name=value`")
	flags.StringArrayVar(&report.References, "reference", nil, "add this `file` to the references of generation")
	flags.StringArrayVar(&report.Annotate, "annotate", nil, "take attributes of the items from this `table`")
	flags.StringArrayVar(&report.By, "by", nil, "show the scores in slices by this `attribute`")
	flags.StringArrayVar(&report.Where, "where", nil, "report only on the items with this `attribute=value`")
	flags.StringVar(&report.Cluster, "cluster", "", "treat items that share this `attribute` as one unit in tests")
	return command
}
