package search

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/embedding"
)

// content is what an index holds besides its vectors.
type content struct {
	texts     texts
	postings  postings
	sentences sentenceIndex
}

// errNoIndex is the error for searching a model whose keys are not documents.
var errNoIndex = errors.New("this is no index of documents; make one with the command index")

// The names of the arrays.
const (
	textsArray     = embedding.DocumentArrays + "texts"
	textEndsArray  = embedding.DocumentArrays + "ends"
	termsArrays    = embedding.DocumentArrays + "terms"
	startsArray    = embedding.DocumentArrays + "postings.starts"
	docsArray      = embedding.DocumentArrays + "postings.documents"
	impactsArray   = embedding.DocumentArrays + "postings.impacts"
	sentenceArrays = embedding.DocumentArrays + "sentences"
)

func (c *content) arrays() map[string]embedding.Array {
	p := &c.postings
	arrays := map[string]embedding.Array{
		textsArray: embedding.ArrayOf(c.texts.bytes), textEndsArray: embedding.ArrayOf(c.texts.ends),
		termsArrays + ".text": embedding.ArrayOf(p.terms.Text), termsArrays + ".ends": embedding.ArrayOf(p.terms.Ends),
		termsArrays + ".counts": embedding.ArrayOf(p.terms.Counts), termsArrays + ".slots": embedding.ArrayOf(p.terms.Slots),
		startsArray: embedding.ArrayOf(p.starts), docsArray: embedding.ArrayOf(p.docs), impactsArray: embedding.ArrayOf(p.impacts),
	}
	x := &c.sentences
	arrays[sentenceArrays+".places"] = embedding.ArrayOf(x.places)
	arrays[sentenceArrays+".starts"] = embedding.ArrayOf(x.starts)
	arrays[sentenceArrays+".numbers"] = embedding.ArrayOf(x.numbers)
	return arrays
}

// contentOf takes the content from a model's data, without copying, and checks that it fits together.
func contentOf(d *embedding.Data) (*content, error) {
	c, n := &content{}, d.Vocab.Len()
	p, x := &c.postings, &c.sentences
	err := errors.Join(
		take(d, textsArray, &c.texts.bytes), take(d, textEndsArray, &c.texts.ends),
		take(d, termsArrays+".text", &p.terms.Text), take(d, termsArrays+".ends", &p.terms.Ends),
		take(d, termsArrays+".counts", &p.terms.Counts), take(d, termsArrays+".slots", &p.terms.Slots),
		take(d, startsArray, &p.starts), take(d, docsArray, &p.docs), take(d, impactsArray, &p.impacts),
		take(d, sentenceArrays+".places", &x.places), take(d, sentenceArrays+".starts", &x.starts), take(d, sentenceArrays+".numbers", &x.numbers))
	p.documents = n
	if err != nil || p.terms.Validate() != nil || !x.fits(p.terms.Len()) ||
		!areOffsets(c.texts.ends, n, len(c.texts.bytes)) || !areOffsets(p.starts, p.terms.Len()+1, len(p.docs)) || len(p.impacts) != len(p.docs) {
		return nil, fmt.Errorf("%w: its texts and terms do not fit its documents; index them again", embedding.ErrDamaged)
	}
	return c, nil
}

func take[T uint8 | uint32 | uint64](d *embedding.Data, name string, to *[]T) (err error) {
	*to, err = embedding.ValuesOf[T](d.Arrays[name])
	return err
}

// areOffsets reports whether there are count offsets, which rise to size.
func areOffsets(offsets []uint64, count, size int) bool {
	return len(offsets) == count && slices.IsSorted(offsets) && offsets[count-1] == uint64(size)
}
