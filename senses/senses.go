// Package senses separates the meanings that one vector mixes.
//
// A word's vector is about a weighted sum of its senses' (Arora et al. 2018). The
// candidates for those are topics: each is the mean of a related word's
// neighbourhood. A few are chosen that together explain most of the vector.
package senses

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
	"github.com/wordloom/wordloom/text/vocab"
)

const (
	// Only the poolSize most frequent words, whose vectors are sound, make topics and describe senses.
	poolSize     = 20_000
	candidates   = 600
	topicSize    = 30
	typicalWords = 10
)

// Finder finds senses in one model. It is safe for concurrent use.
type Finder struct {
	model *embedding.Model
	// pool has the frequent words' unit vectors, less their mean, at unit length again.
	pool               *embedding.Model
	words              *vocab.Vocabulary
	rows               *simd.Matrix
	mean, meanOfOutput []float32
	total              float64 // of the counts
}

// New returns the finder of a dense model.
func New(m *embedding.Model) (*Finder, error) {
	if m.Sparse() {
		return nil, errors.New("senses need a dense model; train svd on this one first")
	}
	if m.Len() < 2*typicalWords {
		return nil, errors.New("the model has too few words to describe senses with; train on more text")
	}
	n := min(m.Len(), poolSize)
	if err := machine.Need(uint64(9*n*m.Dim()), "finding senses", "use a model of fewer dimensions"); err != nil {
		return nil, err
	}
	f := &Finder{model: m, words: &vocab.Vocabulary{}, rows: simd.NewMatrix(n, m.Dim())}
	f.mean, f.meanOfOutput = f.newLine(), f.newLine()
	err := m.View(func(d *embedding.Data) (err error) {
		var weights float32
		for id := range n {
			f.words.Add(d.Vocab.Word(id), 0)
			simd.Mix(f.mean, f.unit(d.Row(id), nil), 1, 1/float32(n))
			if output := outputOf(d, id); output != nil {
				weight := float32(math.Pow(float64(d.Vocab.Counts[id]+1), 0.75))
				weights += weight
				simd.Mix(f.meanOfOutput[:d.Dim], output, 1-weight/weights, weight/weights)
			}
		}
		vectors := make([]float32, 0, n*d.Dim)
		for id := range n {
			copy(f.rows.Line(id), f.centred(d.Row(id)))
			vectors = append(vectors, f.rows.Row(uint32(id))...)
		}
		f.total = float64(d.Vocab.Total())
		f.pool, err = embedding.New(embedding.Data{Vocab: f.words, Dim: d.Dim, Vectors: vectors})
		return err
	})
	return f, err
}

// outputOf returns a word's vector as a context, or nil.
func outputOf(d *embedding.Data, id int) []float32 {
	if outputs := d.Outputs(); outputs != nil {
		return outputs[id*d.Dim:][:d.Dim]
	}
	return nil
}

func (f *Finder) newLine() []float32 { return make([]float32, simd.Stride(f.model.Dim())) }

// unit returns v − less at unit length, padded for the kernels.
func (f *Finder) unit(v, less []float32) []float32 {
	line := f.newLine()
	if copy(line, v); less != nil {
		simd.Mix(line, less, 1, -1)
	}
	embedding.Normalize(line)
	return line
}

func (f *Finder) centred(v []float32) []float32 { return f.unit(f.unit(v, nil), f.mean) }

// Sense is one meaning.
type Sense struct {
	// Share is its part in the word's vector. The shares add up to 1.
	Share float32
	// Words are typical of it, the most typical first.
	Words []string
	// direction is the word without its other senses.
	direction []float32
}

// Word is a word with its senses, the strongest first.
type Word struct {
	embedding.Term
	Senses []Sense
	finder *Finder
}

// Of returns from one to four senses of a word.
func (f *Finder) Of(word string) (*Word, error) {
	t, err := f.model.Lookup(word)
	if err != nil {
		return nil, err
	}
	w, target := &Word{Term: t, finder: f}, f.centred(t.Vector)
	topics, err := f.topics(target, t.Parts)
	if err != nil {
		return nil, err
	}
	chosen := choose(target, topics)
	weights, rest, total := fit(target, chosen), slices.Clone(target), float32(0)
	for k, topic := range chosen {
		simd.Mix(rest, topic, 1, -weights[k])
		total += weights[k]
	}
	for k, words := range f.typical(target, chosen, t.Parts) {
		direction := slices.Clone(rest)
		simd.Mix(direction, chosen[k], 1, weights[k])
		w.Senses = append(w.Senses, Sense{weights[k] / total, words, f.unit(direction, nil)})
	}
	slices.SortStableFunc(w.Senses, func(a, b Sense) int { return cmp.Compare(b.Share, a.Share) })
	return w, nil
}

// topics returns the unit mean of each related word's neighbourhood, without the word itself.
func (f *Finder) topics(target []float32, own []string) (topics [][]float32, err error) {
	dim := f.model.Dim()
	related, err := f.pool.Similar(embedding.Query{Vector: target[:dim], Exclude: own}, embedding.Search{N: candidates})
	if err != nil {
		return nil, err
	}
	queries := make([]embedding.Query, len(related.Neighbors))
	for i, n := range related.Neighbors {
		id, _ := f.words.ID(n.Word)
		queries[i] = embedding.Query{Vector: f.rows.Row(uint32(id)), Exclude: own}
	}
	answers, err := f.pool.SimilarBatch(context.Background(), queries, embedding.Search{N: max(3, min(topicSize, f.words.Len()/50))})
	for _, answer := range answers {
		sum := f.newLine()
		for _, n := range answer.Neighbors {
			id, _ := f.words.ID(n.Word)
			simd.Mix(sum, f.rows.Line(id), 1, 1)
		}
		topics = append(topics, f.unit(sum, nil))
	}
	return topics, err
}

// typical gives each topic the words that are nearest to it and to the target.
func (f *Finder) typical(target []float32, topics [][]float32, own []string) [][]string {
	best := make([]topk.List, len(topics))
	for k := range best {
		best[k] = topk.New(typicalWords)
	}
	for id := range f.rows.Rows() {
		row, nearest, cosine := f.rows.Line(id), 0, float32(-2)
		for k, topic := range topics {
			if c := simd.Dot(row, topic); c > cosine {
				nearest, cosine = k, c
			}
		}
		if score := cosine + simd.Dot(row, target); score > best[nearest].Floor() && !slices.Contains(own, f.words.Word(id)) {
			best[nearest].Add(topk.Item{ID: id, Score: score})
		}
	}
	lists := make([][]string, len(topics))
	for k := range best {
		for _, item := range best[k].Sorted() {
			lists[k] = append(lists[k], f.words.Word(item.ID))
		}
	}
	return lists
}
