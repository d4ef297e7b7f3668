package corpus

import (
	"context"
	"errors"
	"fmt"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
)

// validateBaskets refuses the settings that are for text.
func (cfg Config) validateBaskets() error {
	switch t := &cfg.Tokenizer; {
	case !t.IsAuto() && t.Kind != tokenize.Space, t.KeepCase, t.Nouns, cfg.Phrases > 0, cfg.Layout != "" && cfg.Layout != AutoLayout:
		return errors.New("the items of baskets stay as they are, so `tokenizer`, `keep_case`, `nouns`, `phrases` and `layout` have no effect")
	case cfg.KeepDocuments:
		return errors.New("baskets have no ids; for rows that do, write an event log and give `group_by`")
	}
	return nil
}

// buildOfBaskets makes a sentence of each row of items.
func (in *input) buildOfBaskets(ctx context.Context, name string) (*Corpus, error) {
	defer in.Close()
	if err := in.Unpack(ctx, in.cfg.Options); err != nil {
		return nil, err
	}
	cfg := in.cfg
	cfg.Items = true
	cfg.FitMinCount = false // as for an event log
	cfg.Tokenizer.Kind = tokenize.Space
	return build(ctx, name, cfg, func(b *builder) error {
		var readErr error
		encodeErr := b.encodeSentences(ctx, func(yield func([]string) bool) { readErr = in.yieldBaskets(ctx, yield) })
		if encodeErr != nil {
			return encodeErr
		}
		return readErr
	})
}

func (in *input) yieldBaskets(ctx context.Context, yield func([]string) bool) error {
	size := in.Size()
	for _, entry := range in.Entries {
		file, err := source.Open(ctx, entry, in.cfg.Options, &in.bytesRead)
		if in.Skip(entry, err) {
			continue
		}
		if err == nil {
			in.filesOpened.Add(1)
			err = file.EachBasket(ctx, in.cfg.Options, func(items []string) error {
				in.cfg.Progress(in.bytesRead.Load(), size)
				if !yield(items) {
					return context.Canceled // the encoders have the cause
				}
				return nil
			})
			in.bytesReplaced.Add(file.Replaced())
			file.Close()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Name(), fileio.Cause(err))
		}
	}
	return nil
}
