package word2vec

import (
	"bytes"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
)

// bearable is the load that halves an n-gram's step; see handBack.
const bearable = 0.15

// composer makes words of n-grams. A word's vector is its own row plus the mean
// of its n-grams' rows. fastText forms that sum at every token, and hands each
// step back at once. Here the workers train the sums as if they were plain words,
// and now and then a sweep hands their changes back and forms them anew.
type composer struct {
	*trainer
	*ngrams
	// The first of the rows for each word's sum after the last sweep, for each
	// word's own part, and for the classes of n-grams.
	before, own, grams uint32

	// A sweep takes the words by their spelling, and the classes as those words
	// first use them. Rows that belong together so are still in the cache.
	byWord, byClass listing
	buckets         []float32 // members, in the order of byClass

	changes []change // by word
	cores   []composerCore
}

// listing is words with their classes, or classes with their words. Row i is that of items[i].
type listing struct {
	items []uint32
	*matrix.Sparse
}

// change is what a word has done since the last sweep.
type change struct {
	reach float32 // how far it may have gone
	size  float32 // as in sizes, or 0 if it has not moved
}

type composerCore struct {
	sums
	ids   []uint32
	words []uint64 // a set
}

func newComposer(t *trainer) *composer {
	var old *embedding.Subwords
	if t.base != nil {
		old = t.base.Subwords
	}
	c := &composer{
		trainer: t, ngrams: newNgrams(t.corpus.Vocab, t.Scheme, old), before: t.sink() + 1,
		changes: make([]change, t.words), cores: make([]composerCore, parallel.Cores(t.Threads)),
	}
	c.own, c.grams = c.before+t.words, c.before+2*t.words
	words := t.corpus.Vocab.BySpelling()
	c.byWord = listing{words, c.parts.Permute(words)}
	listed := make([]bool, len(c.members))
	for _, class := range c.byWord.Columns {
		if !listed[class] {
			listed[class], c.byClass.items, c.buckets = true, append(c.byClass.items, class), append(c.buckets, c.members[class])
		}
	}
	c.byClass.Sparse, c.parts = c.parts.Transpose(t.Threads).Permute(c.byClass.items), nil
	return c
}

func (c *composer) rows() int { return 2*int(c.words) + len(c.members) }

// each forms the sums that list gives for each item, with its row of the listing.
func (c *composer) each(l listing, list func(s *sums, place int, item uint32, others []uint32, shares []float32)) {
	parallel.Ranges(c.Threads, len(l.items), 256, func(core, from, to int) {
		s := &c.cores[core].sums
		for i := from; i < to; i++ {
			others, shares := l.Row(i)
			list(s, i, l.items[i], others, shares)
		}
		s.form(c.matrix)
	})
}

// start follows the filling of the input rows. An n-gram starts as the base has
// it, or as the mean of the base's words that hold it, or at zero.
func (c *composer) start() {
	c.each(c.byClass, func(s *sums, _ int, class uint32, words []uint32, _ []float32) {
		if origin := c.origins[class]; origin >= 0 {
			c.base.restore(c.matrix.Row(c.grams+class), c.base.Subwords.Vectors[origin*c.Dim:])
		} else if c.base != nil && c.base.Subwords == nil {
			for _, word := range words {
				if c.base.has(int(word)) {
					s.add(word, 1/float32(len(words)))
				}
			}
			s.into(c.grams + class)
		}
	})
	c.each(c.byWord, func(s *sums, _ int, word uint32, classes []uint32, shares []float32) {
		if c.base.has(int(word)) {
			s.add(word, 1).addAll(c.grams, classes, shares, -1)
		} else {
			s.add(word, 0.25) // a rare word would keep much of a large random start
		}
		s.into(c.own + word)
		c.compose(s, word, classes, shares)
	})
}

func (c *composer) compose(s *sums, word uint32, classes []uint32, shares []float32) {
	s.add(c.own+word, 1).addAll(c.grams, classes, shares, 1).into(word)
	s.add(word, 1).into(c.before + word)
}

// sweep gives each part of a word the word's whole change, as fastText does.
// Then it forms the words of the coming batches anew, or for nil all words.
func (c *composer) sweep(rate float32, coming []int) error {
	parallel.Ranges(c.Threads, int(c.words), 1024, func(_, from, to int) {
		for word := uint32(from); word < uint32(to); word++ {
			c.measure(word, rate)
		}
	})
	c.each(c.byClass, c.handBack)
	needed, err := c.wordsOf(coming)
	c.each(c.byWord, func(s *sums, _ int, word uint32, classes []uint32, shares []float32) {
		switch {
		case c.isFrozen(word):
			s.add(word, 1).addAll(c.grams, classes, shares, -1).into(c.own + word)
		case needed == nil || needed[word/64]>>(word%64)&1 == 1:
			c.compose(s, word, classes, shares)
		case c.changes[word].size > 0: // it stays out of date until it is needed
			s.add(word, 1).into(c.before + word)
		}
	})
	return err
}

// wordsOf returns the set of the words that some batches hold.
func (c *composer) wordsOf(batches []int) ([]uint64, error) {
	if batches == nil {
		return nil, nil
	}
	for i := range c.cores {
		c.cores[i].words = append(c.cores[i].words[:0], make([]uint64, c.words/64+1)...)
	}
	err := parallel.Try(c.Threads, len(batches), func(i, task int) (err error) {
		core := &c.cores[i]
		core.ids, _, err = c.read(core.ids, batches[task])
		for _, id := range core.ids {
			if id < c.words {
				core.words[id/64] |= 1 << (id % 64)
			}
		}
		return err
	})
	all := c.cores[0].words
	for _, core := range c.cores[1:] {
		for i, set := range core.words {
			all[i] |= set
		}
	}
	return all, err
}

// measure finds a word's change, and adds its share of that to its own part.
func (c *composer) measure(word uint32, rate float32) {
	uses, size := float32(c.corpus.Vocab.Counts[word])+c.base.rehearsals(word), c.sizes[word]
	c.changes[word] = change{reach: c.reach(uses*c.keepChance(word), rate) * size}
	if now, before := c.matrix.Line(int(word)), c.matrix.Line(int(c.before+word)); !c.isFrozen(word) && !bytes.Equal(raw.Bytes(now), raw.Bytes(before)) {
		c.changes[word].size = size
		simd.Mix(before, now, -1, 1) // it becomes the change
		simd.Mix(c.matrix.Line(int(c.own+word)), before, 1, 1/size)
	}
}

// handBack adds the changes of its words to a class. They were all made without
// sight of each other, so their plain sum would overshoot where many words share
// an n-gram. It is damped by its load: how far the class would move those words,
// as a share of their way.
func (c *composer) handBack(s *sums, place int, class uint32, words []uint32, shares []float32) {
	if c.frozen != nil && c.origins[class] >= 0 {
		return
	}
	var load float32
	rows, weights := s.room(len(words))
	moved := 0
	for k, word := range words { // without a branch on whether it moved
		change, share := c.changes[word], shares[k]
		load += change.reach * share * share
		rows[moved], weights[moved] = c.before+word, share*change.size
		moved += toInt(math.Float32bits(change.size) != 0)
	}
	if moved > 0 {
		s.addAll(0, rows[:moved], weights[:moved], 1/(c.buckets[place]+load/bearable)).add(c.grams+class, 1).into(c.grams + class)
	}
}

// export returns the n-grams. The matrix's rows for them must not be used afterwards.
func (c *composer) export() *embedding.Subwords {
	s := c.Subwords
	s.Vectors = slices.Clip(c.matrix.Slice(int(c.grams), int(c.grams)+len(c.members)).Pack(len(c.members)))
	return &s
}
