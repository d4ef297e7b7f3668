package main

// dots keeps one accumulator for each pair in a block of 4 × height rows,
// then folds them into consecutive Quads.
func dots(m machine) {
	s := m.shape()
	height := s.vecs / 8
	acc := func(j, i int) vec { return vec(j*quad + i) }
	x, y := acc(height, 0), acc(height+1, 0)

	matrix, offset := matrixArg(m) // offset doubles as the base, for want of registers
	rows := argument(m, "x")
	var xs, ys [quad]reg
	for i := range quad {
		xs[i], ys[i] = m.reg(), m.reg()
		m.row(xs[i], offset, matrix, at(rows, 4*i))
	}
	m.arg(rows, "rows_base")
	dst := argument(m, "dst_base")
	while(m, rows, endOf(m, "rows", rows, 0), func() {
		m.field(offset, matrix, "Data")
		for j := range height {
			m.row(ys[j], offset, matrix, at(rows, 4*j))
			for i := range quad {
				m.zero(acc(j, i))
			}
		}
		m.set(offset, 0)
		top := m.label()
		m.place(top)
		for i := range quad {
			m.load(x+vec(i), addr{base: xs[i], index: offset})
		}
		for j := range height {
			m.load(y, addr{base: ys[j], index: offset})
			for i := range quad {
				m.apply(mulAdd, acc(j, i), x+vec(i), y)
			}
		}
		m.advance(offset, s.bytes)
		m.jumpIfInRow(offset, matrix, top)

		sumLanes(m, height*quad, y)
		for r := 0; r < height*quad; r += s.bytes / floatSize {
			m.store(at(dst, r*floatSize), vec(r))
		}
		m.advance(dst, height*quadSize)
		m.advance(rows, 4*height)
	})
}

// logistic follows logisticGo, a register at a time.
func logistic(m machine) {
	const (
		c4, c3, c2, one, minusOne, slope, zero, bias, rates, t, p, q, w vec = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
	)
	constants := argument(m, "c")
	for r := c4; r <= zero; r++ {
		m.broadcast(r, at(constants, int(r)*floatSize))
	}
	m.broadcastQuad(rates, at(argument(m, "rates"), 0))
	m.broadcastArg(bias, "bias")
	m.apply(mul, bias, bias, slope)
	dst, scores, weights := argument(m, "dst_base"), argument(m, "scores_base"), argument(m, "weights_base")
	horner := func(dst, sum, constant vec) {
		m.copy(dst, constant)
		m.apply(mulAdd, dst, sum, t)
	}
	while(m, dst, endOf(m, "dst", dst, 2), func() {
		m.load(t, at(scores, 0))
		horner(p, slope, bias)
		m.apply(minimum, t, p, one)
		m.apply(maximum, t, t, minusOne)
		horner(p, c4, c3)
		horner(q, p, c2)
		horner(p, q, one)
		horner(q, p, one)
		for range 3 {
			m.apply(mul, q, q, q)
		}
		m.copy(p, one)
		m.apply(mulAdd, p, q, q) // 1 + e^−s
		m.load(w, at(weights, 0))
		m.apply(mul, w, w, rates)
		m.apply(maximum, q, w, zero)
		m.apply(minimum, w, w, zero)
		m.apply(sub, w, w, q) // −|w|
		m.apply(div, w, w, p)
		m.apply(add, w, w, q)
		m.store(at(dst, 0), w)
		for _, r := range []reg{dst, scores, weights} {
			m.advance(r, m.shape().bytes)
		}
	})
}

func addTo(m machine, a addr, sum, scratch vec) {
	m.load(scratch, a)
	m.apply(add, sum, sum, scratch)
	m.store(a, sum)
}

func prefetch(m machine, write bool) {
	matrix, base := matrixArg(m)
	rows, row, offset := argument(m, "rows_base"), m.reg(), m.reg()
	while(m, rows, endOf(m, "rows", rows, 0), func() {
		m.row(row, base, matrix, at(rows, 0))
		m.set(offset, 0)
		top := m.label()
		m.place(top)
		m.prefetch(at(row, 0), write)
		m.advance(row, lineSize)
		m.advance(offset, lineSize)
		m.jumpIfInRow(offset, matrix, top)
		m.advance(rows, 4)
	})
}

// addProducts keeps a strip of the sum in registers while the pairs of rows stream past.
func addProducts(m machine) {
	const scale, x, y, acc vec = 0, 1, 2, 3
	size := m.shape().bytes
	matrix, base := matrixArg(m)
	m.broadcastArg(scale, "scale")
	first, second, ahead := argument(m, "a_base"), m.reg(), argument(m, "ahead_base")
	firstRow, secondRow := m.reg(), m.reg()
	end, aheadEnd := endOf(m, "a", first, 0), endOf(m, "ahead", ahead, 0)
	columns(m, matrix, base, 12, func(width int) {
		for c := range width {
			m.zero(acc + vec(c))
		}
		m.arg(first, "a_base")
		m.arg(second, "b_base")
		m.arg(ahead, "ahead_base")
		while(m, first, end, func() {
			prefetchNext(m, matrix, base, firstRow, ahead, aheadEnd, width, true)
			m.row(firstRow, base, matrix, at(first, 0))
			m.row(secondRow, base, matrix, at(second, 0))
			for c := range width {
				m.load(x, at(firstRow, c*size))
				m.load(y, at(secondRow, c*size))
				m.apply(mulAdd, acc+vec(c), x, y)
			}
			m.advance(first, 4)
			m.advance(second, 4)
		})
		m.arg(second, "sum")
		m.row(firstRow, base, matrix, at(second, 0))
		for c := range width {
			m.load(y, at(firstRow, c*size))
			m.apply(mulAdd, y, acc+vec(c), scale)
			m.store(at(firstRow, c*size), y)
		}
	})
}
