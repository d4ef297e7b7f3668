package main

import (
	"cmp"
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
