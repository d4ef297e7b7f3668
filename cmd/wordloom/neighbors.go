package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

// bindSearch adds the flags of the commands that search.
func bindSearch(cmd *cobra.Command, q *wordloom.Query) {
	flags := bind(cmd, q)
	flags.flag("n", "how many words to list (default 10)")
	flags.flag("min_score", "list only those that score at least this")
	flags.flag("method", "how to combine the words: add (3CosAdd, the default) or mul (3CosMul)")
	flags.flag("top", "search only the `N` first, most frequent words")
	flags.flag("among", "search only the words in this `file`, one a line")
	flags.flag("nouns", "search only Korean nouns")
	flags.usual("where")
	flags.flag("exact", "search every word, even if the model has an approximate index")
}

// openSearch opens the model to search, and points out a --top that was likely meant as -n.
func (a *app) openSearch(path string, q wordloom.Query) (*wordloom.Model, error) {
	m, err := a.open(path)
	if err == nil && q.N == 0 && q.Top > 0 && q.Top < min(100, m.Len()) {
		a.note("--top %d searches only the %[1]d most frequent words; to list %[1]d neighbours, give -n %[1]d", q.Top)
	}
	return m, err
}

// batchSearch is such as [wordloom.Model.SimilarBatch].
type batchSearch func(context.Context, []wordloom.Query) ([]wordloom.Answer, error)

// searcher is the asker of the commands that search. parse makes a query of a question's words.
func (a *app) searcher(search batchSearch, parse func(words []string) (wordloom.Query, error)) asker {
	return func(questions []question) ([]result, error) {
		results := make([]result, len(questions))
		var (
			queries []wordloom.Query
			places  []int
		)
		for i, question := range questions {
			q, err := parse(question.words)
			if err != nil {
				results[i].err = err
				continue
			}
			queries = append(queries, q)
			places = append(places, i)
		}
		answers, err := search(a.ctx, queries)
		for k, answer := range answers {
			results[places[k]] = a.ranked(answer.Neighbors, answer.Err)
		}
		return results, err
	}
}
