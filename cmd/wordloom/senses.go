package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
)

func (a *app) sensesCommand() *cobra.Command {
	var sentence string
	cmd := &cobra.Command{
		Use:   "senses MODEL [WORD [SENTENCE...]]",
		Short: "Separate the meanings of a word, and pick the one that a sentence uses",
		Long: "List a word's senses, each with its share of the word's vector and its typical words.\n" +
			"With a sentence, mark the sense that it uses.\n\n" + stdinHelp,
		Example: "  wordloom senses wiki.wl bank\n  wordloom senses wiki.wl bank --sentence \"they fished from the bank\"",
	}
	cmd.Flags().StringVar(&sentence, "sentence", "", "a `text` that uses the word; it can also follow the word")
	return a.command(cmd, 1, func(args []string) error {
		m, err := a.open(args[0])
		if err != nil {
			return err
		}
		return a.ask(args[1:], oneByOne(func(q question) result {
			if len(q.words) > 1 && sentence != "" {
				return result{err: usagef("give one word with --sentence")}
			}
			return a.sensesResult(m, q.words[0], sentence+strings.Join(q.words[1:], " "))
		}))
	})
}

func (a *app) sensesResult(m *wordloom.Model, word, sentence string) result {
	senses, err := m.Senses(a.ctx, word, sentence)
	r := result{err: err}
	for _, s := range senses {
		r.Understood = s.Understood
		if a.json {
			r.items = append(r.items, s)
			continue
		}
		row := []string{strconv.Itoa(s.Number), fmt.Sprintf("%.0f%%", 100*s.Share), strings.Join(allShown(m, s.Words), ", ")}
		if s.Chosen {
			row = append(row, "<- this sentence")
		}
		r.rows = append(r.rows, row)
	}
	return r
}
