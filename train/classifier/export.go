package classifier

import (
	"bytes"
	"errors"
	"maps"
	"math"

	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train/internal/provenance"
)

// cell is a feature's weight for a label.
type cell struct {
	feature uint32
	label   uint16
	weight  float32
}

// cells lists the block's weights. Of many labels it leaves out those too small to
// matter, which are most: a score has to reach 1, and an input is seldom above 0.2.
func (s *solver) cells() (cells []cell) {
	least := float32(0)
	if len(s.names) > lanes {
		least = 0.015
	}
	for id := range uint32(len(s.keys)) {
		for lane, weight := range s.weights.Row(id)[:s.width()] {
			if weight > least || weight < -least {
				cells = append(cells, cell{id, uint16(s.first + lane), weight})
			}
		}
	}
	return cells
}

// gather sorts the cells of all blocks by feature. A row that is over a quarter
// full gets its zeros too, since a whole row is added much faster.
func gather(blocks [][]cell, features, labels int) (w linear.Weights, err error) {
	sizes := make([]int, features)
	for _, cells := range blocks {
		for _, c := range cells {
			sizes[c.feature]++
		}
	}
	total := 0
	w.Starts = make([]uint32, features+1)
	for id := range sizes {
		if 4*sizes[id] > labels {
			sizes[id] = labels
		}
		total += sizes[id]
		w.Starts[id+1] = uint32(total)
	}
	if total > math.MaxUint32 {
		return w, errors.New("the classifier would have over 2³² weights; " + memoryRemedy)
	}
	if err := machine.Need(6*uint64(total), "the classifier's weights", memoryRemedy); err != nil {
		return w, err
	}
	w.Labels, w.Values = make([]uint16, total), make([]float32, total)
	filled := make([]uint32, features)
	for _, cells := range blocks {
		for _, c := range cells {
			place := filled[c.feature]
			if sizes[c.feature] == labels {
				place = uint32(c.label)
			}
			filled[c.feature]++
			w.Labels[w.Starts[c.feature]+place], w.Values[w.Starts[c.feature]+place] = c.label, c.weight
		}
	}
	for id, size := range sizes {
		for label := 0; size == labels && label < labels; label++ {
			w.Labels[int(w.Starts[id])+label] = uint16(label)
		}
	}
	return w, nil
}

// export returns the model of a classifier. Its vectors are those of From, or else its own.
func (r *run) export(parts *linear.Parts, t trial, c *corpus.Corpus) (*embedding.Model, error) {
	record := provenance.Record(linear.Kind, c, t.recipe, map[string]float32{"cost": r.path[t.stages-1].cost})
	record = provenance.Extend(record, linear.Kind, r.Config)
	assemble := func(d embedding.Data) (*embedding.Model, error) {
		d.Tokenizer, d.Training, d.NextItem = c.Tokenizer, record, nil
		arrays := map[string]embedding.Array{}
		maps.Copy(arrays, d.Arrays)
		d.Arrays = arrays
		if err := parts.Store(d.Arrays); err != nil {
			return nil, err
		}
		return embedding.New(d)
	}
	if r.From == nil {
		d, err := ownVectors(parts, c)
		if err != nil {
			return nil, err
		}
		return assemble(d)
	}

	// The copy goes through a file's bytes, which rounds it as saving would, and lets it outlive From.
	var file bytes.Buffer
	err := r.From.Shrink(embedding.Int8, func(smaller *embedding.Model) error {
		return smaller.View(func(d *embedding.Data) error {
			m, err := assemble(*d)
			if err != nil {
				return err
			}
			return m.Write(&file)
		})
	})
	if err != nil {
		return nil, err
	}
	return embedding.Read(&file)
}

// ownVectors gives each frequent word a vector with a number for each label: what
// the word alone adds to its logit.
func ownVectors(parts *linear.Parts, c *corpus.Corpus) (embedding.Data, error) {
	const mostWords, mostNumbers = 5000, 1 << 19
	labels := len(parts.Labels)
	d := embedding.Data{Vocab: c.Vocab.ByCount(min(mostWords, mostNumbers/labels)), Dim: labels}
	d.Vectors = make([]float32, d.Vocab.Len()*labels)
	index := linear.NewIndex(parts.Keys)
	weighting := linear.Weighting{Scales: parts.Scales, Lengths: parts.Lengths}
	weighting.Lengths[linear.Bias] = 0
	reader := linear.Reader{Tokenizer: &c.Tokenizer}
	scores := linear.NewScores(labels)
	for id := range d.Vocab.Len() {
		bag, err := reader.Read(d.Vocab.Word(id))
		if err != nil {
			return d, err
		}
		index.Renumber(bag)
		weighting.Apply(bag.Values, bag)
		parts.Weights.Score(scores, bag.IDs, bag.Values)
		simd.Mix(d.Row(id), scores, 0, parts.Calibration.Slope)
	}
	return d, nil
}
