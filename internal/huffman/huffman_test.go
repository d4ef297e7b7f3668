package huffman

import (
	"math"
	"testing"
)

func TestPathsAreACompleteAndShortestCode(t *testing.T) {
	counts := []uint64{45, 16, 13, 12, 9, 5}
	tree, length, kraft := New(counts), 0, 0.0
	for word, count := range counts {
		nodes, _ := tree.Path(uint32(word))
		length, kraft = length+len(nodes)*int(count), kraft+math.Exp2(-float64(len(nodes)))
	}
	if length != 224 || kraft != 1 || tree.Depth != 4 {
		t.Errorf("the code takes %d bits, with the Kraft sum %v and the depth %d", length, kraft, tree.Depth)
	}
}
