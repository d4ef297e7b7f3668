package format

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/signature"
	"github.com/wordloom/wordloom/text/subword"
)

var errQuantised = ftDamaged("it is quantised, but has no labels")

// ftReader reads a fastText file into a builder.
type ftReader struct {
	*builder
	in      *bufio.Reader
	version int32 // 0 without a signature
	args    ftArguments
	ftDictionary
	pruned int64 // how many buckets were kept, or −1 for all
	// keys holds the words and then the labels.
	keys   [][]byte
	counts []uint64
}

func (b *builder) readFastText(in *bufio.Reader) error {
	r := &ftReader{builder: b, in: in}
	for _, part := range []struct {
		name string
		read func() error
	}{{"header", r.readHeader}, {"words", r.readKeys}, {"vectors", r.readVectors}} {
		if err := part.read(); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("the fastText model ends within its %s; copy or download it again", part.name)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *ftReader) readVectors() error {
	switch {
	case r.args.Model == ftSupervised && r.Labels > 0:
		return r.readClassifier()
	case r.pruned >= 0:
		return errQuantised
	}
	if err := r.readInput(); err != nil {
		return err
	}
	return r.skipOutput()
}

func (r *ftReader) get(v any) error { return binary.Read(r.in, binary.LittleEndian, v) }

func ftDamaged(what string) error {
	return fmt.Errorf("the fastText model is damaged: %s; copy or download it again", what)
}

func (r *ftReader) readHeader() error {
	if head, _ := r.in.Peek(8); binary.LittleEndian.Uint32(head) == signature.FastTextMagic { // the signature has seen them
		r.version = int32(binary.LittleEndian.Uint32(head[4:]))
		_, _ = r.in.Discard(8)
		if r.version < 1 || r.version > ftVersion {
			return fmt.Errorf("the fastText model has version %d, and wordloom reads up to %d; give its .vec file", r.version, ftVersion)
		}
	}
	err := errors.Join(r.get(&r.args), r.get(&r.ftDictionary))
	r.pruned = -1
	if r.version > 0 {
		err = errors.Join(err, r.get(&r.pruned))
	}
	if r.version < ftVersion && r.args.Model == ftSupervised { // whatever they say, those had no n-grams
		r.args.MaxN = 0
	}
	r.layout = layout{format: FastText, dim: int(r.args.Dim), promised: int(r.Words)}
	switch {
	case err != nil:
		return err
	case min(r.Words, r.Labels, r.args.Buckets) < 0 || r.Words+r.Labels != r.Entries:
		return ftDamaged("its counts of words do not add up")
	}
	return checkDim(r.dim)
}

// readShape reads what comes before a matrix.
func (r *ftReader) readShape() (shape ftShape, err error) {
	quantised := false
	if r.version > 0 {
		err = r.get(&quantised)
	}
	if err = errors.Join(err, r.get(&shape)); err == nil && quantised {
		err = errQuantised
	}
	return shape, err
}

func (r *ftReader) readRow(row []float32) error {
	if _, err := io.ReadFull(r.in, raw.Bytes(row)); err != nil {
		return err
	}
	if !finite(row) {
		return ftDamaged("a vector holds a NaN or an infinity")
	}
	return r.ctx.Err()
}

func (r *ftReader) readKeys() error {
	for range r.Entries {
		key, err := r.in.ReadBytes(0)
		var entry ftEntry
		if err = errors.Join(err, r.get(&entry)); err != nil {
			return err
		}
		r.keys = append(r.keys, key[:len(key)-1])
		r.counts = append(r.counts, uint64(max(0, entry.Count)))
	}
	return nil
}

// hasSubwords is false where any buckets are for runs of words.
func (r *ftReader) hasSubwords() bool {
	return r.args.MaxN >= max(1, r.args.MinN) && r.args.Buckets > 0
}

func (r *ftReader) scheme() subword.Scheme {
	return subword.Scheme{MinN: max(1, int(r.args.MinN)), MaxN: int(r.args.MaxN), Buckets: int(r.args.Buckets)}
}

func (r *ftReader) readInput() error {
	shape, err := r.readShape()
	if err != nil {
		return err
	}
	if shape != (ftShape{int64(r.Words) + int64(r.args.Buckets), int64(r.dim)}) {
		return ftDamaged("its matrix does not fit its words")
	}
	for i, key := range r.keys[:r.Words] {
		row, err := r.grow(1, 4*r.dim)
		if err == nil {
			err = r.readRow(row)
		}
		if err != nil {
			return err
		}
		r.keep(key, r.counts[i], row)
	}
	if !r.hasSubwords() {
		return r.skip(int64(r.args.Buckets))
	}
	return r.readBuckets()
}

func (r *ftReader) skip(rows int64) error {
	_, err := io.CopyN(io.Discard, r.in, rows*4*int64(r.dim))
	return err
}

// readBuckets keeps every bucket that is not all zeros. fastText leaves untrained
// ones at their small first values, and counts them in an unknown word's vector.
func (r *ftReader) readBuckets() error {
	s := &embedding.Subwords{Scheme: r.scheme()}
	if err := s.Validate(); err != nil {
		return ftDamaged(err.Error())
	}
	row := make([]float32, r.dim)
	for bucket := range uint32(s.Buckets) {
		if err := r.readRow(row); err != nil {
			return err
		}
		if !slices.ContainsFunc(row, func(x float32) bool { return x != 0 }) {
			continue
		}
		var err error
		if s.Vectors, err = r.reserve(s.Vectors, len(s.Used)+1, s.Buckets, 4*r.dim); err != nil {
			return err
		}
		s.Used = append(s.Used, bucket)
		s.Rows = append(s.Rows, uint32(len(s.Rows)))
		s.Vectors = append(s.Vectors, row...)
	}
	r.subwords = s
	r.composeWords()
	r.listTrained()
	return nil
}

// composeWords turns each word's own row into its mean with its n-grams.
func (r *ftReader) composeWords() {
	parallel.Ranges(0, r.words.Len(), 1024, func(_, from, to int) {
		mean := make([]float32, r.dim)
		for id := from; id < to; id++ {
			if word, row := raw.String(r.words.Bytes(id)), r.vectors[id*r.dim:][:r.dim]; r.hasNgrams(word) {
				n := float32(r.subwords.Mean(mean, word))
				for k := range row {
					row[k] = (row[k] + n*mean[k]) / (n + 1)
				}
			}
		}
	})
}

func (r *ftReader) hasNgrams(word string) bool { return word != ftLineEnd || r.version < ftVersion }

// listTrained lists the n-grams of the words.
func (r *ftReader) listTrained() {
	s, trained := r.subwords, make([][]uint32, parallel.Cores(0))
	parallel.Ranges(0, r.words.Len(), 1024, func(core, from, to int) {
		for id := from; id < to; id++ {
			if word := raw.String(r.words.Bytes(id)); r.hasNgrams(word) {
				trained[core] = s.AppendHashes(trained[core], word)
			}
		}
	})
	parallel.For(0, len(trained), func(_, part int) {
		slices.Sort(trained[part])
		trained[part] = slices.Compact(trained[part])
	})
	s.Trained = slices.Compact(slices.Sorted(slices.Values(slices.Concat(trained...))))
}

// skipOutput makes sure that the file is whole.
func (r *ftReader) skipOutput() error {
	shape, err := r.readShape()
	if err != nil && !errors.Is(err, errQuantised) { // the flag counts only if the input is quantised
		return err
	}
	if shape.Rows < 0 || shape.Rows > int64(r.Entries) || shape.Columns != int64(r.dim) {
		return ftDamaged("its output vectors do not fit its words")
	}
	return r.skip(shape.Rows)
}
