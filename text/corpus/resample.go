package corpus

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/raw"
)

const (
	// enoughDocuments is how many the widest kind must give, to be resampled by default.
	enoughDocuments = 100
	// With fewer than minDocuments lines, passages of passageLength ids stand in for documents.
	minDocuments, passageLength = 20, 1000
)

// Resampler draws bootstrap samples of a corpus's documents (Antoniak and Mimno 2018).
type Resampler struct {
	// Unit is what is drawn: one of [Documents], or "passages".
	Unit string

	corpus *Corpus
	bounds []int64 // document i is the stream from bounds[i] to bounds[i+1]
}

// Resampler finds the documents of a corpus that is not on a cluster.
func (c *Corpus) Resampler(ctx context.Context, d Documents) (*Resampler, error) {
	chosen, err := c.ChooseDocuments(ctx, d, enoughDocuments)
	if err != nil {
		return nil, err
	}
	r := &Resampler{Unit: string(chosen), corpus: c, bounds: []int64{0}}
	position, end := int64(0), chosen.End()
	err = c.Sentences(ctx, func(ids []uint32) error {
		position += int64(len(ids))
		if last := ids[len(ids)-1]; IsBreak(last) && last <= end || position == c.Len() {
			r.bounds = append(r.bounds, position)
		}
		return nil
	})
	if chosen != d && r.Len() < minDocuments && c.Len() > int64(r.Len())*passageLength {
		r.Unit, r.bounds = "passages", nil
		for from := int64(0); from < c.Len()-1; from += passageLength { // the last id is a break
			r.bounds = append(r.bounds, from)
		}
		r.bounds = append(r.bounds, c.Len())
	}
	return r, err
}

// Len returns the number of documents.
func (r *Resampler) Len() int { return len(r.bounds) - 1 }

// Draw returns a corpus of as many documents, drawn with replacement. It shares the
// vocabulary, counts included, so that a trainer fits itself to every draw alike.
func (r *Resampler) Draw(ctx context.Context, seed uint64) (*Corpus, error) {
	file, err := fileio.NewScratch()
	if err != nil {
		return nil, err
	}
	drawn := *r.corpus
	drawn.file, drawn.documents = file, nil
	length, err := r.write(ctx, file, rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	drawn.stream = &stream{extents: []extent{{file: file, length: length}}, length: int64(length)}
	return &drawn, nil
}

// write appends the ids of a draw to a file, and returns their number.
func (r *Resampler) write(ctx context.Context, file *fileio.Scratch, random *rand.Rand) (length int, err error) {
	var ids []uint32
	flush := func() error {
		_, err := file.Append(raw.Bytes(ids))
		length, ids = length+len(ids), ids[:0]
		return errors.Join(err, ctx.Err())
	}
	for range r.Len() {
		i := random.IntN(r.Len())
		for from := r.bounds[i]; from < r.bounds[i+1]; from += pieceSize {
			if len(ids) >= pieceSize {
				if err := flush(); err != nil {
					return 0, err
				}
			}
			start, n := len(ids), int(min(pieceSize, r.bounds[i+1]-from))
			ids = slices.Grow(ids, n)[:start+n]
			if err := r.corpus.ReadAt(ids[start:], from); err != nil {
				return 0, err
			}
			if from == r.bounds[i] && IsBreak(ids[start]) { // a passage can start with one
				ids = slices.Delete(ids, start, start+1)
			}
		}
		if !IsBreak(ids[len(ids)-1]) {
			ids = append(ids, lineEnd)
		}
	}
	ids[len(ids)-1] = FileEnd
	err = flush()
	return length, err
}
