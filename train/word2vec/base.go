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
)

// base is the model that training goes on from. A nil base has no words.
type base struct {
	*embedding.Data
	ids     []int  // of each word of the corpus, or −1
	known   []bool // ids ≥ 0
	outputs []float32
	centre  []float32 // if the polish is to be undone, and done again
	// scale brings vectors of an unusual length to one that the rate suits. It is
	// a power of two, so undoing it is exact.
	scale float32
}

// warmUp is the share of a run in which a base without output vectors stays
// frozen: outputs that do not fit it yet would pull it anywhere.
const warmUp = 0.2

func withBase(m *embedding.Model, words *vocab.Vocabulary, use func(*base) error) error {
	if m == nil {
		return use(nil)
	}
	return m.View(func(d *embedding.Data) error {
		b := &base{Data: d, scale: usualScale(simd.Packed(d.Vectors, d.Dim))}
		for word := range words.Len() {
			id, known := d.Vocab.ID(raw.String(words.Bytes(word)))
			b.ids, b.known = append(b.ids, id), append(b.known, known)
		}
		if !slices.Contains(b.known, true) {
			return errors.New("the corpus has no word of the model in --from, so nothing would tie the new words to the old; leave out --from")
		}
		return use(b)
	})
}

func usualScale(vectors simd.Dense) float32 {
	const shortest, usual, longest = 1, 3, 8
	squares := make([]float32, min(vectors.Rows, 10000))
	simd.SquaredNorms(squares, vectors.Slice(0, len(squares)))
	slices.Sort(squares)
	if length := math.Sqrt(float64(squares[len(squares)/2])); length > 0 && length < shortest || length > longest {
		return float32(math.Exp2(math.Round(math.Log2(usual / length))))
	}
	return 1
}

// bytes returns the memory that complete takes for a corpus of so many words.
func (b *base) bytes(words int) uint64 {
	if b == nil {
		return 0
	}
	return uint64(b.Vocab.Size() + 8*(len(b.Vectors)+words*b.Dim) + 4*len(cmp.Or(b.Subwords, &embedding.Subwords{}).Vectors))
}

// has reports whether a word of the corpus is in the base.
func (b *base) has(word int) bool { return b != nil && b.known[word] }

// frozen marks the words that must not move when so much of the run is done.
func (b *base) frozen(always bool, done float64) []bool {
	if b != nil && (always || b.outputs == nil && done < warmUp) {
		return b.known
	}
	return nil
}

// load copies the base's rows into the trainer's matrix.
func (b *base) load(t *trainer) {
	for word, id := range b.ids {
		if id >= 0 {
			b.rows(id, t.matrix.Row(uint32(word)), t.matrix.Row(t.words+uint32(word)))
		}
	}
}

// rows sets a word's rows as the base has them. It may have no output.
func (b *base) rows(id int, input, output []float32) {
	if b.restore(input, b.Row(id)); b.outputs != nil {
		simd.Mix(output, b.outputs[id*b.Dim:], 0, 1/b.scale)
	}
	if b.centre != nil {
		simd.Mix(input, output, 1, -outputShare)
	}
}

// rehearse stands in for the old text: it pulls each old word back as far as its
// occurrences there would have. Otherwise a little new text, gone through many
// times, would undo what much old text has taught.
func (b *base) rehearse(t *trainer, rate float32) {
	parallel.Ranges(t.Threads, len(b.ids), 1024, func(_, from, to int) {
		input, output := make([]float32, b.Dim), make([]float32, b.Dim)
		for word := uint32(from); word < uint32(to); word++ {
			if !b.known[word] {
				continue
			}
			b.rows(b.ids[word], input, output)
			share := t.reach(b.rehearsals(word)*t.keepChance(word), rate)
			if !t.isFrozen(word) {
				simd.Mix(t.matrix.Row(word), input, 1-share, share)
			}
			if b.outputs != nil {
				simd.Mix(t.matrix.Row(t.words+word), output, 1-share, share)
			}
		}
	})
}

// rehearsals returns how many occurrences in an epoch a word's past counts for.
func (b *base) rehearsals(word uint32) float32 {
	const share = 0.1 // measured best both for much new text and for little
	if !b.has(int(word)) {
		return 0
	}
	// Without counts, suppose Zipf's law down to a min count of 5.
	id := b.ids[word]
	return float32(share * cmp.Or(float64(b.Vocab.Counts[id]), 5*math.Pow(float64(b.Vocab.Len())/float64(id+1), 1.2)))
}

// restore sets a row from the base's vector of a word or an n-gram.
func (b *base) restore(row, stored []float32) {
	if simd.Mix(row, stored, 0, b.scale); b.centre != nil {
		simd.Mix(row, b.centre, 1, 1)
	}
}

// complete adds the rest of the base to a model of the corpus's words.
func (b *base) complete(d *embedding.Data, frozen bool) {
	if b == nil {
		return
	}
	words, ids, outputs := b.Vocab.Clone(), make([]int, len(b.ids)), d.Outputs()
	for word, count := range d.Vocab.Counts {
		ids[word] = words.Add(raw.String(d.Vocab.Bytes(word)), count)
	}
	merged := func(old, trained []float32, by float32) []float32 {
		all := make([]float32, words.Len()*b.Dim)
		copy(all, old)
		for word, id := range ids {
			simd.Mix(all[id*b.Dim:][:b.Dim], trained[word*b.Dim:], 0, by)
		}
		return all
	}
	d.Vocab, d.Vectors = words, merged(b.Vectors, d.Vectors, 1/b.scale)
	if frozen {
		copy(d.Vectors, b.Vectors)
	}
	if outputs != nil {
		d.Arrays[embedding.OutputArray] = embedding.ArrayOf(merged(b.outputs, outputs, b.scale), words.Len(), b.Dim)
	}
	if d.Subwords != nil {
		simd.Mix(d.Subwords.Vectors, d.Subwords.Vectors, 0, 1/b.scale)
		d.Subwords.Inherit(b.Subwords, b.Dim)
	}
}
