package word2vec

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/sgd"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train"
)

// batch is a stretch of the corpus after subsampling. It trains the positions
// [first, end); those outside are only their contexts.
type batch struct {
	ids             []uint32  // as read
	inputs, outputs []uint32  // the rows of each position
	movers, spare   []uint32  // the rows that take the inputs' steps, and room for them
	sentence        []uint32  // of each position
	shares          []float32 // of the rate, for each position
	reaches         random.Stream
	first, end      int
	nearby          [1 << 13]uint16
}

const alwaysKeep = 1 << 31

// keepChances returns the chance, out of alwaysKeep, that subsampling keeps
// each of the most frequent words. The last entry serves all other words.
func keepChances(words *vocab.Vocabulary, sample float64) []uint32 {
	total := float64(words.Total())
	var chances []uint32
	for _, count := range words.Counts {
		chance := train.KeepChance(sample, float64(count)/total)
		if chance == 1 {
			break
		}
		chances = append(chances, uint32(chance*alwaysKeep))
	}
	return append(chances, alwaysKeep)
}

func (t *trainer) keepChance(word uint32) float32 {
	return float32(t.keep[min(int(word), len(t.keep)-1)]) / alwaysKeep
}

// margin is how many tokens are read on either side of a batch, so that windows
// reach across its ends even where subsampling drops most of them.
func (t *trainer) margin() int { return 4*t.span + 32 }

// read returns a batch with its margins, and where in the corpus those start.
func (t *trainer) read(ids []uint32, number int) (_ []uint32, start int64, err error) {
	from := int64(number) * t.batchSize
	start = max(0, from-int64(t.margin()))
	ids = resize(ids, int(min(t.corpus.Len(), from+t.batchSize+int64(t.margin()))-start))
	return ids, start, t.corpus.ReadAt(ids, start)
}

// Plan implements [sgd.Worker].
func (w *worker) Plan(epoch, number int) (_ []sgd.Use, err error) {
	var before int64
	if w.ids, before, err = w.read(w.ids, number); err != nil {
		return nil, err
	}
	from, size := int64(number)*w.batchSize, len(w.ids)
	to := min(w.corpus.Len(), from+w.batchSize)

	// Padding lets the last quad, and the look ahead from it, name valid rows.
	const padding = 4 * (lookAhead + 2)
	w.inputs, w.sentence = resize(w.inputs, size+padding), resize(w.sentence, size+padding)
	s := subsampler{draws: random.New(w.Seed, subsampleStream, uint64(epoch)), at: uint64(before)}
	w.first = w.subsample(&s, w.ids[:from-before])
	w.end = w.subsample(&s, w.ids[from-before:to-before])
	kept := w.subsample(&s, w.ids[to-before:])
	kept = w.trimMargins(kept)
	w.inputs, w.sentence = w.inputs[:kept+padding], w.sentence[:kept+padding]
	for p := kept; p < kept+padding; p++ {
		w.inputs[p], w.sentence[p] = 0, math.MaxInt32
	}
	w.shareRepeats(w.repeatReach)
	w.outputs = resize(w.outputs, len(w.inputs))
	for p, word := range w.inputs {
		w.outputs[p] = w.words + word
	}
	if w.movers = w.inputs; w.frozen != nil {
		w.spare = resize(w.spare, len(w.inputs))
		for p, word := range w.inputs {
			if w.spare[p] = word; w.frozen[word] {
				w.spare[p] = w.sink()
			}
		}
		w.movers = w.spare
	}
	w.reaches = random.New(w.Seed, reachStream, uint64(epoch), uint64(number))
	uses := w.output.plan(random.New(w.Seed, negativeStream, uint64(epoch), uint64(number)))
	return append(uses, sgd.Use{Rows: w.movers, Weight: w.inputWeight()}), nil
}

// trimMargins drops the positions that no window reaches, and returns how many are left.
func (w *worker) trimMargins(kept int) int {
	from, to := w.first, w.end
	for from < to && from > max(0, w.first-w.span) && w.sentence[from-1] == w.sentence[from] {
		from--
	}
	for from < to && to < min(kept, w.end+w.span) && w.sentence[to-1] == w.sentence[to] {
		to++
	}
	copy(w.inputs, w.inputs[from:to])
	copy(w.sentence, w.sentence[from:to])
	w.first, w.end = w.first-from, w.end-from
	return to - from
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

type subsampler struct {
	draws    random.Stream
	at       uint64 // in the corpus, so that neighbouring batches agree
	kept     int
	sentence uint32
}

// subsample adds the words of ids that it keeps, and returns the total so far.
// It has no branch that depends on the text.
func (w *worker) subsample(s *subsampler, ids []uint32) int {
	inputs, sentences, keep, words := w.inputs, w.sentence, w.keep, w.words
	last := uint32(len(keep) - 1)
	draws, at, kept, sentence := s.draws, s.at, s.kept, s.sentence
	for i, id := range ids {
		inputs[kept], sentences[kept] = id, sentence
		chance := keep[int(id)&-toInt(id < last)|int(last)&-toInt(id >= last)]
		kept += toInt(uint32(draws.At(at+uint64(i))>>33) < chance) & toInt(id < words)
		sentence += uint32(toInt(corpus.IsBreak(id)))
	}
	s.at, s.kept, s.sentence = at+uint64(len(ids)), kept, sentence
	return kept
}

func toInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// shareRepeats gives each position the share 1/n of the rate, where its word
// occurs n times within reach. Steps for one word close together all start from
// the same stale rows, and at full rate repetitive text overshoots and blows up.
// Words are told apart by their low bits only, which is rarely wrong.
func (b *batch) shareRepeats(reach int) {
	const mask = uint32(len(b.nearby) - 1)
	words, nearby := b.inputs, &b.nearby
	b.shares = resize(b.shares, len(words))
	shares := b.shares
	for p := -reach; p < len(words)+reach; p++ {
		if uint(p+reach) < uint(len(words)) {
			nearby[words[p+reach]&mask]++
		}
		if uint(p) < uint(len(words)) {
			shares[p] = 1 / float32(nearby[words[p]&mask])
		}
		if uint(p-reach) < uint(len(words)) {
			nearby[words[p-reach]&mask]--
		}
	}
}
