// Package simd holds the vector kernels: AVX-512, AVX2 and NEON assembly from
// one generator, and a pure-Go twin that defines what they compute.
//
// The training kernels work on four rows x at a time against a list of other
// rows, all named by their numbers in one [Matrix]. They do not check those
// numbers.
package simd

import (
	"fmt"
	"os"
	"strings"
)

//go:generate go run ./gen

// Quad holds one number for each of the four rows x.
type Quad = [4]float32

// kernels is one implementation of every kernel.
type kernels struct {
	name                    string
	dots, roughDots         func(m *Matrix, x *[4]uint32, rows []uint32, dst []Quad)
	logistic                func(dst, scores, weights []Quad, rates *Quad, c *[7]float32, bias float32)
	exchange, roughExchange func(m *Matrix, x, sums *[4]uint32, rows []uint32, coef []Quad, ahead []uint32)
	gather                  func(m *Matrix, sums *[4]uint32, rows []uint32, coef []Quad, ahead []uint32)
	scatter                 func(m *Matrix, x *[4]uint32, rows []uint32, coef []Quad, ahead []uint32)
	copyRows                func(m *Matrix, first *float32, rows []uint32, squares []float32)
	blend                   func(m *Matrix, blends []Blend)
	addProducts             func(m *Matrix, sum *uint32, a, b, ahead []uint32, scale float32)
	prefetch, acquire       func(m *Matrix, rows []uint32)

	matVec, squares         rowKernel
	mulAdd                  func(c *Matrix, a *float32, rowBytes, stepBytes int, b *Matrix, steps int)
	combine, combineUnfused combineKernel
	spread                  func(x *float32, m *Matrix, rows []uint32, coef *float32)
	halves                  func(dst []float32, src []uint16, scale float32)
	bytes                   func(dst []float32, src []int8, scale float32)
	coarse                  func(dst []float32, codes *uint32, x []float32)
	signs                   func(dst []float32, highest *[Lanes]float32, codes, nextCodes *uint8, factors, nextFactors *float32, table []uint8, c *signConstants)
	touch                   func(b []byte)
	columnMax               func(dst *float32, m *Matrix, scales []float32)

	highest          func(x []float32, top *[lineFloats]float32)
	exp              func(x []float32, shift *Quad, c *[11]float32, sums *[lineFloats]float32)
	scale            func(x []float32, by *Quad)
	mix              func(x, y []float32, keep, by float32)
	times, tanhSlope func(x, y []float32)
	dot              func(x, y []float32, sums *[lineFloats]float32)
	tanh             func(x []float32, c *[9]float32)
	repel            func(g *Group, sources []Quad, one float32)
}

var (
	supported = append(native(), portable) // fastest first
	active    = supported[0]
	errChoice = Use(os.Getenv("WORDLOOM_KERNELS"))
)

// Name returns the name of the kernels in use.
func Name() string { return active.name }

// Names lists the kernels that this processor can run, fastest first.
func Names() []string {
	names := make([]string, len(supported))
	for i, k := range supported {
		names[i] = k.name
	}
	return names
}

// Use switches to the named kernels, or to the fastest for "". No kernel may
// be running.
func Use(name string) error {
	for _, k := range supported {
		if name == "" || strings.EqualFold(name, k.name) {
			active = k
			return nil
		}
	}
	return fmt.Errorf("WORDLOOM_KERNELS is %q, but this processor runs only: %s", name, strings.Join(Names(), ", "))
}

// Err reports a WORDLOOM_KERNELS variable that could not be obeyed.
func Err() error { return errChoice }

// Dots sets dst[j][i] to x[i]·rows[j]. len(rows) is a multiple of 4.
func (m *Matrix) Dots(dst []Quad, x *[4]uint32, rows []uint32) {
	active.dots(m, x, rows, dst[:len(rows)])
}

// Logistic sets dst[j][i] to rates[i] times the slope of the log-likelihood.
// With s = score + bias, a weight w > 0 stands for w·ln σ(s) and a weight
// w < 0 for |w|·ln σ(−s), so the slope is max(w, 0) − |w|·σ(s). σ is within
// 1e-5 of its true value. len(dst) is a multiple of 4, and no rate is negative.
func Logistic(dst, scores, weights []Quad, rates *Quad, bias float32) {
	active.logistic(dst, scores[:len(dst)], weights[:len(dst)], rates, &logisticConstants, bias)
}

// Exchange is [Matrix.Gather] and [Matrix.Scatter] in one sweep, but it adds
// to sums. Each row is gathered just before it is changed. sums may be x, which
// then changes last.
func (m *Matrix) Exchange(x, sums *[4]uint32, rows []uint32, coef []Quad, ahead []uint32) {
	active.exchange(m, x, sums, rows, coef[:len(rows)], ahead)
}

// RoughDots is [Matrix.Dots] for gradient descent, which does not mind noise: it
// may cut its factors to 8 bits of precision. Its sums are float32 all the same.
// len(rows) is a multiple of 4.
func (m *Matrix) RoughDots(dst []Quad, x *[4]uint32, rows []uint32) {
	active.roughDots(m, x, rows, dst[:len(rows)])
}

// RoughExchange is to [Matrix.Exchange] as RoughDots is to Dots, and may gather a
// row that repeats before any change to it. len(rows) is a multiple of 4, and coef is overwritten.
func (m *Matrix) RoughExchange(x, sums *[4]uint32, rows []uint32, coef []Quad, ahead []uint32) {
	active.roughExchange(m, x, sums, rows, coef[:len(rows)], ahead)
}

// Gather sets each row sums[i] to Σⱼ coef[j][i]·rows[j]. Meanwhile it
// prefetches the rows ahead, at most one for each of rows.
func (m *Matrix) Gather(sums *[4]uint32, rows []uint32, coef []Quad, ahead []uint32) {
	active.gather(m, sums, rows, coef[:len(rows)], ahead)
}

// Scatter adds Σᵢ coef[j][i]·x[i] to each of rows[j] in turn, and prefetches
// as Gather does. No row of x is among rows.
func (m *Matrix) Scatter(x *[4]uint32, rows []uint32, coef []Quad, ahead []uint32) {
	active.scatter(m, x, rows, coef[:len(rows)], ahead)
}

// CopyRows copies rows to those from first on, and sets squares[j] to the squared
// length of rows[j]. squares has room for [Lanes] more, which are overwritten.
func (m *Matrix) CopyRows(first uint32, rows []uint32, squares []float32) {
	if len(rows) > 0 {
		active.copyRows(m, &m.Slice(int(first), int(first)+len(rows)).Data[0], rows, squares[:len(rows)+Lanes])
	}
}

// Blend stands for: row To = Keep·row To + Scale·row From.
type Blend struct {
	To, From    uint32
	Keep, Scale float32
}

// Blend does the blends in turn.
func (m *Matrix) Blend(blends []Blend) { active.blend(m, blends) }

// AddProducts adds scale·Σₖ a[k]⊙b[k] to the row sum, where ⊙ multiplies two rows
// element by element. It prefetches as [Matrix.Gather] does.
func (m *Matrix) AddProducts(sum *uint32, a, b []uint32, scale float32, ahead []uint32) {
	active.addProducts(m, sum, a, b[:len(a)], ahead, scale)
}

// Prefetch starts to bring rows into the cache.
func (m *Matrix) Prefetch(rows []uint32) { active.prefetch(m, rows) }

// Acquire is [Matrix.Prefetch] for rows that will be written.
func (m *Matrix) Acquire(rows []uint32) { active.acquire(m, rows) }
