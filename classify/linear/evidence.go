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
		for g := range Vector {
			m.addShares(evidence, r, g, label)
		}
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

func (m *Model) addShares(evidence []classify.Evidence, r *Reader, g Group, label int) {
	from, to := r.bag.Span(g)
	places := make(map[uint32]int, to-from) // in the bag
	for k := from; k < to; k++ {
		places[r.bag.IDs[k]] = k - from
	}
	counts, placeOf := make([]float32, to-from), make([]int, len(r.features[g]))
	for i, f := range r.features[g] {
		id, known := m.index.find(f.key)
		place, inBag := places[id]
		if placeOf[i] = -1; known && inBag {
			placeOf[i] = place
			counts[place]++
		}
	}
	halves := make([]float32, to-from)
	for k := range halves {
		halves[k] = r.bag.Values[from+k] * m.lead(r.bag.IDs[from+k], label) / counts[k] / 2
	}
	for i, f := range r.features[g] {
		if place := placeOf[i]; place >= 0 {
			evidence[f.first].Weight += halves[place]
			evidence[f.last].Weight += halves[place]
		}
	}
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
