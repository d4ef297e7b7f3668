package linear

import (
	"slices"

	"github.com/wordloom/wordloom/classify"
)

// Evidence implements [classify.Classifier]. A feature's share of the logit goes
// in halves to the first and the last word that it comes from.
func (m *Model) Evidence(text string, label int) (evidence []classify.Evidence, err error) {
	err = m.read(text, func(r *Reader) error {
		evidence = make([]classify.Evidence, len(r.words))
		for i, word := range r.words {
			evidence[i].Word = word
		}
		m.addShares(evidence, r, text, label)
		return m.addVectorShares(evidence, r, label)
	})
	return evidence, err
}

// lead returns a feature's weight in a label's logit. Where labels compete, that is
// its weight over the mean of the others'.
func (m *Model) lead(id uint32, label int) float32 {
	w := &m.parts.Weights
	var own, others float32
	for k := w.Starts[id]; k < w.Starts[id+1]; k++ {
		if int(w.Labels[k]) == label {
			own = w.Values[k]
		} else if !m.Multilabel() {
			others += w.Values[k]
		}
	}
	return m.parts.Calibration.Slope * (own - others/float32(len(m.Labels())-1))
}

func (m *Model) addShares(evidence []classify.Evidence, r *Reader, text string, label int) {
	var halves [Vector][]float32 // of one occurrence of each key in a tally
	for g := range Vector {
		t := &r.tallies[g]
		halves[g] = make([]float32, len(t.keys))
		place, _ := r.bag.Span(g) // the bag has the known keys, in the same order
		for k, key := range t.keys {
			if id, known := m.index.find(key); known {
				halves[g][k] = r.bag.Values[place] * m.lead(id, label) / t.counts[k] / 2
				place++
			}
		}
	}
	r.extract(text, r.tokens, func(g Group, features []feature) {
		if g >= Vector {
			return
		}
		for _, f := range features {
			half := halves[g][*r.tallies[g].slot(f.key)-1]
			evidence[f.first].Weight += half
			evidence[f.last].Weight += half
		}
	})
}

// addVectorShares gives each token what the vector's part of the logit loses without
// it. A long text goes in pieces, since that takes the square of their length.
func (m *Model) addVectorShares(evidence []classify.Evidence, r *Reader, label int) error {
	const piece = 64
	if r.Vectors == nil {
		return nil
	}
	leads := make([]float32, r.Vectors.Dim())
	for k := range leads {
		if id, known := m.index.find(dimensionKey(k)); known {
			leads[k] = m.lead(id, label) * m.parts.Lengths[Vector]
		}
	}
	logit := func(tokens []string) (sum float32, err error) {
		vector, err := r.vectorOf(tokens)
		for k, x := range vector {
			sum += x * leads[k]
		}
		return sum * float32(min(piece, len(r.tokens))) / float32(len(r.tokens)), err
	}
	for tokens := range slices.Chunk(r.tokens, piece) {
		whole, err := logit(tokens)
		if err != nil {
			return err
		}
		for i := range tokens {
			rest, err := logit(slices.Concat(tokens[:i], tokens[i+1:]))
			if err != nil {
				return err
			}
			evidence[i].Weight += whole - rest
		}
		evidence = evidence[len(tokens):]
	}
	return nil
}
