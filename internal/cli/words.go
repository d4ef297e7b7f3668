package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/tokenize"
)

type wordRow struct {
	Word         string  `json:"word"`
	Count        uint64  `json:"count"`
	Noun         bool    `json:"noun"`
	Cohesion     float64 `json:"cohesion"`
	Backward     float64 `json:"cohesion_backward"`
	LeftEntropy  float64 `json:"left_entropy"`
	RightEntropy float64 `json:"right_entropy"`
	LeftVariety  int     `json:"left_variety"`
	RightVariety int     `json:"right_variety"`
}

var wordOrders = map[string]func(wordRow) float64{
	"count":    func(r wordRow) float64 { return float64(r.Count) },
	"cohesion": func(r wordRow) float64 { return r.Cohesion },
	"entropy":  func(r wordRow) float64 { return r.RightEntropy },
	"variety":  func(r wordRow) float64 { return float64(r.RightVariety) },
}

func (a *app) wordsCommand() *cobra.Command {
	var (
		input       corpusFlags
		n, minCount int
		order       string
		nouns       bool
	)
	cmd := &cobra.Command{
		Use:   "words CORPUS...",
		Short: "List the words and nouns that a corpus shows, with their scores",
		Long: `List the strings that words start with: those of two or more characters, and nouns.
A string with high cohesion and high right entropy is likely a word.

` + corpusHelp,
		Example: "  wordloom words news.txt --nouns -n 50",
	}
	flags := cmd.Flags()
	flags.BoolVar(&nouns, "nouns", false, "list only Korean nouns")
	flags.IntVarP(&n, "count", "n", 0, "how many to list (default all, or 50 on a terminal)")
	flags.StringVar(&order, "sort", "count", "count, cohesion, entropy or variety")
	flags.IntVar(&minCount, "min-count", 0, "leave out strings that start fewer words than this (default 5, or 2 in a tiny corpus)")
	input.registerReading(cmd)
	return a.command(cmd, 1, func(paths []string) error {
		key, known := wordOrders[order]
		if !known {
			return usagef("--sort is %q, but must be count, cohesion, entropy or variety", order)
		}
		if err := cmp.Or(requirePositive(cmd, "count"), input.check(cmd)); err != nil {
			return err
		}
		input.Tokenizer.Kind, input.KeepRare = tokenize.Words, true
		c, _, err := a.loadCorpus(paths, &input)
		if err != nil {
			return err
		}
		defer c.Close()
		rows, err := a.scoreWords(c, minCount, nouns)
		if err != nil {
			return err
		}
		slices.SortStableFunc(rows, func(x, y wordRow) int { return cmp.Compare(key(y), key(x)) })
		if n == 0 && a.showing && !a.json && len(rows) > 50 {
			n = 50
			a.note("showing %d of %s; -n shows more", n, comma(len(rows)))
		}
		return a.printWords(rows[:min(len(rows), cmp.Or(n, len(rows)))])
	})
}

func (a *app) scoreWords(c *corpus.Corpus, minCount int, onlyNouns bool) (rows []wordRow, err error) {
	if minCount == 0 && c.Stats.Tokens < 10_000 {
		minCount = 2
	}
	if err := machine.Need(uint64(2*korean.BytesPerWord*c.Vocab.Len()), "scoring "+comma(c.Vocab.Len())+" distinct words", "give less text"); err != nil {
		return nil, err
	}
	var (
		scores  []korean.WordScore
		lexicon *korean.Lexicon
	)
	parallel.For(0, 2, func(_, task int) {
		if task == 0 {
			scores = korean.Score(c.Vocab, cmp.Or(minCount, corpus.DefaultMinCount))
		} else {
			lexicon, err = korean.Learn(a.ctx, c.Vocab)
		}
	})
	if err != nil {
		return nil, err
	}
	rows = []wordRow{}
	for _, s := range scores {
		f, b := s.Forward, s.Backward
		if noun := lexicon.IsNoun(s.Word); noun || f.Cohesion > 0 && !onlyNouns {
			rows = append(rows, wordRow{s.Word, f.Count, noun, f.Cohesion, b.Cohesion, b.Entropy, f.Entropy, b.Variety, f.Variety})
		}
	}
	return rows, nil
}

func (a *app) printWords(rows []wordRow) error {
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
