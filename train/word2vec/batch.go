package word2vec

import (
	"math"
	"slices"

	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train/internal/bag"
	"github.com/wordloom/wordloom/train/internal/pairs"
)

// batch is a stretch of the corpus after subsampling. It trains the positions
// [first, end); those outside are only their contexts.
type batch struct {
	first, end int

	// For each position:
	inputs     []uint32  // its word, which is its input row
	moved      []uint32  // the row that takes that row's steps
	sentence   []uint32  // the number of its sentence
	rateShares []float32 // see shareRates

	// Scratch space.
	ids, redirected []uint32
	nearby          [1 << 13]uint16
}

// padding is the positions after a batch that let its last quad, and the look
// ahead from it, name valid rows.
const padding = 4 * (bag.LookAhead + 2)

const alwaysKeep = 1 << 31

// keepChances returns the chance, out of alwaysKeep, that subsampling keeps
// each of the most frequent words. The last entry serves all other words.
func keepChances(words *vocab.Vocabulary, sample float64) []uint32 {
	total := float64(words.Total())
	var chances []uint32
	for _, count := range words.Counts {
		chance := pairs.KeepChance(sample, float64(count)/total)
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

// bounds returns where a batch lies in the corpus.
func (t *trainer) bounds(number int) (from, to int64) {
	from = int64(number) * t.batchSize
	return from, min(t.corpus.Len(), from+t.batchSize)
}

// read returns a batch with its margins, and where in the corpus those start.
func (t *trainer) read(buffer []uint32, number int) (ids []uint32, start int64, err error) {
	from, to := t.bounds(number)
	start = max(0, from-int64(t.margin()))
	end := min(t.corpus.Len(), to+int64(t.margin()))
	ids = resize(buffer, int(end-start))
	return ids, start, t.corpus.ReadAt(ids, start)
}

// readBatch fills the worker's batch, all but moved.
func (w *worker) readBatch(epoch, number int) error {
	ids, start, err := w.read(w.ids, number)
	if err != nil {
		return err
	}
	w.ids = ids
	w.inputs = resize(w.inputs, len(ids)+padding)
	w.sentence = resize(w.sentence, len(ids)+padding)

	from, to := w.bounds(number)
	s := subsampler{draws: random.New(w.Seed, subsampleStream, uint64(epoch)), at: uint64(start)}
	w.first = w.subsample(&s, ids[:from-start])
	w.end = w.subsample(&s, ids[from-start:to-start])
	kept := w.trimMargins(w.subsample(&s, ids[to-start:]))

	w.inputs, w.sentence = w.inputs[:kept+padding], w.sentence[:kept+padding]
	for p := kept; p < kept+padding; p++ {
		w.inputs[p], w.sentence[p] = 0, math.MaxInt32
	}
	w.shareRates(w.repeatDistance())
	return nil
}

// subsampler is how far subsampling has come.
type subsampler struct {
	draws    random.Stream
	at       uint64 // in the corpus, so that neighbouring batches agree
	kept     int
	sentence uint32
}

// subsample adds the words of ids that it keeps, and returns the total so far.
// It has no branch that depends on the text: it writes each id, and moves on only
// from one that it keeps.
func (w *worker) subsample(s *subsampler, ids []uint32) int {
	inputs, sentences, keep, words := w.inputs, w.sentence, w.keep, w.words
	last := uint32(len(keep) - 1)
	draws, at, kept, sentence := s.draws, s.at, s.kept, s.sentence
	for i, id := range ids {
		inputs[kept], sentences[kept] = id, sentence
		entry := int(id)&-toInt(id < last) | int(last)&-toInt(id >= last) // min(id, last)
		draw := uint32(draws.At(at+uint64(i)) >> 33)                      // below alwaysKeep
		kept += toInt(draw < keep[entry]) & toInt(id < words)
		sentence += uint32(toInt(corpus.IsBreak(id)))
	}
	s.at += uint64(len(ids))
	s.kept, s.sentence = kept, sentence
	return kept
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
	w.first -= from
	w.end -= from
	return to - from
}

// repeatDistance is how close two positions of a word are when they count as a repeat.
func (t *trainer) repeatDistance() int {
	if t.Kind == CBOW {
		return 3 // within a quad
	}
	return min(t.span, 2*maxContextWeight) + 15
}

// shareRates gives each position the share 1/n of the rate, where its word
// occurs n times within a distance. Steps for one word close together all start from
// the same stale rows, and at full rate repetitive text overshoots and blows up.
// Words are told apart by their low bits only, which is rarely wrong.
func (b *batch) shareRates(distance int) {
	const mask = uint32(len(b.nearby) - 1)
	b.rateShares = resize(b.rateShares, len(b.inputs))
	words, nearby, shares := b.inputs, &b.nearby, b.rateShares
	for p := -distance; p < len(words)+distance; p++ {
		if entering := uint(p + distance); entering < uint(len(words)) {
			nearby[words[entering]&mask]++
		}
		if uint(p) < uint(len(words)) {
			shares[p] = 1 / float32(nearby[words[p]&mask])
		}
		if leaving := uint(p - distance); leaving < uint(len(words)) {
			nearby[words[leaving]&mask]--
		}
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func toInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
