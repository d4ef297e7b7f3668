package corpus

import (
	"context"
	"fmt"
	"iter"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
)

// FromSentences makes a corpus of sentences that are already tokenized, and
// ranges over them once. Tokens are kept exactly as given, and may hold any
// bytes; empty ones are ignored. cfg.Tokenizer is Space by default. Another
// does its later stages on the tokens, and all stages on queries.
//
// Each sentence is a document, whose ID is its number from 1.
func FromSentences(ctx context.Context, sentences iter.Seq[[]string], cfg Config) (*Corpus, error) {
	if cfg.Tokenizer.IsAuto() {
		cfg.Tokenizer.Kind = tokenize.Space
	}
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	return build(ctx, "the sentences", cfg, func(b *builder) error { return b.encodeSentences(ctx, sentences) })
}

// tokenBlock is a copy of some tokens, for another core to encode.
type tokenBlock struct {
	place
	text    []byte   // the tokens end to end
	lengths []uint32 // of each token, with marks among them
}

// encodeSentences copies the sentences into blocks, which an encoder on each core takes.
func (b *builder) encodeSentences(ctx context.Context, sentences iter.Seq[[]string]) error {
	// A block goes round from empty to full, so that memory stays flat.
	empty := make(chan *tokenBlock, 2*b.cfg.Threads)
	full := make(chan *tokenBlock, cap(empty))
	for range cap(empty) - 1 {
		empty <- &tokenBlock{}
	}
	encoders, ctx := errgroup.WithContext(ctx)
	for range b.cfg.Threads {
		encoders.Go(func() error {
			e := &encoder{builder: b, limit: b.tableLimit()}
			for block := range full {
				if err := e.addTokens(block); err != nil {
					return err
				}
				empty <- block
			}
			return e.seal()
		})
	}
	copyErr := b.copySentences(ctx, sentences, empty, full)
	if err := encoders.Wait(); err != nil {
		return err
	}
	return copyErr
}

// copySentences closes full when it is done.
func (b *builder) copySentences(ctx context.Context, sentences iter.Seq[[]string], empty <-chan *tokenBlock, full chan<- *tokenBlock) error {
	defer close(full)
	block := &tokenBlock{}
	isFull := func() bool { return len(block.text)+len(block.lengths) >= blockSize }
	handOver := func() error {
		next := place{block: block.block + 1}
		full <- block
		select {
		case block = <-empty:
			*block = tokenBlock{next, block.text[:0], block.lengths[:0]}
		case <-ctx.Done():
		}
		return ctx.Err()
	}
	at := source.Place{Unit: "sentence"}
	for sentence := range sentences {
		at.Number++
		for _, token := range b.cfg.Tokenizer.JoinStopPhrases(sentence) {
			if len(token) > maxToken {
				return fmt.Errorf("%s: a token of %d bytes is longer than the limit of %d", at, len(token), maxToken)
			}
			block.text = append(block.text, token...)
			block.lengths = append(block.lengths, uint32(len(token)))
			if isFull() {
				if err := handOver(); err != nil {
					return err
				}
			}
		}
		block.lengths = append(block.lengths, lineEnd)
		if b.documents != nil {
			block.lengths = append(block.lengths, documentEnd)
			if err := b.documents.add(source.Document{ID: strconv.FormatInt(at.Number, 10), Place: at}, true); err != nil {
				return err
			}
		}
		if isFull() {
			if err := handOver(); err != nil {
				return err
			}
		}
	}
	block.lengths = append(block.lengths, FileEnd)
	return handOver()
}

func (e *encoder) addTokens(block *tokenBlock) error {
	text := raw.String(block.text)
	for _, n := range block.lengths {
		switch {
		case n == documentEnd:
			e.ids = append(e.ids, documentEnd)
		case IsBreak(n):
			e.ids = appendBreak(e.ids, n)
		case n > 0:
			e.ids = append(e.ids, uint32(e.table.Add(text[:n], 0)))
			text = text[n:]
		}
	}
	return e.endBlock(block.place)
}
