// Package search makes a model whose keys are documents, and ranks them for a query
// by their words and their meaning together. docs/texts.md gives the formula.
package search

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// Kind is the kind of training that an index records.
const Kind = "index"

// texts is the documents' texts end to end. Text i ends at ends[i].
type texts struct {
	bytes []byte
	ends  []uint64
}

// text returns a text without copying it.
func (t *texts) text(doc int) string {
	var start uint64
	if doc > 0 {
		start = t.ends[doc-1]
	}
	return raw.String(t.bytes[start:t.ends[doc]])
}

// Documents gathers the documents of an index. The zero value is empty.
type Documents struct {
	ids    vocab.Vocabulary
	texts  texts
	growth machine.Use
}

// Len returns the number of documents.
func (d *Documents) Len() int { return d.ids.Len() }

// HasWords reports whether any document has a word.
func (d *Documents) HasWords() bool {
	for range words(raw.String(d.texts.bytes)) {
		return true
	}
	return false
}

// Add adds a document, whose id must be new.
func (d *Documents) Add(id, text string) error {
	switch first, taken := d.ids.ID(id); {
	case id == "":
		return errors.New("the id is empty; fill it in, or name another column with `id`")
	case taken:
		return fmt.Errorf("the id %q is also that of document %d; name a column of distinct ids with `id`", id, first+1)
	case d.Len() == vocab.MaxWords:
		return fmt.Errorf("an index holds at most %d documents", vocab.MaxWords)
	}
	d.ids.Add(id, 0)
	d.texts.bytes = append(d.texts.bytes, text...)
	d.texts.ends = append(d.texts.ends, uint64(len(d.texts.bytes)))
	d.growth.What, d.growth.Remedy = "the index", "index fewer documents at a time"
	const perByte, perDocument = 2, 200 // half of what the finished index takes
	return d.growth.Grown(uint64(perByte*len(d.texts.bytes) + perDocument*d.Len()))
}

// Passages returns texts to learn word vectors from, each on one line: the documents, with long
// ones cut between sentences. Of a large collection it returns an even sample.
func (d *Documents) Passages() (passages []string) {
	const passageBytes, mostBytes, mostPassages = 4096, 32 << 20, 200_000
	share := min(1, mostBytes/float64(len(d.texts.bytes)), mostPassages/float64(d.Len()))
	due := 0.0
	offer := func(passage string) {
		if due += share; due >= 1 {
			due--
			passages = append(passages, oneLine(passage))
		}
	}
	for doc := range d.Len() {
		text := d.texts.text(doc)
		for len(text) > passageBytes {
			end := 0
			for end < passageBytes/4 {
				end += sentenceLength(text[end:])
			}
			offer(text[:end])
			text = text[end:]
		}
		offer(text)
	}
	return passages
}

// Stats counts what an index holds.
type Stats struct {
	Documents int `json:"documents"`
	// Empty counts those without a word, which no search finds. Unknown counts
	// the others that have no word with a vector, and are found only by their spelling.
	Empty   int `json:"empty"`
	Unknown int `json:"unknown"`
}

// Build returns the model of the documents, with vectors from a word model. No
// document may be added afterwards. progress hears what share is done.
func (d *Documents) Build(ctx context.Context, words *embedding.Model, progress func(done float64)) (*embedding.Model, Stats, error) {
	stats := Stats{Documents: d.Len()}
	vectors, err := embedding.NewCollection(words, len(d.texts.bytes)/max(1, d.Len()))
	if err != nil {
		return nil, stats, err
	}
	if err := machine.Need(2*uint64(d.Len()*words.Dim()), "the documents' vectors", "index fewer documents at a time"); err != nil {
		return nil, stats, err
	}
	const releaseEvery = 16 // batches
	var (
		counts = newTermCounts()
		batch  []string
	)
	for from, size := 0, max(64, 1<<19/words.Dim()); from < d.Len(); from += size {
		progress(float64(from) / float64(d.Len()))
		batch = batch[:0]
		for doc := from; doc < min(d.Len(), from+size); doc++ {
			batch = append(batch, d.texts.text(doc))
		}
		added := make(chan error)
		go func() { added <- vectors.Add(batch) }()
		for _, text := range batch {
			if !counts.add(text) {
				stats.Empty++
			}
		}
		if err := errors.Join(<-added, ctx.Err()); err != nil {
			return nil, stats, err
		}
		if from/size%releaseEvery == releaseEvery-1 {
			machine.Release(uint64(4 * len(d.texts.bytes))) // or garbage would pile up as high as the index
		}
	}
	stats.Unknown = max(0, vectors.Unknown-stats.Empty)
	m, err := vectors.Model(embedding.Data{
		Vocab: &d.ids, Tokenizer: tokenize.Tokenizer{Kind: tokenize.Space}, Training: embedding.Training{Kind: Kind, Items: true},
		Arrays: (&content{d.texts, counts.invert()}).arrays(),
		Labels: embedding.NewLabels([]string{"text"}, &d.ids, func(id string) []string {
			doc, _ := d.ids.ID(id)
			return []string{title(d.texts.text(doc))}
		}),
	})
	return m, stats, err
}

// content is what an index holds besides its vectors.
type content struct {
	texts    texts
	postings postings
}

// ErrNoIndex is the error for searching a model whose keys are not documents.
var ErrNoIndex = errors.New("this is no index of documents; make one with the command index")

// The names of the arrays.
const (
	textsArray    = embedding.DocumentArrays + "texts"
	textEndsArray = embedding.DocumentArrays + "ends"
	termsArrays   = embedding.DocumentArrays + "terms"
	startsArray   = embedding.DocumentArrays + "postings.starts"
	docsArray     = embedding.DocumentArrays + "postings.documents"
	impactsArray  = embedding.DocumentArrays + "postings.impacts"
)

func (c *content) arrays() map[string]embedding.Array {
	p := &c.postings
	return map[string]embedding.Array{
		textsArray: embedding.ArrayOf(c.texts.bytes), textEndsArray: embedding.ArrayOf(c.texts.ends),
		termsArrays + ".text": embedding.ArrayOf(p.terms.Text), termsArrays + ".ends": embedding.ArrayOf(p.terms.Ends),
		termsArrays + ".counts": embedding.ArrayOf(p.terms.Counts), termsArrays + ".slots": embedding.ArrayOf(p.terms.Slots),
		startsArray: embedding.ArrayOf(p.starts), docsArray: embedding.ArrayOf(p.docs), impactsArray: embedding.ArrayOf(p.impacts),
	}
}

// contentOf takes the content from a model's data, without copying, and checks that it fits together.
func contentOf(d *embedding.Data) (*content, error) {
	c, n := &content{}, d.Vocab.Len()
	p := &c.postings
	err := errors.Join(
		take(d, textsArray, &c.texts.bytes), take(d, textEndsArray, &c.texts.ends),
		take(d, termsArrays+".text", &p.terms.Text), take(d, termsArrays+".ends", &p.terms.Ends),
		take(d, termsArrays+".counts", &p.terms.Counts), take(d, termsArrays+".slots", &p.terms.Slots),
		take(d, startsArray, &p.starts), take(d, docsArray, &p.docs), take(d, impactsArray, &p.impacts))
	p.documents = n
	if err != nil || p.terms.Validate() != nil ||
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
