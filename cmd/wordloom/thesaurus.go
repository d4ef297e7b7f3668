package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

const wordnetHelp = "the `folder` of WordNet's files (default where the system has them)"

func (a *app) thesaurusCommand() *cobra.Command {
	var t wordloom.Thesaurus
	cmd := &cobra.Command{
		Use:     "thesaurus",
		Short:   "Look English words up in WordNet",
		Long:    "Look English words up in WordNet. A WORD can be inflected, or name one sense, as dog.n.01 does.",
		Example: "  wordloom thesaurus synonyms bank\n  wordloom thesaurus similarity dogs cat",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("choose synonyms, antonyms, hypernyms, hyponyms or similarity")
		},
	}
	add := func(use, short string, least int, run func(words []string) error) {
		sub := &cobra.Command{Use: use, Short: short}
		bind(sub, &t).flag("wordnet", wordnetHelp)
		bind(sub, &t).flag("pos", "only this `part` of speech: noun, verb, adj or adv")
		cmd.AddCommand(a.command(sub, least, run))
	}
	relation := func(name, short string, rows func(wordloom.Meaning) [][]string) {
		add(name+" WORD...", short, 1, func(words []string) error { return a.printRelated(t, name, words, rows) })
	}
	relation("synonyms", "List each sense's words and gloss", synonymRows)
	relation("antonyms", "List opposites", antonymRows)
	relation("hypernyms", "List the chains of ever more general senses", hypernymRows)
	relation("hyponyms", "List each sense's kinds and instances", hyponymRows)
	add("similarity WORD WORD", "Give the path and Wu-Palmer similarity of the nearest senses", 2, func(words []string) error {
		return a.printKinship(t, words)
	})
	return cmd
}

func (a *app) printRelated(t wordloom.Thesaurus, relation string, words []string, rowsOf func(wordloom.Meaning) [][]string) error {
	meanings, err := t.Related(a.ctx, relation, words...)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(meanings)
	}
	var rows [][]string
	for _, m := range meanings {
		label := []string{m.Name}
		if len(words) > 1 {
			label = []string{m.Query, m.Name}
		}
		for _, row := range rowsOf(m) {
			rows = append(rows, slices.Concat(label, row))
		}
	}
	a.printRows(rows)
	return nil
}

func synonymRows(m wordloom.Meaning) [][]string {
	return [][]string{{strings.Join(m.Words, ", "), m.Gloss}}
}

func antonymRows(m wordloom.Meaning) (rows [][]string) {
	for _, pair := range m.Antonyms {
		rows = append(rows, []string{pair.Word, pair.Opposite})
	}
	return rows
}

func hypernymRows(m wordloom.Meaning) (rows [][]string) {
	for _, chain := range m.Hypernyms {
		words := []string{m.Words[0]}
		for _, s := range chain {
			words = append(words, s.Words[0])
		}
		rows = append(rows, []string{strings.Join(words, " > ")})
	}
	return rows
}

func hyponymRows(m wordloom.Meaning) (rows [][]string) {
	for _, s := range slices.Concat(m.Hyponyms, m.Instances) {
		rows = append(rows, []string{s.Name, strings.Join(s.Words, ", ")})
	}
	return rows
}

func (a *app) printKinship(t wordloom.Thesaurus, words []string) error {
	if len(words) != 2 {
		return usagef("a similarity takes two words, not %d; quote a word that has spaces", len(words))
	}
	k, err := t.Similarity(a.ctx, words[0], words[1])
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(k)
	}
	a.printRows([][]string{
		append([]string{"path", formatScore(k.Path)}, k.PathSenses[:]...),
		append([]string{"wu-palmer", formatScore(k.WuPalmer)}, k.WuPalmerSenses[:]...),
	})
	return nil
}
