package subwords

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
)

// Classes returns the rows of the n-grams. Once they are changed, no sweep may follow.
func (c *Composer) Classes() simd.Dense {
	return c.matrix.Dense().Slice(int(c.firstClass), int(c.firstClass)+len(c.buckets))
}

// Fit moves the n-grams so that their means come nearer to the words' rows in the
// matrix. In each pass a class moves by the mean of what its words lack, weighted by
// the root of their counts, which cannot overshoot. No sweep may follow.
func (c *Composer) Fit(passes int, counts []uint64, sharing Sharing) {
	importance := make([]float32, len(counts))
	var millions float32
	for word, count := range counts {
		millions += float32(count) / 1e6
		importance[word] = float32(math.Sqrt(float64(count)))
	}
	for range passes {
		c.each(c.byWord, func(s *sums, _ int, word uint32, classes []uint32, shares []float32) {
			s.add(word, 1-1/c.parts[word]).addAll(c.firstClass, classes, shares, -1).into(c.firstSaved + word)
		})
		c.each(c.byClass, func(s *sums, _ int, class uint32, words []uint32, shares []float32) {
			_, weights := s.room(len(words))
			var total float32
			for k, word := range words {
				weights[k] = shares[k] * importance[word]
				total += weights[k]
			}
			s.addAll(c.firstSaved, words, weights, 1/total).add(c.firstClass+class, 1).into(c.firstClass + class)
		})
	}
	c.dropped = make([]bool, len(c.buckets))
	c.each(c.byClass, func(s *sums, _ int, class uint32, words []uint32, _ []float32) {
		var n float32
		for _, word := range words {
			n += float32(counts[word])
		}
		kept := n / (n + sharing.Doubt*millions)
		c.dropped[class] = kept < leastKept
		s.add(c.firstClass+class, kept).into(c.firstClass + class)
	})
}

// leastKept is the share of itself below which a class is not worth its row in the file.
const leastKept = 0.3

// dropFrom takes the dropped classes, with their buckets and n-grams, out of an exported table.
func (c *Composer) dropFrom(table *embedding.Subwords) {
	dim, rows, kept := c.matrix.Dim(), make([]uint32, len(c.dropped)), 0
	for class, dropped := range c.dropped {
		if !dropped {
			copy(table.Vectors[kept*dim:], table.Vectors[class*dim:][:dim])
			rows[class] = uint32(kept)
			kept++
		}
	}
	all := *table
	table.Vectors, table.Used, table.Rows = table.Vectors[:kept*dim], nil, nil
	for i, class := range all.Rows {
		if !c.dropped[class] {
			table.Used, table.Rows = append(table.Used, all.Used[i]), append(table.Rows, rows[class])
		}
	}
	table.Trained = slices.DeleteFunc(table.Trained, func(hash uint32) bool { return table.Row(table.Bucket(hash)) < 0 })
}
