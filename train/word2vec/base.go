package word2vec

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train/internal/join"
)

// base is the model that training goes on from.
type base struct {
	*embedding.Data
	// For each word of the corpus: whether the base has it, and under which id.
	known []bool
	ids   []int

	outputs []float32 // nil unless they suit the run; see takeOutputs
	centre  []float32 // if the base's vectors are centred
	// These are nil without an order head.
	orderOutputs []float32
	join         *join.Map
	// scale brings vectors of an unusual length to one that the rate suits. It is
	// a power of two, so undoing it is exact.
	scale float32
}

// withBase lends use the base for a corpus of these words, or nil if m is.
func withBase(m *embedding.Model, words *vocab.Vocabulary, use func(*base) error) error {
	if m == nil {
		return use(nil)
	}
	return m.View(func(d *embedding.Data) error {
		b := &base{Data: d, scale: usualScale(simd.Packed(d.Vectors, d.Dim))}
		for word := range words.Len() {
			id, known := d.Vocab.ID(raw.String(words.Bytes(word)))
			b.ids = append(b.ids, id)
			b.known = append(b.known, known)
		}
		if !slices.Contains(b.known, true) {
			return errors.New("the corpus has no word of the model in `from`, so nothing would tie the new words to the old; leave out `from`")
		}
		return use(b)
	})
}

// usualScale goes by the median length of the first vectors.
func usualScale(vectors simd.Dense) float32 {
	const shortest, usual, longest = 1, 3, 8
	squares := make([]float32, min(vectors.Rows, 10000))
	simd.SquaredNorms(squares, vectors.Slice(0, len(squares)))
	slices.Sort(squares)
	median := math.Sqrt(float64(squares[len(squares)/2]))
	if median > 0 && (median < shortest || median > longest) {
		return float32(math.Exp2(math.Round(math.Log2(usual / median))))
	}
	return 1
}

// frozenWords marks the words that must not move when the share done of the run
// is done. A base without output vectors stays frozen for a while even if that is
// not asked for: outputs that do not fit it yet would pull it anywhere.
func (b *base) frozenWords(freeze bool, done float64) []bool {
	const warmUp = 0.2
	if freeze || (b.outputs == nil && done < warmUp) {
		return b.known
	}
	return nil
}

// load copies the base's rows into the trainer's matrix.
func (b *base) load(t *trainer) {
	for word := range t.words {
		if b.known[word] {
			b.restoreWord(word, t.input(word), t.output(word))
			b.pullOrderOutput(t, word, 1)
		}
	}
	if t.order != nil {
		weights := b.orderWeights(t.order.window)
		for i := range t.order.weights() {
			copy(t.matrix.Row(t.firstWeight()+uint32(i)), weights[i*b.Dim:])
		}
	}
}

// pullOrderOutput moves an old word's output row in any order head the share of the way to the base's.
func (b *base) pullOrderOutput(t *trainer, word uint32, share float32) {
	if t.order != nil {
		simd.Mix(t.matrix.Row(t.firstOrderOutput()+word), b.orderOutputs[b.ids[word]*b.Dim:], 1-share, share)
	}
}

// restoreWord sets a word's rows as they were before any polish. It may have no output.
// A joined vector stands in for the polished row, near which it was laid.
func (b *base) restoreWord(word uint32, input, output []float32) {
	id := b.ids[word]
	b.restore(input, b.Row(id))
	if b.outputs != nil {
		simd.Mix(output, b.outputs[id*b.Dim:], 0, 1/b.scale)
	}
	if b.centre != nil {
		simd.Mix(input, output, 1, -outputShare)
	}
}

// restore sets row = scale·stored + centre, for the vector of a word or an n-gram.
func (b *base) restore(row, stored []float32) {
	simd.Mix(row, stored, 0, b.scale)
	if b.centre != nil {
		simd.Mix(row, b.centre, 1, 1)
	}
}

// rehearse stands in for the old text: it pulls each old word the share pull(word)
// of the way back to its old rows. Otherwise a little new text, gone through many
// times, would undo what much old text has taught.
func (b *base) rehearse(t *trainer, pull func(word uint32) float32) {
	parallel.Ranges(t.Threads, len(b.ids), 1024, func(_, from, to int) {
		input, output := make([]float32, b.Dim), make([]float32, b.Dim)
		for word := uint32(from); word < uint32(to); word++ {
			if !b.known[word] {
				continue
			}
			b.restoreWord(word, input, output)
			share := pull(word)
			if !t.isFrozen(word) {
				simd.Mix(t.input(word), input, 1-share, share)
			}
			if b.outputs != nil {
				simd.Mix(t.output(word), output, 1-share, share)
			}
			b.pullOrderOutput(t, word, share)
		}
	})
}

// rehearsals returns how many occurrences in an epoch a word's past counts for.
func (b *base) rehearsals(word uint32) float32 {
	const share = 0.1 // measured best both for much new text and for little
	if !b.known[word] {
		return 0
	}
	id := b.ids[word]
	count := float64(b.Vocab.Counts[id])
	if count == 0 { // suppose Zipf's law, down to a min count of 5
		count = 5 * math.Pow(float64(b.Vocab.Len())/float64(id+1), 1.2)
	}
	return float32(share * count)
}

// mergeBytes returns the memory that mergeInto takes for a corpus of so many words.
func (b *base) mergeBytes(words int) uint64 {
	ngrams := cmp.Or(b.Subwords, &embedding.Subwords{})
	return uint64(b.Vocab.Size() + 12*(len(b.Vectors)+words*b.Dim) + 4*len(ngrams.Vectors))
}

// mergeInto adds the rest of the base to a model of the corpus's words, and undoes the scale.
func (b *base) mergeInto(d *embedding.Data, freeze bool) {
	words, mergedIDs := b.Vocab.Clone(), make([]int, len(b.ids))
	for word, count := range d.Vocab.Counts {
		mergedIDs[word] = words.Add(raw.String(d.Vocab.Bytes(word)), count)
	}
	merge := func(old, trained []float32, factor float32) []float32 {
		all := make([]float32, words.Len()*b.Dim)
		copy(all, old)
		for word, id := range mergedIDs {
			simd.Mix(all[id*b.Dim:][:b.Dim], trained[word*b.Dim:], 0, factor)
		}
		return all
	}
	if outputs := d.Outputs(); outputs != nil {
		d.Arrays[embedding.OutputArray] = embedding.ArrayOf(merge(b.outputs, outputs, b.scale), words.Len(), b.Dim)
	}
	if outputs := d.Floats(orderOutputArray, len(d.Vectors)); outputs != nil {
		d.Arrays[orderOutputArray] = embedding.ArrayOf(merge(b.orderOutputs, outputs, 1), words.Len(), b.Dim)
	}
	d.Vocab = words
	d.Vectors = merge(b.Vectors, d.Vectors, 1/b.scale)
	if freeze {
		copy(d.Vectors, b.Vectors)
	}
	if d.Subwords != nil {
		simd.Mix(d.Subwords.Vectors, d.Subwords.Vectors, 0, 1/b.scale)
		d.Subwords.Inherit(b.Subwords, b.Dim)
	}
}
