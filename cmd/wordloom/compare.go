package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/study"
)

func (a *app) compareCommand() *cobra.Command {
	var (
		comparison wordloom.Comparison
		show       int
		to         wordloom.Output
	)
	cmd := &cobra.Command{
		Use:   "compare MODEL... [--word WORD]",
		Short: "Show models' neighbours side by side, or the words that have changed most",
		Long: `With --word, show that word's neighbours in each model, side by side. With three or more
models in order, also show its change at each step, and the neighbours lost and gained.

Without it, rank the words of two models by their change of meaning: how many standard
deviations further they have moved than words of their frequency. A * marks 4 or more.`,
		Example: "  wordloom compare a.wl b.wl c.bin --word bank\n  wordloom compare 1990s.wl 2020s.wl -o changed.csv",
	}
	flags := bind(cmd, &comparison)
	flags.flag("word", "a word to compare on; can be repeated")
	flags.flag("n", "how many neighbours to compare (default 10)")
	flags.flag("top", "use only the `N` most frequent words (default all, or 10000 without --word)")
	cmd.Flags().IntVar(&show, "show", 20, "how many of the most changed words to list; by default also all that are marked")
	table := bind(cmd, &to)
	table.flag("output", "write the change of every word to this .csv, .tsv, .jsonl or .parquet `file`")
	table.usual("to", "force")
	return a.command(cmd, 1, func(args []string) error {
		byWord := len(comparison.Word) > 0
		writes := to != wordloom.Output{}
		switch {
		case byWord && writes:
			return rejectFlags(cmd, "with --word", tableFlags...)
		case writes && cmd.Flags().Changed("show"):
			return usagef("--show has no effect on a table, which has every word")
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
		if writes {
			return wordloom.WriteDifferences(a.ctx, comparison, models[0], models[1], a.table(to))
		}
		differences, err := wordloom.Differences(a.ctx, comparison, models[0], models[1])
		if err != nil {
			return err
		}
		for i, d := range differences {
			if d.Changed && !cmd.Flags().Changed("show") {
				show = max(show, i+1)
			}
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
		if len(models) > 2 {
			rows = append(rows, stepRows(ofWord)...)
		}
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
			put(i+1, k, fmt.Sprintf("%.2f %s%s", n.Score, shown(n.Key), briefSpread(n.Spread)))
		}
	}
	return rows
}

// briefSpread is short enough for a column.
func briefSpread(s wordloom.Spread) string {
	if s.Interval == nil || s.Recurs == nil {
		return ""
	}
	return fmt.Sprintf(" (%.2f to %.2f, %.0f%%)", s.Interval[0], s.Interval[1], 100**s.Recurs)
}

// stepRows tells under each model's column how the word has moved since the one before.
func stepRows(columns []wordloom.Neighborhood) [][]string {
	const shownWords = 3
	change, lost, gained := []string{"change"}, []string{"lost"}, []string{"gained"}
	for _, column := range columns {
		change = append(change, shiftText(column.Shift))
		lost = append(lost, strings.Join(column.Lost[:min(shownWords, len(column.Lost))], ", "))
		gained = append(gained, strings.Join(column.Gained[:min(shownWords, len(column.Gained))], ", "))
	}
	return [][]string{change, lost, gained}
}

func shiftText(s *study.Shift) string {
	if s == nil {
		return ""
	}
	text := fmt.Sprintf("%.1f", s.Change)
	if s.Changed {
		text += "*"
	}
	if s.Interval != nil {
		text += fmt.Sprintf(" (%.1f to %.1f)", s.Interval[0], s.Interval[1])
	}
	return text
}

func (a *app) printDifferences(all []wordloom.Difference, models []*wordloom.Model, show int) error {
	first, names := all[:min(show, len(all))], wordloom.Names(models...)
	if a.json {
		return a.printJSON(first)
	}
	rows := [][]string{{"word", "overlap", "change", "lost from " + names[0], "gained in " + names[1]}}
	for _, d := range first {
		row := []string{shown(models[0].Key(d.Word)), fmt.Sprintf("%.0f%%", 100*d.Overlap), shiftText(&d.Shift)}
		for k, neighbors := range [2][]string{d.Lost, d.Gained} {
			row = append(row, strings.Join(allShown(models[k], neighbors[:min(4, len(neighbors))]), ", "))
		}
		rows = append(rows, row)
	}
	a.printTable(rows)
	mean, changed := 0.0, 0
	for _, d := range all {
		mean += d.Overlap / float64(len(all))
		if d.Changed {
			changed++
		}
	}
	a.printf("\nMean overlap over %s shared words: %.0f%%\n", comma(len(all)), 100*mean)
	a.printf("Changed (*): %s\n", comma(changed))
	return nil
}
