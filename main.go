// Evalnb is a Jupyter kernel for Go, with a library for evaluating NLP and retrieval systems.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"evalnb/install"
	"evalnb/internal/version"
	"evalnb/kernel"
	"evalnb/kernel/batch"
)

func main() {
	if err := rootCommand().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "evalnb:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "evalnb",
		Short:             "Go notebooks for evaluating NLP and retrieval systems",
		Version:           version.Number,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.AddCommand(labCommand(), courseCommand(), installCommand(), uninstallCommand())
	root.AddCommand(runCommand(), reportCommand(), gradeCommand(), kernelCommand(), workerCommand())
	for _, command := range root.Commands() {
		if slices.Contains([]string{"lab", "install", "run", "report", "grade"}, command.Name()) {
			command.PersistentPreRunE = func(*cobra.Command, []string) error { return checkCells() }
		}
	}
	return root
}

// checkCells stops a command before it sets up a kernel in which no cell would run.
var checkCells = kernel.Check

// oneArgument answers a wrong number of arguments with the command's usage.
func oneArgument(command *cobra.Command, arguments []string) error {
	if len(arguments) != 1 {
		return fmt.Errorf("usage: %s", command.UseLine())
	}
	return nil
}

func runCommand() *cobra.Command {
	var (
		runner     batch.Runner
		out        string
		parameters []string
	)
	command := &cobra.Command{
		Use:     "run IN.ipynb",
		Short:   "Run a notebook without Jupyter",
		Long:    "Run a notebook without Jupyter, in the notebook's folder. Without -o, print its outputs as text.",
		Example: "  evalnb run report.ipynb -o report.html --hide-code -p qrels=qrels.txt -p depth=100",
		Args:    oneArgument,
		RunE: func(command *cobra.Command, arguments []string) (err error) {
			if runner.Parameters, err = parseParameters(parameters); err != nil {
				return err
			}
			if out == "" {
				runner.Echo = command.OutOrStdout()
			}
			ctx, stop := untilFirstStop(command.Context())
			defer stop()
			return runner.Run(ctx, arguments[0], out)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&out, "output", "o", "", "write the notebook with its outputs to this `file`, .ipynb or .html")
	flags.StringArrayVarP(&parameters, "parameter", "p", nil, "set a variable of the cell tagged \"parameters\", as `name=value`")
	flags.BoolVar(&runner.HideCode, "hide-code", false, "leave the code out of the HTML")
	flags.BoolVar(&runner.PNGOnly, "png-only", false, "store figures as PNG only, without SVG and PDF")
	return command
}

func parseParameters(settings []string) (map[string]string, error) {
	parameters := map[string]string{}
	for _, setting := range settings {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("-p %s: write a parameter as name=value", setting)
		}
		if _, twice := parameters[name]; twice {
			return nil, fmt.Errorf("the parameter %s is given twice; for a list, put commas between the values", name)
		}
		parameters[name] = value
	}
	return parameters, nil
}

func kernelCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "kernel CONNECTION_FILE",
		Short: "Be the kernel; Jupyter starts this",
		// Some clients pass their own arguments on to the kernel.
		Args:               cobra.MinimumNArgs(1),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(command *cobra.Command, arguments []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGTERM)
			defer stop()
			return kernel.Serve(ctx, arguments[0])
		},
	}
}

func workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "worker",
		Hidden: true,
		RunE:   func(*cobra.Command, []string) error { return kernel.Work() },
	}
}

const solutionsUsage = "include the exercises' solutions"

func labCommand() *cobra.Command {
	var lab install.Lab
	command := &cobra.Command{
		Use:   "lab [DIR]",
		Short: "Set everything up and open the tour in JupyterLab",
		Long: "Register the kernel, put the course in DIR (by default evalnb-notebooks in your home folder),\n" +
			"find or set up JupyterLab, and start it. No notebook in DIR is overwritten.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) == 1 {
				lab.Dir = arguments[0]
			}
			ctx, stop := untilStopped(command.Context())
			defer stop()
			return lab.Run(ctx)
		},
	}
	flags := command.Flags()
	flags.IntVar(&lab.Port, "port", 0, "listen on this `port` (default 8888, or the next free one)")
	flags.BoolVar(&lab.NoBrowser, "no-browser", false, "print the address instead of opening a browser")
	flags.BoolVar(&lab.Solutions, "solutions", false, solutionsUsage)
	return command
}

func courseCommand() *cobra.Command {
	var solutions bool
	command := &cobra.Command{
		Use:   "course DIR",
		Short: "Put the course's notebooks in a folder, overwriting none",
		Args:  oneArgument,
		RunE: func(command *cobra.Command, arguments []string) error {
			added, err := install.Course(arguments[0], solutions)
			if err == nil {
				fmt.Fprintf(command.OutOrStdout(), "Notebooks added to %s: %d\n", arguments[0], added)
			}
			return err
		},
	}
	command.Flags().BoolVar(&solutions, "solutions", false, solutionsUsage)
	return command
}

func installCommand() *cobra.Command {
	return kernelspecCommand("install", "Register the kernel with Jupyter", "Installed the kernel in", install.Register)
}

func uninstallCommand() *cobra.Command {
	return kernelspecCommand("uninstall", "Remove the kernel from Jupyter; notebooks stay", "Removed", install.Unregister)
}

func kernelspecCommand(name, summary, done string, change func(prefix string) (dir string, err error)) *cobra.Command {
	var prefix string
	command := &cobra.Command{
		Use:   name,
		Short: summary,
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			dir, err := change(prefix)
			if err == nil {
				fmt.Fprintln(command.OutOrStdout(), done, dir)
			}
			return err
		},
	}
	command.Flags().StringVar(&prefix, "prefix", "", "use `DIR`/share/jupyter/kernels instead of the user's kernels")
	return command
}
