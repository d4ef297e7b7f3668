package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/text/source"
)

// searchFlags are the flags of the commands that search.
type searchFlags struct {
	embedding.Search
	among string
}

func (f *searchFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVarP(&f.N, "count", "n", 10, "how many words to list")
	flags.StringVar((*string)(&f.Method), "method", string(embedding.CosAdd), "how to combine the words: add (3CosAdd) or mul (3CosMul)")
	flags.IntVar(&f.Top, "top", 0, "search only the `N` first, most frequent words")
	flags.StringVar(&f.among, "among", "", "search only the words in this `file`, one a line")
}

func parseMethod(method embedding.Method) (embedding.Method, error) {
	m := embedding.Method(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(string(method)), "3"), "cos"))
	if m != embedding.CosAdd && m != embedding.CosMul {
		return "", usagef("--method is %q, but must be add or mul", method)
	}
	return m, nil
}

// openSearch checks the flags, opens the model and reads the list to search among.
func (a *app) openSearch(cmd *cobra.Command, f *searchFlags, path string) (*embedding.Model, error) {
	var err error
	if f.Method, err = parseMethod(f.Method); err != nil {
		return nil, err
	}
	if err := requirePositive(cmd, "count", "top"); err != nil {
		return nil, err
	}
	file, err := a.open(path)
	if err != nil {
		return nil, err
	}
	if f.Top > 0 && f.Top < min(100, file.Len()) && !cmd.Flags().Changed("count") {
		a.note("--top %d searches only the %[1]d most frequent words; to list %[1]d neighbours, give -n %[1]d", f.Top)
	}
	if f.among != "" {
		f.Filter, err = a.readAmong(f.among, file.Model, path)
	}
	return file.Model, err
}

// readAmong returns the filter of a list of words, for the model at path.
func (a *app) readAmong(list string, m *embedding.Model, path string) (*embedding.Filter, error) {
	words, notes, err := source.ReadList(a.ctx, list, source.Options{})
	if err != nil {
		return nil, err
	}
	a.noteAll(notes)
	filter, err := m.Filter(words)
	if err != nil {
		return nil, err
	}
	unknown := filter.Unknown()
	if len(unknown) == len(words) {
		return nil, fmt.Errorf("%s: none of its words is in %s; list one word a line", list, path)
	}
	if len(unknown) > 0 {
		a.note("%s: not in the model: %s", list, abridge(unknown))
	}
	return filter, nil
}

// searcher is the asker of the commands that search.
func (a *app) searcher(m *embedding.Model, s embedding.Search, query func(words []string) (embedding.Query, error)) asker {
	return func(lists [][]string, labels []string) ([]result, error) {
		queries, errs := make([]embedding.Query, len(lists)), make([]error, len(lists))
		for i, words := range lists {
			queries[i], errs[i] = query(words)
		}
		answers, err := m.SimilarBatch(a.ctx, queries, s)
		results := make([]result, len(answers))
		for i, answer := range answers {
			if results[i] = a.neighborsResult(answer, labels[i]); errs[i] != nil {
				results[i] = result{err: errs[i]}
			}
		}
		return results, err
	}
}
