package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) compareCommand() *cobra.Command {
	var (
		comparison wordloom.Comparison
		show       int
	)
	cmd := &cobra.Command{
		Use:   "compare MODEL... [--word WORD]",
		Short: "Show models' neighbours side by side, or where two differ most",
		Long: `With --word, show that word's neighbours in each model, side by side.

Without it, list the words whose neighbours differ most between two models.`,
		Example: "  wordloom compare a.wl b.wl c.bin --word bank\n  wordloom compare 1990s.wl 2020s.wl",
	}
	flags := bind(cmd, &comparison)
	flags.flag("word", "a word to compare on; can be repeated")
	flags.flag("n", "how many neighbours to compare (default 10)")
	flags.flag("top", "use only the `N` most frequent words (default all, or 10000 without --word)")
	cmd.Flags().IntVar(&show, "show", 20, "how many of the most different words to list")
	return a.command(cmd, 1, func(args []string) error {
		byWord := len(comparison.Word) > 0
		switch {
		case show < 1:
			return usagef("--show is %d, but must be above 0", show)
		case byWord && cmd.Flags().Changed("show"):
			return usagef("--show has no effect with --word")
		case !byWord && len(args) != 2:
			return usagef("give a --word, or exactly two models to find where they differ")
		}
		models, err := a.openAll(args)
		if err != nil {
			return err
		}
		if byWord {
			return a.sideBySide(comparison, models)
		}
		differences, err := wordloom.Differences(a.ctx, comparison, models[0], models[1])
		if err != nil {
			return err
		}
		return a.printDifferences(differences, models, show)
	})
}

func (a *app) sideBySide(c wordloom.Comparison, models []*wordloom.Model) error {
	columns, err := wordloom.Compare(a.ctx, c, models...)
	if err != nil {
		return err
	}
	for _, column := range columns {
		for _, note := range a.ranked(column.Neighbors, nil).Notes() {
			a.note("%s: %s", column.Model, note)
		}
	}
	if a.json {
		return a.printJSON(columns)
	}
	var rows [][]string
	for ofWord := range slices.Chunk(columns, len(models)) {
		rows = append(rows, neighborhoodRows(ofWord)...)
		rows = append(rows, nil)
	}
	a.printTable(rows[:len(rows)-1])
	return nil
}

// neighborhoodRows gives each model a column of one word's neighbours.
func neighborhoodRows(columns []wordloom.Neighborhood) [][]string {
	rows := [][]string{{columns[0].Word}}
	put := func(rank, column int, cell string) {
		if rank == len(rows) {
			rows = append(rows, append([]string{fmt.Sprint(rank)}, make([]string, len(columns))...))
		}
		rows[rank][column+1] = cell
	}
	for k, column := range columns {
		rows[0] = append(rows[0], column.Model)
		if !column.Known {
			put(1, k, "(not in the model)")
		}
		for i, n := range column.Neighbors {
			put(i+1, k, fmt.Sprintf("%.2f %s", n.Score, shown(n.Key)))
		}
	}
	return rows
}

func (a *app) printDifferences(all []wordloom.Difference, models []*wordloom.Model, show int) error {
	first, names := all[:min(show, len(all))], wordloom.Names(models...)
	if a.json {
		return a.printJSON(first)
	}
	rows := [][]string{{"word", "overlap", names[0], names[1]}}
	for _, d := range first {
		row := []string{shown(models[0].Key(d.Word)), fmt.Sprintf("%.0f%%", 100*d.Overlap)}
		for k, neighbors := range d.Neighbors {
			row = append(row, strings.Join(allShown(models[k], neighbors[:min(4, len(neighbors))]), ", "))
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
