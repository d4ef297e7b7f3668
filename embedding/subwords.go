package embedding

import (
	"encoding/json"
	"errors"
	"slices"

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
	// them from strangers that merely fall into their buckets.
	Trained []uint32
	// Used lists the buckets that have a vector, in order. That of Used[i] is
	// row Rows[i] of Vectors: buckets that the same words use share a row.
	Used, Rows []uint32
	Vectors    []float32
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
	n, _ := s.mean(v, word, nil)
	return n
}

// mean first verifies the rows that it reads, if they are in a file.
func (s *Subwords) mean(v []float32, word string, f *file) (int, error) {
	clear(v)
	hashes := s.AppendHashes(nil, word)
	share := 1 / float32(len(hashes))
	for _, hash := range hashes {
		if row := s.Row(s.Bucket(hash)); row >= 0 {
			vector := s.Vectors[row*len(v):][:len(v)]
			if err := f.verify(raw.Bytes(vector)); err != nil {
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
	return &Subwords{s.Scheme, slices.Clone(s.Trained), slices.Clone(s.Used), slices.Clone(s.Rows), slices.Clone(s.Vectors)}
}

// Inherit adds the n-grams of old, which may be nil, and its vectors for the
// buckets that s lacks.
func (s *Subwords) Inherit(old *Subwords, dim int) {
	if old == nil {
		return
	}
	union := func(a, b []uint32) []uint32 { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	used, rows, moved := union(s.Used, old.Used), []uint32{}, map[int]int{}
	for _, bucket := range used {
		row := s.Row(bucket)
		if row < 0 {
			from, has := old.Row(bucket), false
			if row, has = moved[from]; !has {
				row = len(s.Vectors) / dim
				moved[from], s.Vectors = row, append(s.Vectors, old.Vectors[from*dim:][:dim]...)
			}
		}
		rows = append(rows, uint32(row))
	}
	s.Trained, s.Used, s.Rows = union(s.Trained, old.Trained), used, rows
}

func (s *Subwords) validate(dim int) error {
	switch {
	case s == nil:
		return nil
	case len(s.Rows) != len(s.Used) || len(s.Vectors)%dim != 0 || len(s.Rows) > 0 && int64(slices.Max(s.Rows)) >= int64(len(s.Vectors)/dim):
		return errors.New("the n-grams point outside their vectors")
	}
	return s.Validate()
}

func (s *Subwords) store(metadata map[string]string, arrays map[string]Array, dim int, p Precision) error {
	if s == nil {
		return nil
	}
	scheme, _ := json.Marshal(s.Scheme) // it is plain numbers
	metadata["subwords"] = string(scheme)
	arrays["subwords.trained"], arrays["subwords.used"], arrays["subwords.rows"] = ArrayOf(s.Trained), ArrayOf(s.Used), ArrayOf(s.Rows)
	return p.store(arrays, "subwords.vectors", s.Vectors, dim)
}

func restoreSubwords(f *tensors.File, arrays map[string]Array) (*Subwords, error) {
	scheme, stored := f.Metadata["subwords"]
	if !stored {
		return nil, nil
	}
	s := &Subwords{}
	err := errors.Join(json.Unmarshal([]byte(scheme), &s.Scheme), tensors.Take(arrays, "subwords.trained", &s.Trained),
		tensors.Take(arrays, "subwords.used", &s.Used), tensors.Take(arrays, "subwords.rows", &s.Rows))
	if err == nil {
		err = errors.Join(f.Verify(raw.Bytes(s.Trained)), f.Verify(raw.Bytes(s.Used)), f.Verify(raw.Bytes(s.Rows)))
	}
	if err == nil {
		s.Vectors, _, err = restoreVectors(f, arrays, "subwords.vectors")
	}
	return s, err
}
