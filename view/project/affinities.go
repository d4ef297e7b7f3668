package project

import (
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/index"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// affinities returns t-SNE's symmetric matrix P, which sums to 1. Each word
// spreads its share over its nearest 2·perplexity. Row and column i are those of
// the word order[i], so that neighbours lie together in memory.
func (s *Space) affinities(ctx context.Context, perplexity float64, seed uint64) (p *matrix.Sparse, order []int, err error) {
	n := len(s.Words)
	k := min(n-1, int(2*perplexity))
	nearest, order, err := s.graph(ctx, k, seed)
	if err != nil {
		return nil, nil, err
	}
	places := make([]int, n) // the inverse of order
	for i, word := range order {
		places[word] = i
	}
	perplexity = min(perplexity, max(1, float64(n-1)/3))
	parallel.Ranges(0, n, 1024, func(_, from, to int) {
		for _, hits := range nearest[from:to] {
			calibrate(hits, perplexity)
			for i, hit := range hits {
				hits[i].ID = places[hit.ID]
			}
			slices.SortFunc(hits, func(a, b index.Hit) int { return a.ID - b.ID })
		}
	})
	// P = (C + Cᵀ)/2n, where row i of C holds the probabilities given word i.
	half := &matrix.Sparse{Width: n, Columns: make([]uint32, 0, n*k), Values: make([]float32, 0, n*k)}
	for _, word := range order {
		for _, hit := range nearest[word] {
			half.Add(uint32(hit.ID), hit.Score/float32(2*n))
		}
		half.EndRow()
	}
	return half.Plus(half.Transpose(0)), order, nil
}

// graph is [index.Index.Graph] for the words of the space.
func (s *Space) graph(ctx context.Context, k int, seed uint64) (nearest [][]index.Hit, order []int, err error) {
	x, err := index.New(index.Store{Dim: s.rows.Cols, Float32: s.rows.Data})
	if err != nil {
		return nil, nil, err
	}
	return x.Graph(ctx, k, seed)
}

// calibrate turns cosines, the highest first, into probabilities ∝ e^(β·cosine),
// with β found by bisection so that their entropy is ln perplexity.
func calibrate(nearest []index.Hit, perplexity float64) {
	if len(nearest) == 0 {
		return
	}
	p := make([]float32, simd.Stride(len(nearest)))
	low, high := 0.0, 20.0 // bounds on 3 + ln β
	for range 14 {
		middle := (low + high) / 2
		beta := float32(math.Exp(middle - 3))
		for i := range p {
			p[i] = simd.Lowest
			if i < len(nearest) {
				p[i] = beta * (nearest[i].Score - nearest[0].Score)
			}
		}
		// H = ln Z − Σ p·score
		entropy := simd.Softmax(p, simd.Quad{1, 1, 1, 1}, true)[0]
		for i, item := range nearest {
			entropy -= p[i] * beta * (item.Score - nearest[0].Score)
		}
		if float64(entropy) > math.Log(perplexity) {
			low = middle
		} else {
			high = middle
		}
	}
	for i := range nearest {
		nearest[i].Score = p[i]
	}
}
