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
	thinning
	first, end int

	// For each position:
	inputs     []uint32  // its word, which is its input row
	moved      []uint32  // the row that takes that row's steps
	sentence   []uint32  // the number of its sentence
	rateShares []float32 // see shareRates

	// Scratch space.
	redirected []uint32
	nearby     [1 << 13]uint16
}

// thinning is how a stretch of the corpus becomes a batch.
type thinning struct {
	chances []uint32 // see keepChances
	reach   int      // of the widest window
	// repeatDistance is how close two positions of a word are when they count as a repeat.
	repeatDistance int
}

// cbowRepeatDistance spans a quad.
const cbowRepeatDistance = 3

// stretch is the ids of a batch, ids[from:to], with margins. They start at start in the corpus.
type stretch struct {
	ids      []uint32
	start    int64
	from, to int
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
func (t *trainer) margin() int { return 4*max(t.span, t.OrderWindow) + 32 }

// bounds returns where a batch lies in the corpus.
func (t *trainer) bounds(number int) (from, to int64) {
	from = int64(number) * t.batchSize
	return from, min(t.corpus.Len(), from+t.batchSize)
}

// read returns a batch with its margins, in the memory of buffer.
func (t *trainer) read(buffer []uint32, number int) (stretch, error) {
	from, to := t.bounds(number)
	start := max(0, from-int64(t.margin()))
	end := min(t.corpus.Len(), to+int64(t.margin()))
	ids := resize(buffer, int(end-start))
	return stretch{ids, start, int(from - start), int(to - start)}, t.corpus.ReadAt(ids, start)
}

// fill sets all but moved.
func (b *batch) fill(t *trainer, text stretch, epoch int) {
	b.inputs = resize(b.inputs, len(text.ids)+padding)
	b.sentence = resize(b.sentence, len(text.ids)+padding)

	s := subsampler{words: t.words, draws: random.New(t.Seed, subsampleStream, uint64(epoch)), at: uint64(text.start)}
	b.first = b.subsample(&s, text.ids[:text.from])
	b.end = b.subsample(&s, text.ids[text.from:text.to])
	kept := b.trimMargins(b.subsample(&s, text.ids[text.to:]))

	b.inputs, b.sentence = b.inputs[:kept+padding], b.sentence[:kept+padding]
	for p := kept; p < kept+padding; p++ {
		b.inputs[p], b.sentence[p] = 0, math.MaxInt32
	}
	b.shareRates(b.repeatDistance)
}

// listMoved sends the steps of frozen words, if there are any, to the sink.
func (b *batch) listMoved(frozen []bool, sink uint32) {
	if frozen == nil {
		b.moved = b.inputs
		return
	}
	b.redirected = append(b.redirected[:0], b.inputs...)
	for p, word := range b.inputs {
		if frozen[word] {
			b.redirected[p] = sink
		}
	}
	b.moved = b.redirected
}

// followMoved points inputs at the worker's copies, as the job has done with moved.
func (b *batch) followMoved(frozen []bool) {
	if frozen == nil {
		return // they are one list
	}
	for p, word := range b.inputs {
		if !frozen[word] {
			b.inputs[p] = b.moved[p]
		}
	}
}

// contextsOf returns the positions within reach of p in its sentence, or none past the batch's end.
func (b *batch) contextsOf(p, reach int) (from, to int) {
	if p >= b.end {
		return 0, 0
	}
	from, to = max(0, p-reach), min(len(b.sentence), p+reach+1)
	for b.sentence[from] != b.sentence[p] {
		from++
	}
	for b.sentence[to-1] != b.sentence[p] {
		to--
	}
	return from, to
}

// subsampler is how far subsampling has come.
type subsampler struct {
	words    uint32
	draws    random.Stream
	at       uint64 // in the corpus, so that neighbouring batches agree
	kept     int
	sentence uint32
}

// subsample adds the words of ids that it keeps, and returns the total so far.
// It has no branch that depends on the text: it writes each id, and moves on only
// from one that it keeps.
func (b *batch) subsample(s *subsampler, ids []uint32) int {
	inputs, sentences, keep, words := b.inputs, b.sentence, b.chances, s.words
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
func (b *batch) trimMargins(kept int) int {
	from, to := b.first, b.end
	for from < to && from > max(0, b.first-b.reach) && b.sentence[from-1] == b.sentence[from] {
		from--
	}
	for from < to && to < min(kept, b.end+b.reach) && b.sentence[to-1] == b.sentence[to] {
		to++
	}
	copy(b.inputs, b.inputs[from:to])
	copy(b.sentence, b.sentence[from:to])
	b.first -= from
	b.end -= from
	return to - from
}

func (t *trainer) newThinning() thinning {
	if t.Kind == CBOW {
		return thinning{t.keep, t.span, cbowRepeatDistance}
	}
	return thinning{t.keep, t.span, min(t.span, 2*maxContextWeight) + 15}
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
