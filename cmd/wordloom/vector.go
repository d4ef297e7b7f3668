package main

import (
	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/display"
)

func (a *app) vectorCommand() *cobra.Command {
	var (
		tables  []string
		options wordloom.Options
		to      wordloom.Output
		pooling string
	)
	cmd := &cobra.Command{
		Use:   "vector MODEL [TEXT...]",
		Short: "Print the vectors of words, texts or a table's rows",
		Long: `Print the vector of each word or text. A text's is a weighted mean, at unit length.
With no words, it takes each line of standard input as one text, or prompts on a terminal.

With --table, or with --column and files for TEXT, it writes a table: each row's id and vector.
Each text file in a folder is a row. A .npy file has the vectors alone, in order.`,
		Example: `  wordloom vector wiki.wl cat "the cat sat down" --json
  wordloom vector ko.wl --table reviews.csv --column review -o vectors.csv
  wordloom vector wiki.wl --table notes/ -o notes.parquet`,
	}
	bindPooling(cmd, &pooling)
	bindRows(cmd, rowsHelp, &tables, &options, &to)
	cmd.Flags().Lookup("output").Usage = "the .csv, .tsv, .jsonl, .parquet or .npy `file` for --table (default CSV on standard output)"
	return a.command(cmd, 1, func(args []string) error {
		tables, texts, err := tablesOrTexts(cmd, tables, args[1:], options)
		if err != nil {
			return err
		}
		m, err := a.openPooled(args[0], pooling)
		if err != nil {
			return err
		}
		if len(tables) > 0 {
			return wordloom.WriteRows(a.ctx, m, a.files(tables), options, a.table(to))
		}
		return a.printVectors(m, texts)
	})
}

const poolingHelp = "how a text's words become one vector: weighted (the default) or mean"

func bindPooling(cmd *cobra.Command, pooling *string) {
	cmd.Flags().StringVar(pooling, "pooling", "", poolingHelp)
}

func (a *app) openPooled(path, pooling string) (*wordloom.Model, error) {
	m, err := a.open(path)
	if err != nil {
		return nil, err
	}
	return m.WithPooling(pooling)
}

func (a *app) printVectors(m *wordloom.Model, texts []string) error {
	answer := oneByOne(func(q question) result { return a.vectorResult(m.Vector(a.ctx, q.words[0])) })
	if len(texts) == 0 {
		return a.askStdin(wholeLine, answer)
	}
	var questions []question
	for _, text := range texts {
		questions = append(questions, question{words: []string{text}})
	}
	return a.askTyped(questions, answer)
}

func (a *app) vectorResult(v wordloom.Vector, err error) result {
	r := result{Understood: v.Understood, err: err, selfNamed: true}
	if !a.json {
		r.rows = [][]string{{v.Word, string(display.AppendVector(nil, v.Vector, ' '))}}
		return r
	}
	r.items = []any{struct {
		wordloom.Vector
		Parts []string `json:"parts,omitempty"` // of its one term
	}{v, v.Parts[v.Word]}}
	return r
}
