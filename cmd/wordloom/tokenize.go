package main

import (
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/records"
)

func (a *app) tokenizeCommand() *cobra.Command {
	var options wordloom.Options
	cmd := &cobra.Command{
		Use:     "tokenize CORPUS...",
		Short:   "Print the tokens that training would see, a sentence a line",
		Long:    "Print the tokens that training would see, rare ones too, a sentence a line.\n\n" + corpusHelp,
		Example: "  wordloom tokenize reviews.csv --column review\n  echo '새 임베딩을 학습했다' | wordloom tokenize - --with ko.wl",
	}
	flags := bind(cmd, &options)
	flags.flag("with", "use this `model`'s tokenizer, with all that it learned")
	flags.flag("documents", "print a blank line after each document: "+documentsHelp)
	flags.flag("id", "print a record for each row, empty ones too: its value in this `column`, a tab and its tokens")
	flags.usual(slices.Concat(tokenizerOptions, eventOptions, fileOptions, resourceOptions)...)
	return a.command(cmd, 1, func(paths []string) error {
		if err := rejectFlags(cmd, "with --json", "documents"); err != nil && a.json {
			return err
		}
		passages := wordloom.Tokenize(a.ctx, a.files(paths), options)
		if a.json {
			return a.printPassagesJSON(passages, options.ID != "")
		}
		return a.printPassages(passages, options.ID != "")
	})
}

func (a *app) printPassages(passages iter.Seq2[wordloom.Passage, error], withIDs bool) error {
	ids := records.Cells{Separator: '\t', Printable: a.showing}
	var line []byte
	midSentence := false
	for p, err := range passages {
		if err != nil {
			return err
		}
		line = line[:0]
		if withIDs {
			line = ids.Append(line, p.ID)
		}
		for i, token := range p.Tokens {
			if i > 0 || midSentence {
				line = append(line, ' ')
			}
			if a.showing {
				token = display.Printable(token)
			}
			line = append(line, token...)
		}
		midSentence = p.Unfinished
		if !p.Unfinished {
			line = append(line, '\n')
		}
		if p.EndsDocument {
			line = append(line, '\n')
		}
		if _, err := a.out.Write(line); err != nil {
			return err
		}
	}
	if note := ids.Note("ids", "--json"); note != "" {
		a.note("%s", note)
	}
	return nil
}

// printPassagesJSON prints a record for each row, or else a list of tokens for each sentence.
func (a *app) printPassagesJSON(passages iter.Seq2[wordloom.Passage, error], withIDs bool) error {
	list := a.startList()
	var sentence []string
	for p, err := range passages {
		switch {
		case err != nil:
		case withIDs:
			err = list.add("", p)
		case p.Unfinished:
			sentence = append(sentence, p.Tokens...)
		default:
			sentence = append(sentence, p.Tokens...)
			err = list.add("", sentence)
			sentence = sentence[:0]
		}
		if err != nil {
			return err
		}
	}
	list.end()
	return nil
}
