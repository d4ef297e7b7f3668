package wordloom

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/classify/fasttext"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/lazy"
	"github.com/wordloom/wordloom/recommend"
	"github.com/wordloom/wordloom/search"
	"github.com/wordloom/wordloom/senses"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train/lm"
)

// Model is a set of vectors that never changes, with the tokenizer that made its
// words. Any number of goroutines may use it. Results are copies, and outlive it.
type Model struct {
	// Name is what errors and results call it: its file's path, if it has one.
	Name string

	vectors  *embedding.Model
	format   format.Format
	inputs   []string // the files that it was read from, which saving must not replace
	summary  *Summary
	pooling  string          // see WithPooling
	fastText *fasttext.Model // nil unless the file is a supervised model of fastText's

	lastList atomic.Pointer[preparedList]

	// What some operations prepare on their first use.
	nouns     lazy.Value[*embedding.Filter]
	finder    lazy.Value[*senses.Finder]
	searcher  lazy.Value[*search.Searcher]
	predictor lazy.Value[*lm.Predictor]
	labeller  lazy.Value[classify.Classifier]

	recommender lazy.Value[*recommend.Recommender]
	selections  selections
}

func newModel(vectors *embedding.Model, path string, f format.Format) *Model {
	return &Model{vectors: vectors, Name: path, format: f}
}

// Open opens our own file or any peer's, which it recognises by content. A .wl
// file is mapped, in a time that hardly depends on its size.
func Open(ctx context.Context, path string) (*Model, error) {
	file, err := format.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	m := newModel(file.Model, path, file.Format)
	m.inputs = []string{path}
	m.fastText = file.Classifier
	for _, note := range file.Notes {
		notef(ctx, "%s: %s", path, note)
	}
	return m, nil
}

// New returns a model of vectors from elsewhere: a row for each word, end to end.
// They must not change afterwards. counts holds how often each word occurred, or is nil.
func New(words []string, vectors []float32, counts []uint64) (*Model, error) {
	if counts != nil && len(counts) != len(words) {
		return nil, fmt.Errorf("there are %d counts for %d words", len(counts), len(words))
	}
	keys := vocab.Of()
	for row, word := range words {
		if first := keys.Add(word, 0); first != row {
			return nil, fmt.Errorf("the word %q is in rows %d and %d; keep one", word, first+1, row+1)
		}
	}
	copy(keys.Counts, counts)
	m, err := embedding.New(embedding.Data{Vocab: keys, Dim: len(vectors) / max(1, len(words)), Vectors: vectors})
	if err != nil {
		return nil, err
	}
	return newModel(m, "", format.Wordloom), nil
}

// Close frees the model's file as soon as no query is using it.
func (m *Model) Close() error { return m.vectors.Close() }

// Len returns the number of words.
func (m *Model) Len() int { return m.vectors.Len() }

// Dim returns the length of each vector.
func (m *Model) Dim() int { return m.vectors.Dim() }

// Words returns the first n words, which in a trained model are the most
// frequent, or all if there are fewer.
func (m *Model) Words(n int) ([]string, error) { return m.vectors.Words(n) }

// Has reports whether a word is in the vocabulary, exactly as it is spelled.
func (m *Model) Has(word string) bool {
	_, ok := m.vectors.ID(word)
	return ok
}

// Embedding returns the model as the packages below this one take it.
func (m *Model) Embedding() *embedding.Model { return m.vectors }

// Names returns the shortest names that tell some models apart: those of their
// files, or else their whole names, or else those with their numbers.
func Names(models ...*Model) (names []string) {
	for _, spell := range []func(name string, number int) string{
		func(name string, _ int) string { return filepath.Base(name) },
		func(name string, _ int) string { return name },
		func(name string, number int) string { return fmt.Sprint(name, " ", number) },
	} {
		names = nil
		for i, m := range models {
			names = append(names, spell(cmp.Or(m.Name, "model"), i+1))
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(names))); len(distinct) == len(names) {
			break
		}
	}
	return names
}
