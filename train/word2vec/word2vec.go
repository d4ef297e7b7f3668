// Package word2vec trains skip-gram and CBOW (Mikolov et al. 2013), with or
// without fastText's character n-grams (Bojanowski et al. 2017).
//
// The recommended model adds a second objective, which learns from word order, and
// joins several views of each word; see order.go and views.go.
//
// It takes four consecutive positions, a quad, at a time. They share their
// context rows and their negatives, which turns many dot products into small
// matrix products. Skip-gram weighs each context by the chance that a drawn
// window would reach it, instead of drawing one; but see paths.go for the hierarchical softmax.
package word2vec

import (
	"context"
	"errors"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/internal/pairs"
)

// Train returns the vectors of the corpus's words.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (m *embedding.Model, err error) {
	if err := errors.Join(cfg.Validate(), simd.Err()); err != nil {
		return nil, err
	}
	if cfg.Rounds > 0 && c.Cluster == nil {
		return nil, option.Errorf("rounds", "needs `spark`")
	}
	if cfg.OrderWindow != 0 {
		return nil, option.Errorf("order_window", "is chosen by the recipe; leave it out")
	}
	if err := pairs.Check(ctx, c); err != nil {
		return nil, err
	}
	err = withBase(cfg.From, c.Vocab, func(b *base) error {
		r, err := newRun(ctx, c, cfg, b)
		if err != nil {
			return err
		}
		m, err = r.train(ctx)
		return err
	})
	return m, err
}
