package simd

import "unsafe"

// Spread adds coef[j]·x to each of rows[j] in turn. x is a [Matrix.Line] of
// another matrix of m's dimension. It is the transpose of [Matrix.Combine].
func (m *Matrix) Spread(x []float32, rows []uint32, coef []float32) {
	active.spread(&x[:m.stride()][0], m, rows, unsafe.SliceData(coef[:len(rows)]))
}

func spreadGo(x *float32, m *Matrix, rows []uint32, coef *float32) {
	for j, weight := range unsafe.Slice(coef, len(rows)) {
		mixGo(m.Row(rows[j]), unsafe.Slice(x, m.Dim()), 1, weight)
	}
}
