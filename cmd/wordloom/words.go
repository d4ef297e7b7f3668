package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/records"
)

// How many words a terminal shows unless -n says otherwise: in all, and of each group.
const (
	shownWords        = 50
	shownWordsOfGroup = 10
)

func (a *app) wordsCommand() *cobra.Command {
	var (
		options wordloom.Options
		ranking wordloom.Ranking
	)
	cmd := &cobra.Command{
		Use:   "words CORPUS...",
		Short: "List a corpus's words, its nouns, or the words typical of each group",
		Long: `List the strings that words start with. One with high cohesion and high right entropy is likely a word.
--nouns lists the Korean nouns that the tokenizer finds, by their counts.
--by lists the words that each group of a table's rows uses more than the others, in any language.

` + corpusHelp,
		Example: "  wordloom words news.txt --nouns -n 50\n  wordloom words reviews.csv --column review --by rating -n 10",
	}
	rankingFlags := bind(cmd, &ranking)
	rankingFlags.flag("by", "list the words typical of each value in this `column`")
	rankingFlags.flag("n", "how many to list, with --by for each group (default all, or a screenful on a terminal)")
	rankingFlags.flag("sort", "count (the default), cohesion, entropy or variety")
	flags := bind(cmd, &options)
	flags.flag("min_count", "leave out what occurs less often than this (default 5, or 2 in a tiny corpus)")
	flags.usual(slices.Concat(tokenizerOptions, fileOptions, resourceOptions)...)
	return a.command(cmd, 1, func(paths []string) error {
		cutToScreen := ranking.N == 0 && a.showing && !a.json
		if cutToScreen && ranking.By != "" {
			ranking.N = shownWordsOfGroup
		}
		words, err := wordloom.Words(a.ctx, a.files(paths), options, ranking)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.printJSON(words)
		case ranking.By != "":
			if cutToScreen {
				a.note("showing up to %d of each group; -n shows more", shownWordsOfGroup)
			}
			a.printTypicalWords(words)
		case cutToScreen && len(words) > shownWords:
			a.note("showing %d of %s; -n shows more", shownWords, comma(len(words)))
			a.printWordScores(words[:shownWords])
		default:
			a.printWordScores(words)
		}
		return nil
	})
}

func (a *app) printTypicalWords(words []wordloom.WordScore) {
	groups := records.Cells{Separator: '\t'}
	table := [][]string{{"group", "word", "count", "score"}}
	for _, w := range words {
		group := w.Group
		if !a.showing {
			group = strings.TrimSuffix(string(groups.Append(nil, group)), "\t")
		}
		table = append(table, []string{group, w.Word, strconv.FormatUint(w.Count, 10), strconv.FormatFloat(w.Score, 'f', 3, 64)})
	}
	a.printRows(table)
	if note := groups.Note("groups", "--json"); note != "" {
		a.note("%s", note)
	}
}

func (a *app) printWordScores(words []wordloom.WordScore) {
	table := [][]string{{"word", "count", "noun", "cohesion", "cohesion_backward", "left_entropy", "right_entropy", "left_variety", "right_variety"}}
	score := func(x float64) string { return strconv.FormatFloat(x, 'f', 6, 64) }
	for _, w := range words {
		table = append(table, []string{
			w.Word, strconv.FormatUint(w.Count, 10), strconv.FormatBool(w.Noun), score(w.Cohesion), score(w.Backward),
			score(w.LeftEntropy), score(w.RightEntropy), strconv.Itoa(w.LeftVariety), strconv.Itoa(w.RightVariety),
		})
	}
	a.printRows(table)
}
