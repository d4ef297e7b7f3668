package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) predictCommand() *cobra.Command {
	var (
		labelling wordloom.Labelling
		tables    []string
		options   wordloom.Options
		to        wordloom.Output
	)
	cmd := &cobra.Command{
		Use:   "predict MODEL [TEXT...]",
		Short: "Label texts or a table's rows, by a classifier",
		Long: `Print each text's likeliest label and its probability. MODEL comes from train classifier,
or is a supervised .bin or .ftz file of fastText's.
With no text, it takes each line of standard input as one, or prompts on a terminal.

With --table, or with --column and files for TEXT, it writes a table: id, label and probability.`,
		Example: `  wordloom predict c.wl "slow, and far too long" -n 2 --explain
  wordloom predict c.wl --table reviews.csv --column review -o guesses.csv`,
	}
	flags := bind(cmd, &labelling)
	flags.flag("n", "the most labels to give a text (default 1, or all with --min-probability)")
	flags.flag("min_probability", "give only the labels that are at least this likely, such as 0.5")
	flags.flag("explain", "also list the words that spoke most for each label")
	flags.flag("always", "guess even for a text with no known word")
	bindRows(cmd, rowsHelp, &tables, &options, &to)
	return a.command(cmd, 1, func(args []string) error {
		tables, texts, err := tablesOrTexts(cmd, tables, args[1:], options)
		if err != nil {
			return err
		}
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		if len(tables) > 0 {
			return wordloom.WritePredictions(a.ctx, m, a.files(tables), options, labelling, a.table(to))
		}
		return a.printPredictions(m, texts, labelling)
	})
}

// printPredictions gives a text with no label a line too, so that the others keep their places.
func (a *app) printPredictions(m *wordloom.Model, texts []string, l wordloom.Labelling) error {
	if _, err := m.Predict(a.ctx, "", l); err != nil && !isUnknown(err) { // say it once, not for each line
		return err
	}
	var asked, unknown int
	answer := func(questions []question) ([]result, error) {
		results, err := oneByOne(func(q question) result { return a.predictionResult(m.Predict(a.ctx, q.words[0], l)) })(questions)
		for i := range results {
			if isUnknown(results[i].err) {
				unknown++
				results[i].err = nil
			}
		}
		asked += len(results)
		return results, err
	}
	defer func() {
		if unknown > 0 {
			a.note("%s of %s texts have no known word, and so no label", comma(unknown), comma(asked))
		}
	}()
	if len(texts) == 0 {
		a.answersBlank = !a.typing
		return a.askStdin(wholeLine, answer)
	}
	questions := make([]question, len(texts))
	for i, text := range texts {
		questions[i].words = []string{text}
		if len(texts) > 1 { // each answer names its text, as in a batch
			questions[i].line = i + 1
		}
	}
	return a.askTyped(questions, answer)
}

func (a *app) predictionResult(predictions []wordloom.Prediction, err error) result {
	r := result{err: err}
	switch {
	case len(predictions) == 0 && a.json:
		r.items = []any{map[string]any{"label": nil, "probability": nil}}
	case len(predictions) == 0:
		r.rows = [][]string{{"", ""}}
	}
	for _, p := range predictions {
		if a.json {
			r.items = append(r.items, p)
			continue
		}
		row := []string{p.Label, formatScore(p.Probability)}
		if len(p.Words) > 0 {
			var words []string
			for _, e := range p.Words {
				words = append(words, fmt.Sprintf("%s %+.2f", e.Word, e.Weight))
			}
			row = append(row, strings.Join(words, ", "))
		}
		r.rows = append(r.rows, row)
	}
	return r
}
