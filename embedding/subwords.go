package embedding

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/wordloom/wordloom/index"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/text/subword"
)

// Subwords holds the vectors of character n-grams, which give vectors to words
// that are not in the vocabulary.
type Subwords struct {
	subword.Scheme
	// Trained lists the hashes of the vocabulary's n-grams, in order. It tells
	// them from other n-grams that merely fall into the same buckets.
	Trained []uint32
	// Used lists the buckets that have a vector, in order. That of Used[i] is
	// row Rows[i] of Vectors: buckets that the same words use share a row.
	Used, Rows []uint32
	Vectors    []float32
	// Compact has a model keep the vectors as int8, in memory and in its file.
	Compact bool
}

// Row returns the number of a bucket's row, or −1 if it has none or s is nil.
func (s *Subwords) Row(bucket uint32) int {
	if s != nil {
		if i, found := slices.BinarySearch(s.Used, bucket); found {
			return int(s.Rows[i])
		}
	}
	return -1
}

// knows reports whether one of a word's n-grams was trained.
func (s *Subwords) knows(word string) bool {
	return s != nil && slices.ContainsFunc(s.AppendHashes(nil, word), func(hash uint32) bool {
		_, found := slices.BinarySearch(s.Trained, hash)
		return found
	})
}

// Mean sets v, which has the model's dimension, to the mean of a word's n-gram
// vectors, and returns their number. An unused bucket counts as zeros.
func (s *Subwords) Mean(v []float32, word string) int {
	n, _ := s.mean(v, word, &store{Dim: len(v), Float32: s.Vectors}) // only a file can fail
	return n
}

// mean is [Subwords.Mean] with the vectors in a store.
func (s *Subwords) mean(v []float32, word string, ngrams *store) (int, error) {
	clear(v)
	var buffer []float32
	if ngrams.isNarrow() {
		buffer = make([]float32, len(v))
	}
	hashes := s.AppendHashes(nil, word)
	share := 1 / float32(len(hashes))
	for _, hash := range hashes {
		if row := s.Row(s.Bucket(hash)); row >= 0 {
			vector, err := ngrams.row(row, buffer)
			if err != nil {
				return 0, err
			}
			simd.Mix(v, vector, 1, share)
		}
	}
	return len(hashes), nil
}

// Clone returns a copy that shares no memory with s, which may be nil.
func (s *Subwords) Clone() *Subwords {
	if s == nil {
		return nil
	}
	return &Subwords{s.Scheme, slices.Clone(s.Trained), slices.Clone(s.Used), slices.Clone(s.Rows), slices.Clone(s.Vectors), s.Compact}
}

// Inherit adds the n-grams of old, which may be nil, and its vectors for the
// buckets that s lacks.
func (s *Subwords) Inherit(old *Subwords, dim int) {
	if old == nil {
		return
	}
	used := union(s.Used, old.Used)
	rows := make([]uint32, len(used))
	copied := map[int]int{} // from old's rows to s's, so that buckets that shared a row still do
	for i, bucket := range used {
		row := s.Row(bucket)
		if row < 0 {
			oldRow := old.Row(bucket)
			if _, done := copied[oldRow]; !done {
				copied[oldRow] = len(s.Vectors) / dim
				s.Vectors = append(s.Vectors, old.Vectors[oldRow*dim:][:dim]...)
			}
			row = copied[oldRow]
		}
		rows[i] = uint32(row)
	}
	s.Trained = union(s.Trained, old.Trained)
	s.Used, s.Rows = used, rows
}

// union returns the numbers of both lists, in order.
func union(a, b []uint32) []uint32 {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

func (s *Subwords) validate(ngrams *index.Store) error {
	switch {
	case s == nil:
		return nil
	case len(s.Rows) != len(s.Used), len(s.Vectors)%ngrams.Dim != 0,
		len(s.Rows) > 0 && int64(slices.Max(s.Rows)) >= int64(ngrams.Len()):
		return errors.New("the n-grams point outside their vectors")
	}
	return s.Validate()
}

// put adds the n-grams and their vectors to the arrays of a file.
func (s *Subwords) put(arrays map[string]tensors.Tensor, ngrams *store, p Precision) error {
	arrays["subwords.trained"] = tensors.Of(s.Trained)
	arrays["subwords.used"] = tensors.Of(s.Used)
	arrays["subwords.rows"] = tensors.Of(s.Rows)
	return ngrams.put(arrays, "subwords.vectors", p)
}

// takeSubwords takes out of arrays what put added, and verifies all but the vectors.
// words is the precision of the words' vectors.
func takeSubwords(f *tensors.File, arrays map[string]tensors.Tensor, words Precision) (*Subwords, index.Store, error) {
	ngrams, stored, err := takeStore(arrays, "subwords.vectors")
	s := &Subwords{Vectors: ngrams.Float32, Compact: stored == Int8 && words != Int8}
	err = errors.Join(err,
		json.Unmarshal([]byte(f.Metadata["subwords"]), &s.Scheme),
		tensors.Take(arrays, "subwords.trained", &s.Trained),
		tensors.Take(arrays, "subwords.used", &s.Used),
		tensors.Take(arrays, "subwords.rows", &s.Rows),
	)
	if err == nil {
		err = errors.Join(f.Verify(raw.Bytes(s.Trained)), f.Verify(raw.Bytes(s.Used)), f.Verify(raw.Bytes(s.Rows)))
	}
	return s, ngrams, err
}
