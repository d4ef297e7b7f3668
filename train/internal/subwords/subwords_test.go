package subwords

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/text/vocab"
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

func TestFitBuildsWordsFromNgramsAndDropsDoubtfulOnes(t *testing.T) {
	words, names := &vocab.Vocabulary{}, []string{"walking", "zq", "talking", "walked"}
	for i, count := range []uint64{9e6, 1, 1e6, 1e6} {
		words.Add(names[i], count)
	}
	c := New(words, subword.Scheme{MinN: 3, MaxN: 5, Buckets: 1 << 20}, nil, 2)
	m := simd.NewMatrix(len(names)+c.Rows(), len(names))
	c.Attach(m, uint32(len(names)))
	for word := range uint32(len(names)) {
		m.Row(word)[word] = 1
	}
	c.Fit(50, words.Counts, Slight)
	table, built := c.Export(), make([]float32, len(names))
	for word, name := range names {
		table.Mean(built, name)
		want := make([]float32, len(names))
		if name != "zq" {
			want[word] = 1
		}
		if simd.Mix(want, built, 1, -1); simd.Largest(want) > 0.02 {
			t.Errorf("%s is built as %v", name, built)
		}
	}
	if slices.Contains(table.Trained, table.AppendHashes(nil, "zq")[0]) {
		t.Error("a dropped n-gram still counts as trained")
	}
}
