package main

// The kernels that copy and merge rows wait for memory, so each prefetches rowsAhead rows before their turn.
const rowsAhead = 6

// rowPass visits whole rows, a register's worth at a time.
type rowPass struct {
	machine
	matrix, base, offset reg
}

func newRowPass(m machine) rowPass {
	matrix, base := matrixArg(m)
	return rowPass{m, matrix, base, m.reg()}
}

// eachColumn calls visit at each offset, and meanwhile prefetches two coming rows.
func (p rowPass) eachColumn(toRead, toWrite reg, visit func()) {
	p.set(p.offset, 0)
	top := p.label()
	p.place(top)
	p.prefetch(at(toRead, 0), false)
	p.prefetch(at(toWrite, 0), true)
	visit()
	for _, r := range []reg{toRead, toWrite, p.offset} {
		p.advance(r, p.shape().bytes)
	}
	p.jumpIfInRow(p.offset, p.matrix, top)
}

func (p rowPass) column(row reg) addr { return addr{base: row, index: p.offset} }

// lookAhead points coming at the element of a list that is rowsAhead after next, or near the end at next.
func (p rowPass) lookAhead(coming, next, end reg, elementSize int) {
	within := p.label()
	p.move(coming, next)
	p.advance(coming, rowsAhead*elementSize)
	p.jumpIfLess(coming, end, within)
	p.move(coming, next)
	p.place(within)
}

func copyRows(m machine) {
	const x, sum vec = 0, 1
	p := newRowPass(m)
	rows, to, squares := argument(m, "rows_base"), argument(m, "first"), argument(m, "squares_base")
	end := endOf(m, "rows", rows, 0)
	from, comingFrom, comingTo, stride := m.reg(), m.reg(), m.reg(), m.reg()
	m.field(stride, p.matrix, "strideBytes")
	while(m, rows, end, func() {
		p.lookAhead(from, rows, end, 4)
		m.row(comingFrom, p.base, p.matrix, at(from, 0))
		m.move(comingTo, to)
		for range rowsAhead {
			m.addReg(comingTo, stride)
		}
		m.row(from, p.base, p.matrix, at(rows, 0))
		m.zero(sum)
		p.eachColumn(comingFrom, comingTo, func() {
			m.load(x, p.column(from))
			m.store(p.column(to), x)
			m.apply(mulAdd, sum, x, x)
		})
		for gap := 1; gap < m.shape().bytes/floatSize; gap *= 2 {
			m.fold(foldGroup(gap), sum, sum, x)
		}
		m.store(at(squares, 0), sum) // the next row's overwrites all lanes but the first
		m.advance(squares, floatSize)
		m.addReg(to, stride)
		m.advance(rows, 4)
	})
}

func blend(m machine) {
	const keep, scale, x, y vec = 0, 1, 2, 3
	const toField, fromField, keepField, scaleField, blendSize = 0, 4, 8, 12, 16 // of a simd.Blend
	p := newRowPass(m)
	blends := argument(m, "blends_base")
	end := endOf(m, "blends", blends, 2)
	from, to, comingFrom, comingTo := m.reg(), m.reg(), m.reg(), m.reg()
	while(m, blends, end, func() {
		p.lookAhead(from, blends, end, blendSize)
		m.row(comingFrom, p.base, p.matrix, at(from, fromField))
		m.row(comingTo, p.base, p.matrix, at(from, toField))
		m.row(from, p.base, p.matrix, at(blends, fromField))
		m.row(to, p.base, p.matrix, at(blends, toField))
		m.broadcast(keep, at(blends, keepField))
		m.broadcast(scale, at(blends, scaleField))
		p.eachColumn(comingFrom, comingTo, func() {
			m.load(x, p.column(from))
			m.load(y, p.column(to))
			m.apply(mul, y, y, keep)
			m.apply(mulAdd, y, x, scale)
			m.store(p.column(to), y)
		})
		m.advance(blends, blendSize)
	})
}
