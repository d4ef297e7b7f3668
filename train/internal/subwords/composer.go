// Package subwords makes word vectors of character n-grams (Bojanowski et al. 2017),
// for a trainer that knows only words.
//
// A word's vector is its own part plus the mean of its n-grams' rows. fastText
// forms that sum at every token, and hands each step back at once. Here the
// trainer moves the sums as if they were plain words, and now and then a sweep
// hands their changes back to the parts and forms the sums anew.
package subwords

import (
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/text/vocab"
)

// Composer keeps row i of a trainer's matrix the sum of word i's parts.
type Composer struct {
	*ngrams
	inherited *embedding.Subwords
	threads   int

	matrix *simd.Matrix
	// The composer's rows are three blocks, which start at these: each word's sum
	// after the last sweep, each word's own part, and the classes of n-grams.
	firstSaved, firstOwn, firstClass uint32

	// A sweep takes the words by their spelling, and the classes as those words
	// first use them. Rows that belong together so are still in the cache.
	byWord, byClass listing
	listedBuckets   []float32 // buckets, in the order of byClass

	changes []change // by word
	dropped []bool   // by class; see Fit
	queues  []sums   // by core
}

// listing is words with their classes, or classes with their words, and the shares
// that join them. Row i is that of items[i].
type listing struct {
	items []uint32
	*matrix.Sparse
}

// New lists the words' n-grams. inherited is those of a model to go on from, or nil.
func New(words *vocab.Vocabulary, scheme subword.Scheme, inherited *embedding.Subwords, threads int) *Composer {
	c := &Composer{
		ngrams: newNgrams(words, scheme, inherited), inherited: inherited, threads: threads,
		changes: make([]change, words.Len()), queues: make([]sums, parallel.Cores(threads)),
	}
	order := words.BySpelling()
	c.byWord = listing{order, c.shares.Permute(order)}
	listed := make([]bool, len(c.buckets))
	for _, class := range c.byWord.Columns {
		if !listed[class] {
			listed[class] = true
			c.byClass.items = append(c.byClass.items, class)
			c.listedBuckets = append(c.listedBuckets, c.buckets[class])
		}
	}
	c.byClass.Sparse = c.shares.Transpose(threads).Permute(c.byClass.items)
	c.shares = nil // the listings replace it
	return c
}

// Rows returns how many rows the composer needs for itself.
func (c *Composer) Rows() int { return 2*len(c.parts) + len(c.buckets) }

// Attach gives the composer the trainer's matrix, in which it has the rows from first on.
func (c *Composer) Attach(m *simd.Matrix, first uint32) {
	words := uint32(len(c.parts))
	c.matrix = m
	c.firstSaved, c.firstOwn, c.firstClass = first, first+words, first+2*words
}

// each forms, on all cores, the sums that queue lists for each item of a listing.
func (c *Composer) each(l listing, queue func(s *sums, place int, item uint32, others []uint32, shares []float32)) {
	parallel.Ranges(c.threads, len(l.items), 256, func(core, from, to int) {
		s := &c.queues[core]
		for place := from; place < to; place++ {
			others, shares := l.Row(place)
			queue(s, place, l.items[place], others, shares)
		}
		s.form(c.matrix)
	})
}

// Start splits the words' first vectors into parts. N-grams start at zero.
func (c *Composer) Start() { c.startWords(nil) }

// StartFrom is Start for a run that goes on from a model. The known words keep
// their vectors. An n-gram starts as restore makes it of its inherited vector, or
// if the model has no n-grams, from the known words that hold it.
func (c *Composer) StartFrom(known []bool, restore func(row, stored []float32)) {
	c.each(c.byClass, func(s *sums, _ int, class uint32, words []uint32, _ []float32) {
		switch oldRow := c.oldRows[class]; {
		case oldRow >= 0:
			restore(c.matrix.Row(c.firstClass+class), c.inherited.Vectors[oldRow*c.matrix.Dim():])
		case c.inherited == nil:
			for _, word := range words {
				if known[word] {
					s.add(word, 1/float32(len(words)))
				}
			}
			s.into(c.firstClass + class)
		}
	})
	c.startWords(known)
}

func (c *Composer) startWords(known []bool) {
	const keptOfStart = 0.25 // a rare word would never lose a large random start
	c.each(c.byWord, func(s *sums, _ int, word uint32, classes []uint32, shares []float32) {
		if known != nil && known[word] {
			c.fitOwnPart(s, word, classes, shares)
		} else {
			s.add(word, keptOfStart).into(c.firstOwn + word)
		}
		c.compose(s, word, classes, shares)
	})
}

// compose sets word = own part + Σ share·class, and saves it.
func (c *Composer) compose(s *sums, word uint32, classes []uint32, shares []float32) {
	s.add(c.firstOwn+word, 1).addAll(c.firstClass, classes, shares, 1).into(word)
	c.save(s, word)
}

// fitOwnPart sets own part = word − Σ share·class, so that the word stays as it is.
func (c *Composer) fitOwnPart(s *sums, word uint32, classes []uint32, shares []float32) {
	s.add(word, 1).addAll(c.firstClass, classes, shares, -1).into(c.firstOwn + word)
}

// save keeps a word's vector, from which the next sweep measures its change.
func (c *Composer) save(s *sums, word uint32) { s.add(word, 1).into(c.firstSaved + word) }

// Export returns the n-grams, packed in place. The composer must not be used afterwards.
func (c *Composer) Export() *embedding.Subwords {
	table, first, classes := c.table, int(c.firstClass), len(c.buckets)
	table.Vectors = slices.Clip(c.matrix.Slice(first, first+classes).Pack(classes))
	if slices.Contains(c.dropped, true) {
		c.dropFrom(&table)
	}
	return &table
}
