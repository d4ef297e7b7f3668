package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) biasCommand() *cobra.Command {
	var test wordloom.BiasTest
	cmd := &cobra.Command{
		Use:   "bias MODEL --set FILE",
		Short: "Test whether two lists of words lean toward different attributes (WEAT)",
		Long: `Test whether the first list of targets leans more than the second toward the first list
of attributes, and away from the second. A file has four lines for each test:

  flowers: rose tulip daisy
  insects: wasp flea moth
  pleasant: love peace joy
  unpleasant: hatred filth grief

It can also be a table with a column for each list, or a JSON object of lists.`,
		Example: "  wordloom bias wiki.wl --set lists.txt",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := bind(cmd, &test)
	flags.flag("set", "a `file` of word lists; can be repeated")
	flags.flag("x", "instead of a file, a `word` of the first targets; can be repeated")
	flags.flag("y", "a `word` of the second targets")
	flags.flag("a", "a `word` of the first attributes")
	flags.flag("b", "a `word` of the second attributes")
	flags.usual("encoding", "seed")
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		results, err := m.Bias(a.ctx, test)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(results)
		}
		var rows [][]string
		for _, b := range results {
			rows = append(append(rows, biasRows(b)...), nil)
		}
		a.printTable(rows[:len(rows)-1])
		return nil
	})
}

func biasRows(b wordloom.Bias) [][]string {
	size, splits := fmt.Sprintf("%.2f", b.EffectSize), "a sample of the splits"
	if b.Interval != nil {
		size += fmt.Sprintf(" (95%% interval %.2f to %.2f)", b.Interval[0], b.Interval[1])
	}
	if b.Exact {
		splits = "all splits"
	}
	rows := [][]string{
		{"targets", fmt.Sprintf("%s (%d) against %s (%d)", b.Names[0], len(b.Targets[0]), b.Names[1], len(b.Targets[1]))},
		{"attributes", b.Names[2] + " against " + b.Names[3]},
		{"effect size", size},
		{"p", fmt.Sprintf("%.2g, one-sided, over %s", b.P, splits)},
	}
	if len(b.Missing) > 0 {
		rows = append(rows, []string{"missing", strings.Join(b.Missing, ", ")})
	}
	return rows
}

// spreadFields returns what a model's runs say about a score, as more fields.
func spreadFields(s wordloom.Spread) (fields []string) {
	if s.Interval != nil {
		fields = append(fields, formatScore(s.Interval[0])+" to "+formatScore(s.Interval[1]))
	}
	if s.Recurs != nil {
		fields = append(fields, fmt.Sprintf("in %.0f%% of runs", 100**s.Recurs))
	}
	return fields
}
