package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) recommendCommand() *cobra.Command {
	var (
		history wordloom.History
		tables  []string
		options wordloom.Options
		to      wordloom.Output
	)
	cmd := &cobra.Command{
		Use:   "recommend MODEL [ITEM...]",
		Short: "List the likeliest next items after a history",
		Long: `List the likeliest next items after a history of ids or labels, the oldest first. Unknown
ones are skipped, and if none is known the most popular items are listed.

With no items, it answers a history for each line of standard input, or prompts on a
terminal. Items are separated by spaces, or by tabs if the line has any.

With --table, or with --group-by and files for ITEM, it writes a list for every user of an event log.`,
		Example: `  wordloom recommend items.wl 1 3114 "Shrek (2001)" --where genres=Comedy
  wordloom recommend items.wl --table clicks.csv --column item --group-by user --order-by time -o next.csv`,
	}
	flags := bind(cmd, &history)
	flags.flag("n", "how many items to list (default 10)")
	flags.flag("exclude", "an `item` never to list; can be repeated")
	flags.flag("top", "choose only from the `N` first, most frequent items")
	flags.flag("among", "choose only from the items in this `file`, one a line")
	flags.usual("where")
	cmd.Flags().StringArrayVar(&tables, "table", nil, "the `file` of an event log; can be repeated")
	bindTable(cmd, &to, "--table")
	logOptions := slices.DeleteFunc(slices.Concat(eventOptions, fileOptions), func(option string) bool { return option == "gap" })
	bind(cmd, &options).usual(logOptions...)
	return a.command(cmd, 1, func(args []string) error {
		items := args[1:]
		if len(tables) == 0 && options.GroupBy != "" {
			tables, items = items, nil
			if len(tables) == 0 {
				tables = []string{"-"}
			}
		}
		if err := checkLogFlags(cmd, tables, items, logOptions); err != nil {
			return err
		}
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		if len(tables) > 0 {
			return wordloom.WriteRecommendations(a.ctx, m, a.files(tables), options, history, a.table(to))
		}
		return a.ask(items, a.recommender(m, history))
	})
}

func checkLogFlags(cmd *cobra.Command, tables, items, logOptions []string) error {
	switch {
	case len(tables) > 0 && len(items) > 0:
		return usagef("give either items or --table, not both")
	case len(tables) > 0:
		return nil
	case len(items) == 1 && isTableFile(items[0]):
		return usagef("to recommend to the users of %s, give --column, --group-by and --order-by", items[0])
	}
	flags := slices.Clone(tableFlags)
	for _, option := range logOptions {
		flags = append(flags, flagName(option))
	}
	return rejectFlags(cmd, "without --table", flags...)
}

// recommender is the asker that takes each question for a history.
func (a *app) recommender(m *wordloom.Model, history wordloom.History) asker {
	return func(questions []question) (results []result, _ error) {
		histories := slices.Repeat([]wordloom.History{history}, len(questions))
		for i, q := range questions {
			histories[i].Items = q.words
		}
		answers, err := m.RecommendBatch(a.ctx, histories)
		for i, answer := range answers {
			if questions[i].line == 0 && len(answer.Neighbors) > 0 {
				a.suggestLabels(m, answer.Neighbors[0].Unknown)
			}
			results = append(results, a.ranked(answer.Neighbors, answer.Err))
		}
		return results, err
	}
}

// suggestLabels names the items that some unknown names may have meant.
func (a *app) suggestLabels(m *wordloom.Model, unknown []string) {
	for _, name := range unknown {
		_, err := m.Lookup(a.ctx, name)
		if meant := suggestions(err); meant != "" && strings.ContainsFunc(name, unicode.IsLetter) {
			a.note("by %q, did you mean %s?", name, meant)
		}
	}
}
