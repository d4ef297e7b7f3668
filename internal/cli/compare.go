package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
)

func (a *app) compareCommand() *cobra.Command {
	var (
		words        []string
		n, top, show int
	)
	cmd := &cobra.Command{
		Use:   "compare MODEL... [--word WORD]",
		Short: "Show models' neighbours side by side, or where two differ most",
		Long: `With --word, show that word's neighbours in each model, side by side.

Without it, list the words whose neighbours differ most between two models.`,
		Example: "  wordloom compare a.wl b.wl c.bin --word bank\n  wordloom compare 1990s.wl 2020s.wl",
	}
	cmd.Flags().StringArrayVar(&words, "word", nil, "a word to compare on; can be repeated")
	cmd.Flags().IntVarP(&n, "count", "n", 10, "how many neighbours to compare")
	cmd.Flags().IntVar(&top, "top", 0, "use only the `N` most frequent words (default all, or 10000 without --word)")
	cmd.Flags().IntVar(&show, "show", 20, "how many of the most different words to list")
	return a.command(cmd, 1, func(args []string) error {
		if err := requirePositive(cmd, "count", "top", "show"); err != nil {
			return err
		}
		if len(words) == 0 && len(args) != 2 {
			return usagef("give a --word, or exactly two models to find where they differ")
		}
		if err := rejectFlags(cmd, "with --word", "show"); err != nil && len(words) > 0 {
			return err
		}
		models, names, err := a.openAll(args)
		if err != nil {
			return err
		}
		if len(words) > 0 {
			return a.sideBySide(models, names, words, embedding.Search{N: n, Top: top})
		}
		differences, err := eval.Differences(a.ctx, models[0], models[1], cmp.Or(top, 10000), n)
		if err != nil {
			return err
		}
		return a.printDifferences(differences, names, show)
	})
}

func (a *app) sideBySide(models []*embedding.Model, names, words []string, s embedding.Search) error {
	type column struct {
		Word      string `json:"word"`
		Model     string `json:"model"`
		Known     bool   `json:"known"`
		Neighbors []any  `json:"neighbors"`
	}
	var (
		columns []column
		rows    [][]string
	)
	for _, word := range words {
		table := [][]string{append([]string{word}, names...)}
		unknown := 0
		for k, m := range models {
			answer, err := m.Similar(embedding.Like(word), s)
			cells := []string{"(not in the model)"}
			if _, ok := errors.AsType[*embedding.UnknownWordError](err); ok {
				if unknown++; unknown == len(models) {
					return err
				}
			} else if cells = nil; err != nil {
				return fmt.Errorf("%s: %w", names[k], err)
			}
			a.noteTerms(names[k]+": ", answer.Terms...)
			for _, n := range answer.Neighbors {
				cells = append(cells, fmt.Sprintf("%.2f %s", n.Score, n.Word))
			}
			for i, cell := range cells {
				if i+1 == len(table) {
					table = append(table, append([]string{fmt.Sprint(i + 1)}, make([]string, len(models))...))
				}
				table[i+1][k+1] = cell
			}
			columns = append(columns, column{word, names[k], err == nil, append([]any{}, a.neighborsResult(answer, "").items...)})
		}
		rows = append(append(rows, table...), nil)
	}
	if a.json {
		return a.printJSON(columns)
	}
	a.printTable(rows[:len(rows)-1])
	return nil
}

func (a *app) printDifferences(all []eval.Difference, names []string, show int) error {
	shown := all[:min(show, len(all))]
	if a.json {
		return a.printJSON(shown)
	}
	rows := [][]string{{"word", "overlap", names[0], names[1]}}
	for _, d := range shown {
		row := []string{d.Word, fmt.Sprintf("%.0f%%", 100*d.Overlap)}
		for _, neighbors := range d.Neighbors {
			row = append(row, strings.Join(neighbors[:min(4, len(neighbors))], ", "))
		}
		rows = append(rows, row)
	}
	a.printTable(rows)
	mean := 0.0
	for _, d := range all {
		mean += d.Overlap / float64(len(all))
	}
	a.printf("\nMean overlap over %s shared words: %.0f%%\n", comma(len(all)), 100*mean)
	return nil
}
