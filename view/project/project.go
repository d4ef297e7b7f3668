// Package project maps word vectors onto a plane, by PCA or t-SNE, and groups
// them by k-means. It works on unit vectors, so nearness is cosine. No result
// depends on the number of threads.
package project

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/kmeans"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/svd"
)

// Point is a place on a map.
type Point struct{ X, Y float32 }

// Space is the vectors of some words.
type Space struct {
	Words []string
	// Counts says how often each occurred in training, or 0.
	Counts []uint64
	rows   *simd.Matrix
}

// Sparse vectors, and those longer than widest, are first reduced to narrow
// dimensions by an SVD.
const widest, narrow = 512, 128

// First returns the space of a model's n first, most frequent words.
func First(ctx context.Context, m *embedding.Model, n int) (*Space, error) {
	if err := checkSpace(m, min(n, m.Len())); err != nil {
		return nil, err
	}
	words, err := m.Words(n)
	if err != nil {
		return nil, err
	}
	return Of(ctx, m, words)
}

// Of returns the space of the given words, as [embedding.Model.Vector] finds them.
func Of(ctx context.Context, m *embedding.Model, words []string) (*Space, error) {
	if len(words) == 0 {
		return nil, errors.New("there are no words to map")
	}
	if err := checkSpace(m, len(words)); err != nil {
		return nil, err
	}
	s := &Space{Words: words, Counts: make([]uint64, len(words))}
	wide := &embedding.Sparse{Width: m.Dim()}
	if !m.Sparse() && m.Dim() <= widest {
		s.rows = simd.NewMatrix(len(words), m.Dim())
	}
	err := m.View(func(d *embedding.Data) error {
		if s.rows == nil {
			cells := countCells(d, words)
			if err := mapOf(len(words)).Need(16 * uint64(cells)); err != nil { // with the SVD's transpose
				return err
			}
			wide.Columns, wide.Values = make([]uint32, 0, cells), make([]float32, 0, cells)
		}
		for i, word := range words {
			columns, values, err := s.lookUp(m, d, i, word)
			if err != nil {
				return err
			}
			if embedding.Normalize(values); s.rows != nil {
				copy(s.rows.Row(uint32(i)), values)
				continue
			}
			for k, x := range values {
				if columns != nil {
					wide.Add(columns[k], x)
				} else if x != 0 {
					wide.Add(uint32(k), x)
				}
			}
			wide.EndRow()
		}
		return nil
	})
	if err == nil && s.rows == nil {
		s.rows, err = reduce(ctx, wide)
	}
	return s, err
}

func checkSpace(m *embedding.Model, words int) error {
	return mapOf(words).Need(uint64(words * (4*simd.Stride(min(m.Dim(), widest)) + 96)))
}

func mapOf(words int) *machine.Use {
	return &machine.Use{What: fmt.Sprintf("a map of %s words", humanize.Comma(int64(words))), Remedy: "lower --top"}
}

func countCells(d *embedding.Data, words []string) (cells int) {
	if d.Sparse == nil {
		return len(words) * d.Dim
	}
	for _, word := range words {
		if id, known := d.Vocab.ID(word); known {
			cells += int(d.Sparse.Starts[id+1] - d.Sparse.Starts[id])
		}
	}
	return cells
}

// lookUp returns a copy of a word's values, and their columns if they are sparse.
func (s *Space) lookUp(m *embedding.Model, d *embedding.Data, i int, word string) (columns []uint32, values []float32, err error) {
	id, known := d.Vocab.ID(word)
	if !known {
		values, err = m.Vector(word)
		return nil, values, err
	}
	if s.Counts[i] = d.Vocab.Counts[id]; d.Sparse == nil {
		return nil, slices.Clone(d.Row(id)), nil
	}
	columns, values = d.Sparse.Row(id)
	return columns, slices.Clone(values), nil
}

func reduce(ctx context.Context, wide *embedding.Sparse) (*simd.Matrix, error) {
	if err := mapOf(wide.Rows()).Need(svd.Bytes(wide, narrow)); err != nil {
		return nil, err
	}
	result, err := svd.UpTo(narrow, func(dim int) (*svd.Result, error) {
		return svd.Decompose(ctx, wide, svd.Options{Dim: dim, Iterations: 3})
	})
	if result == nil {
		return simd.NewMatrix(wide.Rows(), 1), err
	}
	rows := simd.NewMatrix(wide.Rows(), len(result.Values))
	parallel.Ranges(0, wide.Rows(), 1024, func(_, from, to int) {
		for i := uint32(from); i < uint32(to); i++ {
			for k, value := range result.Values {
				rows.Row(i)[k] = result.U.Row(i)[k] * float32(value)
			}
			embedding.Normalize(rows.Row(i))
		}
	})
	return rows, nil
}

// Clusters returns for each word the number of one of at most k groups of
// similar words. Groups are numbered in the order of their first words.
func (s *Space) Clusters(k int, seed uint64) []int {
	const iterations = 20
	numbers, clusters := map[int32]int{}, make([]int, len(s.Words))
	_, nearest := kmeans.Fit(s.rows, k, iterations, seed)
	for i, cluster := range nearest {
		if _, seen := numbers[cluster]; !seen {
			numbers[cluster] = len(numbers)
		}
		clusters[i] = numbers[cluster]
	}
	return clusters
}
