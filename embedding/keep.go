package embedding

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/text/vocab"
)

// Keep returns a copy of a dense model with only the given words, spelled exactly,
// and their n-grams. They stay in the model's order. What only further training
// needs is left out.
func (m *Model) Keep(words []string) (smaller *Model, err error) {
	if m.Sparse() {
		return nil, errors.New("a sparse model's words are also its dimensions, so none can be left out; train svd on it first")
	}
	err = m.View(func(d *Data) error {
		ids := make([]int, len(words))
		for i, word := range words {
			var known bool
			if ids[i], known = d.Vocab.ID(word); !known {
				return fmt.Errorf("%q is not in the vocabulary", word)
			}
		}
		slices.Sort(ids)
		ids = slices.Compact(ids)
		if err := machine.Need(4*uint64(len(ids))*uint64(d.Dim), "the smaller model", "keep fewer words"); err != nil {
			return err
		}
		kept := Data{
			Vocab: &vocab.Vocabulary{}, Dim: d.Dim, Vectors: make([]float32, 0, len(ids)*d.Dim),
			Precision: d.Precision, Tokenizer: d.Tokenizer.Clone(), Training: d.Training,
		}
		for _, id := range ids {
			kept.Vocab.Add(d.Vocab.Word(id), d.Vocab.Counts[id])
			kept.Vectors = append(kept.Vectors, d.Row(id)...)
		}
		if singular := d.Floats(SingularArray, d.Dim); singular != nil {
			kept.Arrays = map[string]Array{SingularArray: ArrayOf(slices.Clone(singular))}
		}
		if d.Subwords != nil {
			kept.Subwords = d.Subwords.keep(kept.Vocab, d.Dim)
		}
		if err := kept.CarryOver(d); err != nil {
			return err
		}
		smaller, err = New(kept)
		return err
	})
	return smaller, err
}

// keep returns a copy with only the n-grams of some words.
func (s *Subwords) keep(words *vocab.Vocabulary, dim int) *Subwords {
	var hashes []uint32
	for id := range words.Len() {
		hashes = s.AppendHashes(hashes, words.Word(id))
	}
	slices.Sort(hashes)
	kept := &Subwords{Scheme: s.Scheme, Compact: s.Compact, Trained: slices.Clone(slices.Compact(hashes))}
	for _, hash := range kept.Trained {
		if bucket := s.Bucket(hash); s.Row(bucket) >= 0 {
			kept.Used = append(kept.Used, bucket)
		}
	}
	slices.Sort(kept.Used)
	kept.Used = slices.Compact(kept.Used)

	moved := map[int]uint32{} // buckets that shared a row still do
	for _, bucket := range kept.Used {
		row := s.Row(bucket)
		if _, done := moved[row]; !done {
			moved[row] = uint32(len(kept.Vectors) / dim)
			kept.Vectors = append(kept.Vectors, s.Vectors[row*dim:][:dim]...)
		}
		kept.Rows = append(kept.Rows, moved[row])
	}
	return kept
}
