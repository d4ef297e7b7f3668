package simd

// Reducer takes sums over short rows of whole cache lines, for one goroutine. It
// spares each the search for scratch space, which takes as long as the sum.
type Reducer struct{ scratch }

// Dot is the function [Dot].
func (r *Reducer) Dot(x, y []float32) float32 {
	clear(r.lanes[:])
	active.dot(x, y[:len(x)], &r.lanes)
	return sumOf(&r.lanes)
}

// Softmax turns one list of finite scores into probabilities, as the function [Softmax] does.
func (r *Reducer) Softmax(x []float32) {
	r.lanes = [lineFloats]float32(x)
	active.highest(x, &r.lanes)
	top := r.lanes[0]
	for _, lane := range &r.lanes {
		top = max(top, lane)
	}
	clear(r.lanes[:])
	r.quad = Quad{top, top, top, top}
	active.exp(x, &r.quad, &expConstants, &r.lanes)
	active.mix(x, x, 1/sumOf(&r.lanes), 0)
}
