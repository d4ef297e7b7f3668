package simd

import (
	"unsafe"

	"github.com/wordloom/wordloom/internal/raw"
)

const lineFloats = 16 // in a cache line, and in the widest register

// Matrix is a table of float32 rows that each start on a cache line. The
// padding after a row is zero, and the kernels keep it so.
type Matrix struct {
	Data        []float32
	strideBytes int
	dimBytes    int
	// Kernels on all cores read the fields, so no neighbour that is written may share their cache line.
	_ [128 - 40]byte
}

// Stride returns the distance between rows of dim floats, in floats.
func Stride(dim int) int { return (dim + lineFloats - 1) / lineFloats * lineFloats }

// NewMatrix returns a matrix of zeros. Rows cost memory only once written.
func NewMatrix(rows, dim int) *Matrix {
	size := rows * Stride(dim)
	data := raw.Make[float32](size + lineFloats)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / 4 % lineFloats) // to the next cache line
	data = data[skip : skip+size]
	return &Matrix{Data: data, strideBytes: 4 * Stride(dim), dimBytes: 4 * dim}
}

// MatrixOf views rows that lie end to end as a matrix. It returns nil if there are
// none, or if they would need padding. Rows that start within a cache line are slower.
func MatrixOf(data []float32, dim int) *Matrix {
	if len(data) == 0 || dim%lineFloats != 0 {
		return nil
	}
	return &Matrix{Data: data, strideBytes: 4 * dim, dimBytes: 4 * dim}
}

// Rows returns the number of rows.
func (m *Matrix) Rows() int { return len(m.Data) / m.stride() }

// Dim returns the length of a row.
func (m *Matrix) Dim() int { return m.dimBytes >> 2 }

func (m *Matrix) stride() int { return m.strideBytes >> 2 }

// Slice returns a view of rows [from, to).
func (m *Matrix) Slice(from, to int) *Matrix {
	view := *m
	view.Data = m.Data[from*m.stride() : to*m.stride()]
	return &view
}

// Row returns row i without its padding.
func (m *Matrix) Row(i uint32) []float32 {
	return m.Data[int(i)*m.stride():][:m.Dim()]
}

// Line returns row i with its padding.
func (m *Matrix) Line(i int) []float32 { return m.Data[i*m.stride():][:m.stride()] }

// Joined returns a view in which each row is n rows of m, with their padding.
func (m *Matrix) Joined(n int) *Matrix {
	return &Matrix{Data: m.Data, strideBytes: n * m.strideBytes, dimBytes: n * m.strideBytes}
}

// Clear zeroes count rows from first on.
func (m *Matrix) Clear(first uint32, count int) {
	stride := m.stride()
	clear(m.Data[int(first)*stride:][:count*stride])
}

// Pack squeezes the padding out of the first rows, in place, and returns
// them. The matrix must not be used afterwards.
func (m *Matrix) Pack(rows int) []float32 {
	dim := m.Dim()
	for i := range rows {
		copy(m.Data[i*dim:], m.Row(uint32(i)))
	}
	return m.Data[:rows*dim]
}

// Transposed returns the given rows as the columns of a new matrix, which is
// the form in which [MulAdd] takes dot products with them.
func (m *Matrix) Transposed(rows []uint32) *Matrix {
	t := NewMatrix(m.Dim(), len(rows))
	m.Transpose(t, 0, rows)
	return t
}

// Transpose writes the given rows into the columns of dst from first on.
func (m *Matrix) Transpose(dst *Matrix, first int, rows []uint32) {
	stride := dst.stride()
	for ; len(rows) >= 4; rows, first = rows[4:], first+4 {
		a := m.Row(rows[0])
		b, c, d := m.Row(rows[1])[:len(a)], m.Row(rows[2])[:len(a)], m.Row(rows[3])[:len(a)]
		for k := range a {
			to := (*Quad)(dst.Data[k*stride+first:])
			to[0], to[1], to[2], to[3] = a[k], b[k], c[k], d[k]
		}
	}
	for column, row := range rows {
		for k, x := range m.Row(row) {
			dst.Data[k*stride+first+column] = x
		}
	}
}

// Range returns the row numbers from 0 to n − 1.
func Range(n int) []uint32 {
	rows := make([]uint32, n)
	for i := range rows {
		rows[i] = uint32(i)
	}
	return rows
}
