package linear

import (
	"errors"
	"math"
	"math/bits"
	"slices"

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
	cache  tokenize.Cache
	tokens []string
	bag    Bag
	scores Scores   // for a Model
	places []uint32 // a hash table of 1 + the places in the bag
}

// Read returns the bag of a text, which is valid until the next.
func (r *Reader) Read(text string) (*Bag, error) {
	r.tokens = r.cache.Tokens(r.Tokenizer, text)
	r.extract(text, r.tokens)
	r.add(Bias, Bias.seed(), -1, -1)
	r.bag.IDs, r.bag.Values = r.bag.IDs[:0], r.bag.Values[:0]
	for g := range Groups {
		r.count(r.features[g])
		if g == Vector {
			if err := r.addVector(); err != nil {
				return nil, err
			}
		}
		r.bag.Ends[g] = uint32(len(r.bag.IDs))
	}
	return &r.bag, nil
}

// count adds the distinct ones of some features to the bag.
func (r *Reader) count(features []feature) {
	size := 4 << bits.Len(uint(len(features)))
	r.places = slices.Grow(r.places[:0], size)[:size]
	clear(r.places)
	ids, values, mask := r.bag.IDs, r.bag.Values, uint32(size-1)
	start := len(ids)
	for _, f := range features {
		slot := f.key & mask
		for r.places[slot] != 0 && ids[r.places[slot]-1] != f.key {
			slot = (slot + 1) & mask
		}
		if place := r.places[slot]; place != 0 {
			values[place-1]++
			continue
		}
		ids, values = append(ids, f.key), append(values, 1)
		r.places[slot] = uint32(len(ids))
	}
	for k := start; k < len(values); k++ {
		if values[k] > 1 {
			values[k] = 1 + float32(math.Log(float64(values[k])))
		}
	}
	r.bag.IDs, r.bag.Values = ids, values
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
