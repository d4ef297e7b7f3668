package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/wordloom/wordloom/text/tokenize"
)

// FromSentences makes a corpus of sentences that are already tokenized, and
// ranges over them once. Tokens are kept exactly as given, and may hold any
// bytes; empty ones are ignored. cfg.Tokenizer is Space by default. Another
// does its later stages on the tokens, and all stages on queries.
func FromSentences(ctx context.Context, sentences iter.Seq[[]string], cfg Config) (*Corpus, error) {
	if cfg.Tokenizer.IsAuto() {
		cfg.Tokenizer.Kind = tokenize.Space
	}
	if cfg.Cluster != nil {
		return nil, errors.New("a cluster reads files; write the sentences to one")
	}
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	return build(ctx, "the sentences", cfg, func(b *builder) error { return b.encodeSentences(ctx, sentences) })
}

func (b *builder) encodeSentences(ctx context.Context, sentences iter.Seq[[]string]) error {
	e := b.newEncoder()
	var at place
	for sentence := range sentences {
		for _, token := range b.cfg.Tokenizer.JoinStopPhrases(sentence) {
			if len(token) > MaxToken {
				return fmt.Errorf("a token of %d bytes is longer than the limit of %d", len(token), MaxToken)
			}
			if token != "" {
				e.ids = append(e.ids, uint32(e.table.Add(token, 0)))
			}
			if len(e.ids) >= blockSize/4 {
				if err := cmp.Or(ctx.Err(), e.endBlock(at)); err != nil {
					return err
				}
				at.block++
			}
		}
		e.ids = appendBreak(e.ids, LineEnd)
	}
	e.ids = appendBreak(e.ids, FileEnd)
	return cmp.Or(ctx.Err(), e.endBlock(at), e.seal())
}
