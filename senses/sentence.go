package senses

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/simd"
)

var errNoContext = errors.New("the sentence has no other word that the model knows; give a longer one")

// Pick returns the number of the sense that a sentence uses, and each sense's
// share of the evidence. A word of the sentence speaks for the senses that it is
// like, the more the rarer it is and the nearer it stands. The word's own forms
// are as ambiguous as it is, and say nothing.
func (w *Word) Pick(sentence string) (sense int, evidence []float32, err error) {
	f := w.finder
	tokens, err := f.model.Tokenize(sentence)
	if err != nil {
		return 0, nil, err
	}
	tokens = w.openPhrases(tokens)
	own := slices.DeleteFunc(slices.Clone(tokens), func(token string) bool { return !w.uses(token) })
	if len(own) == 0 {
		return 0, nil, fmt.Errorf("the sentence does not have %q; write one that uses the word in that form", w.Text)
	}
	evidence = make([]float32, len(w.Senses))
	known := false
	err = f.model.ViewIndex(func(d *embedding.Data, x *index.Index) error {
		row, outputs := make([]float32, d.Dim), d.Rows(embedding.OutputArray)
		for i, distance := range distances(tokens, own) {
			id, has := d.Vocab.ID(tokens[i])
			if !has || distance == 0 {
				continue
			}
			known = true
			x.Store().Read(row, id)
			v := f.centred(row)
			if output := outputOf(outputs, id); output != nil {
				simd.Mix(v, f.unit(output, f.outputMean), 1, 1)
			}
			weight := float32(f.rarity(d, id) / math.Sqrt(float64(distance)))
			for k, s := range w.Senses {
				cosine := max(0, simd.Dot(v, s.direction))
				evidence[k] += weight * cosine * cosine
			}
		}
		return nil
	})
	if err != nil {
		return 0, nil, err
	}
	if !known {
		return 0, nil, errNoContext
	}
	// A sense's share in the word is a weak prior.
	var total float32
	for k, s := range w.Senses {
		evidence[k] = (evidence[k] + 1e-9) * float32(math.Pow(float64(s.Share), 0.3))
		total += evidence[k]
	}
	for k := range evidence {
		evidence[k] /= total
	}
	return slices.Index(evidence, slices.Max(evidence)), evidence, nil
}

// rarity is the weight a/(a + frequency) of Arora, Liang and Ma (2017). Without
// counts, the frequency is Zipf's by rank.
func (f *Finder) rarity(d *embedding.Data, id int) float64 {
	const a = 5e-4
	if f.totalCount == 0 {
		return a / (a + 0.1/float64(id+1))
	}
	return a / (a + float64(d.Vocab.Counts[id])/f.totalCount)
}

// distances returns how far each token is from the nearest of own.
func distances(tokens, own []string) []int {
	far := make([]int, len(tokens))
	for i, token := range tokens {
		if !slices.Contains(own, token) {
			far[i] = len(tokens)
			if i > 0 {
				far[i] = min(far[i], far[i-1]+1)
			}
		}
	}
	for i := len(far) - 2; i >= 0; i-- {
		far[i] = min(far[i], far[i+1]+1)
	}
	return far
}
