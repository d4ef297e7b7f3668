package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) searchCommand() *cobra.Command {
	var (
		query   wordloom.Search
		tables  []string
		options wordloom.Options
		to      wordloom.Output
	)
	cmd := &cobra.Command{
		Use:   "search INDEX [TEXT...]",
		Short: "Find documents by their words and their meaning",
		Long: `List the documents of an index that match a text, with a score from 0 to 1 and the part that
matches best. With no text, it answers each line of standard input, or prompts on a terminal.

With --table it writes a table for many queries: each one's id, and a document's id, score and text.`,
		Example: `  wordloom search docs.wl "how do I reset my card?"
  wordloom search docs.wl --table queries.csv --column text -o found.csv`,
	}
	flags := bind(cmd, &query)
	flags.flag("n", "the most documents to list (default 10)")
	flags.flag("min_score", "list only those that score at least this")
	flags.flag("exact", "compare the meaning of every document, even among 100,000 or more")
	flags.flag("whole", "show each document's whole text, and not the part that matches best")
	bindRows(cmd, "a `file` of queries, in any format of a corpus; can be repeated", &tables, &options, &to)
	return a.command(cmd, 1, func(args []string) error {
		if err := checkTableFlags(cmd, tables, args[1:]); err != nil {
			return err
		}
		m, err := a.open(args[0])
		switch {
		case err != nil:
			return err
		case len(tables) > 0:
			return wordloom.WriteHits(a.ctx, m, a.files(tables), options, query, a.table(to))
		case len(args) > 1:
			return a.askTyped([]question{{words: args[1:]}}, a.finder(m, query))
		}
		return a.askStdin(strings.Fields, a.finder(m, query))
	})
}

// finder is the asker of the command search.
func (a *app) finder(m *wordloom.Model, query wordloom.Search) asker {
	return func(questions []question) ([]result, error) {
		texts := make([]string, len(questions))
		for i, q := range questions {
			texts[i] = strings.Join(q.words, " ")
		}
		found, err := m.SearchBatch(a.ctx, texts, query)
		results := make([]result, len(found))
		for i, hits := range found {
			if len(hits) == 0 {
				a.note("%sno document matches %.60q", questions[i].place(), texts[i])
			}
			for _, hit := range hits {
				if a.json {
					results[i].items = append(results[i].items, hit)
				} else {
					results[i].rows = append(results[i].rows, []string{hit.ID, formatScore(hit.Score), hit.Text})
				}
			}
		}
		return results, err
	}
}
