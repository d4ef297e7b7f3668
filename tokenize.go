package wordloom

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
)

// Passage is the tokens of a sentence, or of a whole document with its ID.
type Passage struct {
	ID     string   `json:"id"`
	Tokens []string `json:"tokens"`
	// Unfinished marks a piece of a very long sentence, whose rest follows.
	Unfinished bool `json:"-"`
	// EndsDocument marks the last sentence of one of [Options.Documents].
	EndsDocument bool `json:"-"`
}

// errStopped ends a walk whose consumer has had enough.
var errStopped = errors.New("stopped")

// Tokenize yields the tokens that training would see, rare ones too. A passage is a
// sentence; with [Options.ID], or for [Texts] and [Documents], it is a document, and
// empty ones have theirs too. Its slice of tokens is valid until the next.
func Tokenize(ctx context.Context, s Source, o Options) iter.Seq2[Passage, error] {
	return func(yield func(Passage, error) bool) {
		err := tokenizeTo(ctx, s, o, func(p Passage) error {
			if !yield(p, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Passage{}, err)
		}
	}
}

func tokenizeTo(ctx context.Context, s Source, o Options, visit func(Passage) error) error {
	byDocument := o.ID != "" || s.documents != nil
	documents := corpus.Documents(o.Documents)
	err := firstError(
		allowOnly(o, "on tokenizing", slices.Concat(fileOptions, eventOptions, tokenizerOptions, resourceOptions, []string{"layout", "with", "documents", "id"})...),
		rejectIf(o.With != "", o, "with `with`, which brings its own tokenizer", tokenizerOptions...),
		rejectIf(byDocument, o, "with `id`, or on texts that each have a record", "documents", "group_by"),
		option.Blame(documents.Validate()))
	if err != nil {
		return err
	}
	r, err := newReading(ctx, s, o)
	if err != nil {
		return err
	}
	if o.With != "" {
		if r.Tokenizer, err = tokenizerOf(ctx, o.With); err != nil {
			return err
		}
	}
	r.KeepRare = true
	r.KeepDocuments = byDocument
	c, _, err := r.load(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	if byDocument {
		return eachDocument(ctx, c, visit)
	}
	return eachSentence(ctx, c, documents, visit)
}

func tokenizerOf(ctx context.Context, path string) (tokenize.Tokenizer, error) {
	m, err := Open(ctx, path)
	if err != nil {
		return tokenize.Tokenizer{}, err
	}
	defer m.Close()
	tokenizer, err := m.vectors.Tokenizer()
	if err == nil && tokenizer.IsAuto() {
		err = fmt.Errorf("%s records no tokenizer; only a .wl file that wordloom trained does", path)
	}
	return tokenizer, err
}

func eachDocument(ctx context.Context, c *corpus.Corpus, visit func(Passage) error) error {
	tokens := []string{}
	return c.EachDocument(ctx, func(doc Document, ids []uint32) error {
		tokens = appendTokens(tokens[:0], c, ids)
		return visit(Passage{ID: doc.ID, Tokens: tokens})
	})
}

func eachSentence(ctx context.Context, c *corpus.Corpus, documents corpus.Documents, visit func(Passage) error) (err error) {
	if documents == corpus.AutoDocuments {
		if documents, err = c.ChooseDocuments(ctx, documents, 2); err != nil {
			return err
		}
	}
	documentEnd := documents.End()
	tokens := []string{}
	return c.Sentences(ctx, func(ids []uint32) error {
		tokens = appendTokens(tokens[:0], c, ids)
		last := ids[len(ids)-1]
		return visit(Passage{Tokens: tokens, Unfinished: !corpus.IsBreak(last), EndsDocument: corpus.IsBreak(last) && last <= documentEnd})
	})
}

func appendTokens(tokens []string, c *corpus.Corpus, ids []uint32) []string {
	for _, id := range ids {
		if !corpus.IsBreak(id) {
			tokens = append(tokens, raw.String(c.Vocab.Bytes(int(id))))
		}
	}
	return tokens
}
