package main

// elements runs body on a register's worth of the slice x at a time.
func elements(m machine, body func(x addr)) {
	x := argument(m, "x_base")
	while(m, x, endOf(m, "x", x, 0), func() {
		body(at(x, 0))
		m.advance(x, m.shape().bytes)
	})
}

func highest(m machine) {
	const best, y vec = 0, 1
	top := at(argument(m, "top"), 0)
	m.load(best, top)
	elements(m, func(x addr) {
		m.load(y, x)
		m.apply(maximum, best, best, y)
	})
	m.store(top, best)
}

// exp follows expGo.
func exp(m machine) {
	const first, one, minusOne, fraction, shift, sum, t, p, q vec = 0, 8, 9, 10, 11, 12, 13, 14, 15
	constants := argument(m, "c")
	for r := first; r <= fraction; r++ {
		m.broadcast(r, at(constants, int(r)*floatSize))
	}
	m.broadcastQuad(shift, at(argument(m, "shift"), 0))
	m.zero(sum)
	elements(m, func(x addr) {
		m.load(t, x)
		m.apply(sub, t, t, shift)
		m.apply(mul, t, t, fraction)
		m.apply(maximum, t, t, minusOne)
		value, next, spare := first, p, q
		for c := first + 1; c <= one; c++ {
			m.copy(next, c)
			m.apply(mulAdd, next, value, t)
			value, next, spare = next, spare, next
		}
		for range 5 {
			m.apply(mul, value, value, value)
		}
		m.store(x, value)
		m.apply(add, sum, sum, value)
	})
	m.store(at(argument(m, "sums"), 0), sum)
}

func scale(m machine) {
	const by, y vec = 0, 1
	m.broadcastQuad(by, at(argument(m, "by"), 0))
	elements(m, func(x addr) {
		m.load(y, x)
		m.apply(mul, y, y, by)
		m.store(x, y)
	})
}

// pairs is elements for two slices, which it loads into the first two registers.
func pairs(m machine, body func(a addr, x, y vec)) {
	ys := argument(m, "y_base")
	elements(m, func(a addr) {
		m.load(0, a)
		m.load(1, at(ys, 0))
		body(a, 0, 1)
		m.advance(ys, m.shape().bytes)
	})
}

func mix(m machine) {
	const keep, by vec = 2, 3
	m.broadcastArg(keep, "keep")
	m.broadcastArg(by, "by")
	pairs(m, func(a addr, x, y vec) {
		m.apply(mul, x, x, keep)
		m.apply(mulAdd, x, y, by)
		m.store(a, x)
	})
}

func times(m machine) {
	pairs(m, func(a addr, x, y vec) {
		m.apply(mul, x, x, y)
		m.store(a, x)
	})
}

func dot(m machine) {
	const sum vec = 2
	m.zero(sum)
	pairs(m, func(_ addr, x, y vec) { m.apply(mulAdd, sum, x, y) })
	m.store(at(argument(m, "sums"), 0), sum)
}

func tanhSlope(m machine) {
	pairs(m, func(a addr, x, y vec) {
		m.apply(mul, y, y, y)
		m.apply(mul, y, y, x)
		m.apply(sub, x, x, y)
		m.store(a, x)
	})
}

// tanh follows tanhGo.
func tanh(m machine) {
	const above, below, both, low, high, x, square, p, q, spare vec = 0, 3, 6, 7, 8, 9, 10, 11, 12, 13
	constants := argument(m, "c")
	for r := above; r <= high; r++ {
		m.broadcast(r, at(constants, int(r)*floatSize))
	}
	cubic := func(dst, first vec) {
		m.copy(dst, first+1)
		m.apply(mulAdd, dst, first, square)
		m.copy(spare, first+2)
		m.apply(mulAdd, spare, dst, square)
		m.copy(dst, both)
		m.apply(mulAdd, dst, spare, square)
	}
	elements(m, func(a addr) {
		m.load(x, a)
		m.apply(maximum, x, x, low)
		m.apply(minimum, x, x, high)
		m.apply(mul, square, x, x)
		cubic(p, above)
		cubic(q, below)
		m.apply(mul, x, x, p)
		m.apply(div, x, x, q)
		m.store(a, x)
	})
}

// repel follows repelGo, for a register's worth of the group at a time.
func repel(m machine) {
	const x, y, fx, fy, sum, one, dx, dy, q, w vec = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
	group, source := argument(m, "group"), argument(m, "sources_base")
	end := endOf(m, "sources", source, 2)
	m.broadcastArg(one, "one")
	for offset := 0; offset < lineSize; offset += m.shape().bytes {
		field := func(r vec) addr { return at(group, int(r)*lineSize+offset) }
		m.load(x, field(x))
		m.load(y, field(y))
		for r := fx; r <= sum; r++ {
			m.zero(r)
		}
		m.arg(source, "sources_base")
		while(m, source, end, func() {
			m.copy(q, one)
			for i, d := range []vec{dx, dy} {
				m.broadcast(d, at(source, i*floatSize))
				m.apply(sub, d, vec(i), d)
				m.apply(mulAdd, q, d, d)
			}
			m.apply(div, q, one, q)
			m.broadcast(w, at(source, 2*floatSize))
			m.apply(mul, w, w, q)
			m.apply(add, sum, sum, w)
			m.apply(mul, w, w, q)
			m.apply(mulAdd, fx, w, dx)
			m.apply(mulAdd, fy, w, dy)
			m.advance(source, quadSize)
		})
		for r := fx; r <= sum; r++ {
			m.store(field(r), r)
		}
	}
}
