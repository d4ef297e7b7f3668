// Package search makes a model whose keys are documents, and ranks them for a query
// by their words and their meaning together. docs/texts.md gives the formula.
package search

import (
	"context"
	"errors"
	"fmt"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// Kind is the kind of training that an index records.
const Kind = "index"

// tooManyDocuments is the remedy for an index that does not fit in memory.
const tooManyDocuments = "index fewer documents at a time"

// texts is the documents' texts end to end. Text i ends at ends[i].
type texts struct {
	bytes []byte
	ends  []uint64
}

func (t *texts) start(doc int) uint64 {
	if doc == 0 {
		return 0
	}
	return t.ends[doc-1]
}

// text returns a text without copying it.
func (t *texts) text(doc int) string { return raw.String(t.bytes[t.start(doc):t.ends[doc]]) }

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
	d.growth.What, d.growth.Remedy = "the index", tooManyDocuments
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
			passages = append(passages, passage)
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
	parallel.Ranges(0, len(passages), 256, func(_, from, to int) {
		for i := from; i < to; i++ {
			passages[i] = oneLine(passages[i])
		}
	})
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
	if err := machine.Need(2*uint64(d.Len()*words.Dim()), "the documents' vectors", tooManyDocuments); err != nil {
		return nil, stats, err
	}
	vectors, err := embedding.NewCollection(words, d.Len(), len(d.texts.bytes)/max(1, d.Len()))
	if err != nil {
		return nil, stats, err
	}
	const releaseEvery = 16 // batches
	var (
		counts termCounts
		batch  []string
	)
	for from, size := 0, max(64, 1<<19/words.Dim()); from < d.Len(); from += size {
		progress(float64(from) / float64(d.Len()))
		batch = batch[:0]
		for doc := from; doc < min(d.Len(), from+size); doc++ {
			batch = append(batch, d.texts.text(doc))
		}
		stats.Empty += counts.add(batch)
		if err := errors.Join(vectors.Add(batch), ctx.Err()); err != nil {
			return nil, stats, err
		}
		if from/size%releaseEvery == releaseEvery-1 {
			machine.Release(uint64(4 * len(d.texts.bytes))) // or garbage would pile up as high as the index
		}
	}
	stats.Unknown = max(0, vectors.Unknown-stats.Empty)
	c := &content{texts: d.texts}
	if c.postings, err = counts.postings(); err != nil {
		return nil, stats, err
	}
	if c.sentences, err = indexSentences(&c.texts, &c.postings); err != nil {
		return nil, stats, err
	}
	machine.Release(uint64(len(d.texts.bytes)))
	m, err := vectors.Model(embedding.Data{
		Vocab: &d.ids, Tokenizer: tokenize.Tokenizer{Kind: tokenize.Space}, Training: embedding.Training{Kind: Kind, Items: true},
		Arrays: c.arrays(),
		Labels: embedding.NewLabels([]string{"text"}, &d.ids, func(id string) []string {
			doc, _ := d.ids.ID(id)
			return []string{title(d.texts.text(doc))}
		}),
	})
	return m, stats, err
}
