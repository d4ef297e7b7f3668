package word2vec

import (
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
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
	users *matrix.Sparse // the transpose of parts
	// The first of the rows for each word's sum after the last sweep, for each
	// word's own part, and for the classes of n-grams.
	before, own, grams uint32

	reaches []float32 // how far each word may have gone since the last sweep
	moved   []bool
	sums    []sum // for each core
}

func newComposer(t *trainer) *composer {
	var old *embedding.Subwords
	if t.base != nil {
		old = t.base.Subwords
	}
	c := &composer{
		trainer: t, ngrams: newNgrams(t.corpus.Vocab, t.Scheme, old), before: t.sink() + 1,
		reaches: make([]float32, t.words), moved: make([]bool, t.words), sums: make([]sum, parallel.Cores(t.Threads)),
	}
	c.users, c.own, c.grams = c.parts.Transpose(t.Threads), c.before+t.words, c.before+2*t.words
	return c
}

func (c *composer) rows() int { return 2*int(c.words) + len(c.members) }

// sum is a list of rows with their weights.
type sum struct {
	rows    []uint32
	weights []float32
	_       [80]byte // keeps the next core's off this cache line
}

func (s *sum) add(row uint32, weight float32) *sum {
	s.rows, s.weights = append(s.rows, row), append(s.weights, weight)
	return s
}

// into sets a row to the sum, and empties the list.
func (s *sum) into(m *simd.Matrix, row uint32) {
	m.Combine(m, int(row), s.rows, s.weights, nil)
	s.rows, s.weights = s.rows[:0], s.weights[:0]
}

func (c *composer) each(n int, do func(s *sum, i uint32)) {
	parallel.Ranges(c.Threads, n, 512, func(core, from, to int) {
		for i := from; i < to; i++ {
			do(&c.sums[core], uint32(i))
		}
	})
}

// addMean adds a word's n-grams, with the given sign.
func (c *composer) addMean(s *sum, word uint32, sign float32) *sum {
	classes, shares := c.parts.Row(int(word))
	for k, class := range classes {
		s.add(c.grams+class, sign*shares[k])
	}
	return s
}

// start follows the filling of the input rows. An n-gram starts as the base has
// it, or as the mean of the base's words that hold it, or at zero.
func (c *composer) start() {
	c.each(len(c.members), func(s *sum, class uint32) {
		if origin := c.origins[class]; origin >= 0 {
			c.base.restore(c.matrix.Row(c.grams+class), c.base.Subwords.Vectors[origin*c.Dim:])
		} else if c.base != nil && c.base.Subwords == nil {
			words, _ := c.users.Row(int(class))
			for _, word := range words {
				if c.base.has(int(word)) {
					s.add(word, 1/float32(len(words)))
				}
			}
			s.into(c.matrix, c.grams+class)
		}
	})
	c.each(int(c.words), func(s *sum, word uint32) {
		if s.add(word, 1); c.base.has(int(word)) {
			c.addMean(s, word, -1)
		} else {
			s.weights[0] = 0.25 // a rare word would keep much of a large random start
		}
		s.into(c.matrix, c.own+word)
		c.compose(s, word)
	})
}

func (c *composer) compose(s *sum, word uint32) {
	c.addMean(s.add(c.own+word, 1), word, 1).into(c.matrix, word)
	copy(c.matrix.Row(c.before+word), c.matrix.Row(word))
}

// sweep gives each part of a word the word's whole change, as fastText does.
func (c *composer) sweep(rate float32) {
	m := c.matrix
	c.each(int(c.words), func(s *sum, word uint32) { // before becomes the change
		uses := float32(c.corpus.Vocab.Counts[word]) + c.base.rehearsals(word)
		c.reaches[word] = c.reach(uses*c.keepChance(word), rate) * c.sizes[word]
		if c.moved[word] = !c.isFrozen(word) && !slices.Equal(m.Row(word), m.Row(c.before+word)); c.moved[word] {
			s.add(word, 1).add(c.before+word, -1).into(m, c.before+word)
			s.add(c.own+word, 1).add(c.before+word, 1/c.sizes[word]).into(m, c.own+word)
		}
	})
	c.each(len(c.members), c.handBack)
	c.each(int(c.words), func(s *sum, word uint32) {
		if c.isFrozen(word) {
			c.addMean(s.add(word, 1), word, -1).into(m, c.own+word)
		} else {
			c.compose(s, word)
		}
	})
}

// handBack adds the changes of its words to a class. They were all made without
// sight of each other, so their plain sum would overshoot where many words share
// an n-gram. It is damped by its load: how far the class would move those words,
// as a share of their way.
func (c *composer) handBack(s *sum, class uint32) {
	if c.frozen != nil && c.origins[class] >= 0 {
		return
	}
	words, shares := c.users.Row(int(class))
	var load float32
	for k, word := range words {
		if load += c.reaches[word] * shares[k] * shares[k]; c.moved[word] {
			s.add(c.before+word, shares[k]*c.sizes[word])
		}
	}
	if len(s.rows) == 0 {
		return
	}
	scale := 1 / (c.members[class] + load/bearable)
	for k := range s.weights {
		s.weights[k] *= scale
	}
	s.add(c.grams+class, 1).into(c.matrix, c.grams+class)
}

// export returns the n-grams. The matrix's rows for them must not be used afterwards.
func (c *composer) export() *embedding.Subwords {
	s := c.Subwords
	s.Vectors = slices.Clip(c.matrix.Slice(int(c.grams), int(c.grams)+len(c.members)).Pack(len(c.members)))
	return &s
}
