// Package linear runs the classifiers that wordloom trains: a linear model over a
// text's words, character n-grams and pairs of words, and perhaps its vector.
// They are kept in the arrays of an [embedding.Model].
package linear

import (
	"math"
	"slices"
	"sync"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/simd"
)

// Model is a [classify.Classifier]. It works until its embedding is closed.
type Model struct {
	parts     Parts
	embedding *embedding.Model
	index     *Index
	readers   sync.Pool
}

// Labels implements [classify.Classifier].
func (m *Model) Labels() []string { return m.parts.Labels }

// Multilabel implements [classify.Classifier].
func (m *Model) Multilabel() bool { return m.parts.Multilabel }

// LabelSeparator returns what stood between the labels of a training row, if anything did.
func (m *Model) LabelSeparator() string { return m.parts.LabelSeparator }

// read lends use a reader whose bag holds the model's input for a text.
func (m *Model) read(text string, use func(r *Reader) error) error {
	return m.embedding.ViewIndex(func(d *embedding.Data, _ *index.Index) error {
		r, _ := m.readers.Get().(*Reader)
		if r == nil {
			r = &Reader{Tokenizer: &d.Tokenizer, scores: NewScores(len(m.parts.Labels))}
			if m.parts.Lengths[Vector] > 0 {
				r.Vectors, r.Centre = m.embedding, m.parts.Centre
			}
		}
		defer m.readers.Put(r)
		bag, err := r.Read(text)
		if err != nil {
			return err
		}
		m.index.Renumber(bag)
		(&Weighting{m.parts.Scales, m.parts.Lengths}).Apply(bag.Values, bag)
		return use(r)
	})
}

// Probabilities implements [classify.Classifier].
func (m *Model) Probabilities(dst []float32, text string) (known bool, err error) {
	err = m.read(text, func(r *Reader) error {
		known = r.bag.Ends[Vector] > 0 && (len(r.tokens) == 0 || r.bag.Ends[Vector] > r.bag.Ends[Words] || m.knowsToken(r, text))
		m.parts.Weights.Score(r.scores, r.bag.IDs, r.bag.Values)
		m.parts.Calibration.Apply(r.scores, m.Multilabel())
		for label, p := range r.scores {
			dst[label] = min(1, p)
		}
		return nil
	})
	return known, err
}

// knowsToken tells a known word from a known full stop.
func (m *Model) knowsToken(r *Reader, text string) (known bool) {
	r.extract(text, r.tokens, func(g Group, features []feature) {
		known = known || g == Words && slices.ContainsFunc(features, func(f feature) bool {
			_, found := m.index.find(f.key)
			return found && int(f.first) < len(r.tokens)
		})
	})
	return known
}

// Weights is a sparse matrix with a row for each feature and a column for each label.
type Weights struct {
	// Row i lies at [Starts[i], Starts[i+1]), in the order of its labels.
	Starts []uint32
	Labels []uint16
	Values []float32
}

// Scores has a number for each label, and room after them for the kernels. Get it from [NewScores].
type Scores []float32

// NewScores returns zeros for so many labels.
func NewScores(labels int) Scores { return make(Scores, labels, simd.Stride(labels)) }

func (s Scores) padded() []float32 { return s[:simd.Stride(len(s))] }

// Score sets the score of each label for an input.
func (w *Weights) Score(dst Scores, ids []uint32, input []float32) {
	padded := dst.padded()
	clear(padded)
	var spans [fetchBatch][2]uint32
	for batch := range slices.Chunk(ids, fetchBatch) {
		for k, id := range batch {
			spans[k] = [2]uint32{w.Starts[id], w.Starts[id+1]}
		}
		for k, span := range spans[:len(batch)] {
			values, x := w.Values[span[0]:span[1]], input[k]
			switch {
			case len(values) < len(dst):
				for j, label := range w.Labels[span[0]:span[1]] {
					dst[label] += x * values[j]
				}
			case len(dst) < 8 || len(w.Values)-int(span[0]) < len(padded):
				for label := range dst {
					dst[label] += x * values[label]
				}
			default: // the padding gets the start of the next row, and is never read
				simd.Mix(padded, w.Values[span[0]:], 1, x)
			}
		}
		input = input[len(batch):]
	}
}

// Calibration turns a score s into the logit Slope·s + Offset (Platt 1999), less Rivalry
// times its distance from the text's top score. A softmax needs only the slope.
type Calibration struct {
	Slope   float32 `json:"slope"`
	Offset  float32 `json:"offset,omitzero"`
	Rivalry float32 `json:"rivalry,omitzero"`
}

// Apply turns scores into probabilities: by one softmax, or by a sigmoid for each.
func (c Calibration) Apply(scores Scores, multilabel bool) {
	top, padded := scores[classify.Best(scores)], scores.padded()
	simd.Scale(padded, c.Slope+c.Rivalry)
	for k := len(scores); k < len(padded); k++ {
		padded[k] = simd.Lowest
	}
	logSum := simd.Softmax(padded, simd.Quad{1, 1, 1, 1}, true)[0]
	if !multilabel {
		return
	}
	// With p = e^x / sum, σ(x + b) = p / (p + e^−b / sum), so the softmax has done the slow part.
	rest := float32(math.Exp(float64(c.Rivalry*top - c.Offset - logSum)))
	for label, p := range scores {
		scores[label] = p / (p + rest)
	}
}
