package main

import (
	"fmt"
	"slices"
	"strings"
)

// x86 is AVX-512 or AVX2 with FMA: the same mnemonics on Z or Y registers.
type x86 struct {
	*function
	size   shape
	prefix string
}

func avx512(f *function) machine { return x86{f, shape{"AVX512", 64, 32}, "Z"} }
func avx2(f *function) machine   { return x86{f, shape{"AVX2", 32, 16}, "Y"} }

func (m x86) shape() shape { return m.size }

func (m x86) v(r vec) string { return fmt.Sprint(m.prefix, int(r)) }

func (m x86) mem(a addr) string {
	if a.index != "" {
		return fmt.Sprintf("(%s)(%s*1)", a.base, a.index)
	}
	return a.String()
}

func (m x86) ret() {
	m.emit("VZEROUPPER")
	m.emit("RET")
}

func (m x86) reg() reg { return m.take("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14 R15") }

func (m x86) arg(dst reg, name string) { m.emit("MOVQ %s, %s", m.frame(name), dst) }
func (m x86) set(dst reg, value int)   { m.emit("MOVQ $%d, %s", value, dst) }
func (m x86) move(dst, src reg)        { m.emit("MOVQ %s, %s", src, dst) }
func (m x86) advance(dst reg, by int)  { m.emit("ADDQ $%d, %s", by, dst) }
func (m x86) addReg(dst, src reg)      { m.emit("ADDQ %s, %s", src, dst) }

func (m x86) prefetch(a addr, write bool) {
	if !write {
		m.emit("PREFETCHT0 %s", m.mem(a))
		return
	}
	// Go's assembler lacks PREFETCHW: REX, 0F 0D /1, SIB and a 32-bit offset.
	n := slices.Index(strings.Fields("AX CX DX BX SP BP SI DI R8 R9 R10 R11 R12 R13 R14 R15"), string(a.base))
	m.emit("LONG $0x8c0d0f%02x; BYTE $%#x; LONG $%d // PREFETCHW %s", 0x40|n>>3, 0x20|n&7, a.disp, a)
}

func (m x86) field(dst, matrix reg, name string) {
	m.emit("MOVQ Matrix_%s(%s), %s", name, matrix, dst)
}

func (m x86) row(dst, base, matrix reg, number addr) {
	m.emit("MOVL %s, %s", m.mem(number), dst)
	m.emit("IMULQ Matrix_strideBytes(%s), %s", matrix, dst)
	m.addReg(dst, base)
}

func (m x86) jumpIfLess(a, b reg, label string) {
	m.emit("CMPQ %s, %s", a, b)
	m.emit("JLT %s", label)
}

func (m x86) jumpIfAtLeast(a, b reg, label string) {
	m.emit("CMPQ %s, %s", a, b)
	m.emit("JGE %s", label)
}

func (m x86) jumpIfInRow(offset, matrix reg, label string) {
	m.jumpIfLess(offset, "Matrix_dimBytes("+matrix+")", label)
}

func (m x86) zero(dst vec)              { m.emit("VXORPS %s, %[1]s, %[1]s", m.v(dst)) }
func (m x86) copy(dst, src vec)         { m.emit("VMOVAPS %s, %s", m.v(src), m.v(dst)) }
func (m x86) load(dst vec, a addr)      { m.emit("VMOVUPS %s, %s", m.mem(a), m.v(dst)) }
func (m x86) store(a addr, src vec)     { m.emit("VMOVUPS %s, %s", m.v(src), m.mem(a)) }
func (m x86) broadcast(dst vec, a addr) { m.emit("VBROADCASTSS %s, %s", m.mem(a), m.v(dst)) }

func (m x86) loadHalves(dst vec, a addr) { m.emit("VCVTPH2PS %s, %s", m.mem(a), m.v(dst)) }

func (m x86) loadBytes(dst vec, a addr) {
	m.emit("VPMOVSXBD %s, %s", m.mem(a), m.v(dst))
	m.toFloat(dst, dst)
}

func (m x86) broadcastArg(dst vec, name string) {
	m.emit("VBROADCASTSS %s, %s", m.frame(name), m.v(dst))
}

func (m x86) broadcastQuad(dst vec, a addr) {
	mnemonic := "VBROADCASTF128"
	if m.size.bytes == 64 {
		mnemonic = "VBROADCASTF32X4"
	}
	m.emit("%s %s, %s", mnemonic, m.mem(a), m.v(dst))
}

func (m x86) apply(o op, dst, a, b vec) {
	mnemonic := [...]string{
		add: "VADDPS", sub: "VSUBPS", mul: "VMULPS", div: "VDIVPS",
		minimum: "VMINPS", maximum: "VMAXPS", mulAdd: "VFMADD231PS",
	}[o]
	m.emit("%s %s, %s, %s", mnemonic, m.v(b), m.v(a), m.v(dst))
}

func (m x86) whole(o wholeOp, dst, a, b vec) {
	mnemonic := [...]string{and: "VPAND", plus: "VPADDD", lookup: "VPSHUFB"}[o]
	if o == and && m.size.bytes == 64 {
		mnemonic = "VPANDD"
	}
	m.emit("%s %s, %s, %s", mnemonic, m.v(b), m.v(a), m.v(dst))
}

func (m x86) shiftRight(dst, src vec, bits int) {
	m.emit("VPSRLD $%d, %s, %s", bits, m.v(src), m.v(dst))
}

func (m x86) shiftByte(r vec)      { m.emit("VPSLLD $8, %s, %[1]s", m.v(r)) }
func (m x86) toFloat(dst, src vec) { m.emit("VCVTDQ2PS %s, %s", m.v(src), m.v(dst)) }

func (m x86) fold(group int, a, b, scratch vec) {
	shuffle, even, odd := "VSHUFPS", 0x88, 0xdd
	switch {
	case group == 4 && m.size.bytes == 64:
		shuffle = "VSHUFF32X4"
	case group == 4:
		shuffle, even, odd = "VPERM2F128", 0x20, 0x31
	}
	m.emit("%s $%#x, %s, %s, %s", shuffle, even, m.v(b), m.v(a), m.v(scratch))
	m.emit("%s $%#x, %s, %s, %s", shuffle, odd, m.v(b), m.v(a), m.v(a))
	m.apply(add, a, a, scratch)
}
