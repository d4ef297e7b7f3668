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
	// The path of word i is at [starts[i], starts[i+1]) in nodes and signs.
	starts []uint32
	nodes  []uint32
	// A sign is 1 or −1 for the branch that is taken: the word's probability is
	// the product of σ(sign·score).
	signs []float32
	// Depth is the length of the longest path.
	Depth int
}

// Path returns the way to a word.
func (t *Tree) Path(word uint32) (nodes []uint32, signs []float32) {
	from, to := t.starts[word], t.starts[word+1]
	return t.nodes[from:to], t.signs[from:to]
}

// New returns the tree of words with these counts.
func New(counts []uint64) *Tree { return FromParents(Parents(counts)) }

// Parents returns that tree as [FromParents] takes it.
func Parents(counts []uint64) []int32 { return parents(counts, false) }

// ParentsMergedFirst is [Parents] with fastText's way to settle a tie: a merged node goes before a word.
func ParentsMergedFirst(counts []uint64) []int32 { return parents(counts, true) }

func parents(counts []uint64, mergedFirst bool) []int32 {
	// Merged nodes come out in the order of their weight, so two queues do for a heap.
	n := len(counts)
	weights := append(make([]uint64, 0, 2*n), counts...) // of the leaves, and then of the merged nodes
	leaves := make([]int, n)
	for i := range leaves {
		leaves[i] = n - 1 - i
	}
	slices.SortStableFunc(leaves, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })
	nextMerged := n
	isLighter := func(leaf, merged uint64) bool { return leaf < merged || leaf == merged && !mergedFirst }
	takeLightest := func() (node int) {
		noMerged := nextMerged == len(weights)
		if len(leaves) > 0 && (noMerged || isLighter(weights[leaves[0]], weights[nextMerged])) {
			node, leaves = leaves[0], leaves[1:]
			return node
		}
		nextMerged++
		return nextMerged - 1
	}
	parents := make([]int32, 2*n-1)
	for node := n; node < 2*n-1; node++ {
		first := takeLightest()
		second := takeLightest()
		parents[first], parents[second] = int32(2*node), int32(2*node+1)
		weights = append(weights, weights[first]+weights[second])
	}
	return parents
}

// Valid reports whether parents from a file are a tree of a sensible depth.
func Valid(parents []int32) bool {
	const maxDepth = 255
	depths, taken := make([]int, len(parents)), make([]bool, 2*len(parents))
	for node := len(parents) - 2; node >= 0; node-- {
		branch := int(parents[node])
		parent, lastLeaf := branch/2, len(parents)/2
		if parent <= max(node, lastLeaf) || parent >= len(parents) || taken[branch] || depths[parent] == maxDepth {
			return false
		}
		depths[node] = depths[parent] + 1
		taken[branch] = true
	}
	return len(parents)%2 == 1
}

// FromParents returns the tree in which node i hangs from node parents[i]/2, by
// the branch with the sign 1 if that number is odd. The first nodes are the
// words, a parent comes after its children, and the last node is the root.
func FromParents(parents []int32) *Tree {
	words, root := len(parents)/2+1, len(parents)-1
	t := &Tree{starts: make([]uint32, 1, words+1)}
	for word := range words {
		start := len(t.nodes)
		for node := word; node != root; node = int(parents[node] / 2) {
			parent, branch := parents[node]/2, parents[node]%2
			t.nodes = append(t.nodes, uint32(root)-uint32(parent))
			t.signs = append(t.signs, float32(2*branch-1))
		}
		slices.Reverse(t.nodes[start:])
		slices.Reverse(t.signs[start:])
		t.starts = append(t.starts, uint32(len(t.nodes)))
		t.Depth = max(t.Depth, len(t.nodes)-start)
	}
	return t
}
