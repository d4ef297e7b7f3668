package linear

import (
	"errors"
	"math"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/tokenize"
)

// Bag is the distinct features of a text, a group after another.
type Bag struct {
	// IDs holds the features' keys, until [Bag.Renumber] puts their numbers there.
	IDs []uint32
	// Values holds 1 + ln count, or a number of the text's vector.
	Values []float32
	// Ends says where each group ends.
	Ends [Groups]uint32
}

// Span returns where a group lies.
func (b *Bag) Span(g Group) (from, to int) {
	if g > 0 {
		from = int(b.Ends[g-1])
	}
	return from, int(b.Ends[g])
}

// Renumber replaces each id by its number, and drops those that have none.
func (b *Bag) Renumber(number func(id uint32) (uint32, bool)) {
	from, kept := uint32(0), 0
	for g, to := range b.Ends {
		for k := from; k < to; k++ {
			if id, ok := number(b.IDs[k]); ok {
				b.IDs[kept], b.Values[kept] = id, b.Values[k]
				kept++
			}
		}
		from, b.Ends[g] = to, uint32(kept)
	}
	b.IDs, b.Values = b.IDs[:kept], b.Values[:kept]
}

// Weighting turns a bag's values into a linear model's input.
type Weighting struct {
	// Scales holds a factor for each feature, such as its inverse document frequency.
	Scales []float32
	// Lengths holds the Euclidean length that each group is then given.
	Lengths [Groups]float32
}

// Apply sets dst to the input of a bag. It may be the bag's own values.
func (w *Weighting) Apply(dst []float32, b *Bag) {
	for g := range Groups {
		from, to := b.Span(g)
		ids, values, part := b.IDs[from:to], b.Values[from:to], dst[from:to]
		var squares float32
		for k, id := range ids {
			part[k] = values[k] * w.Scales[id]
			squares += part[k] * part[k]
		}
		if squares == 0 {
			continue
		}
		factor := w.Lengths[g] / float32(math.Sqrt(float64(squares)))
		for k := range part {
			part[k] *= factor
		}
	}
}

// Reader makes bags of texts, for one goroutine.
type Reader struct {
	Tokenizer *tokenize.Tokenizer
	// Vectors gives each text a vector, unless it is nil. They are taken from Centre.
	Vectors *embedding.Model
	Centre  []float32

	extractor
	cache   tokenize.Cache
	tokens  []string
	bag     Bag
	scores  Scores // for a Model
	tallies [Groups]tally
}

// Read returns the bag of a text, which is valid until the next.
func (r *Reader) Read(text string) (*Bag, error) {
	r.tokens = r.cache.Tokens(r.Tokenizer, text)
	for g := range r.tallies {
		r.tallies[g].reset()
	}
	r.extract(text, r.tokens, func(g Group, features []feature) { r.tallies[g].add(features) })
	r.bag.IDs, r.bag.Values = r.bag.IDs[:0], r.bag.Values[:0]
	for g := range Groups {
		r.addCounts(&r.tallies[g])
		if g == Vector {
			if err := r.addVector(); err != nil {
				return nil, err
			}
		}
		r.bag.Ends[g] = uint32(len(r.bag.IDs))
	}
	return &r.bag, nil
}

func (r *Reader) addCounts(t *tally) {
	r.bag.IDs, r.bag.Values = append(r.bag.IDs, t.keys...), append(r.bag.Values, t.counts...)
	values := r.bag.Values[len(r.bag.Values)-len(t.counts):]
	for k, count := range values {
		if count > 1 {
			values[k] = 1 + float32(math.Log(float64(count)))
		}
	}
}

func (r *Reader) addVector() error {
	vector, err := r.vectorOf(r.tokens)
	for k, x := range vector {
		r.bag.IDs = append(r.bag.IDs, dimensionKey(k))
		r.bag.Values = append(r.bag.Values, x)
	}
	return err
}

func dimensionKey(k int) uint32 { return uint32(mix(Vector.seed(), uint64(k))) }

// vectorOf returns the direction from the centre to the direction of the tokens' mean,
// or nil if none is known. Whitening, which helps to compare texts, would hide
// the few strong directions that a handful of examples can be learned from.
func (r *Reader) vectorOf(tokens []string) ([]float32, error) {
	if r.Vectors == nil {
		return nil, nil
	}
	t, err := r.Vectors.EmbedTokens(tokens)
	if _, unknown := errors.AsType[*embedding.UnknownWordError](err); unknown {
		return nil, nil
	}
	embedding.Normalize(t.Vector)
	if err == nil && r.Centre != nil {
		simd.Mix(t.Vector, r.Centre, 1, -1)
		embedding.Normalize(t.Vector)
	}
	return t.Vector, err
}

// FindCentre sets the centre to the mean direction of some texts.
func (r *Reader) FindCentre(texts []string) error {
	r.Centre = nil
	centre, count := make([]float32, r.Vectors.Dim()), float32(1) // the 1 keeps a lone text off the centre
	for _, text := range texts {
		vector, err := r.vectorOf(r.Tokenizer.Tokens(text))
		if err != nil {
			return err
		}
		if vector != nil {
			count++
			simd.Mix(centre, vector, 1-1/count, 1/count)
		}
	}
	r.Centre = centre
	return nil
}
