package main

import (
	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) similarCommand() *cobra.Command {
	var (
		query wordloom.Query
		to    wordloom.Output
		all   bool
		in    string
	)
	cmd := &cobra.Command{
		Use:   "similar MODEL [WORD...]",
		Short: "List the words nearest to some words",
		Long:  "List the words nearest to the sum of some words, by cosine.\n\n" + stdinHelp + " There, -WORD subtracts a word.",
		Example: `  wordloom similar wiki.wl king woman --minus man
  wordloom similar wiki.wl --vector 0.1,-0.4,0.2
  wordloom similar wiki.wl --all -o neighbours.csv
  wordloom similar wiki.wl --all --top 10000 --min-score 0.7 --to solr -o synonyms.txt`,
	}
	bind(cmd, &query).flag("minus", "a `word` to subtract; can be repeated")
	bind(cmd, &query).flag("vector", "a vector to add, as `numbers` separated by commas or spaces")
	bindSearch(cmd, &query)
	cmd.Flags().StringVar(&in, "in", "", "search this other `model`, which shares the space; see align")
	cmd.Flags().BoolVar(&all, "all", false, "write the neighbours of every word searched, as a table")
	bind(cmd, &query).flag("every", "with --all, list neighbours for every word, also for those that --among, --where or --top leave out")
	bindTable(cmd, &to, "--all")
	cmd.Flags().Lookup("to").Usage += ", or solr or elasticsearch for rules of synonyms"
	return a.command(cmd, 1, func(args []string) error {
		if all && len(args) > 1 {
			return usagef("--all takes no words; to choose some, list them in a file for --among")
		}
		if err := rejectFlags(cmd, "without --all", tableFlags...); err != nil && !all {
			return err
		}
		m, err := a.openSearch(args[0], query)
		if err != nil {
			return err
		}
		search, err := a.searchIn(m, in)
		if err != nil {
			return err
		}
		query.Plus = args[1:]
		switch {
		case all && in != "":
			return usagef("--in has no effect with --all; give the words on standard input")
		case all:
			return wordloom.WriteNeighbors(a.ctx, m, query, a.table(to))
		case len(query.Plus)+len(query.Minus)+len(query.Vector) > 0:
			return a.askTyped([]question{{}}, a.searcher(search, func([]string) (wordloom.Query, error) { return query, nil }))
		}
		return a.askStdin(splitWords, a.searcher(search, func(words []string) (wordloom.Query, error) {
			q := query
			q.Plus, q.Minus = splitSigns(m, words)
			return q, nil
		}))
	})
}

// splitSigns reads -word as a word to subtract, unless the model has it so.
func splitSigns(m *wordloom.Model, words []string) (plus, minus []string) {
	for _, word := range words {
		switch signed := len(word) > 1 && (word[0] == '-' || word[0] == '+'); {
		case !signed || m.Has(word):
			plus = append(plus, word)
		case word[0] == '+':
			plus = append(plus, word[1:])
		default:
			minus = append(minus, word[1:])
		}
	}
	return plus, minus
}
