package embedding

import (
	"errors"
	"fmt"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/tensors"
)

// store is rows of vectors, with the file that they lie in, or nil.
type store struct {
	index.Store
	file *file
}

func (s *store) isNarrow() bool { return s.Float16 != nil || s.Int8 != nil }

// row verifies a row and returns it, to be read only. Unless it is stored as
// float32, it is written to buffer. A sparse store must have been verified whole.
func (s *store) row(id int, buffer []float32) ([]float32, error) {
	from, to := id*s.Dim, (id+1)*s.Dim
	var parts [2][]byte
	switch {
	case s.Float32 != nil:
		return s.Float32[from:to], s.file.verify(raw.Bytes(s.Float32[from:to]))
	case s.Float16 != nil:
		parts[0] = raw.Bytes(s.Float16[from:to])
	case s.Int8 != nil:
		parts[0] = raw.Bytes(s.Int8[from:to])
		parts[1] = raw.Bytes(s.Scales[id : id+1])
	}
	for _, part := range parts {
		if err := s.file.verify(part); err != nil {
			return nil, err
		}
	}
	s.Read(buffer, id)
	return buffer, nil
}

// floats returns all rows of a dense store as float32.
func (s *store) floats() ([]float32, error) {
	if !s.isNarrow() {
		return s.Float32, nil
	}
	if err := machine.Need(4*uint64(s.Len()*s.Dim), "widening the vectors to float32", keepMapped); err != nil {
		return nil, err
	}
	vectors := raw.Make[float32](s.Len() * s.Dim)
	parallel.Ranges(0, s.Len(), 256, func(_, from, to int) { s.Read(vectors[from*s.Dim:to*s.Dim], from) })
	return vectors, nil
}

// widen returns the data of a dense model with all its vectors as float32.
func (m *Model) widen() (*Data, error) {
	d := m.data
	var err error
	if d.Vectors, err = m.store.floats(); err != nil {
		return nil, err
	}
	if d.Subwords != nil {
		d.Subwords = new(*d.Subwords)
		d.Subwords.Vectors, err = m.encoder.ngrams.floats()
	}
	return &d, err
}

// put adds a dense store to the arrays of a file, rounded to p if it is float32.
func (s *store) put(arrays map[string]tensors.Tensor, name string, p Precision) (err error) {
	rows := s.Store
	if !s.isNarrow() {
		if rows, err = p.round(s.Float32, s.Dim); err != nil {
			return err
		}
	}
	shape := []int{s.Len(), s.Dim}
	switch {
	case rows.Float16 != nil:
		arrays[name] = tensors.Tensor{Type: "F16", Shape: shape, Bytes: raw.Bytes(rows.Float16)}
	case rows.Int8 != nil:
		arrays[name] = tensors.Of(rows.Int8, shape...)
		arrays[name+".scales"] = tensors.Of(rows.Scales)
	default:
		arrays[name] = tensors.Of(rows.Float32, shape...)
	}
	return nil
}

// takeStore takes out of arrays what put added, without copying or reading it.
// The precision is empty for float32.
func takeStore(arrays map[string]tensors.Tensor, name string) (s index.Store, p Precision, err error) {
	array := arrays[name]
	if len(array.Shape) != 2 {
		return s, "", fmt.Errorf("array %q is not a matrix", name)
	}
	s.Dim = array.Shape[1]
	switch array.Type {
	case "F16":
		s.Float16, p = raw.Values[uint16](array.Bytes), Float16
	case "I8":
		s.Int8, p = raw.Values[int8](array.Bytes), Int8
		if tensors.Take(arrays, name+".scales", &s.Scales) != nil || len(s.Scales) != array.Shape[0] {
			err = fmt.Errorf("array %q lacks its scales", name)
		}
	default:
		err = tensors.Take(arrays, name, &s.Float32)
	}
	delete(arrays, name)
	return s, p, err
}

// putSparse adds a sparse store to the arrays of a file.
func putSparse(arrays map[string]tensors.Tensor, s *index.Sparse) {
	arrays["sparse.starts"] = tensors.Of(s.Starts)
	arrays["sparse.columns"] = tensors.Of(s.Columns)
	arrays["sparse.values"] = tensors.Of(s.Values)
}

// takeSparse takes out of arrays what putSparse added. The matrix is square.
func takeSparse(arrays map[string]tensors.Tensor) (index.Store, error) {
	s := index.Store{Sparse: &index.Sparse{}}
	err := errors.Join(
		tensors.Take(arrays, "sparse.starts", &s.Sparse.Starts),
		tensors.Take(arrays, "sparse.columns", &s.Sparse.Columns),
		tensors.Take(arrays, "sparse.values", &s.Sparse.Values),
	)
	s.Dim = s.Len()
	s.Sparse.Width = s.Dim
	return s, err
}
