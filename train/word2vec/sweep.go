package word2vec

import (
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/train/internal/subwords"
)

// Between some rounds comes a sweep over the whole vocabulary. In it the base
// pulls its words back, and the composer hands the words' changes to their n-grams.

// chooseSweeps returns the sweeps in an epoch.
func (r *run) chooseSweeps() int {
	const (
		tokensPerWord = 8   // a sweep costs about as much as training on so many tokens for each word
		minSweeps     = 100 // in the whole run
	)
	if r.remote != nil { // its rounds are so few that some sweeps would cover twice as much as others
		return r.rounds
	}
	affordable := int(r.corpus.Len() / tokensPerWord / int64(r.words))
	if r.order != nil {
		affordable /= 3 // more gain nothing beside the other views
	}
	needed := (minSweeps + r.Epochs - 1) / r.Epochs
	return min(r.rounds, max(affordable, needed))
}

// sweepsAfter is true at even intervals, and at an epoch's end.
func (r *run) sweepsAfter(round int) bool {
	return (round+1)*r.sweeps/r.rounds > round*r.sweeps/r.rounds
}

func (r *run) sweep(epoch, round int, rate float32) error {
	if r.base != nil {
		r.base.rehearse(r.trainer, func(word uint32) float32 { return r.convergence(word, r.base.rehearsals(word), rate) })
	}
	decay := r.decay(rate)
	r.shrinkOutputs(decay)
	if r.composer == nil {
		return nil
	}
	needed, err := r.neededWords(epoch, round)
	if err != nil {
		return err
	}
	r.composer.Sweep(subwords.Sweep{
		Sharing: r.sharing, Decay: decay, Frozen: r.frozen, Needed: needed,
		Convergence: func(word uint32) float32 { return r.convergence(word, r.occurrences(word), rate) },
	})
	return nil
}

// decay returns the share by which a sweep shrinks the n-grams and the outputs, which
// keeps rare words from fitting noise. A base holds its words by itself, and on a
// cluster, whose merges slow the learning, decay would outweigh it.
func (r *run) decay(rate float32) float32 {
	const perEpoch = 5 // times the rate
	if r.order == nil || r.base != nil || r.remote != nil {
		return 0
	}
	return min(0.5, perEpoch*rate/float32(r.sweeps))
}

// shrinkOutputs shrinks the output rows of both heads by a share.
func (r *run) shrinkOutputs(share float32) {
	if share > 0 {
		outputs := r.matrix.Slice(int(r.words), int(r.firstWeight()))
		parallel.Ranges(r.Threads, outputs.Rows(), 1024, func(_, from, to int) { simd.Scale(outputs.Slice(from, to).Data, 1-share) })
	}
}

// occurrences returns how often a word occurs in an epoch, its rehearsals included.
func (r *run) occurrences(word uint32) float32 {
	count := float32(r.corpus.Vocab.Counts[word])
	if r.base != nil {
		count += r.base.rehearsals(word)
	}
	return count
}

// convergence returns the share of the way to its optimum that a word goes between
// two sweeps, if it has so many occurrences in an epoch.
func (r *run) convergence(word uint32, occurrences, rate float32) float32 {
	uses := occurrences * r.keepChance(word)
	return sgd.Convergence(uses*r.inputUse()/float32(r.sweeps), rate)
}

// neededWords returns the set of the words that are used up to the next sweep, or nil for all.
func (r *run) neededWords(epoch, round int) ([]uint64, error) {
	if r.base != nil || r.remote != nil || round+1 == r.rounds {
		return nil, nil
	}
	var batches []int
	for next := round + 1; ; next++ {
		batches = append(batches, r.job.BatchesOf(epoch, next)...)
		if r.sweepsAfter(next) {
			return r.finder.wordsOf(r.trainer, batches)
		}
	}
}

// wordFinder has scratch space for each core.
type wordFinder []struct {
	text stretch
	set  []uint64
}

// wordsOf returns the words of some batches, a bit for each. The set lasts until the next call.
func (f *wordFinder) wordsOf(t *trainer, batches []int) ([]uint64, error) {
	if *f == nil {
		*f = make(wordFinder, parallel.Cores(t.Threads))
	}
	cores := *f
	for i := range cores {
		cores[i].set = resize(cores[i].set, int(t.words/64+1))
		clear(cores[i].set)
	}
	err := parallel.Try(len(cores), len(batches), func(i, task int) (err error) {
		core := &cores[i]
		core.text, err = t.read(core.text.ids, batches[task])
		for _, id := range core.text.ids {
			if id < t.words {
				core.set[id/64] |= 1 << (id % 64)
			}
		}
		return err
	})
	union := cores[0].set
	for _, core := range cores[1:] {
		for i, bits := range core.set {
			union[i] |= bits
		}
	}
	return union, err
}
