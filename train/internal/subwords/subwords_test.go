package subwords

import (
	"math"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/subword"
)

// Without load, a sweep must do what fastText does: add a word's change to each
// of its rows, and take their mean.
func TestSweepFollowsFastText(t *testing.T) {
	text := testenv.Must(corpus.Read(t.Context(), strings.NewReader("banana bandana cabana ban 한국 한국어"), corpus.Config{MinCount: 1}))(t)
	defer text.Close()
	words, scheme := text.Vocab, subword.Scheme{MinN: 2, MaxN: 3, Buckets: 23, Jamo: true}
	c := New(words, scheme, nil, 1)
	matrix := simd.NewMatrix(words.Len()+c.Rows(), 3)
	c.Attach(matrix, uint32(words.Len()))
	c.Start()

	change := func(word int) float32 { return float32(word + 1) }
	buckets := make([]float32, scheme.Buckets)
	for word := range words.Len() {
		matrix.Row(uint32(word))[1] = change(word)
		for _, hash := range scheme.AppendHashes(nil, words.Word(word)) {
			buckets[scheme.Bucket(hash)] += change(word)
		}
	}
	c.Sweep(Sweep{Sharing: Full, Convergence: func(uint32) float32 { return 0 }})
	for word := range words.Len() {
		sum, hashes := change(word), scheme.AppendHashes(nil, words.Word(word))
		for _, hash := range hashes {
			sum += buckets[scheme.Bucket(hash)]
		}
		if got, want := matrix.Row(uint32(word))[1], sum/float32(len(hashes)+1); math.Abs(float64(got/want-1)) > 1e-5 {
			t.Errorf("%s is %v, want %v", words.Word(word), got, want)
		}
	}
}
