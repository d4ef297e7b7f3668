package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) wordsCommand() *cobra.Command {
	var (
		options wordloom.Options
		ranking wordloom.Ranking
	)
	cmd := &cobra.Command{
		Use:   "words CORPUS...",
		Short: "List the words and nouns that a corpus shows, with their scores",
		Long: `List the strings that words start with: those of two or more characters, and nouns.
A string with high cohesion and high right entropy is likely a word.

` + corpusHelp,
		Example: "  wordloom words news.txt --nouns -n 50",
	}
	flags := bind(cmd, &options)
	flags.flag("nouns", "list only Korean nouns")
	bind(cmd, &ranking).flag("n", "how many to list (default all, or 50 on a terminal)")
	bind(cmd, &ranking).flag("sort", "count (the default), cohesion, entropy or variety")
	flags.flag("min_count", "leave out strings that start fewer words than this (default 5, or 2 in a tiny corpus)")
	flags.usual(slices.Concat(fileOptions, resourceOptions)...)
	return a.command(cmd, 1, func(paths []string) error {
		words, err := wordloom.Words(a.ctx, a.files(paths), options, ranking)
		if err != nil {
			return err
		}
		const screenful = 50
		if ranking.N == 0 && a.showing && !a.json && len(words) > screenful {
			a.note("showing %d of %s; -n shows more", screenful, comma(len(words)))
			words = words[:screenful]
		}
		return a.printWords(words)
	})
}

func (a *app) printWords(rows []wordloom.WordScore) error {
	if a.json {
		return a.printJSON(rows)
	}
	table := [][]string{{"word", "count", "noun", "cohesion", "cohesion_backward", "left_entropy", "right_entropy", "left_variety", "right_variety"}}
	score := func(x float64) string { return strconv.FormatFloat(x, 'f', 6, 64) }
	for _, r := range rows {
		table = append(table, []string{
			r.Word, strconv.FormatUint(r.Count, 10), fmt.Sprint(r.Noun), score(r.Cohesion), score(r.Backward),
			score(r.LeftEntropy), score(r.RightEntropy), strconv.Itoa(r.LeftVariety), strconv.Itoa(r.RightVariety),
		})
	}
	a.printRows(table)
	return nil
}
