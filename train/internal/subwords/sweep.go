package subwords

import (
	"bytes"
	"math"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
)

// Sharing says how much of a word's change its parts take.
type Sharing struct {
	// LoadLimit is the limit in the formula of [Composer.handBack].
	LoadLimit float32
	// Own is the least share that the word's own part takes.
	Own float32
	// After [Composer.Fit] a class that occurs n times in a million words keeps the share n/(n + Doubt).
	// Words that stand on their own leave their noise in rare ones.
	Doubt float32
}

var (
	// Full is as near to fastText as is stable.
	Full = Sharing{LoadLimit: 0.15}
	// Slight leaves a word mostly on its own, however rare it is.
	Slight = Sharing{LoadLimit: 0.02, Own: 0.5, Doubt: 1}
)

// Sweep is what the trainer knows of the words at a sweep.
type Sweep struct {
	Sharing
	// Decay is the share by which every n-gram shrinks.
	Decay float32
	// Convergence returns the share of the way to its optimum that a word is
	// supposed to go between two sweeps. It is called on any core.
	Convergence func(word uint32) float32
	// Frozen, if set, marks words that must stay as they are. So do the inherited n-grams.
	Frozen []bool
	// Needed, if set, marks the only words that are used before the next sweep, a
	// bit for each. The sums of the others are left out of date.
	Needed []uint64
}

func (s *Sweep) isFrozen(word uint32) bool { return s.Frozen != nil && s.Frozen[word] }

func (s *Sweep) needs(word uint32) bool {
	return s.Needed == nil || s.Needed[word/64]>>(word%64)&1 == 1
}

// change is what a word has done since the last sweep.
type change struct {
	convergence float32 // times the number of its parts
	parts       float32 // or 0 if it has not moved
}

// Sweep gives each part of a word the word's whole change, as fastText does, and
// then forms the words anew.
func (c *Composer) Sweep(sweep Sweep) {
	parallel.Ranges(c.threads, len(c.parts), 1024, func(_, from, to int) {
		for word := uint32(from); word < uint32(to); word++ {
			c.measure(word, &sweep)
		}
	})
	c.each(c.byClass, func(s *sums, place int, class uint32, words []uint32, shares []float32) {
		if sweep.Frozen == nil || c.oldRows[class] < 0 {
			c.handBack(s, &sweep, class, c.listedBuckets[place], words, shares)
		}
	})
	c.each(c.byWord, func(s *sums, _ int, word uint32, classes []uint32, shares []float32) {
		switch {
		case sweep.isFrozen(word):
			c.fitOwnPart(s, word, classes, shares)
		case sweep.needs(word):
			c.compose(s, word, classes, shares)
		case c.changes[word].parts > 0:
			c.save(s, word)
		}
	})
}

// measure turns a word's saved row into its change, and gives its own part a share of that.
func (c *Composer) measure(word uint32, sweep *Sweep) {
	parts := c.parts[word]
	c.changes[word] = change{convergence: sweep.Convergence(word) * parts}
	now, saved := c.matrix.Line(int(word)), c.matrix.Line(int(c.firstSaved+word))
	if sweep.isFrozen(word) || bytes.Equal(raw.Bytes(now), raw.Bytes(saved)) {
		return
	}
	c.changes[word].parts = parts
	simd.Mix(saved, now, -1, 1)
	simd.Mix(c.matrix.Line(int(c.firstOwn+word)), saved, 1, max(sweep.Own, 1/parts))
}

// handBack moves a class of so many buckets by the changes of its words:
//
//	step = Σ changes / (buckets + load/limit), where load = Σ convergence·parts·share²
//
// The words changed without sight of each other, so the plain sum would overshoot
// where many share an n-gram. The load is how far the class would move them, as a
// share of their way to the optimum.
func (c *Composer) handBack(s *sums, sweep *Sweep, class uint32, buckets float32, words []uint32, shares []float32) {
	var load float32
	rows, weights := s.room(len(words))
	moved := 0
	for k, word := range words {
		change, share := c.changes[word], shares[k]
		load += change.convergence * share * share
		rows[moved], weights[moved] = c.firstSaved+word, share*change.parts
		if math.Float32bits(change.parts) != 0 { // on the bits, this compiles to no branch
			moved++
		}
	}
	if moved > 0 || sweep.Decay > 0 {
		s.addAll(0, rows[:moved], weights[:moved], 1/(buckets+load/sweep.LoadLimit))
		s.add(c.firstClass+class, 1-sweep.Decay).into(c.firstClass + class)
	}
}
