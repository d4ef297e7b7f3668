package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/cmd/wordloom/internal/param"
)

func (a *app) trainCommand() *cobra.Command {
	kinds := wordloom.Kinds()
	cmd := a.kindCommand(kinds[0])
	cmd.Short = "Train word vectors, a classifier, or a recommender"
	cmd.Long = "Train the recommended model, or the kind that is named first. The recommended model\n" +
		"fits its defaults to the corpus, and the summary shows what it chose.\n\n" + corpusHelp
	cmd.Args = cobra.ArbitraryArgs
	for _, kind := range kinds[1:] {
		cmd.AddCommand(a.kindCommand(kind))
	}
	return cmd
}

// kindCommand has a flag for each option of a kind, and for no other.
func (a *app) kindCommand(kind wordloom.Kind) *cobra.Command {
	cmd := &cobra.Command{
		Use:   cmp.Or(kind.Name, "train") + " CORPUS... -o MODEL",
		Short: "Train " + kind.About,
		Long:  "Train " + kind.About + ".\n\n" + corpusHelp,
	}
	if slices.Contains(kind.Options, "label") {
		cmd.Long = "Train " + kind.About + ".\nIt chooses its own settings, and ends with its scores on held-out rows.\n\n" + filesHelp
		cmd.Example = "  wordloom train classifier reviews.csv --column review --label verdict -o c.wl"
	}
	options := wordloom.Options{Kind: kind.Name}
	flags, defaults := bind(cmd, &options), param.Of(&kind.Defaults)
	for _, option := range kind.Options {
		if help := cmp.Or(kindHelp[kind.Name][option], optionHelp[option]); help != "" { // words in memory have no flag
			flags.flag(option, help).DefValue = defaults[option].String()
		}
	}
	if kind.Name == "" {
		flags.flag("label", "train a classifier of this `column`; see train classifier --help")
		flags.usual("label_separator")
	}
	if !slices.Contains(kind.Options, "spark") {
		flags.flag("spark", "").Hidden = true // it is there to be refused with the reason
	}
	return a.command(cmd, 0, func(paths []string) error {
		switch {
		case len(paths) == 0 && options.From == "":
			return usagef("give a corpus; usage: %s", cmd.UseLine())
		case kind.Name == "" && len(paths) > 1 && looksLikeKind(paths[0]):
			return usagef("%q is neither a file nor a kind of model; word2vec is skipgram or cbow, and --help lists all", paths[0])
		case options.Output == "":
			return usagef("name the model's file with -o, such as -o model.wl")
		}
		return a.train(a.files(paths), options)
	})
}

func looksLikeKind(arg string) bool {
	_, err := os.Stat(arg)
	return err != nil && !strings.ContainsAny(arg, `-./\`)
}

func (a *app) train(s wordloom.Source, o wordloom.Options) (err error) {
	if o.Spark != "" && o.SparkProgram == "" {
		if o.SparkProgram, err = os.Executable(); err != nil {
			return err
		}
	}
	m, err := wordloom.Train(a.ctx, s, o)
	if err != nil {
		return err
	}
	a.yieldStdout(o.Output)
	return a.printSummary(m)
}
