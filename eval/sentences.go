package eval

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
)

// sentences are rated pairs of texts, as they are written.
type sentences []pair

// areSentences reports whether most pairs are too long for words and phrases.
func (set pairs) areSentences() bool {
	isLong := func(text string) bool {
		const unspacedLetters = 8
		wide := 0
		for _, r := range text {
			if r >= 0x0e00 { // from Thai on come the scripts that need no spaces
				wide++
			}
		}
		return len(strings.Fields(text)) >= 3 || wide >= unspacedLetters
	}
	long := slices.DeleteFunc(slices.Clone(set), func(p pair) bool { return !isLong(p.a) && !isLong(p.b) })
	return 2*len(long) > len(set)
}

// score answers each pair in which both texts have a known word.
func (set sentences) score(ctx context.Context, s *subject) ([]Score, error) {
	if s.search.Top > 0 {
		return nil, errors.New("`top` cannot narrow the words of rated sentences; score those without it")
	}
	encode := s.model.Encode
	if s.plainMean {
		encode = s.model.Embed
	}
	items := make([]item, len(set))
	err := parallel.Try(0, len(set), func(_, i int) error {
		var vectors [2][]float32
		for k, text := range [2]string{set[i].a, set[i].b} {
			t, err := encode(text)
			if _, unknown := errors.AsType[*embedding.UnknownWordError](err); unknown {
				return nil
			}
			if err != nil {
				return err
			}
			vectors[k] = t.Vector
		}
		items[i] = item{answered: true, value: embedding.Cosine(vectors[0], vectors[1]), rating: set[i].rating}
		return ctx.Err()
	})
	return []Score{correlate(items)}, err
}
