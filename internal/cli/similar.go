package cli

import (
	"cmp"
	"encoding/csv"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/fileio"
)

func (a *app) similarCommand() *cobra.Command {
	var (
		search         searchFlags
		minus          []string
		vector, output string
		all            bool
	)
	cmd := &cobra.Command{
		Use:   "similar MODEL [WORD...]",
		Short: "List the words nearest to some words",
		Long:  "List the words nearest to the sum of some words, by cosine.\n\n" + stdinHelp + " There, -WORD subtracts a word.",
		Example: `  wordloom similar wiki.wl king woman --minus man
  wordloom similar wiki.wl --vector 0.1,-0.4,0.2
  wordloom similar wiki.wl --all -o neighbours.csv`,
	}
	cmd.Flags().StringArrayVar(&minus, "minus", nil, "a `word` to subtract; can be repeated")
	cmd.Flags().StringVar(&vector, "vector", "", "a vector to add, as `numbers` separated by commas or spaces")
	search.register(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "write the neighbours of every word searched, as CSV")
	cmd.Flags().StringVarP(&output, "output", "o", "", "the .csv or .tsv `file` for --all (default standard output)")
	return a.command(cmd, 1, func(args []string) error {
		if all {
			if err := rejectFlags(cmd, "with --all", "minus", "vector", "json"); err != nil {
				return err
			}
			if len(args) > 1 {
				return usagef("--all takes no words; to choose some, list them in a file for --among")
			}
			return a.allSimilar(cmd, &search, args[0], output)
		}
		if err := rejectFlags(cmd, "without --all", "output"); err != nil {
			return err
		}
		given := embedding.Query{Plus: args[1:], Minus: minus}
		var err error
		if cmd.Flags().Changed("vector") {
			if given.Vector, err = parseVector(vector); err != nil {
				return err
			}
		}
		m, err := a.openSearch(cmd, &search, args[0])
		if err != nil {
			return err
		}
		if len(given.Plus)+len(given.Minus)+len(given.Vector) > 0 {
			return a.ask([]string{}, nil, a.searcher(m, search.Search, func([]string) (embedding.Query, error) { return given, nil }))
		}
		return a.ask(nil, splitWords, a.searcher(m, search.Search, func(words []string) (embedding.Query, error) {
			return signedQuery(m, words), nil
		}))
	})
}

func parseVector(text string) ([]float32, error) {
	var vector []float32
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("[], \t\r\n", r) }) {
		x, err := strconv.ParseFloat(field, 32)
		if err != nil {
			return nil, usagef("--vector holds %q, which is not a number", field)
		}
		vector = append(vector, float32(x))
	}
	if vector == nil {
		return nil, usagef("--vector holds no numbers")
	}
	return vector, nil
}

// signedQuery reads -word as a word to subtract, unless the model has it so.
func signedQuery(m *embedding.Model, words []string) (q embedding.Query) {
	for _, word := range words {
		if len(word) > 1 && (word[0] == '-' || word[0] == '+') {
			if t, err := m.Lookup(word); err != nil || t.Parts[0] != word || len(t.Built) > 0 {
				if word[0] == '-' {
					q.Minus = append(q.Minus, word[1:])
					continue
				}
				word = word[1:]
			}
		}
		q.Plus = append(q.Plus, word)
	}
	return q
}

func (a *app) allSimilar(cmd *cobra.Command, search *searchFlags, path, output string) error {
	ext := strings.ToLower(filepath.Ext(output))
	if !slices.Contains([]string{"", ".csv", ".tsv", ".txt"}, ext) {
		return usagef("--all writes a table of text; name a .csv or .tsv file")
	}
	if output != "" {
		if err := checkWritable(output, []string{path, search.among}); err != nil {
			return err
		}
	}
	m, err := a.openSearch(cmd, search, path)
	if err != nil {
		return err
	}
	var words []string
	if search.Filter != nil {
		words = search.Filter.Words()
	} else if words, err = m.Words(cmp.Or(search.Top, m.Len())); err != nil {
		return err
	}
	cell := display.Cell
	if output == "" && a.showing {
		cell = display.Printable
	}
	write := func(w io.Writer) error {
		out := csv.NewWriter(w)
		if ext == ".tsv" {
			out.Comma = '\t'
		}
		_ = out.Write([]string{"word", "rank", "neighbor", "score"}) // Error reports it
		err := m.EachSimilar(a.ctx, words, search.Search, func(word string, answer embedding.Answer) error {
			for i, n := range answer.Neighbors {
				if err := out.Write([]string{cell(word), strconv.Itoa(i + 1), cell(n.Word), formatScore(n.Score)}); err != nil {
					return err
				}
			}
			return nil
		})
		out.Flush()
		return cmp.Or(err, out.Error())
	}
	if output == "" {
		return write(a.out)
	}
	return fileio.WriteFile(a.ctx, output, write)
}
