package simd

import "unsafe"

// portable is the pure-Go twin of the assembly.
var portable = kernels{
	name:     "go",
	dots:     dotsGo,
	logistic: logisticGo,
	exchange: exchangeGo,

	roughDots:     dotsGo,
	roughExchange: exchangeGo,

	gather: func(m *Matrix, sums *[4]uint32, rows []uint32, coef []Quad, _ []uint32) {
		exchangeGo(m, nil, sums, rows, coef, nil)
	},
	scatter: func(m *Matrix, x *[4]uint32, rows []uint32, coef []Quad, _ []uint32) {
		exchangeGo(m, x, nil, rows, coef, nil)
	},
	copyRows:       copyRowsGo,
	blend:          blendGo,
	addProducts:    addProductsGo,
	prefetch:       func(*Matrix, []uint32) {},
	acquire:        func(*Matrix, []uint32) {},
	matVec:         matVecGo,
	squares:        squaresGo,
	mulAdd:         mulAddGo,
	combine:        combineGo,
	combineUnfused: combineGo,
	spread:         spreadGo,
	halves:         halvesGo,
	bytes:          bytesGo,
	coarse:         coarseGo,
	signs:          signsGo,
	touch:          func([]byte) {},
	columnMax:      columnMaxGo,
	highest:        highestGo,
	exp:            expGo,
	scale:          scaleGo,
	mix:            mixGo,
	times:          timesGo,
	dot:            dotGo,
	tanh:           tanhGo,
	tanhSlope:      tanhSlopeGo,
	repel:          repelGo,
}

func dotsGo(m *Matrix, x *[4]uint32, rows []uint32, dst []Quad) {
	x0, x1, x2, x3 := m.Row(x[0]), m.Row(x[1]), m.Row(x[2]), m.Row(x[3])
	for j, row := range rows {
		var s0, s1, s2, s3 float32
		for k, y := range m.Row(row) {
			s0 += x0[k] * y
			s1 += x1[k] * y
			s2 += x2[k] * y
			s3 += x3[k] * y
		}
		dst[j] = Quad{s0, s1, s2, s3}
	}
}

// logisticConstants are those of logisticGo, in the order the assembly loads them.
var logisticConstants = [7]float32{1. / 24, 1. / 6, 1. / 2, 1, -1, -1. / 16, 0}

// logisticGo takes e^−s as (e^t)^16 with t = −s/16 held to [−1, 1], and e^t
// from five terms of its series.
func logisticGo(dst, scores, weights []Quad, rates *Quad, _ *[7]float32, bias float32) {
	for j := range dst {
		for i, w := range weights[j] {
			t := max(-1, min(1, (scores[j][i]+bias)/-16))
			e := (((t/24+1./6)*t+1./2)*t+1)*t + 1
			e *= e
			e *= e
			e *= e
			dst[j][i] = rates[i] * (max(w, 0) - max(w, -w)/(1+e*e))
		}
	}
}

// exchangeGo leaves out the scatter if x is nil, and the gather if sums is.
func exchangeGo(m *Matrix, x, sums *[4]uint32, rows []uint32, coef []Quad, _ []uint32) {
	const strip = 64
	dim := m.Dim()
	for from := 0; from < dim; from += strip {
		to := min(dim, from+strip)
		var xs, acc [strip]Quad
		for i := 0; x != nil && i < 4; i++ {
			for k, v := range m.Row(x[i])[from:to] {
				xs[k][i] = v
			}
		}
		for j, row := range rows {
			c0, c1, c2, c3 := coef[j][0], coef[j][1], coef[j][2], coef[j][3]
			ys := m.Row(row)[from:to]
			for k, y := range ys {
				a, v := &acc[k%strip], &xs[k%strip]
				a[0] += c0 * y
				a[1] += c1 * y
				a[2] += c2 * y
				a[3] += c3 * y
				if x != nil {
					ys[k] = y + c0*v[0] + c1*v[1] + c2*v[2] + c3*v[3]
				}
			}
		}
		for i := 0; sums != nil && i < 4; i++ {
			sum := m.Row(sums[i])[from:to]
			if x == nil {
				clear(sum)
			}
			for k := range sum {
				sum[k] += acc[k][i]
			}
		}
	}
}

func copyRowsGo(m *Matrix, first *float32, rows []uint32, squares []float32) {
	copies := unsafe.Slice(first, len(rows)*m.stride())
	for j, row := range rows {
		copy(copies[j*m.stride():], m.Row(row))
		squares[j] = 0
		for _, x := range m.Row(row) {
			squares[j] += x * x
		}
	}
}

func blendGo(m *Matrix, blends []Blend) {
	for _, b := range blends {
		to := m.Row(b.To)
		for k, x := range m.Row(b.From) {
			to[k] = b.Keep*to[k] + b.Scale*x
		}
	}
}

func addProductsGo(m *Matrix, sum *uint32, a, b, _ []uint32, scale float32) {
	dst := m.Row(*sum)
	for j := range a {
		x, y := m.Row(a[j])[:len(dst)], m.Row(b[j])[:len(dst)]
		for k := range dst {
			dst[k] += scale * x[k] * y[k]
		}
	}
}

// offset returns the address that lies bytes after p.
func offset(p *float32, bytes int) *float32 { return (*float32)(unsafe.Add(unsafe.Pointer(p), bytes)) }

func matVecGo(dst []float32, a *float32, strideBytes int, x *Matrix) {
	xs := x.Row(0)
	for i := range dst {
		var sum float32
		for k, y := range unsafe.Slice(offset(a, i*strideBytes), len(xs)) {
			sum += xs[k] * y
		}
		dst[i] = sum
	}
}

func squaresGo(dst []float32, a *float32, strideBytes int, x *Matrix) {
	for i := range dst {
		var sum float32
		for _, y := range unsafe.Slice(offset(a, i*strideBytes), x.Dim()) {
			sum += y * y
		}
		dst[i] = sum
	}
}

func mulAddGo(c *Matrix, a *float32, rowBytes, stepBytes int, b *Matrix, steps int) {
	for i := range BlockRows {
		sums := c.Row(uint32(i))
		for step := range steps {
			x := *offset(a, i*rowBytes+step*stepBytes)
			for k, y := range b.Row(uint32(step)) {
				sums[k] += x * y
			}
		}
	}
}

func columnMaxGo(dst *float32, m *Matrix, scales []float32) {
	best := unsafe.Slice(dst, m.Dim())
	for i, scale := range scales {
		for k, y := range m.Row(uint32(i)) {
			best[k] = max(best[k], scale*y)
		}
	}
}

func combineGo(dst *float32, m *Matrix, rows []uint32, coef *float32, _ []uint32) {
	const strip = 64
	for from := 0; from < m.Dim(); from += strip {
		var sums [strip]float32
		to := min(m.Dim(), from+strip)
		for j, weight := range unsafe.Slice(coef, len(rows)) {
			for k, y := range m.Row(rows[j])[from:to] {
				sums[k%strip] += float32(weight * y) // the conversion forbids fusing
			}
		}
		copy(unsafe.Slice(dst, to)[from:], sums[:])
	}
}
