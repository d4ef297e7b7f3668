package lm

import (
	"cmp"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/huffman"
	"github.com/wordloom/wordloom/internal/simd"
)

// setTree gives HLBL a new tree, whose nodes start as the unigram model.
func (n *network) setTree(parents []int32, counts []uint64) {
	copy(n.parents, parents)
	n.tree = huffman.FromParents(parents)
	below := make([][2]float64, len(counts)-1) // each node's counts, by the signs −1 and 1
	for symbol, count := range counts {
		nodes, signs := n.tree.Path(uint32(symbol))
		for k, node := range nodes {
			below[node][int(signs[k]+1)/2] += float64(count)
		}
	}
	clear(n.output.Data)
	for node, sides := range below {
		n.outputBias.Line(node)[0] = float32(math.Log(sides[1] / sides[0]))
	}
}

// treeBuilder builds a tree in which symbols that follow like contexts lie together.
// That is what makes HLBL good: with a Huffman tree, unrelated words share nodes.
type treeBuilder struct {
	contexts *simd.Matrix // each symbol's mean top
	weights  []float32
	parents  []int32
	next     int32     // node
	margins  []float32 // of each symbol in the current split: below 0 on the low side
}

func buildTree(contexts *simd.Matrix, counts []uint64) []int32 {
	n := len(counts)
	b := &treeBuilder{contexts: contexts, parents: make([]int32, 2*n-1), next: int32(n), margins: make([]float32, n)}
	for _, count := range counts {
		b.weights = append(b.weights, float32(math.Pow(float64(count), 0.7)))
	}
	b.build(simd.Range(n))
	return b.parents
}

// build returns the node above some symbols.
func (b *treeBuilder) build(symbols []uint32) int32 {
	if len(symbols) == 1 {
		return int32(symbols[0])
	}
	cut := b.split(symbols)
	low, high := b.build(symbols[:cut]), b.build(symbols[cut:])
	b.parents[low], b.parents[high] = 2*b.next, 2*b.next+1
	b.next++
	return b.next - 1
}

// split is 2-means. It sorts the symbols from one mean to the other, and returns
// where to cut them. Neither side gets less than a tenth, which bounds the depth.
func (b *treeBuilder) split(symbols []uint32) (cut int) {
	const rounds = 8
	means := simd.NewMatrix(2, b.contexts.Dim())
	least := max(1, len(symbols)/10)
	cut = len(symbols) / 2
	for range min(rounds, len(symbols)-2) {
		for side, some := range [][]uint32{symbols[:cut], symbols[cut:]} {
			var total float32
			for _, symbol := range some {
				total += b.weights[symbol]
				share := b.weights[symbol] / total
				simd.Mix(means.Line(side), b.contexts.Line(int(symbol)), 1-share, share)
			}
		}
		low, high := means.Line(0), means.Line(1)
		middle := (simd.Dot(high, high) - simd.Dot(low, low)) / 2
		direction := high // in place: high − low
		simd.Mix(direction, low, 1, -1)
		cut = 0
		for _, symbol := range symbols {
			b.margins[symbol] = simd.Dot(direction, b.contexts.Line(int(symbol))) - middle
			if b.margins[symbol] < 0 {
				cut++
			}
		}
		slices.SortFunc(symbols, func(x, y uint32) int { return cmp.Or(cmp.Compare(b.margins[x], b.margins[y]), cmp.Compare(x, y)) })
		cut = max(least, min(len(symbols)-least, cut))
	}
	return cut
}
