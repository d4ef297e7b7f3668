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
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
	"github.com/wordloom/wordloom/text/vocab"
)

const (
	// Only the poolSize most frequent words, whose vectors are sound, make topics and describe senses.
	poolSize = 20_000
	// Each of a word's candidateTopics nearest words makes a topic of its own topicSize nearest.
	candidateTopics, topicSize = 600, 30
	typicalWords               = 10
)

// Finder finds senses in one model. It is safe for concurrent use.
type Finder struct {
	model *embedding.Model
	// The pool is the frequent words, by their ids in the model. Their rows are centred.
	words *vocab.Vocabulary
	rows  *simd.Matrix
	index *index.Index

	mean       []float32 // of the pool's unit vectors
	outputMean []float32 // of its output vectors, weighted as negative samples are
	totalCount float64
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
	err := m.ViewIndex(func(d *embedding.Data, x *index.Index) error {
		for id := range n {
			f.words.Add(d.Vocab.Word(id), 0)
			x.Store().Read(f.rows.Row(uint32(id)), id)
		}
		f.outputMean = f.meanOfOutputs(d)
		f.totalCount = float64(d.Vocab.Total())
		return nil
	})
	if err != nil {
		return nil, err
	}
	f.mean = f.newLine()
	for id := range n {
		simd.Normalize(f.rows.Line(id))
		simd.Mix(f.mean, f.rows.Line(id), 1, 1/float32(n))
	}
	packed := make([]float32, 0, n*m.Dim())
	for id := range n {
		simd.Mix(f.rows.Line(id), f.mean, 1, -1)
		simd.Normalize(f.rows.Line(id))
		packed = append(packed, f.rows.Row(uint32(id))...)
	}
	f.index, err = index.New(index.Store{Dim: m.Dim(), Float32: packed})
	return f, err
}

// meanOfOutputs returns the mean of the pool's output vectors, weighted by count^0.75.
func (f *Finder) meanOfOutputs(d *embedding.Data) []float32 {
	mean := f.newLine()
	var total float32
	outputs := d.Rows(embedding.OutputArray)
	for id := range f.words.Len() {
		if output := outputOf(outputs, id); output != nil {
			weight := float32(math.Pow(float64(d.Vocab.Counts[id]+1), 0.75))
			total += weight
			simd.Mix(mean[:d.Dim], output, 1-weight/total, weight/total)
		}
	}
	return mean
}

// outputOf returns a word's vector as a context, or nil if there are no outputs.
func outputOf(outputs *index.Store, id int) []float32 {
	if outputs == nil {
		return nil
	}
	row := make([]float32, outputs.Dim)
	outputs.Read(row, id)
	return row
}

func (f *Finder) newLine() []float32 { return make([]float32, simd.Stride(f.model.Dim())) }

// unit returns v − origin at unit length, padded for the kernels. origin may be nil.
func (f *Finder) unit(v, origin []float32) []float32 {
	line := f.newLine()
	copy(line, v)
	if origin != nil {
		simd.Mix(line, origin, 1, -1)
	}
	simd.Normalize(line)
	return line
}

// centred returns v at unit length, less the pool's mean, at unit length again.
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
	var own []int // the word's parts that are in the pool
	for _, part := range t.Parts {
		if id, ok := f.words.ID(part); ok {
			own = append(own, id)
		}
	}
	target := f.centred(t.Vector)
	if simd.Norm(target) == 0 {
		return nil, errors.New("the word's vector is the same as all others; train on more text")
	}
	topics, err := f.topics(target, own)
	if err != nil {
		return nil, err
	}
	chosen := choose(target, topics)
	weights, residual := fit(target, chosen)
	var total float32
	for _, weight := range weights {
		total += weight
	}
	w := &Word{Term: t, finder: f}
	for k, words := range f.typical(target, chosen, own) {
		direction := slices.Clone(residual)
		simd.Mix(direction, chosen[k], 1, weights[k])
		w.Senses = append(w.Senses, Sense{weights[k] / total, words, f.unit(direction, nil)})
	}
	slices.SortStableFunc(w.Senses, func(a, b Sense) int { return cmp.Compare(b.Share, a.Share) })
	return w, nil
}

// topics returns the unit mean of each related word's neighbourhood, without the word itself.
func (f *Finder) topics(target []float32, own []int) ([][]float32, error) {
	ctx := context.Background()
	query := index.Query{Vector: target[:f.rows.Dim()], Exclude: own}
	related, err := f.index.Search(ctx, []index.Query{query}, index.Options{N: candidateTopics})
	if err != nil {
		return nil, err
	}
	queries := make([]index.Query, len(related[0]))
	for i, hit := range related[0] {
		queries[i] = index.Query{Vector: f.rows.Row(uint32(hit.ID)), Exclude: own}
	}
	neighbourhoods, err := f.index.Search(ctx, queries, index.Options{N: max(3, min(topicSize, f.words.Len()/50))})
	if err != nil {
		return nil, err
	}
	topics := make([][]float32, len(neighbourhoods))
	for i, hits := range neighbourhoods {
		topics[i] = f.newLine()
		for _, hit := range hits {
			simd.Mix(topics[i], f.rows.Line(hit.ID), 1, 1)
		}
		simd.Normalize(topics[i])
	}
	return topics, nil
}

// typical gives each topic, of the words that are nearer to it than to the other
// topics, those with the highest cos(word, topic) + cos(word, target).
func (f *Finder) typical(target []float32, topics [][]float32, own []int) [][]string {
	best := make([]topk.List, len(topics))
	for k := range best {
		best[k] = topk.New(typicalWords)
	}
	for id := range f.rows.Rows() {
		row := f.rows.Line(id)
		topic, cosine := nearestTopic(row, topics)
		score := cosine + simd.Dot(row, target)
		if score > best[topic].Floor() && !slices.Contains(own, id) {
			best[topic].Add(topk.Item{ID: id, Score: score})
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

func nearestTopic(v []float32, topics [][]float32) (nearest int, cosine float32) {
	cosine = -math.MaxFloat32
	for k, topic := range topics {
		if c := simd.Dot(v, topic); c > cosine {
			nearest, cosine = k, c
		}
	}
	return nearest, cosine
}
