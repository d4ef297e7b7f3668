package simd

import (
	"encoding/binary"
	"math"
	"unsafe"
)

const (
	// SignBlock is the number of rows that [Signs] keeps side by side.
	SignBlock = 64
	// Lanes is the number of maxima that [SignQuery.Scores] gives.
	Lanes = lineFloats
	// MaxSigns is the most signs in a row, whose sums must fit in 16 bits.
	MaxSigns = 8192
)

// Signs is rows cut down to a bit for each number, and two factors. Its arrays may
// be a mapped file. It is laid out for table look-ups within registers (André,
// Kermarrec and Le Scouarnec 2015).
type Signs struct {
	// Bits is the length of a row, a multiple of 32.
	Bits int
	// Codes goes by block, then by eight numbers, then by row. Row i of a block is
	// byte 4·(i mod 16) + i/16, whose bit j is set if number j is negative.
	Codes []uint8
	// Factors has for each block its rows' weights, and then their scales.
	Factors []float32
}

// NewSigns returns so many blocks of rows whose factors are zero.
func NewSigns(blocks, bits int) Signs {
	return Signs{bits, make([]uint8, blocks*SignBlock*bits/8), make([]float32, blocks*2*SignBlock)}
}

// Set gives a row the signs of v, and its factors.
func (s *Signs) Set(row int, v []float32, weight, scale float32) {
	block, i := row/SignBlock, row%SignBlock
	codes := s.block(block)[4*(i%Lanes)+i/Lanes:]
	for line := range s.Bits / 8 {
		var code uint32
		for j, x := range v[8*line:][:8] {
			code |= math.Float32bits(x) >> 31 << j
		}
		codes[line*SignBlock] = uint8(code)
	}
	s.Factors[2*block*SignBlock+i] = weight
	s.Factors[(2*block+1)*SignBlock+i] = scale
}

// block returns the codes of a block.
func (s *Signs) block(block int) []uint8 {
	size := SignBlock * s.Bits / 8
	return s.Codes[block*size:][:size]
}

// SignQuery is a vector that is ready to be multiplied by [Signs]. It serves one goroutine.
type SignQuery struct {
	// table has 16 entries for each four numbers: for any four signs, the sum of
	// the magnitudes, in steps, of the numbers that agree with them.
	table     []uint8
	total     float32 // Σ|x|, as rounded
	constants signConstants
}

// signConstants is read by the kernel, in this order.
type signConstants struct {
	nibbles, evenBytes, lowHalves uint32
	lowest                        float32
	step, offset, along           float32
}

// Set rounds x into q, to about a fifteenth of its numbers' usual size.
func (q *SignQuery) Set(x []float32) {
	// Eight entries must fit in a byte, so one is at most 31, of which rounding may add 2.
	const largestEntry = 29
	var largest float32
	for i := 0; i < len(x); i += 4 {
		v := (*Quad)(x[i:])
		if sum := abs(v[0]) + abs(v[1]) + abs(v[2]) + abs(v[3]); sum > largest {
			largest = sum
		}
	}
	step := max(largest, 1e-30) / largestEntry
	perStep := 1 / step
	q.table = q.table[:0]
	var total uint64
	for i := 0; i < len(x); i += 4 {
		// A uint64 is eight entries. They start as if all four numbers were positive, and
		// a negative one turns its pattern over.
		const ones = 0x0101010101010101
		v := (*Quad)(x[i:])
		steps := func(j int) uint64 { return uint64(int32(abs(v[j])*perStep + 0.5)) }
		turn := func(j int) uint64 { return uint64(math.Float32bits(v[j])>>31) * ones }
		a, b, c, d := steps(0), steps(1), steps(2), steps(3)
		three := a*(0x0001000100010001^turn(0)) + b*(0x0000010100000101^turn(1)) + c*(0x0000000001010101^turn(2))
		q.table = binary.LittleEndian.AppendUint64(q.table, three+d*(ones^turn(3)))
		q.table = binary.LittleEndian.AppendUint64(q.table, three+d*turn(3))
		total += a + b + c + d
	}
	q.total = float32(total) * step
	q.constants = signConstants{nibbles: 0x0f0f0f0f, evenBytes: 0x00ff00ff, lowHalves: 0xffff, lowest: -math.MaxFloat32, step: 2 * step}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Scores sets dst[i] to weight·along + scale·(x·signs + shift) for the rows of
// whole blocks from firstBlock on, and highest[k] to the largest dst[k + j·Lanes].
// At the end it prefetches nextBlock.
func (q *SignQuery) Scores(dst []float32, highest *[Lanes]float32, s *Signs, firstBlock, nextBlock int, along, shift float32) {
	if len(dst)%SignBlock != 0 || len(q.table) != 4*s.Bits || s.Bits%32 != 0 {
		panic("simd: the shapes of a product do not match")
	}
	codes := s.Codes[firstBlock*SignBlock*s.Bits/8:][:len(dst)*s.Bits/8]
	factors := s.Factors[2*firstBlock*SignBlock:][:2*len(dst)]
	q.constants.offset, q.constants.along = shift-q.total, along // x·signs = 2·agreeing − total
	nextCodes, nextFactors := &s.block(nextBlock)[0], &s.Factors[2*nextBlock*SignBlock]
	active.signs(dst, highest, unsafe.SliceData(codes), nextCodes, unsafe.SliceData(factors), nextFactors, q.table, &q.constants)
}

func signsGo(dst []float32, highest *[Lanes]float32, codes, _ *uint8, factors, _ *float32, table []uint8, c *signConstants) {
	lines := len(table) / 32
	allCodes, allFactors := unsafe.Slice(codes, len(dst)*lines), unsafe.Slice(factors, 2*len(dst))
	for k := range highest {
		highest[k] = c.lowest
	}
	for row := range dst {
		block, i := row/SignBlock, row%SignBlock
		sum := 0
		for line := range lines {
			code := int(allCodes[(block*lines+line)*SignBlock+4*(i%Lanes)+i/Lanes])
			sum += int(table[32*line+code&15]) + int(table[32*line+16+code>>4])
		}
		weight, scale := allFactors[2*block*SignBlock+i], allFactors[(2*block+1)*SignBlock+i]
		dst[row] = weight*c.along + scale*(float32(sum)*c.step+c.offset)
		highest[i%Lanes] = max(highest[i%Lanes], dst[row])
	}
}

// Touch starts to bring some memory into the cache.
func Touch(b []byte) { active.touch(b) }
