package main

import (
	"cmp"
	"os"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

var tableFlags = []string{"output", "to", "force"}

// bindTable adds the flags for the table that another flag asks for.
func bindTable(cmd *cobra.Command, to *wordloom.Output, flag string) {
	flags := bind(cmd, to)
	flags.flag("output", "the .csv, .tsv, .jsonl or .parquet `file` for "+flag+" (default CSV on standard output)")
	flags.usual("to", "force")
}

// table has --json choose the format of a table.
func (a *app) table(to wordloom.Output) wordloom.Output {
	if a.json {
		to.To = cmp.Or(to.To, "json")
	}
	return to
}

func checkTableFlags(cmd *cobra.Command, tables, texts []string) error {
	if len(tables) > 0 && len(texts) > 0 {
		return usagef("give either texts or --table, not both")
	}
	if len(tables) > 0 {
		return nil
	}
	flags := append(slices.Clone(tableFlags), "documents")
	for _, option := range fileOptions {
		flags = append(flags, flagName(option))
	}
	return rejectFlags(cmd, "without --table", flags...)
}

const idHelp = "the `column` that identifies a row (default id, or the row's number)"

// tablesOrTexts takes a command's texts for files, if its options or their names say so.
func tablesOrTexts(cmd *cobra.Command, tables, texts []string, o wordloom.Options) (_, _ []string, err error) {
	if len(tables) == 0 && (len(o.Column) > 0 || o.ID != "" || len(texts) == 1 && isTableFile(texts[0])) {
		tables, texts = texts, nil
		if len(tables) == 0 {
			tables = []string{"-"}
		}
	}
	return tables, texts, checkTableFlags(cmd, tables, texts)
}

func isTableFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil && regexp.MustCompile(`(?i)\.(csv|tsv|xlsx|jsonl|parquet)(\.\w+)?$`).MatchString(path)
}

const rowsHelp = "a `file` of rows or lines, or a folder, in any format of a corpus; can be repeated"

// bindRows adds the flags of a command that answers each row of --table, in a table.
func bindRows(cmd *cobra.Command, help string, tables *[]string, o *wordloom.Options, to *wordloom.Output) {
	cmd.Flags().StringArrayVar(tables, "table", nil, help)
	bind(cmd, o).flag("id", idHelp)
	bindTable(cmd, to, "--table")
	bind(cmd, o).usual(append([]string{"documents"}, fileOptions...)...)
}
