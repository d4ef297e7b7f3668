package main

// matVec multiplies a register's worth of rows by x at a time, at least 8, so
// that their sums fold into whole registers. With squares it sums x·a² instead.
func matVec(m machine, squares bool) {
	s := m.shape()
	lanes := s.bytes / floatSize
	height := max(8, lanes)
	x, y, product := vec(height), vec(height+1), vec(height+2)

	matrix, xs := argument(m, "x"), m.reg()
	m.field(xs, matrix, "Data")
	dst, a, stride := argument(m, "dst_base"), argument(m, "a"), argument(m, "strideBytes")
	offset, row, coming := m.reg(), m.reg(), m.reg()
	while(m, dst, endOf(m, "dst", dst, 0), func() {
		// Two rows at a time read memory nearly in order, which is what limits this.
		for j := range height {
			m.zero(vec(j))
		}
		for j := 0; j < height; j += 2 {
			m.move(row, a)
			m.move(coming, a)
			m.advance(coming, 64*lineSize)
			m.addReg(a, stride)
			m.set(offset, 0)
			top := m.label()
			m.place(top)
			m.load(x, addr{base: xs, index: offset})
			m.prefetch(at(coming, 0), false)
			if 2*s.bytes > lineSize {
				m.prefetch(at(coming, lineSize), false)
			}
			m.advance(coming, 2*s.bytes)
			for k, base := range []reg{row, a} {
				m.load(y, addr{base: base, index: offset})
				if squares {
					m.apply(mul, product, x, y)
					m.apply(mulAdd, vec(j+k), product, y)
				} else {
					m.apply(mulAdd, vec(j+k), x, y)
				}
			}
			m.advance(offset, s.bytes)
			m.jumpIfInRow(offset, matrix, top)
			m.addReg(a, stride)
		}
		sumLanes(m, height, y)
		for r := 0; r < height; r += lanes {
			m.store(at(dst, r*floatSize), vec(r))
		}
		m.advance(dst, height*floatSize)
	})
}

// blockRows is the height of the block of c that mulAddBlock holds in registers.
const blockRows = 6

// mulAddBlock is the classic matrix-product kernel: each step broadcasts one
// column of a and multiplies it by a strip of one row of b.
func mulAddBlock(m machine) {
	s := m.shape()
	widest := s.vecs / 8
	acc := func(i, c int) vec { return vec(i*widest + c) }
	strip, x := acc(blockRows, 0), acc(blockRows+1, 0)

	matrix, base := argument(m, "b"), m.reg()
	m.field(base, matrix, "Data")
	offset, p, left := m.reg(), m.reg(), m.reg()
	m.set(offset, 0)
	rowBytes, stride, zero := argument(m, "rowBytes"), m.reg(), m.reg()
	m.field(stride, matrix, "strideBytes")
	m.set(zero, 0)
	var pairs [blockRows / 2]reg // each points at a row of a; the next is rowBytes on
	for i := range pairs {
		pairs[i] = m.reg()
	}
	step := argument(m, "stepBytes")
	columns(m, matrix, offset, widest, func(width int) {
		m.arg(p, "a")
		for _, r := range pairs {
			m.move(r, p)
			m.addReg(p, rowBytes)
			m.addReg(p, rowBytes)
		}
		// each visits the strip of c.
		each := func(visit func(r vec, a addr)) {
			m.arg(left, "c")
			m.field(p, left, "Data")
			m.addReg(p, offset)
			for i := range blockRows {
				for c := range width {
					visit(acc(i, c), at(p, c*s.bytes))
				}
				m.addReg(p, stride)
			}
		}
		each(m.load)
		m.move(p, base)
		m.addReg(p, offset)
		m.arg(left, "steps")
		while(m, zero, left, func() {
			for c := range width {
				m.load(strip+vec(c), at(p, c*s.bytes))
			}
			for i := range blockRows {
				source := addr{base: pairs[i/2]}
				if i%2 == 1 {
					source.index = rowBytes
				}
				m.broadcast(x, source)
				for c := range width {
					m.apply(mulAdd, acc(i, c), x, strip+vec(c))
				}
			}
			for _, r := range pairs {
				m.addReg(r, step)
			}
			m.addReg(p, stride)
			m.advance(left, -1)
		})
		each(func(r vec, a addr) { m.store(a, r) })
	})
}

func columnMax(m machine) {
	const scale, y, best vec = 0, 1, 2
	size := m.shape().bytes
	matrix, base := matrixArg(m)
	dst, scales, row, stride := argument(m, "dst"), argument(m, "scales_base"), m.reg(), m.reg()
	end := endOf(m, "scales", scales, 0)
	m.field(stride, matrix, "strideBytes")
	columns(m, matrix, base, 4, func(width int) {
		for c := range width {
			m.load(best+vec(c), at(dst, c*size))
		}
		m.arg(scales, "scales_base")
		m.move(row, base)
		while(m, scales, end, func() {
			m.broadcast(scale, at(scales, 0))
			for c := range width {
				m.load(y, at(row, c*size))
				m.apply(mul, y, y, scale)
				m.apply(maximum, best+vec(c), best+vec(c), y)
			}
			m.addReg(row, stride)
			m.advance(scales, floatSize)
		})
		for c := range width {
			m.store(at(dst, c*size), best+vec(c))
		}
		m.advance(dst, width*size)
	})
}

// combine is one row of a sparse matrix times a dense one. Unless it is fused,
// it rounds each product before adding it.
func combine(m machine, fused bool) {
	const weight, y, acc vec = 0, 1, 2
	size := m.shape().bytes
	matrix, base := matrixArg(m)
	dst, rows, ahead, coef, row := argument(m, "dst"), argument(m, "rows_base"), argument(m, "ahead_base"), m.reg(), m.reg()
	rowsEnd, aheadEnd := endOf(m, "rows", rows, 0), endOf(m, "ahead", ahead, 0)
	columns(m, matrix, base, 10, func(width int) {
		for c := range width {
			m.zero(acc + vec(c))
		}
		m.arg(rows, "rows_base")
		m.arg(ahead, "ahead_base")
		m.arg(coef, "coef")
		while(m, rows, rowsEnd, func() {
			prefetchNext(m, matrix, base, row, ahead, aheadEnd, width, false)
			m.row(row, base, matrix, at(rows, 0))
			m.broadcast(weight, at(coef, 0))
			for c := range width {
				m.load(y, at(row, c*size))
				if fused {
					m.apply(mulAdd, acc+vec(c), weight, y)
				} else {
					m.apply(mul, y, weight, y)
					m.apply(add, acc+vec(c), acc+vec(c), y)
				}
			}
			m.advance(coef, floatSize)
			m.advance(rows, 4)
		})
		for c := range width {
			m.store(at(dst, c*size), acc+vec(c))
		}
		m.advance(dst, width*size)
	})
}

// spread adds a multiple of x to each of some rows.
func spread(m machine) {
	const weight, y, first vec = 0, 1, 2
	size := m.shape().bytes
	matrix, base := matrixArg(m)
	x, rows, coef, row := argument(m, "x"), argument(m, "rows_base"), m.reg(), m.reg()
	rowsEnd := endOf(m, "rows", rows, 0)
	columns(m, matrix, base, 4, func(width int) {
		for c := range width {
			m.load(first+vec(c), at(x, c*size))
		}
		m.arg(rows, "rows_base")
		m.arg(coef, "coef")
		while(m, rows, rowsEnd, func() {
			m.row(row, base, matrix, at(rows, 0))
			m.broadcast(weight, at(coef, 0))
			for c := range width {
				m.load(y, at(row, c*size))
				m.apply(mulAdd, y, weight, first+vec(c))
				m.store(at(row, c*size), y)
			}
			m.advance(coef, floatSize)
			m.advance(rows, 4)
		})
		m.advance(x, width*size)
	})
}

// widen turns a line of numbers of the given size at a time into floats, and scales them.
func widen(m machine, numberSize int, load func(vec, addr)) {
	const x, scale vec = 0, 1
	dst, src := argument(m, "dst_base"), argument(m, "src_base")
	m.broadcastArg(scale, "scale")
	while(m, dst, endOf(m, "dst", dst, 0), func() {
		for offset := 0; offset < lineSize; offset += m.shape().bytes {
			load(x, at(src, offset/floatSize*numberSize))
			m.apply(mul, x, x, scale)
			m.store(at(dst, offset), x)
		}
		m.advance(src, lineSize/floatSize*numberSize)
		m.advance(dst, lineSize)
	})
}

// coarse follows coarseGo: a line of codes holds four dimensions of 16 rows.
func coarse(m machine) {
	const x, code, y, first vec = 0, 4, 5, 6
	size := m.shape().bytes
	acc := func(offset, j int) vec { return first + vec(offset/size*quad+j) }
	dst, codes, xs := argument(m, "dst_base"), argument(m, "codes"), argument(m, "x_base")
	end := endOf(m, "x", xs, 0)
	while(m, dst, endOf(m, "dst", dst, 0), func() {
		for r := first; r < acc(lineSize, 0); r++ {
			m.zero(r)
		}
		m.arg(xs, "x_base")
		while(m, xs, end, func() {
			m.prefetch(at(codes, 48*lineSize), false)
			for j := range quad {
				m.broadcast(x+vec(j), at(xs, j*floatSize))
			}
			for offset := 0; offset < lineSize; offset += size {
				m.load(code, at(codes, offset))
				for j := range quad {
					if j > 0 {
						m.shiftByte(code)
					}
					m.toFloat(y, code)
					m.apply(mulAdd, acc(offset, j), x+vec(j), y)
				}
			}
			m.advance(codes, lineSize)
			m.advance(xs, quadSize)
		})
		for offset := 0; offset < lineSize; offset += size {
			for j := 1; j < quad; j++ {
				m.apply(add, acc(offset, 0), acc(offset, 0), acc(offset, j))
			}
			m.store(at(dst, offset), acc(offset, 0))
		}
		m.advance(dst, lineSize)
	})
}
