package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/source"
)

func (a *app) tokenizeCommand() *cobra.Command {
	var (
		input     corpusFlags
		with      string
		documents corpus.Documents
	)
	cmd := &cobra.Command{
		Use:     "tokenize CORPUS...",
		Short:   "Print the tokens that training would see, a sentence a line",
		Long:    "Print the tokens that training would see, rare ones too, a sentence a line.\n\n" + corpusHelp,
		Example: "  wordloom tokenize reviews.csv --column review\n  echo '새 임베딩을 학습했다' | wordloom tokenize - --with ko.wl",
	}
	cmd.Flags().StringVar(&with, "with", "", "use this `model`'s tokenizer, with all that it learned")
	cmd.Flags().StringVar((*string)(&documents), "documents", "", "print a blank line after each document: "+documentsHelp)
	cmd.Flags().StringVar(&input.ID, "id", "", "print a record for each row, empty ones too: its value in this `column`, a tab and its tokens")
	input.registerTokenizing(cmd)
	input.registerReading(cmd)
	return a.command(cmd, 1, func(paths []string) error {
		if err := rejectFlags(cmd, "with --with, which brings its own tokenizer", tokenizerFlags...); err != nil && with != "" {
			return err
		}
		if err := rejectFlags(cmd, "with --json", "documents"); err != nil && a.json {
			return err
		}
		if err := rejectFlags(cmd, "with --id", "documents", "group-by"); err != nil && input.ID != "" {
			return err
		}
		if err := documents.Validate(); err != nil {
			return usageError{err}
		}
		if with != "" {
			m, err := a.open(with)
			if err != nil {
				return err
			}
			if err := m.View(func(d *embedding.Data) error { input.Tokenizer = d.Tokenizer.Clone(); return nil }); err != nil {
				return err
			}
			if input.Tokenizer.IsAuto() {
				return fmt.Errorf("%s records no tokenizer; only a .wl file that wordloom trained does", with)
			}
		}
		if err := input.check(cmd); err != nil {
			return err
		}
		input.KeepRare = true
		input.KeepDocuments = input.ID != ""
		c, _, err := a.loadCorpus(paths, &input)
		if err != nil {
			return err
		}
		defer c.Close()
		if input.KeepDocuments {
			return a.printDocuments(c)
		}
		if documents == corpus.AutoDocuments {
			if documents, err = c.ChooseDocuments(a.ctx, documents, 2); err != nil {
				return err
			}
		}
		return a.printTokens(c, documents.End())
	})
}

const documentsHelp = "a line (lines), up to a blank line (blank), a file (files), or auto"

// printDocuments prints each document's id and tokens.
func (a *app) printDocuments(c *corpus.Corpus) error {
	list := &jsonList{app: a}
	if a.json {
		defer list.end()
	}
	cells := idCells{printable: a.showing}
	defer cells.report(a)
	return c.EachDocument(a.ctx, func(doc source.Document, ids []uint32) error {
		tokens := []string{}
		for _, id := range ids {
			if !corpus.IsBreak(id) {
				tokens = append(tokens, c.Vocab.Word(int(id)))
			}
		}
		if a.json {
			return list.add(map[string]any{"id": doc.ID, "tokens": tokens})
		}
		text := strings.Join(tokens, " ")
		if a.showing {
			text = display.Printable(text)
		}
		_, err := fmt.Fprintf(a.out, "%s\t%s\n", cells.of(doc.ID), text)
		return err
	})
}

// printTokens prints a blank line after each break that is at least as wide as documentEnd.
func (a *app) printTokens(c *corpus.Corpus, documentEnd uint32) error {
	list := &jsonList{app: a}
	if a.json {
		defer list.end()
	}
	var sentence []string
	started := false
	return c.Sentences(a.ctx, func(ids []uint32) (err error) {
		for _, id := range ids {
			switch ends := corpus.IsBreak(id); {
			case a.json && ends:
				sentence, err = sentence[:0], list.add(sentence)
			case a.json:
				sentence = append(sentence, c.Vocab.Word(int(id)))
			case ends && id <= documentEnd:
				_, err = a.out.WriteString("\n\n")
			case ends:
				err = a.out.WriteByte('\n')
			default:
				if started {
					_ = a.out.WriteByte(' ') // the next write reports errors
				}
				if word := c.Vocab.Bytes(int(id)); a.showing {
					_, err = a.out.WriteString(display.Printable(string(word)))
				} else {
					_, err = a.out.Write(word)
				}
			}
			started = !corpus.IsBreak(id)
		}
		return err
	})
}
