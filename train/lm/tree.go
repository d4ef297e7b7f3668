package lm

import (
	"cmp"
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/huffman"
	"github.com/wordloom/wordloom/internal/simd"
)

// plant gives HLBL a new tree, whose nodes start as the unigram model.
func (n *network) plant(parents []int32, counts []uint64) {
	copy(n.parents, parents)
	n.tree = huffman.FromParents(parents)
	below := make([][2]float64, len(counts)-1)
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

// grower builds a tree in which symbols that follow like contexts lie together.
// That is what makes HLBL good: with a Huffman tree, unrelated words share nodes.
type grower struct {
	contexts *simd.Matrix // each symbol's mean top
	weights  []float32
	parents  []int32
	next     int32 // node
	sides    []float32
}

func growTree(contexts *simd.Matrix, counts []uint64) []int32 {
	n := len(counts)
	g := &grower{contexts: contexts, parents: make([]int32, 2*n-1), next: int32(n), sides: make([]float32, n)}
	for _, count := range counts {
		g.weights = append(g.weights, float32(math.Pow(float64(count), 0.7)))
	}
	g.grow(simd.Range(n))
	return g.parents
}

// grow returns the node above some symbols.
func (g *grower) grow(symbols []uint32) int32 {
	if len(symbols) == 1 {
		return int32(symbols[0])
	}
	cut := g.split(symbols)
	low, high := g.grow(symbols[:cut]), g.grow(symbols[cut:])
	g.parents[low], g.parents[high] = 2*g.next, 2*g.next+1
	g.next++
	return g.next - 1
}

// split is 2-means. It sorts the symbols from one mean to the other, and returns
// where to cut them. Neither side gets less than a tenth, which bounds the depth.
func (g *grower) split(symbols []uint32) (cut int) {
	const rounds = 8
	means := simd.NewMatrix(2, g.contexts.Dim())
	least := max(1, len(symbols)/10)
	cut = len(symbols) / 2
	for range min(rounds, len(symbols)-2) {
		for side, some := range [][]uint32{symbols[:cut], symbols[cut:]} {
			var total float32
			for _, symbol := range some {
				total += g.weights[symbol]
				share := g.weights[symbol] / total
				simd.Mix(means.Line(side), g.contexts.Line(int(symbol)), 1-share, share)
			}
		}
		low, high := means.Line(0), means.Line(1)
		middle := (simd.Dot(high, high) - simd.Dot(low, low)) / 2
		simd.Mix(high, low, 1, -1)
		cut = 0
		for _, symbol := range symbols {
			if g.sides[symbol] = simd.Dot(high, g.contexts.Line(int(symbol))) - middle; g.sides[symbol] < 0 {
				cut++
			}
		}
		slices.SortFunc(symbols, func(a, b uint32) int { return cmp.Or(cmp.Compare(g.sides[a], g.sides[b]), cmp.Compare(a, b)) })
		cut = max(least, min(len(symbols)-least, cut))
	}
	return cut
}
