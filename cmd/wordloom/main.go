// Command wordloom turns text and logs into vectors, and puts them to use. It only
// parses and prints, with a file for each command: the work is done by package wordloom.
package main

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

	"github.com/wordloom/wordloom"
	_ "github.com/wordloom/wordloom/cmd/wordloom/internal/headroom" // a faster start
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/simd"
	_ "github.com/wordloom/wordloom/text/tokenize/dictionary" // the tokenizers that need one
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
	root   *cobra.Command
	stdin  io.Reader
	out    *bufio.Writer // reports any error when it is flushed
	stderr io.Writer
	// Which of the three streams are terminals.
	typing, showing, watching bool

	json         bool
	answersBlank bool // a blank line of a batch is a query too
	started      bool // the command line was accepted
	// saidApproximate keeps a batch from saying so for each line.
	saidApproximate bool
}

func main() { os.Exit(run()) }

func run() (status int) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	isTerminal := func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
	a := &app{
		stdin: os.Stdin, out: bufio.NewWriterSize(os.Stdout, 1<<16), stderr: os.Stderr,
		typing: isTerminal(os.Stdin), showing: isTerminal(os.Stdout), watching: isTerminal(os.Stderr),
	}
	monitor := &monitor{app: a}
	a.ctx = wordloom.WithMonitor(ctx, wordloom.Monitor{Note: monitor.note, Progress: monitor.report})
	a.root = a.rootCommand()
	cmd, err := a.root.ExecuteC()
	if flushErr := a.out.Flush(); err == nil && flushErr != nil {
		err = fmt.Errorf("cannot write the results: %w", flushErr)
	}
	return a.conclude(cmd, err)
}

// conclude reports a command's error, and returns its exit status.
func (a *app) conclude(cmd *cobra.Command, err error) int {
	_, badUsage := errors.AsType[usageError](err)
	_, badOption := errors.AsType[*wordloom.OptionError](err)
	switch {
	case err == nil:
		return 0
	case a.ctx.Err() != nil:
		a.say("wordloom: interrupted")
		return exitInterrupted
	case badUsage || badOption || !a.started:
		for line := range strings.Lines(strings.TrimSpace("wordloom: " + err.Error())) {
			a.say("%s", strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  "))
		}
		a.say("See '%s --help'.", cmd.CommandPath())
		return exitUsage
	default:
		a.say("wordloom: %v", withSuggestions(err))
		return exitFailure
	}
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "wordloom",
		Short: "Turn text and logs into vectors: find related words, search, classify and recommend",
		Example: `  wordloom demo
  wordloom train corpus.txt -o model.wl
  wordloom similar model.wl king woman --minus man
  wordloom index notes.zip -o notes.wl
  wordloom search notes.wl "a question"
  wordloom train reviews.csv --column review --label verdict -o c.wl
  wordloom train clicks.csv --column item --group-by user --order-by time -o items.wl`,
		Version:       version() + " (" + simd.Name() + " kernels)",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.SetHelpFunc(withPlainSwitches(root.HelpFunc()))
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Make vectors", a.demoCommand(), a.trainCommand(), a.retrofitCommand(), a.alignCommand())
	group("Ask them", a.similarCommand(), a.analogyCommand(), a.similarityCommand(), a.oddCommand(), a.axisCommand(), a.vectorCommand(),
		a.sensesCommand(), a.contextsCommand(), a.nextCommand(), a.recommendCommand())
	group("Find and label texts", a.indexCommand(), a.searchCommand(), a.predictCommand())
	group("Test them", a.infoCommand(), a.evalCommand(), a.compareCommand(), a.biasCommand(), a.perplexityCommand())
	group("See and ship them", a.plotCommand(), a.exploreCommand(), a.serveCommand(), a.convertCommand())
	group("Look at text and words", a.tokenizeCommand(), a.wordsCommand(), a.thesaurusCommand())
	root.AddCommand(a.sparkTaskCommand(), a.serviceCommand())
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
