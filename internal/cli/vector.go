package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/text/source"
)

func (a *app) vectorCommand() *cobra.Command {
	var (
		table  = &tableEmbedder{app: a}
		tables []string
		output string
	)
	cmd := &cobra.Command{
		Use:   "vector MODEL [TEXT...]",
		Short: "Print the vectors of words, texts or a table's rows",
		Long: `Print the vector of each word or text. A text is the mean of its known words.
With no words, it takes each line of standard input as one text, or prompts on a terminal.

With --table, or with --column and files for TEXT, it writes CSV: each row's id and vector.`,
		Example: `  wordloom vector wiki.wl cat "the cat sat down" --json
  wordloom vector ko.wl --table reviews.csv --column review -o vectors.csv`,
	}
	cmd.Flags().StringArrayVar(&tables, "table", nil, "a table `file` in CSV, TSV, JSON Lines or Parquet; can be repeated")
	cmd.Flags().StringVar(&table.ID, "id", "", "the `column` that identifies a row (default id, or the row's number)")
	cmd.Flags().StringVarP(&output, "output", "o", "", "the .csv or .tsv `file` for a table's vectors (default standard output)")
	registerSource(cmd, &table.Options)
	return a.command(cmd, 1, func(args []string) error {
		if len(tables) == 0 && (len(table.Columns) > 0 || table.ID != "" || len(args) == 2 && isTableFile(args[1])) {
			if tables, args = args[1:], args[:1]; len(tables) == 0 {
				tables = []string{source.Stdin}
			}
		}
		if err := checkTableFlags(cmd, table, tables, args, output); err != nil {
			return err
		}
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		if table.model = m.Model; len(tables) > 0 {
			return table.run(tables, output)
		}
		embed := oneByOne(func(text []string, _ string) result { return a.vectorResult(m.Model, text[0]) })
		wholeLine := func(line string) []string { return []string{strings.Trim(line, " \t")} }
		return a.ask(rest(args), wholeLine, func(queries [][]string, _ []string) ([]result, error) {
			var each [][]string
			for _, text := range slices.Concat(queries...) {
				each = append(each, []string{text})
			}
			return embed(each, make([]string, len(each)))
		})
	})
}

func isTableFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil && regexp.MustCompile(`(?i)\.(csv|tsv|jsonl|parquet)(\.\w+)?$`).MatchString(path)
}

func checkTableFlags(cmd *cobra.Command, e *tableEmbedder, tables, args []string, output string) error {
	switch ext := strings.ToLower(filepath.Ext(output)); {
	case len(tables) == 0:
		return rejectFlags(cmd, "without --table", "output", "encoding", "replace-invalid", "format", "include")
	case len(args) > 1:
		return usagef("give either texts or --table, not both")
	case e.Validate() != nil:
		return usageError{e.Validate()}
	case output == "":
		return nil
	case !e.json && ext != ".csv" && ext != ".tsv":
		return usagef("a table's vectors go to a .csv or .tsv file, or with --json to any file")
	}
	e.Outputs = []string{output}
	return checkWritable(output, append(args, tables...))
}

func (a *app) vectorResult(m *embedding.Model, text string) result {
	type item struct {
		display.Word
		Vector  []float32 `json:"vector"`
		Parts   []string  `json:"parts,omitempty"`
		Built   []string  `json:"from_ngrams,omitempty"`
		Unknown []string  `json:"unknown,omitempty"`
	}
	t, err := m.Embed(text)
	r := result{terms: []embedding.Term{t}, err: err}
	if a.json {
		r.items = []any{item{display.NewWord(text), t.Vector, display.Explain(t).Parts[text], t.Built, t.Unknown}}
	} else {
		r.rows = [][]string{{text, string(format.AppendVector(nil, t.Vector, ' '))}}
	}
	return r
}
