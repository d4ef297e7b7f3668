// Package project maps word vectors onto a plane, by PCA or t-SNE, and groups
// them by k-means. It works on unit vectors, so nearness is cosine. No result
// depends on the number of threads.
package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/kmeans"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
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
	// Labels holds each word's label, or "". It is nil for a model without labels.
	Labels []string
	rows   simd.Dense // at unit length, without padding
}

// Sparse vectors, and those longer than maxDim, are first reduced to reducedDim
// dimensions by an SVD.
const maxDim, reducedDim = 512, 128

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
	s := &Space{Words: words, Counts: make([]uint64, len(words)), Labels: labelsOf(m, words)}
	if !m.Sparse() && m.Dim() <= maxDim {
		s.rows = simd.Packed(raw.Make[float32](len(words)*m.Dim()), m.Dim())
		err := s.eachUnit(m, func(i int, _ []uint32, values []float32) { copy(s.rows.Row(i), values) })
		return s, err
	}
	wide, err := s.sparseUnits(m)
	if err != nil {
		return nil, err
	}
	s.rows, err = reduce(ctx, wide)
	return s, err
}

func checkSpace(m *embedding.Model, words int) error {
	return mapOf(words).Need(uint64(words * (4*simd.Stride(min(m.Dim(), maxDim)) + 96)))
}

func mapOf(words int) *machine.Use {
	return &machine.Use{What: fmt.Sprintf("a map of %s words", humanize.Comma(int64(words))), Remedy: "lower `top`"}
}

// eachUnit sets the counts, and lends visit each word's unit vector. columns is nil unless that is sparse.
func (s *Space) eachUnit(m *embedding.Model, visit func(i int, columns []uint32, values []float32)) error {
	return m.ViewIndex(func(d *embedding.Data, x *index.Index) (err error) {
		store := x.Store()
		buffer := make([]float32, store.Dim)
		for i, word := range s.Words {
			var columns []uint32
			values := buffer
			id, known := d.Vocab.ID(word)
			switch {
			case !known:
				if values, err = m.Vector(word); err != nil {
					return err
				}
			case store.Sparse != nil:
				columns, values = store.Sparse.Row(id)
				values = append(buffer[:0], values...)
			default:
				store.Read(values, id)
			}
			if known {
				s.Counts[i] = d.Vocab.Counts[id]
			}
			simd.Normalize(values)
			visit(i, columns, values)
		}
		return nil
	})
}

// sparseUnits returns the words' unit vectors as a sparse matrix.
func (s *Space) sparseUnits(m *embedding.Model) (*matrix.Sparse, error) {
	cells, err := s.countCells(m)
	if err != nil {
		return nil, err
	}
	if err := mapOf(len(s.Words)).Need(16 * uint64(cells)); err != nil { // with the SVD's transpose
		return nil, err
	}
	wide := &matrix.Sparse{Width: m.Dim(), Columns: make([]uint32, 0, cells), Values: make([]float32, 0, cells)}
	err = s.eachUnit(m, func(_ int, columns []uint32, values []float32) {
		for k, x := range values {
			if columns != nil {
				wide.Add(columns[k], x)
			} else if x != 0 {
				wide.Add(uint32(k), x)
			}
		}
		wide.EndRow()
	})
	return wide, err
}

// countCells returns about how many numbers the words' vectors store.
func (s *Space) countCells(m *embedding.Model) (cells int, err error) {
	if !m.Sparse() {
		return len(s.Words) * m.Dim(), nil
	}
	err = m.View(func(d *embedding.Data) error {
		for _, word := range s.Words {
			if id, known := d.Vocab.ID(word); known {
				columns, _ := d.Sparse.Row(id)
				cells += len(columns)
			}
		}
		return nil
	})
	return cells, err
}

// reduce returns the rows of U·Σ, of a truncated SVD, at unit length.
func reduce(ctx context.Context, wide *matrix.Sparse) (simd.Dense, error) {
	n := wide.Rows()
	if err := mapOf(n).Need(svd.Bytes(wide, reducedDim)); err != nil {
		return simd.Dense{}, err
	}
	result, err := svd.UpTo(reducedDim, func(dim int) (*svd.Result, error) {
		return svd.Decompose(ctx, wide, svd.Options{Dim: dim, Iterations: 3})
	})
	if result == nil { // it failed, or all vectors are zero
		return simd.Packed(make([]float32, n), 1), err
	}
	dim := len(result.Values)
	rows := simd.Packed(raw.Make[float32](n*dim), dim)
	parallel.Ranges(0, n, 1024, func(_, from, to int) {
		for i := from; i < to; i++ {
			row, u := rows.Row(i), result.U.Row(uint32(i))
			for k, value := range result.Values {
				row[k] = u[k] * float32(value)
			}
			simd.Normalize(row)
		}
	})
	return rows, nil
}

// Clusters returns for each word the number of one of at most k groups of
// similar words. Groups are numbered in the order of their first words.
func (s *Space) Clusters(k int, seed uint64) []int {
	const iterations = 20
	numbers := map[int32]int{}
	clusters := make([]int, len(s.Words))
	_, nearest := kmeans.Fit(context.Background(), s.rows, k, iterations, seed)
	for i, cluster := range nearest {
		if _, seen := numbers[cluster]; !seen {
			numbers[cluster] = len(numbers)
		}
		clusters[i] = numbers[cluster]
	}
	return clusters
}

// ByCentrality returns the first n of a group's words, ordered by their cosine with the whole group's mean, the greatest first.
func (s *Space) ByCentrality(group []int, n int) []int {
	sum := make([]float32, s.rows.Cols)
	for _, i := range group {
		simd.Mix(sum, s.rows.Row(i), 1, 1)
	}
	first := slices.Clone(group[:min(n, len(group))])
	slices.SortStableFunc(first, func(a, b int) int { return cmp.Compare(simd.Dot(s.rows.Row(b), sum), simd.Dot(s.rows.Row(a), sum)) })
	return first
}
