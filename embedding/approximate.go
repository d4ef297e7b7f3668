package embedding

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/tensors"
)

// approximateKey names an approximate index in a file's metadata, and starts the names of its arrays.
const approximateKey = "approximate"

// WithApproximation returns the model with an approximate index, which serves a
// [Search] that allows it, and is saved with the model. The two share their
// vectors, and a file is freed once both are closed. progress hears what share is done.
func (m *Model) WithApproximation(ctx context.Context, progress func(done float64)) (indexed *Model, err error) {
	err = m.ViewIndex(func(d *Data, x *index.Index) error {
		approximation, err := x.Approximate(ctx, progress)
		if err != nil {
			return err
		}
		if indexed, err = m.lend(*d); err == nil {
			indexed.approximation = approximation
		}
		return err
	})
	return indexed, err
}

// lend returns a model of m's vectors and d, for a caller that is using m.
func (m *Model) lend(d Data) (*Model, error) {
	borrower, err := assemble(d, m.store.Store, m.encoder.ngrams.Store, m.file)
	if err != nil {
		return nil, err
	}
	m.users.Add(1)
	borrower.lender, borrower.approximation = m, m.approximation
	return borrower, nil
}

// Recall returns the share of a word's ten nearest that the approximate index was
// measured to find, or 0 if the model has none.
func (m *Model) Recall() float64 {
	if m.approximation == nil {
		return 0
	}
	return m.approximation.Recall
}

// Approximates reports whether a search may miss some neighbours.
func (m *Model) Approximates(s Search) (approximates bool, err error) {
	options, err := m.optionsOf(s)
	if err != nil {
		return false, err
	}
	err = m.ViewIndex(func(_ *Data, x *index.Index) error {
		approximates = x.Approximates(options)
		return nil
	})
	return approximates, err
}

// putApproximation adds an approximate index, if there is one, to the arrays of a file.
func putApproximation(arrays map[string]tensors.Tensor, a *index.Approximation) {
	if a == nil {
		return
	}
	cells, blocks := len(a.Starts)-1, len(a.IDs)/simd.SignBlock
	arrays[approximateKey+".centres"] = tensors.Of(a.Centres, cells, len(a.Centres)/cells)
	arrays[approximateKey+".starts"] = tensors.Of(a.Starts)
	arrays[approximateKey+".ids"] = tensors.Of(a.IDs, blocks, simd.SignBlock)
	arrays[approximateKey+".signs"] = tensors.Of(a.Signs, blocks, len(a.Signs)/len(a.IDs), simd.SignBlock)
	arrays[approximateKey+".factors"] = tensors.Of(a.Factors, blocks, 2, simd.SignBlock)
	arrays[approximateKey+".flips"] = tensors.Of(a.Flips, 2, len(a.Flips)/2)
}

// takeApproximation takes out of a file what putApproximation added, without reading it, or returns nil.
func takeApproximation(f *tensors.File) (*index.Approximation, error) {
	tuning, has := f.Metadata[approximateKey]
	if !has {
		return nil, nil
	}
	a := &index.Approximation{}
	return a, errors.Join(
		json.Unmarshal([]byte(tuning), &a.Tuning),
		tensors.Take(f.Tensors, approximateKey+".centres", &a.Centres),
		tensors.Take(f.Tensors, approximateKey+".starts", &a.Starts),
		tensors.Take(f.Tensors, approximateKey+".ids", &a.IDs),
		tensors.Take(f.Tensors, approximateKey+".signs", &a.Signs),
		tensors.Take(f.Tensors, approximateKey+".factors", &a.Factors),
		tensors.Take(f.Tensors, approximateKey+".flips", &a.Flips),
	)
}
