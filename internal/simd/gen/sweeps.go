package main

// sweep multiplies a strip of columns at a time. The strip of the four x rows or
// of the four sums stays in registers while the other rows stream past.
type sweep struct {
	machine
	matrix, base, current reg
	rows, rowsEnd, coefs  reg
	ahead, aheadEnd       reg
	width                 int // of the strip, in registers
}

// sweepColumns calls strip for each strip of at most widest registers.
func sweepColumns(m machine, widest int, strip func(s sweep)) {
	s := sweep{machine: m}
	s.matrix, s.base = matrixArg(m)
	s.rows, s.ahead, s.coefs, s.current = argument(m, "rows_base"), argument(m, "ahead_base"), m.reg(), m.reg()
	s.rowsEnd, s.aheadEnd = endOf(m, "rows", s.rows, 0), endOf(m, "ahead", s.ahead, 0)
	columns(m, s.matrix, s.base, widest, func(width int) {
		s.width = width
		m.arg(s.ahead, "ahead_base")
		strip(s)
	})
}

// column is the address of a register's worth of the current row.
func (s sweep) column(c int) addr { return at(s.current, c*s.shape().bytes) }

// eachOfQuad visits the strip of the four rows that an argument names.
func (s sweep) eachOfQuad(name string, visit func(i, c int)) {
	s.arg(s.rows, name)
	for i := range quad {
		s.row(s.current, s.base, s.matrix, at(s.rows, 4*i))
		for c := range s.width {
			visit(i, c)
		}
	}
}

// eachRow visits the rows that stream past, and prefetches a row ahead for each.
func (s sweep) eachRow(visit func()) {
	s.arg(s.rows, "rows_base")
	s.arg(s.coefs, "coef_base")
	while(s.machine, s.rows, s.rowsEnd, func() {
		prefetchNext(s.machine, s.matrix, s.base, s.current, s.ahead, s.aheadEnd, s.width, true)
		s.row(s.current, s.base, s.matrix, at(s.rows, 0))
		visit()
		s.advance(s.coefs, quadSize)
		s.advance(s.rows, 4)
	})
}

// A sweep that only gathers or only scatters has one register for a coefficient,
// and for each column one for the streaming row and four that are held.
const oneCoef vec = 0

func streaming(c int) vec { return vec(1 + c*(1+quad)) }
func held(i, c int) vec   { return streaming(c) + 1 + vec(i) }

func widestHeld(m machine) int { return min(4, (m.shape().vecs-1)/(1+quad)) }

// eachProduct loads the current row's strip, and visits it with each coefficient.
func (s sweep) eachProduct(visit func(i, c int)) {
	for c := range s.width {
		s.load(streaming(c), s.column(c))
	}
	for i := range quad {
		s.broadcast(oneCoef, at(s.coefs, i*floatSize))
		for c := range s.width {
			visit(i, c)
		}
	}
}

// gather leaves the sums in the held registers.
func (s sweep) gather() {
	for i := range quad {
		for c := range s.width {
			s.zero(held(i, c))
		}
	}
	s.eachRow(func() {
		s.eachProduct(func(i, c int) { s.apply(mulAdd, held(i, c), oneCoef, streaming(c)) })
	})
}

func (s sweep) scatter() {
	s.eachOfQuad("x", func(i, c int) { s.load(held(i, c), s.column(c)) })
	s.eachRow(func() {
		s.eachProduct(func(i, c int) { s.apply(mulAdd, streaming(c), oneCoef, held(i, c)) })
		for c := range s.width {
			s.store(s.column(c), streaming(c))
		}
	})
}

func gather(m machine) {
	sweepColumns(m, widestHeld(m), func(s sweep) {
		s.gather()
		s.eachOfQuad("sums", func(i, c int) { m.store(s.column(c), held(i, c)) })
	})
}

func scatter(m machine) { sweepColumns(m, widestHeld(m), sweep.scatter) }

// exchange gathers and scatters in one pass, and so holds both the sums and x.
func exchange(m machine) {
	const coef, y, firstStrip vec = 0, 4, 5
	widest := (m.shape().vecs - int(firstStrip)) / (2 * quad)
	sum := func(i, c int) vec { return firstStrip + vec(c*quad+i) }
	x := func(i, c int) vec { return sum(i, c+widest) }
	sweepColumns(m, widest, func(s sweep) {
		s.eachOfQuad("x", func(i, c int) {
			m.load(x(i, c), s.column(c))
			m.zero(sum(i, c))
		})
		s.eachRow(func() {
			for i := range quad {
				m.broadcast(coef+vec(i), at(s.coefs, i*floatSize))
			}
			for c := range s.width {
				m.load(y, s.column(c))
				for i := range quad {
					m.apply(mulAdd, sum(i, c), coef+vec(i), y)
				}
				for i := range quad {
					m.apply(mulAdd, y, coef+vec(i), x(i, c))
				}
				m.store(s.column(c), y)
			}
		})
		s.eachOfQuad("sums", func(i, c int) { addTo(m, s.column(c), sum(i, c), y) })
	})
}

// twoPassLocals is the stack that exchangeInTwoPasses takes.
const twoPassLocals = 3 * quad * 32

// exchangeInTwoPasses is for AVX2, whose 16 registers would leave exchange strips
// of one. The sums wait on the stack, since they may be added to x.
func exchangeInTwoPasses(m machine) {
	waiting := func(i, c int) addr { return at("SP", (c*quad+i)*m.shape().bytes) }
	sweepColumns(m, widestHeld(m), func(s sweep) {
		s.gather()
		for i := range quad {
			for c := range s.width {
				m.store(waiting(i, c), held(i, c))
			}
		}
		s.scatter()
		s.eachOfQuad("sums", func(i, c int) {
			m.load(held(i, c), waiting(i, c))
			addTo(m, s.column(c), held(i, c), oneCoef)
		})
	})
}
