package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) indexCommand() *cobra.Command {
	var options wordloom.Options
	cmd := &cobra.Command{
		Use:   "index CORPUS... -o INDEX",
		Short: "Make documents searchable",
		Long: `Make a model whose keys are documents: the rows of a table, the lines of a file, or the
files of a folder. search ranks them for a query, and similar, plot and explore take their ids.

It learns its vectors from the documents, unless --with names a model.`,
		Example: `  wordloom index reviews.csv --column review --id id -o reviews.wl
  wordloom index notes/ --with wiki.wl -o notes.wl`,
	}
	flags := bind(cmd, &options)
	flags.flag("output", "the .wl `file` to write")
	flags.flag("with", "a `model` to take word vectors from; the index keeps a copy")
	flags.flag("id", idHelp)
	flags.usual(slices.Concat([]string{"documents"}, fileOptions, []string{"force"})...)
	return a.command(cmd, 1, func(args []string) error {
		if options.Output == "" {
			return usagef("name the index with -o, as in -o docs.wl")
		}
		m, err := wordloom.Index(a.ctx, a.files(args), options)
		if err != nil {
			return err
		}
		result := map[string]any{"documents": m.Len(), "dim": m.Dim(), "output": m.Name}
		return a.report(m.Name, result, "indexed %s documents; try: wordloom search %s 'some words'", comma(m.Len()), shellWord(m.Name))
	})
}
