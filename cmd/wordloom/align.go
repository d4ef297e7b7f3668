package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) alignCommand() *cobra.Command {
	var (
		alignment wordloom.Alignment
		to        wordloom.Output
	)
	cmd := &cobra.Command{
		Use:   "align A B -o OUT",
		Short: "Turn one model into another's space",
		Long: `Write A, turned into B's space by the words that they share or by a dictionary, and
say how well words match that the map has not seen. Then look words up with similar --in.`,
		Example: `  wordloom align today.wl yesterday.wl -o aligned.wl
  wordloom align ko.wl en.wl --pairs ko-en.csv -o ko-en.wl
  wordloom similar ko-en.wl 바다 --in en.wl`,
		Args: cobra.MaximumNArgs(2),
	}
	bind(cmd, &to).flag("output", "the new model's `file`")
	flags := bind(cmd, &alignment)
	flags.flag("pairs", "a `file` with a word of A and its counterpart in B on each line (default the shared words)")
	flags.flag("test", "measure the match on the pairs in this `file` (default a tenth of the words)")
	flags.flag("method", "procrustes, a rotation, which keeps A's own cosines, or refined (default procrustes, but refined with --pairs)")
	flags.flag("column", "the `name` or number of the column of A's words; repeat it for B's")
	flags.usual("header", "separator", "sheet", "encoding")
	bind(cmd, &to).usual("to", "escape", "force")
	return a.command(cmd, 2, func(args []string) error {
		if to.Path == "" {
			return usagef("name the new model's file with -o")
		}
		models, err := a.openAll(args)
		if err != nil {
			return err
		}
		aligned, match, err := wordloom.Align(a.ctx, models[0], models[1], alignment)
		if err != nil {
			return err
		}
		if _, err := wordloom.Convert(a.ctx, aligned, wordloom.Conversion{}, to); err != nil {
			return err
		}
		result := struct {
			Model string `json:"model"`
			wordloom.Aligned
		}{to.Path, match}
		return a.report(to.Path, result, "aligned by %s pairs, and wrote %s; %s", comma(match.Pairs), to.Path, matchText(match))
	})
}

func matchText(m wordloom.Aligned) string {
	if m.HeldOut == 0 {
		return "the pairs are too few to hold any out"
	}
	return fmt.Sprintf("of %s held-out words, %.1f%% find their counterpart first, and %.1f%% among ten", comma(m.HeldOut), 100**m.Precision, 100**m.Precision10)
}

// searchIn returns the search of a model, or from it into the model at a path.
func (a *app) searchIn(m *wordloom.Model, path string) (batchSearch, error) {
	if path == "" {
		return m.SimilarBatch, nil
	}
	other, err := a.open(path)
	return func(ctx context.Context, queries []wordloom.Query) ([]wordloom.Answer, error) {
		return m.SimilarIn(ctx, other, queries...)
	}, err
}
