package main

type kernel struct {
	name, params string
	body         func(machine)
}

const (
	combineParams  = "dst *float32, m *Matrix, rows []uint32, coef *float32, ahead []uint32"
	dotsParams     = "m *Matrix, x *[4]uint32, rows []uint32, dst []Quad"
	signsParams    = "dst []float32, highest *[16]float32, codes *uint8, nextCodes *uint8, factors *float32, nextFactors *float32, table []uint8, c *signConstants"
	exchangeParams = "m *Matrix, x *[4]uint32, sums *[4]uint32, rows []uint32, coef []Quad, ahead []uint32"
)

// kernels lists what is generated. Package simd documents what each computes.
var kernels = []kernel{
	{"dots", dotsParams, dots},
	{"logistic", "dst []Quad, scores []Quad, weights []Quad, rates *Quad, c *[7]float32, bias float32", logistic},
	{"exchange", exchangeParams, exchange},
	{"gather", "m *Matrix, sums *[4]uint32, rows []uint32, coef []Quad, ahead []uint32", gather},
	{"scatter", "m *Matrix, x *[4]uint32, rows []uint32, coef []Quad, ahead []uint32", scatter},
	{"copyRows", "m *Matrix, first *float32, rows []uint32, squares []float32", copyRows},
	{"blend", "m *Matrix, blends []Blend", blend},
	{"addProducts", "m *Matrix, sum *uint32, a []uint32, b []uint32, ahead []uint32, scale float32", addProducts},
	{"matVec", "dst []float32, a *float32, strideBytes int, x *Matrix", func(m machine) { matVec(m, false) }},
	{"squares", "dst []float32, a *float32, strideBytes int, x *Matrix", func(m machine) { matVec(m, true) }},
	{"mulAdd", "c *Matrix, a *float32, rowBytes int, stepBytes int, b *Matrix, steps int", mulAddBlock},
	{"combine", combineParams, func(m machine) { combine(m, true) }},
	{"combineUnfused", combineParams, func(m machine) { combine(m, false) }},
	{"spread", "x *float32, m *Matrix, rows []uint32, coef *float32", spread},
	{"halves", "dst []float32, src []uint16, scale float32", func(m machine) { widen(m, 2, m.loadHalves) }},
	{"bytes", "dst []float32, src []int8, scale float32", func(m machine) { widen(m, 1, m.loadBytes) }},
	{"highest", "x []float32, top *[16]float32", highest},
	{"exp", "x []float32, shift *Quad, c *[11]float32, sums *[16]float32", exp},
	{"scale", "x []float32, by *Quad", scale},
	{"mix", "x []float32, y []float32, keep float32, by float32", mix},
	{"times", "x []float32, y []float32", times},
	{"dot", "x []float32, y []float32, sums *[16]float32", dot},
	{"tanh", "x []float32, c *[9]float32", tanh},
	{"tanhSlope", "x []float32, y []float32", tanhSlope},
	{"repel", "group *Group, sources []Quad, one float32", repel},
	{"coarse", "dst []float32, codes *uint32, x []float32", coarse},
	{"signs", signsParams, signs},
	{"touch", "b []byte", touch},
	{"columnMax", "dst *float32, m *Matrix, scales []float32", columnMax},
	{"prefetch", "m *Matrix, rows []uint32", func(m machine) { prefetch(m, false) }},
	{"acquire", "m *Matrix, rows []uint32", func(m machine) { prefetch(m, true) }},
}

const (
	quad      = 4
	floatSize = 4
	quadSize  = quad * floatSize
	lineSize  = 64
)

func argument(m machine, name string) reg {
	r := m.reg()
	m.arg(r, name)
	return r
}

// matrixArg loads the argument m and the address of its first row.
func matrixArg(m machine) (matrix, base reg) {
	matrix, base = argument(m, "m"), m.reg()
	m.field(base, matrix, "Data")
	return matrix, base
}

// endOf returns the address just past a slice of 4-byte elements, or of
// elements 2^doublings times that size.
func endOf(m machine, name string, start reg, doublings int) reg {
	end := argument(m, name+"_len")
	for range 2 + doublings {
		m.addReg(end, end)
	}
	m.addReg(end, start)
	return end
}

// while runs body for as long as p < end. The body advances p.
func while(m machine, p, end reg, body func()) {
	top, done := m.label(), m.label()
	m.jumpIfAtLeast(p, end, done)
	m.place(top)
	body()
	m.jumpIfLess(p, end, top)
	m.place(done)
}

// columns sweeps the rows from left to right in strips of at most widest
// registers, moving base along, and calls strip with each strip's width.
func columns(m machine, matrix, base reg, widest int, strip func(width int)) {
	size := m.shape().bytes
	last := m.reg() // the offset of the strip's last register
	m.set(last, (widest-1)*size)
	for width := widest; width > 0; width-- {
		top, test := m.label(), m.label()
		m.jump(test)
		m.place(top)
		strip(width)
		m.advance(base, width*size)
		m.advance(last, width*size)
		m.place(test)
		m.jumpIfInRow(last, matrix, top)
		m.advance(last, -size)
	}
}

// sumLanes folds registers 0 to count-1 so that every lanes-th one holds the
// sums of itself and of those that follow it, in order.
func sumLanes(m machine, count int, scratch vec) {
	for gap := 1; gap < m.shape().bytes/floatSize; gap *= 2 {
		for r := 0; r < count; r += 2 * gap {
			m.fold(foldGroup(gap), vec(r), vec(r+gap), scratch)
		}
	}
}

// foldGroup returns the group with which to fold sums of so many lanes each.
func foldGroup(lanes int) int {
	if lanes >= quad {
		return quad
	}
	return 1
}

// prefetchNext prefetches a strip of the next row ahead, if there is one.
func prefetchNext(m machine, matrix, base, scratch, ahead, end reg, width int, write bool) {
	done := m.label()
	m.jumpIfAtLeast(ahead, end, done)
	m.row(scratch, base, matrix, at(ahead, 0))
	for offset := 0; offset < width*m.shape().bytes; offset += lineSize {
		m.prefetch(at(scratch, offset), write)
	}
	m.advance(ahead, 4)
	m.place(done)
}
