package embedding

import (
	"iter"
	"math"
	"slices"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
)

// Encode returns the vector of a text, at unit length. It is the direction of
//
//	Σ √tf · (w(0.0006) · meaning + w(0.0001) · spelling),  w(a) = √(a/(a + p))
//
// over the text's distinct tokens, where a token occurs tf times in the text and
// is the share p of the model's corpus (after Arora et al. 2017).
// meaning is its vector, centred and half whitened. spelling is a hash of its letters,
// so that names, numbers and unknown words match too. It keeps out of the directions
// in which the words vary most, where a classifier would take it for noise. All of
// that comes from the model alone, so the vector depends on no other text.
//
// If no token is known, it returns an [UnknownWordError] with what their spelling gives.
// A [Static] model has its own way to make the vector.
func (m *Model) Encode(text string) (t Term, err error) {
	err = m.useWords(func(words *Model) error {
		if words.IsStatic() {
			t, err = words.encodeStatic(text)
		} else {
			t, err = words.encodeTerm(words.encoder.split(text))
		}
		return err
	})
	return t, err
}

// EncodeTokens is [Model.Encode] for a text that is already cut into tokens.
func (m *Model) EncodeTokens(tokens []string) (t Term, err error) {
	err = m.useWords(func(words *Model) error {
		t = words.encoder.splitTokens(tokens)
		if words.IsStatic() {
			t, err = words.encodeStaticTerm(t)
		} else {
			t, err = words.encodeTerm(t)
		}
		return err
	})
	return t, err
}

func (m *Model) encodeTerm(t Term) (Term, error) {
	p, err := m.pooler()
	if err != nil {
		return t, err
	}
	t.Weighted = true
	if t.Vector, err = p.pool(t); err == nil && len(t.Parts) == 0 {
		return t, &UnknownWordError{t.Text}
	}
	return t, err
}

const (
	// commonShare is the share of a corpus from which a word starts to lose weight: the a of [Model.Encode].
	commonShare = 1e-4
	// commonMeaningShare is the a of a meaning, where the spelling sees to it that rare words
	// count most. Frequent words, such as "good" and "not", tell classes apart.
	commonMeaningShare = 6e-4
	// textSpelling is the length of a spelling, beside a meaning of length 1.
	textSpelling = 2
	// One in so many of the principal directions is kept free of spelling.
	dimsPerLeading = 6
)

// pooler makes the weighted vectors of texts.
type pooler struct {
	*encoder
	// share returns the share of the corpus that a word is.
	share func(id int) float64
	// meaningShare and spellingShare are the a of each part.
	meaningShare, spellingShare float64
	whitener                    whitener
	// spellingLength is the length of a spelling, beside a meaning of length 1.
	spellingLength float32
	// prepared holds the vectors of the words that have been met. It is nil for a sparse model.
	prepared []atomic.Pointer[[]float32]
}

func (m *Model) newPooler() (p *pooler, err error) {
	p = &pooler{encoder: &m.encoder, meaningShare: commonShare, spellingShare: commonShare}
	if err := m.file.verify(raw.Bytes(m.keys.Counts)); err != nil {
		return nil, err
	}
	p.share = sharesOf(m.keys)
	if m.Sparse() { // its dimensions are words, and stay so
		_, err := m.index()
		return p, err
	}
	room, how := roomForSpelling(m.Dim()), whitening{}
	switch {
	case p.items: // ids, whose spelling means nothing
	case m.documentBytes > 0:
		p.meaningShare = documentsCommonShare(m.documentBytes)
		p.spellingShare = p.meaningShare
		p.spellingLength = documentSpelling * room
	default:
		p.meaningShare += float64(room) * (commonMeaningShare - commonShare)
		p.spellingLength = textSpelling * room
		how = whitening{halfway: true, leading: m.Dim() / dimsPerLeading}
	}
	p.prepared = make([]atomic.Pointer[[]float32], m.Len())
	p.whitener, err = fitWhitener(p.words, how)
	return p, err
}

func (p *pooler) pool(t Term) ([]float32, error) {
	sum := make([]float32, p.words.Dim)
	add := func(v []float32, count int) { simd.Mix(sum, v, 1, float32(math.Sqrt(float64(count)))) }
	for id, count := range tally(t.ids) {
		v, err := p.word(id)
		if err != nil {
			return nil, err
		}
		add(v, count)
	}
	rarest := p.keys.Len() - 1
	for token, count := range tally(t.Built) {
		v := make([]float32, len(sum))
		if _, err := p.subwords.mean(v, token, p.ngrams); err != nil {
			return nil, err
		}
		add(p.prepare(v, token, rarest), count)
	}
	for token, count := range tally(t.Unknown) {
		add(p.prepare(make([]float32, len(sum)), token, rarest), count)
	}
	normalizeQuickly(sum)
	return sum, nil
}

// word returns the prepared vector of a word of the vocabulary, to be read only.
func (p *pooler) word(id int) ([]float32, error) {
	if p.prepared != nil {
		if v := p.prepared[id].Load(); v != nil {
			return *v, nil
		}
	}
	v := make([]float32, p.words.Dim)
	row, err := p.words.row(id, v)
	if err != nil {
		return nil, err
	}
	copy(v, row)
	v = p.prepare(v, raw.String(p.keys.Bytes(id)), id)
	if p.prepared != nil {
		p.prepared[id].Store(&v)
	}
	return v, nil
}

// prepare turns a token's vector, which it overwrites, into meaning + spelling,
// with the weights of word id.
func (p *pooler) prepare(v []float32, token string, id int) []float32 {
	p.whitener.apply(v)
	length := p.spellingLength
	if simd.Largest(v) == 0 { // the spelling stands in for the meaning too
		length *= math.Sqrt2
	}
	spelling := make([]float32, len(v))
	addSpelling(spelling, token, length)
	p.whitener.avoidLeading(spelling)
	simd.Mix(v, spelling, p.weight(id, p.meaningShare), p.weight(id, p.spellingShare))
	return v
}

func (p *pooler) weight(id int, a float64) float32 {
	return float32(math.Sqrt(a / (a + p.share(id))))
}

// tally yields each distinct item with its count, in order.
func tally[T int | string](items []T) iter.Seq2[T, int] {
	return func(yield func(T, int) bool) {
		sorted := slices.Clone(items)
		slices.Sort(sorted)
		for len(sorted) > 0 {
			count := 1
			for count < len(sorted) && sorted[count] == sorted[0] {
				count++
			}
			if !yield(sorted[0], count) {
				return
			}
			sorted = sorted[count:]
		}
	}
}
