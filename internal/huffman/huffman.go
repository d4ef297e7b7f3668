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
func New(counts []uint64) *Tree { return FromParents(Parents(counts)) }

// Parents returns that tree as [FromParents] takes it.
func Parents(counts []uint64) []int32 {
	// Merged nodes come out in the order of their weight, so two queues do for a heap.
	n := len(counts)
	leaves, weights := make([]int, n), append(make([]uint64, 0, 2*n), counts...)
	for i := range leaves {
		leaves[i] = n - 1 - i
	}
	slices.SortStableFunc(leaves, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })
	parents, merged := make([]int32, 2*n-1), n
	for node := n; node < 2*n-1; node++ {
		var weight uint64
		for branch := range 2 {
			child := merged
			if len(leaves) > 0 && (merged == node || weights[leaves[0]] <= weights[merged]) {
				child, leaves = leaves[0], leaves[1:]
			} else {
				merged++
			}
			parents[child], weight = int32(2*node+branch), weight+weights[child]
		}
		weights = append(weights, weight)
	}
	return parents
}

// Valid reports whether parents from a file are a tree of a sensible depth.
func Valid(parents []int32) bool {
	const deepest = 255
	depths, taken := make([]int, len(parents)), make([]bool, 2*len(parents))
	for node := len(parents) - 2; node >= 0; node-- {
		branch := int(parents[node])
		if branch/2 <= max(node, len(parents)/2) || branch >= len(taken) || taken[branch] || depths[branch/2] == deepest {
			return false
		}
		depths[node], taken[branch] = depths[branch/2]+1, true
	}
	return len(parents)%2 == 1
}

// FromParents returns the tree in which node i hangs from node parents[i]/2, by
// the branch with the sign 1 if that number is odd. The first nodes are the
// words, a parent comes after its children, and the last node is the root.
func FromParents(parents []int32) *Tree {
	words, root := len(parents)/2+1, len(parents)-1
	t := &Tree{Starts: make([]uint32, 1, words+1)}
	for word := range words {
		start := len(t.Nodes)
		for node := word; node != root; node = int(parents[node] / 2) {
			t.Nodes, t.Signs = append(t.Nodes, uint32(root)-uint32(parents[node]/2)), append(t.Signs, float32(parents[node]%2*2-1))
		}
		slices.Reverse(t.Nodes[start:])
		slices.Reverse(t.Signs[start:])
		t.Starts, t.Depth = append(t.Starts, uint32(len(t.Nodes))), max(t.Depth, len(t.Nodes)-start)
	}
	return t
}
