package linear

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/vocab"
)

const (
	// Kind is the [embedding.Training] kind of a classifier.
	Kind = "classifier"
	// MaxLabels is the most labels that a model can have.
	MaxLabels = math.MaxUint16

	// version is that of the features. A change to any hash or group needs a new one.
	version = 1
	prefix  = "classifier."
)

// ErrNone is what [Open] returns for a model that holds no classifier.
var ErrNone = errors.New("this model is not a classifier")

// Parts is all that a classifier holds besides its embedding, which gives it
// its tokenizer, and its text vectors if their length is not 0.
type Parts struct {
	Labels         []string `json:"-"`
	Multilabel     bool     `json:"multilabel"`
	LabelSeparator string   `json:"label_separator,omitzero"`
	// Keys and Scales have an entry for each feature. Scales and Lengths are a [Weighting].
	Keys    []uint32        `json:"-"`
	Scales  []float32       `json:"-"`
	Lengths [Groups]float32 `json:"lengths"`
	// Centre is that of a [Reader].
	Centre      []float32   `json:"-"`
	Weights     Weights     `json:"-"`
	Calibration Calibration `json:"calibration"`
}

// settings is what a file holds as JSON.
type settings struct {
	Version int `json:"version"`
	*Parts
}

// Store adds the classifier to the arrays of an embedding.
func (p *Parts) Store(arrays map[string]embedding.Array) error {
	text, err := json.Marshal(settings{version, p})
	labels := vocab.Of(p.Labels...)
	arrays[prefix+"settings"] = embedding.ArrayOf(text)
	arrays[prefix+"labels.text"] = embedding.ArrayOf(labels.Text)
	arrays[prefix+"labels.ends"] = embedding.ArrayOf(labels.Ends)
	arrays[prefix+"features.keys"] = embedding.ArrayOf(p.Keys)
	arrays[prefix+"features.scales"] = embedding.ArrayOf(p.Scales)
	arrays[prefix+"centre"] = embedding.ArrayOf(p.Centre)
	arrays[prefix+"weights.starts"] = embedding.ArrayOf(p.Weights.Starts)
	arrays[prefix+"weights.labels"] = embedding.ArrayOf(p.Weights.Labels)
	arrays[prefix+"weights.values"] = embedding.ArrayOf(p.Weights.Values)
	return err
}

// Open verifies a model, and returns the classifier in it.
func Open(e *embedding.Model) (*Model, error) {
	m := &Model{embedding: e}
	err := e.ViewIndex(func(d *embedding.Data, _ *index.Index) error {
		if err := m.parts.restore(d.Arrays, d.Dim); err != nil {
			return err
		}
		m.index = NewIndex(m.parts.Keys)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func take[T uint8 | uint16 | uint32 | uint64 | float32](arrays map[string]embedding.Array, name string, dst *[]T) (err error) {
	*dst, err = embedding.ValuesOf[T](arrays[prefix+name])
	return err
}

func (p *Parts) restore(arrays map[string]embedding.Array, dim int) error {
	text, found := arrays[prefix+"settings"]
	if !found {
		return ErrNone
	}
	s := settings{Parts: p}
	err := json.Unmarshal(text.Bytes, &s)
	if s.Version > version {
		return fmt.Errorf("the classifier has version %d, and this wordloom runs up to %d; upgrade wordloom", s.Version, version)
	}
	var labels vocab.Vocabulary
	err = errors.Join(err,
		take(arrays, "labels.text", &labels.Text), take(arrays, "labels.ends", &labels.Ends),
		take(arrays, "features.keys", &p.Keys), take(arrays, "features.scales", &p.Scales),
		take(arrays, "weights.starts", &p.Weights.Starts), take(arrays, "weights.labels", &p.Weights.Labels),
		take(arrays, "weights.values", &p.Weights.Values), take(arrays, "centre", &p.Centre))
	if err != nil || !p.fits(&labels) || p.Lengths[Vector] > 0 && len(p.Centre) != dim {
		return fmt.Errorf("%w: the parts of its classifier do not fit together; train it again", embedding.ErrDamaged)
	}
	for id := range labels.Ends {
		p.Labels = append(p.Labels, labels.Word(id))
	}
	return nil
}

// fits reports whether no prediction can read out of bounds, or fail to be a number.
func (p *Parts) fits(labels *vocab.Vocabulary) bool {
	const largest = 1e6
	w, count := &p.Weights, len(labels.Ends)
	numbers := [][]float32{w.Values, p.Scales, p.Centre, p.Lengths[:], {p.Calibration.Slope, p.Calibration.Offset, p.Calibration.Rivalry}}
	return count >= 2 && count <= MaxLabels && slices.IsSorted(labels.Ends) && labels.Ends[count-1] <= uint64(len(labels.Text)) &&
		len(p.Scales) == len(p.Keys) && len(w.Starts) == len(p.Keys)+1 && slices.IsSorted(w.Starts) &&
		int(w.Starts[len(p.Keys)]) == len(w.Values) && len(w.Labels) == len(w.Values) &&
		p.Calibration.Slope > 0 && p.Calibration.Rivalry >= 0 &&
		!slices.ContainsFunc(w.Labels, func(label uint16) bool { return int(label) >= count }) &&
		!slices.ContainsFunc(numbers, func(x []float32) bool { return !(simd.Largest(x) < largest) })
}
