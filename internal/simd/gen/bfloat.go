package main

import "fmt"

// bfloat is AVX-512 with VDPBF16PS, which multiplies pairs of bfloat16 and adds
// both products to a float32. A bfloat16 is the high half of a float32, so one
// permutation turns two registers into a register of pairs.
type bfloat struct{ x86 }

// order is the register that holds the permutation.
const order vec = 31

func (m bfloat) loadOrder(name string) { m.emit("VMOVUPS ·%s(SB), %s", name, m.v(order)) }

// pair turns dst, which holds floats, into pairs of those and the floats at a.
func (m bfloat) pair(dst vec, a addr) { m.emit("VPERMT2W %s, %s, %s", m.mem(a), m.v(order), m.v(dst)) }

// mulAddPairs is spelled in bytes, since Go's assembler lacks it: EVEX.512.F3.0F38.W0 52 /r.
func (m bfloat) mulAddPairs(dst, a, b vec) {
	p0 := ^(dst>>3&1<<7|b>>4<<6|b>>3&1<<5|dst>>4<<4)&0xf0 | 2
	p1, p2 := ^a&15<<3|6, 0x40|^a>>4&1<<3
	m.emit("LONG $0x%02x%02x%02x62; WORD $0x%02x52 // %s", p2, p1, p0, 0xc0|dst&7<<3|b&7,
		fmt.Sprintf("VDPBF16PS %s, %s, %s", m.v(b), m.v(a), m.v(dst)))
}

// dots keeps a strip of the four x in registers while the other rows stream past.
// It pairs each register's worth with the next, and takes an odd last one as it is.
func (m bfloat) dots() {
	const widest, y, firstX = 12, 6, 7
	x := func(i, c int) vec { return firstX + vec(c/2*quad+i) }
	matrix, base := matrixArg(m)
	rows, dst, row := argument(m, "rows_base"), argument(m, "dst_base"), m.reg()
	end := endOf(m, "dst", dst, 2)
	m.loadOrder("pairOrder")
	m.zero(y)
	while(m, dst, end, func() {
		m.store(at(dst, 0), y)
		m.advance(dst, lineSize)
	})
	columns(m, matrix, base, widest, func(width int) {
		// each loads the strip of row j of the list in rows, from its end.
		each := func(j int, dst func(c int) vec, visit func(c int, paired bool)) {
			m.row(row, base, matrix, at(rows, 4*j))
			for c := (width - 1) &^ 1; c >= 0; c -= 2 {
				if m.load(dst(c), at(row, c*lineSize)); c+1 < width {
					m.pair(dst(c), at(row, (c+1)*lineSize))
				}
				visit(c, c+1 < width)
			}
		}
		// sums leaves in acc, within each 128 bits, row j's partial sums for the four x.
		sums := func(j int, acc vec) {
			for i := 0; i < quad && width%2 == 0; i++ {
				m.zero(acc + vec(i))
			}
			each(j, func(int) vec { return y }, func(c int, paired bool) {
				for i := range quad {
					if paired {
						m.mulAddPairs(acc+vec(i), x(i, c), y)
					} else {
						m.apply(mul, acc+vec(i), x(i, c), y)
					}
				}
			})
			m.fold(1, acc, acc+1, y)
			m.fold(1, acc+2, acc+3, y)
			m.fold(1, acc, acc+2, y)
		}
		m.arg(rows, "x")
		for i := range quad {
			each(i, func(c int) vec { return x(i, c) }, func(int, bool) {})
		}
		m.arg(rows, "rows_base")
		m.arg(dst, "dst_base")
		while(m, dst, end, func() {
			for half := range vec(2) {
				sums(2*int(half), half)
				sums(2*int(half)+1, half+1)
				m.fold(quad, half, half+1, y)
			}
			m.fold(quad, 0, 1, y)
			addTo(m, at(dst, 0), 0, y)
			m.advance(dst, lineSize)
			m.advance(rows, 4*quad)
		})
	})
}

// exchange takes two rows at a time. It gathers from pairs of them, and scatters pairs of x.
func (m bfloat) exchange() {
	const widest, coef, y, firstStrip = 4, 0, 4, 5
	sum := func(i, c int) vec { return firstStrip + vec(c*quad+i) }
	x := func(half, c int) vec { return sum(half, widest) + vec(2*c) }

	matrix, base := matrixArg(m)
	rows, ahead, coefs := argument(m, "rows_base"), argument(m, "ahead_base"), argument(m, "coef_base")
	rowsEnd, aheadEnd, two := endOf(m, "rows", rows, 0), endOf(m, "ahead", ahead, 0), [2]reg{m.reg(), m.reg()}
	m.loadOrder("coefOrder")
	while(m, coefs, endOf(m, "coef", coefs, 2), func() {
		m.emit("VPERMW %s, %s, %s", m.mem(at(coefs, 0)), m.v(order), m.v(y))
		m.store(at(coefs, 0), y)
		m.advance(coefs, lineSize)
	})
	m.loadOrder("pairOrder")
	columns(m, matrix, base, widest, func(width int) {
		// pairs visits the strip of two rows of the list in rows.
		pairs := func(first int, dst func(c int) vec, visit func(c int)) {
			for j, row := range two {
				m.row(row, base, matrix, at(rows, 4*(first+j)))
			}
			for c := range width {
				m.load(dst(c), at(two[0], c*lineSize))
				m.pair(dst(c), at(two[1], c*lineSize))
				visit(c)
			}
		}
		m.arg(rows, "x")
		for half := range 2 {
			pairs(2*half, func(c int) vec { return x(half, c) }, func(c int) {
				m.zero(sum(2*half, c))
				m.zero(sum(2*half+1, c))
			})
		}
		m.arg(rows, "rows_base")
		m.arg(ahead, "ahead_base")
		m.arg(coefs, "coef_base")
		while(m, rows, rowsEnd, func() {
			prefetchNext(m, matrix, base, two[0], ahead, aheadEnd, width, true)
			for i := range quad {
				m.broadcast(coef+vec(i), at(coefs, i*floatSize))
			}
			pairs(0, func(int) vec { return y }, func(c int) {
				for i := range quad {
					m.mulAddPairs(sum(i, c), coef+vec(i), y)
				}
			})
			for j, row := range two { // one after the other, since they may be the same
				for half := range 2 {
					m.broadcast(coef+vec(half), at(coefs, (quad+2*j+half)*floatSize))
				}
				for c := range width {
					m.load(y, at(row, c*lineSize))
					m.mulAddPairs(y, coef, x(0, c))
					m.mulAddPairs(y, coef+1, x(1, c))
					m.store(at(row, c*lineSize), y)
				}
			}
			m.advance(coefs, 2*quadSize)
			m.advance(rows, 2*4)
		})
		m.arg(rows, "sums")
		for i := range quad {
			m.row(two[0], base, matrix, at(rows, 4*i))
			for c := range width {
				addTo(m, at(two[0], c*lineSize), sum(i, c), y)
			}
		}
	})
}
