package main

// signLines is how many lines of signs are summed in bytes, before those are widened.
const signLines = 4

// signs follows signsGo. A line holds eight signs of each of 64 rows, and each half
// of a byte looks its sum up in a table. The sums are kept as 32-bit lanes, in which
// no byte, and later no half, carries into the next.
func signs(m machine) {
	const nibbles, evenBytes, lowHalves, lowTable, highTable, x, y, z, first vec = 0, 1, 2, 3, 4, 5, 6, 7, 8
	size := m.shape().bytes
	width := lineSize / size
	bank := func(n int) func(r int) vec { return func(r int) vec { return first + vec(n*width+r) } }
	partial, even, odd, top := bank(0), bank(1), bank(2), bank(3)

	dst, codes, factors := argument(m, "dst_base"), argument(m, "codes"), argument(m, "factors")
	constants, table, tableEnd := argument(m, "c"), argument(m, "table_base"), argument(m, "table_len")
	m.addReg(tableEnd, table)
	end, codesAhead, factorsAhead := endOf(m, "dst", dst, 0), m.reg(), m.reg()
	constant := func(dst vec, i int) { m.broadcast(dst, at(constants, i*floatSize)) }
	constant(nibbles, 0)
	constant(evenBytes, 1)
	constant(lowHalves, 2)
	for r := range width {
		constant(top(r), 3)
	}

	lookUp := func(line int) {
		m.prefetch(at(codesAhead, line*lineSize), false)
		m.broadcastQuad(lowTable, at(table, 2*line*quadSize))
		m.broadcastQuad(highTable, at(table, (2*line+1)*quadSize))
		for r := range width {
			m.load(x, at(codes, line*lineSize+r*size))
			m.shiftRight(y, x, 4)
			m.whole(and, x, x, nibbles)
			m.whole(and, y, y, nibbles)
			m.whole(lookup, x, lowTable, x)
			m.whole(lookup, y, highTable, y)
			if line == 0 {
				m.whole(plus, partial(r), x, y)
			} else {
				m.whole(plus, x, x, y)
				m.whole(plus, partial(r), partial(r), x)
			}
		}
	}
	while(m, dst, end, func() {
		// The block after this one is fetched meanwhile, or after the last the one that is named.
		chosen := m.label()
		m.arg(codesAhead, "nextCodes")
		m.arg(factorsAhead, "nextFactors")
		m.advance(dst, quad*lineSize)
		m.jumpIfAtLeast(dst, end, chosen)
		m.arg(codesAhead, "table_len") // which is half a block's
		m.addReg(codesAhead, codesAhead)
		m.addReg(codesAhead, codes)
		m.move(factorsAhead, factors)
		m.advance(factorsAhead, 2*quad*lineSize)
		m.place(chosen)
		m.advance(dst, -quad*lineSize)

		for r := range width {
			m.zero(even(r))
			m.zero(odd(r))
		}
		for line := range 2 * quad {
			m.prefetch(at(factorsAhead, line*lineSize), false)
		}
		m.arg(table, "table_base")
		while(m, table, tableEnd, func() {
			for line := range signLines {
				lookUp(line)
			}
			for r := range width {
				m.shiftRight(y, partial(r), 8)
				m.whole(and, x, partial(r), evenBytes)
				m.whole(and, y, y, evenBytes)
				m.whole(plus, even(r), even(r), x)
				m.whole(plus, odd(r), odd(r), y)
			}
			m.advance(codes, signLines*lineSize)
			m.advance(codesAhead, signLines*lineSize)
			m.advance(table, 2*signLines*quadSize)
		})

		step, offset, along := lowTable, highTable, partial(0)
		constant(step, 4)
		constant(offset, 5)
		constant(along, 6)
		for k := range quad { // byte k of each lane
			for r := range width {
				sums, place := []vec{even(r), odd(r)}[k%2], k*lineSize+r*size
				if k < 2 {
					m.whole(and, x, sums, lowHalves)
				} else {
					m.shiftRight(x, sums, 16)
				}
				m.toFloat(x, x)
				m.copy(y, offset)
				m.apply(mulAdd, y, x, step)
				m.load(z, at(factors, place))
				m.apply(mul, z, z, along)
				m.load(x, at(factors, quad*lineSize+place))
				m.apply(mulAdd, z, x, y)
				m.store(at(dst, place), z)
				m.apply(maximum, top(r), top(r), z)
			}
		}
		m.advance(factors, 2*quad*lineSize)
		m.advance(dst, quad*lineSize)
	})
	m.arg(dst, "highest")
	for r := range width {
		m.store(at(dst, r*size), top(r))
	}
}

// touch prefetches each line that holds a part of some bytes.
func touch(m machine) {
	p, end := argument(m, "b_base"), argument(m, "b_len")
	m.addReg(end, p)
	while(m, p, end, func() {
		m.prefetch(at(p, 0), false)
		m.advance(p, lineSize)
	})
	m.advance(end, -1)
	m.prefetch(at(end, 0), false)
}
