package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/senses"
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
		finder, err := senses.New(m.Model)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		return a.ask(rest(args), splitWords, oneByOne(func(words []string, label string) result {
			if len(words) > 1 && sentence != "" {
				return result{err: usagef("give one word with --sentence")}
			}
			return a.sensesResult(finder, words[0], sentence+strings.Join(words[1:], " "), label)
		}))
	})
}

func (a *app) sensesResult(finder *senses.Finder, word, sentence, label string) result {
	type item struct {
		Query    string   `json:"query,omitempty"`
		Sense    int      `json:"sense"`
		Share    float32  `json:"share"`
		Words    []string `json:"words"`
		Evidence *float32 `json:"evidence,omitempty"`
		Chosen   bool     `json:"chosen,omitempty"`
		display.Understood
	}
	w, err := finder.Of(word)
	chosen, evidence := -1, []float32(nil)
	if err == nil && sentence != "" {
		chosen, evidence, err = w.Pick(sentence)
	}
	if err != nil {
		return result{err: err}
	}
	r := result{terms: []embedding.Term{w.Term}}
	for k, s := range w.Senses {
		it := item{Query: label, Sense: k + 1, Share: s.Share, Words: s.Words, Chosen: k == chosen, Understood: display.Explain(w.Term)}
		row := []string{strconv.Itoa(k + 1), fmt.Sprintf("%.0f%%", 100*s.Share), strings.Join(s.Words, ", ")}
		if evidence != nil {
			it.Evidence = &evidence[k]
		}
		if it.Chosen {
			row = append(row, "<- this sentence")
		}
		if a.json {
			r.items = append(r.items, it)
		} else {
			r.rows = append(r.rows, labelled(label, row...))
		}
	}
	return r
}
