package wordloom

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/train/lm"
)

// Perplexity is how well a language model predicted a text.
type Perplexity = lm.Perplexity

// Perplexity measures how well an nnlm, rnnlm or hlbl model predicts a source.
// Sentence ends count as tokens. Unknown words are counted, but not scored.
func (m *Model) Perplexity(ctx context.Context, s Source, o Options) (Perplexity, error) {
	if err := allowOnly(o, "on perplexity", slices.Concat(fileOptions, resourceOptions, []string{"layout"})...); err != nil {
		return Perplexity{}, err
	}
	r, err := newReading(ctx, s, o)
	if err != nil {
		return Perplexity{}, err
	}
	predictor, err := lm.NewPredictor(m.vectors, o.Threads)
	if err != nil {
		return Perplexity{}, m.named(err)
	}
	c, err := r.loadWhole(ctx, s, predictor.Tokenizer)
	if err != nil {
		return Perplexity{}, err
	}
	defer c.Close()
	result, err := predictor.Perplexity(ctx, c)
	if err != nil && len(s.paths) > 0 {
		err = fmt.Errorf("%s: %w", s.paths[0], err)
	}
	return result, err
}

// Next returns the n likeliest words after the start of a sentence, with their
// probabilities as scores. "</s>" is the sentence's end, and "<unknown>" any word
// that is not in the model.
func (m *Model) Next(ctx context.Context, start string, n int) ([]Neighbor, error) {
	predictor, err := m.predictor.get(func() (*lm.Predictor, error) { return lm.NewPredictor(m.vectors, 0) })
	if err := firstError(ctx.Err(), m.named(err), notNegative("n", n)); err != nil {
		return nil, err
	}
	return m.neighborsOf(predictor.Next(start, cmp.Or(n, 10))), nil
}
