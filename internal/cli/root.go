// Package cli is the command line, a file for each command. It is the only code
// that prints or decides an exit status.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train"
)

// Exit statuses.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// app is one run of the program.
type app struct {
	ctx    context.Context
	stdin  io.Reader
	out    *bufio.Writer // reports any error when it is flushed
	stderr io.Writer
	// Which of the three streams are terminals.
	typing, showing, watching bool

	json    bool
	started bool // the command line was accepted
	opened  []*format.File
}

// Main runs the program and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	isTerminal := func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
	a := &app{
		ctx: ctx, stdin: os.Stdin, out: bufio.NewWriterSize(os.Stdout, 1<<16), stderr: os.Stderr,
		typing: isTerminal(os.Stdin), showing: isTerminal(os.Stdout), watching: isTerminal(os.Stderr),
	}
	cmd, err := a.rootCommand().ExecuteC()
	if flushErr := a.out.Flush(); err == nil && flushErr != nil {
		err = fmt.Errorf("cannot write the results: %w", flushErr)
	}
	_, badUsage := errors.AsType[usageError](err)
	_, badOption := errors.AsType[*train.OptionError](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		a.say("wordloom: interrupted")
		return exitInterrupted
	case badUsage || badOption || !a.started:
		for line := range strings.Lines(strings.TrimSpace("wordloom: " + err.Error())) {
			a.say("%s", strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  "))
		}
		a.say("See '%s --help'.", cmd.CommandPath())
		return exitUsage
	default:
		a.say("wordloom: %v", a.withSuggestions(err))
		return exitFailure
	}
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "wordloom",
		Short: "Train, query and test word vectors",
		Example: `  wordloom demo
  wordloom train corpus.txt -o model.wl
  wordloom similar model.wl king woman --minus man
  wordloom explore model.wl`,
		Version:       version() + " (" + simd.Name() + " kernels)",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(withEquivalent)
	root.AddCommand(
		a.demoCommand(), a.trainCommand(), a.infoCommand(),
		a.similarCommand(), a.analogyCommand(), a.similarityCommand(), a.oddCommand(), a.vectorCommand(), a.contextsCommand(), a.sensesCommand(),
		a.compareCommand(), a.evalCommand(), a.perplexityCommand(), a.nextCommand(),
		a.plotCommand(), a.exploreCommand(), a.convertCommand(), a.tokenizeCommand(), a.wordsCommand(),
		a.thesaurusCommand(), a.retrofitCommand(), a.sparkTaskCommand(),
	)
	return root
}

// release is set by the linker.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// command completes a command that takes at least so many arguments. Its first
// line of usage names them.
func (a *app) command(cmd *cobra.Command, least int, run func(args []string) error) *cobra.Command {
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&a.json, "json", false, "print the results as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) < least {
			return usagef("too few arguments; usage: %s", cmd.UseLine())
		}
		a.started = true
		machine.Confine()
		if err := simd.Err(); err != nil {
			return err
		}
		return run(args)
	}
	return cmd
}

// usageError is a fault in the command line, as opposed to one in the data.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// say writes a line for the user, apart from the results.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, display.Printable(fmt.Sprintf(format, args...)))
}

func (a *app) note(format string, args ...any) { a.say("note: "+format, args...) }

func (a *app) noteAll(notes []string) {
	for _, note := range notes {
		a.note("%s", note)
	}
}
