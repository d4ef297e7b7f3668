package project

import (
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/topk"
)

// affinities returns t-SNE's symmetric matrix P, which sums to 1. Each word
// spreads its share over its nearest 2·perplexity. Row and column i are those of
// the word order[i], so that neighbours lie together in memory.
func (s *Space) affinities(ctx context.Context, perplexity float64, seed uint64) (p *matrix.Sparse, order []uint32, err error) {
	n := len(s.Words)
	k := min(n-1, int(2*perplexity))
	x, lists, places := newIndex(s.rows, seed), make([][]topk.Item, n), make([]int, n)
	for i, word := range x.order {
		places[word] = i
	}
	err = x.each(ctx, k, func(word uint32, nearest []topk.Item) {
		calibrate(nearest, min(perplexity, max(1, float64(n-1)/3)))
		for i, item := range nearest {
			nearest[i].ID = places[item.ID]
		}
		slices.SortFunc(nearest, func(a, b topk.Item) int { return a.ID - b.ID })
		lists[places[word]] = slices.Clone(nearest)
	})
	if err != nil {
		return nil, nil, err
	}
	half := &matrix.Sparse{Width: n, Columns: make([]uint32, 0, n*k), Values: make([]float32, 0, n*k)}
	for _, list := range lists {
		for _, item := range list {
			half.Add(uint32(item.ID), item.Score/float32(2*n))
		}
		half.EndRow()
	}
	return half.Plus(half.Transpose(0)), x.order, nil
}

// calibrate turns cosines, the highest first, into probabilities ∝ e^(β·cosine),
// with β found by bisection so that their entropy is ln perplexity.
func calibrate(nearest []topk.Item, perplexity float64) {
	if len(nearest) == 0 {
		return
	}
	p := make([]float32, simd.Stride(len(nearest)))
	low, high := 0.0, 20.0 // ln β
	for range 14 {
		middle := (low + high) / 2
		beta := float32(math.Exp(middle - 3))
		for i := range p {
			if p[i] = simd.Lowest; i < len(nearest) {
				p[i] = beta * (nearest[i].Score - nearest[0].Score)
			}
		}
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
