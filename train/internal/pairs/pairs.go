// Package pairs holds what trainers share about the pairs of a word and its context.
package pairs

import (
	"context"
	"math"

	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
)

// MaxWindow is the widest window.
const MaxWindow = 10000

// KeepChance is word2vec's subsampling: a word with the share f of the corpus
// is kept with the chance √(sample/f) + sample/f, if that is below 1.
func KeepChance(sample, f float64) float64 { return min(1, math.Sqrt(sample/f)+sample/f) }

// Span returns a window in tokens. [train.WholeSentence] reaches across the corpus's longest sentence.
func Span(ctx context.Context, c *corpus.Corpus, window int) (int, error) {
	if window != train.WholeSentence {
		return window, nil
	}
	longest, length := 0, 0
	err := c.Sentences(ctx, func(ids []uint32) error {
		length += len(ids)
		if corpus.IsBreak(ids[len(ids)-1]) {
			longest = max(longest, length-1)
			length = 0
		}
		return nil
	})
	return max(1, min(MaxWindow, longest-1)), err
}
