package format

import (
	"errors"
	"io"
	"slices"

	"github.com/wordloom/wordloom/classify/fasttext"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/text/vocab"
)

// ftQuantiser describes the centroids that follow it.
type ftQuantiser struct{ Dim, Pieces, Width, LastWidth int32 }

// readClassifier reads all that follows the dictionary of a supervised model.
func (r *ftReader) readClassifier() (err error) {
	p := fasttext.Parts{
		Words: &vocab.Vocabulary{}, Labels: &vocab.Vocabulary{}, Subwords: subword.Scheme{Buckets: int(r.args.Buckets)},
		WordNgrams: max(1, int(r.args.WordNgrams)), Loss: fasttext.Loss(r.args.Loss), Dim: r.dim,
	}
	for i, key := range r.keys {
		if i < int(r.Words) {
			p.Words.Add(raw.String(key), r.counts[i])
		} else {
			p.Labels.Add(raw.String(key), r.counts[i])
		}
	}
	if r.hasSubwords() {
		p.Subwords = r.scheme()
	}
	switch {
	case p.Words.Len()+p.Labels.Len() != int(r.Entries):
		return ftDamaged("a word or a label is listed twice")
	case slices.Min(p.Labels.Counts) == 0:
		return ftDamaged("a label has no count")
	case p.WordNgrams > subword.MaxN, r.hasSubwords() && p.Subwords.Validate() != nil:
		return ftDamaged("the lengths of its n-grams make no sense")
	}

	rows := int64(r.Words) + int64(r.args.Buckets)
	if r.pruned >= 0 {
		rows = int64(r.Words) + r.pruned
		if p.Kept, err = r.readKept(); err != nil {
			return err
		}
	}
	if p.Input, err = r.readMatrix(rows, true); err != nil {
		return err
	}
	_, quantised := p.Input.(*fasttext.Quantised)
	if p.Output, err = r.readMatrix(int64(r.Labels), quantised); err != nil {
		return err
	}
	r.classifier = fasttext.New(p)
	return r.takeWordVectors(p)
}

// readKept reads which buckets a pruned model has kept, and their new numbers.
func (r *ftReader) readKept() (map[uint32]uint32, error) {
	if r.pruned > int64(r.args.Buckets) {
		return nil, ftDamaged("it keeps more n-grams than it has")
	}
	pairs, err := readNumbers[uint32](r, 2*r.pruned)
	kept := make(map[uint32]uint32, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		if int64(pair[1]) >= r.pruned {
			return nil, ftDamaged("its n-grams point outside its matrix")
		}
		kept[pair[0]] = pair[1]
	}
	return kept, err
}

// readMatrix reads a matrix of so many rows, whose flag counts only if it may be quantised.
func (r *ftReader) readMatrix(rows int64, mayBeQuantised bool) (fasttext.Matrix, error) {
	var (
		quantised, hasNorms bool
		shape               ftShape
		err                 error
	)
	if r.version > 0 {
		err = r.get(&quantised)
	}
	quantised = quantised && mayBeQuantised
	if quantised {
		err = errors.Join(err, r.get(&hasNorms))
	}
	switch err = errors.Join(err, r.get(&shape)); {
	case err != nil:
		return nil, err
	case shape != ftShape{rows, int64(r.dim)}:
		return nil, ftDamaged("a matrix does not fit its words and labels")
	case quantised:
		return r.readQuantised(rows, hasNorms)
	}
	values, err := r.readFloats(rows * int64(r.dim))
	return fasttext.Dense(values), err
}

func (r *ftReader) readQuantised(rows int64, hasNorms bool) (q *fasttext.Quantised, err error) {
	var codes uint32
	if err := r.get(&codes); err != nil {
		return nil, err
	}
	q = &fasttext.Quantised{}
	if q.Codes, err = readNumbers[uint8](r, int64(codes)); err != nil {
		return nil, err
	}
	var pieces ftQuantiser
	if pieces, q.Centroids, err = r.readCentroids(r.dim); err != nil {
		return nil, err
	}
	q.Pieces, q.Width = int(pieces.Pieces), int(pieces.Width)
	if int64(codes) != rows*int64(q.Pieces) {
		return nil, ftDamaged("its codes do not fit its matrix")
	}
	if !hasNorms {
		return q, nil
	}
	if q.NormCodes, err = readNumbers[uint8](r, rows); err != nil {
		return nil, err
	}
	_, q.Norms, err = r.readCentroids(1)
	return q, err
}

func (r *ftReader) readCentroids(dim int) (q ftQuantiser, centroids []float32, err error) {
	if err := r.get(&q); err != nil {
		return q, nil, err
	}
	if int(q.Dim) != dim || q.Width < 1 || q.Pieces != (q.Dim-1)/q.Width+1 {
		return q, nil, ftDamaged("its centroids do not fit its dimension")
	}
	centroids, err = r.readFloats(int64(dim) * fasttext.Centroids)
	return q, centroids, err
}

func (r *ftReader) readFloats(n int64) ([]float32, error) {
	values, err := readNumbers[float32](r, n)
	if !finite(values) {
		return nil, ftDamaged("a vector holds a NaN or an infinity")
	}
	return values, err
}

// readNumbers believes n only as far as the file's size, or what has been read, bears it out.
func readNumbers[T uint8 | uint32 | float32](r *ftReader, n int64) (values []T, err error) {
	const step = 1 << 16
	size := int64(len(raw.Bytes([]T{0})))
	if r.fileSize > 0 && n > r.fileSize/size {
		return nil, io.ErrUnexpectedEOF
	}
	for have := int64(0); have < n; have = int64(len(values)) {
		end := min(n, have+step)
		if end > int64(cap(values)) {
			room := min(n, max(4*end, r.fileSize))
			if err := machine.Need(uint64(room*size), "reading the classifier", "shrink it with fasttext quantize"); err != nil {
				return nil, err
			}
			values = raw.Grow(values, int(room))
		}
		values = values[:end]
		if _, err := io.ReadFull(r.in, raw.Bytes(values[have:])); err != nil {
			return nil, err
		}
		if err := r.ctx.Err(); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// takeWordVectors gives the builder the classifier's words, and the n-grams of one that is not quantised.
func (r *ftReader) takeWordVectors(p fasttext.Parts) error {
	words := p.Words.Len()
	vectors, err := r.grow(words, 1) // a quantised row can be that short
	if err != nil {
		return err
	}
	parallel.Ranges(0, words, 1024, func(_, from, to int) {
		for id := from; id < to; id++ {
			r.classifier.WordVector(vectors[id*r.dim:][:r.dim], raw.String(r.keys[id]))
		}
	})
	for id := range words {
		r.keep(r.keys[id], r.counts[id], vectors[id*r.dim:][:r.dim])
	}
	input, dense := p.Input.(fasttext.Dense)
	if !dense || p.Kept != nil || !r.hasSubwords() {
		return nil
	}
	s := &embedding.Subwords{Scheme: p.Subwords, Vectors: input[words*r.dim:]}
	for bucket := range uint32(s.Buckets) {
		s.Used = append(s.Used, bucket)
	}
	s.Rows = s.Used
	r.subwords = s
	r.listTrained()
	return nil
}
