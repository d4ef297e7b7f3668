// Package huffman builds the tree of a hierarchical softmax (Morin and Bengio
// 2005), in which frequent words have short paths.
package huffman

import (
	"cmp"
	"slices"
)

// Tree holds the path from the root to each word. With n words the inner nodes
// are numbered from 0, the root, to n − 2.
type Tree struct {
	// The path of word i is at [Starts[i], Starts[i+1]) in Nodes and Signs.
	Starts []uint32
	Nodes  []uint32
	// Signs is 1 or −1 for the branch that is taken: the word's probability is
	// the product of σ(sign·score).
	Signs []float32
	// Depth is the length of the longest path.
	Depth int
}

// Path returns the way to a word.
func (t *Tree) Path(word uint32) (nodes []uint32, signs []float32) {
	from, to := t.Starts[word], t.Starts[word+1]
	return t.Nodes[from:to], t.Signs[from:to]
}

// New returns the tree of words with these counts.
func New(counts []uint64) *Tree {
	// Merged nodes come out in the order of their weight, so two queues do for a heap.
	n := len(counts)
	leaves, weights := make([]int, n), append(make([]uint64, 0, 2*n), counts...)
	for i := range leaves {
		leaves[i] = n - 1 - i
	}
	slices.SortStableFunc(leaves, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })
	parents, signs, merged := make([]int, 2*n-1), make([]float32, 2*n-1), n
	for node := n; node < 2*n-1; node++ {
		var weight uint64
		for _, sign := range []float32{-1, 1} {
			child := merged
			if len(leaves) > 0 && (merged == node || weights[leaves[0]] <= weights[merged]) {
				child, leaves = leaves[0], leaves[1:]
			} else {
				merged++
			}
			parents[child], signs[child], weight = node, sign, weight+weights[child]
		}
		weights = append(weights, weight)
	}
	return FromParents(n, parents, signs)
}

// FromParents returns the tree in which node i hangs from parents[i] by the
// branch signs[i]. The first nodes are the words, and the last is the root.
func FromParents(words int, parents []int, signs []float32) *Tree {
	t, root := &Tree{Starts: make([]uint32, 1, words+1)}, len(parents)-1
	for word := range words {
		start := len(t.Nodes)
		for node := word; node != root; node = parents[node] {
			t.Nodes, t.Signs = append(t.Nodes, uint32(root-parents[node])), append(t.Signs, signs[node])
		}
		slices.Reverse(t.Nodes[start:])
		slices.Reverse(t.Signs[start:])
		t.Starts, t.Depth = append(t.Starts, uint32(len(t.Nodes))), max(t.Depth, len(t.Nodes)-start)
	}
	return t
}
