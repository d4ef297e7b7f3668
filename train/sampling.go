package train

import (
	"context"
	"math"

	"github.com/wordloom/wordloom/text/corpus"
)

// KeepChance is word2vec's subsampling: a word with the share f of the corpus
// is kept with the chance √(sample/f) + sample/f, if that is below 1.
func KeepChance(sample, f float64) float64 { return min(1, math.Sqrt(sample/f)+sample/f) }

// FitSample raises a default for subsampling until it is worth 100 tokens, so
// that a small corpus keeps enough of itself.
func FitSample(sample float64, tokens uint64) float64 {
	return min(NoSubsampling, max(sample, 100/float64(tokens)))
}

// WholeWindow returns the window that [WholeSentence] stands for in a corpus.
func WholeWindow(ctx context.Context, c *corpus.Corpus) (int, error) {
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
