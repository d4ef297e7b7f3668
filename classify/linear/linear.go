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
			r = &Reader{Tokenizer: &d.Tokenizer}
			if m.parts.Lengths[Vector] > 0 {
				r.Vectors, r.Centre = m.embedding, m.parts.Centre
			}
		}
		defer m.readers.Put(r)
		bag, err := r.Read(text)
		if err != nil {
			return err
		}
		bag.Renumber(m.index.Find)
		(&Weighting{m.parts.Scales, m.parts.Lengths}).Apply(bag.Values, bag)
		return use(r)
	})
}

// Probabilities implements [classify.Classifier].
func (m *Model) Probabilities(dst []float32, text string) (known bool, err error) {
	err = m.read(text, func(r *Reader) error {
		known = r.bag.Ends[Vector] > 0 && (len(r.tokens) == 0 || r.bag.Ends[Vector] > r.bag.Ends[Words] || m.knowsToken(r))
		m.parts.Weights.Score(dst, r.bag.IDs, r.bag.Values)
		return nil
	})
	m.parts.Calibration.Apply(dst, m.Multilabel())
	return known, err
}

// knowsToken tells a known word from a known full stop.
func (m *Model) knowsToken(r *Reader) bool {
	return slices.ContainsFunc(r.features[Words], func(f feature) bool {
		_, found := m.index.Find(f.key)
		return found && int(f.first) < len(r.tokens)
	})
}

// Weights is a sparse matrix with a row for each feature and a column for each label.
type Weights struct {
	// Row i lies at [Starts[i], Starts[i+1]), in the order of its labels.
	Starts []uint32
	Labels []uint16
	Values []float32
}

// Score sets the score of each label for an input.
func (w *Weights) Score(dst []float32, ids []uint32, input []float32) {
	clear(dst)
	for k, id := range ids {
		from, to, x := w.Starts[id], w.Starts[id+1], input[k]
		values := w.Values[from:to]
		if len(values) == len(dst) && len(dst) >= 16 {
			simd.Mix(dst, values, 1, x)
			continue
		}
		for j, label := range w.Labels[from:to] {
			dst[label] += x * values[j]
		}
	}
}

// Calibration turns a score s into the logit Slope·s + Offset (Platt 1999), less Rivalry
// times its distance from the text's top score. A softmax needs only the slope.
type Calibration struct {
	Slope   float32 `json:"slope"`
	Offset  float32 `json:"offset,omitzero"`
	Rivalry float32 `json:"rivalry,omitzero"`
}

// Apply turns scores into probabilities: by a sigmoid for each, or by one softmax.
func (c Calibration) Apply(scores []float32, multilabel bool) {
	top, sum := scores[classify.Best(scores)], float32(0)
	if multilabel {
		for label, s := range scores {
			scores[label] = 1 / (1 + exp(c.Rivalry*(top-s)-c.Slope*s-c.Offset))
		}
		return
	}
	for label, s := range scores {
		scores[label] = exp(c.Slope * (s - top))
		sum += scores[label]
	}
	for label := range scores {
		scores[label] /= sum
	}
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }
