package main

// arm is NEON. R16 and R17 are its temporaries. Go's assembler lacks most
// floating-point vector instructions, so those are written as their encodings.
type arm struct{ *function }

func neon(f *function) machine { return arm{f} }

func (m arm) shape() shape { return shape{"NEON", 16, 32} }

func (m arm) ret() { m.emit("RET") }

func (m arm) reg() reg { return m.take("R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15") }

func (m arm) arg(dst reg, name string) { m.emit("MOVD %s, %s", m.frame(name), dst) }
func (m arm) set(dst reg, value int)   { m.emit("MOVD $%d, %s", value, dst) }
func (m arm) move(dst, src reg)        { m.emit("MOVD %s, %s", src, dst) }
func (m arm) advance(dst reg, by int)  { m.emit("ADD $%d, %s", by, dst) }
func (m arm) addReg(dst, src reg)      { m.emit("ADD %s, %s", src, dst) }

func (m arm) prefetch(a addr, write bool) {
	if write {
		m.emit("PRFM %s, PSTL1KEEP", a)
	} else {
		m.emit("PRFM %s, PLDL1KEEP", a)
	}
}

func (m arm) field(dst, matrix reg, name string) {
	m.emit("MOVD Matrix_%s(%s), %s", name, matrix, dst)
}

func (m arm) row(dst, base, matrix reg, number addr) {
	m.emit("MOVWU %s, R16", number)
	m.field("R17", matrix, "strideBytes")
	m.emit("MADD R16, %s, R17, %s", base, dst)
}

func (m arm) jumpIfLess(a, b reg, label string) {
	m.emit("CMP %s, %s", b, a)
	m.emit("BLT %s", label)
}

func (m arm) jumpIfAtLeast(a, b reg, label string) {
	m.emit("CMP %s, %s", b, a)
	m.emit("BGE %s", label)
}

func (m arm) jumpIfInRow(offset, matrix reg, label string) {
	m.field("R17", matrix, "dimBytes")
	m.jumpIfLess(offset, "R17", label)
}

// direct returns a as one register, for instructions with no other address form.
func (m arm) direct(a addr) addr {
	switch {
	case a.index != "":
		m.emit("ADD %s, %s, R16", a.index, a.base)
	case a.disp != 0:
		m.emit("ADD $%d, %s, R16", a.disp, a.base)
	default:
		return a
	}
	return at("R16", 0)
}

func (m arm) zero(dst vec)      { m.emit("VEOR V%d.B16, V%[1]d.B16, V%[1]d.B16", dst) }
func (m arm) copy(dst, src vec) { m.emit("VMOV V%d.B16, V%d.B16", src, dst) }

func (m arm) load(dst vec, a addr)  { m.emit("FMOVQ %s, F%d", m.unindexed(a), dst) }
func (m arm) store(a addr, src vec) { m.emit("FMOVQ F%d, %s", src, m.unindexed(a)) }

// unindexed returns a as a register and at most a displacement.
func (m arm) unindexed(a addr) addr {
	if a.index != "" {
		return m.direct(a)
	}
	return a
}

func (m arm) loadHalves(dst vec, a addr) {
	m.emit("FMOVD %s, F%d", a, dst)
	m.emit("WORD $%#x // FCVTL V%d.H4, V%[2]d.S4", 0x0e217800|int(dst)<<5|int(dst), dst)
}

func (m arm) loadBytes(dst vec, a addr) {
	m.emit("FMOVS %s, F%d", a, dst)
	m.emit("WORD $%#x // SXTL V%d.B8, V%[2]d.H8", 0x0f08a400|int(dst)<<5|int(dst), dst)
	m.emit("WORD $%#x // SXTL V%d.H4, V%[2]d.S4", 0x0f10a400|int(dst)<<5|int(dst), dst)
	m.toFloat(dst, dst)
}

func (m arm) broadcast(dst vec, a addr) { m.emit("VLD1R (%s), [V%d.S4]", m.direct(a).base, dst) }

func (m arm) broadcastQuad(dst vec, a addr) { m.load(dst, a) }

func (m arm) broadcastArg(dst vec, name string) {
	m.emit("FMOVS %s, F%d", m.frame(name), dst)
	m.emit("VDUP V%d.S[0], V%[1]d.S4", dst)
}

type encoding struct {
	mnemonic string
	bits     vec
}

func (m arm) word(e encoding, dst, a, b vec) {
	m.emit("WORD $%#08x // %s v%d.4s, v%d.4s, v%d.4s", e.bits|b<<16|a<<5|dst, e.mnemonic, dst, a, b)
}

func (m arm) apply(o op, dst, a, b vec) {
	m.word([...]encoding{
		add: {"fadd", 0x4e20d400}, sub: {"fsub", 0x4ea0d400},
		mul: {"fmul", 0x6e20dc00}, div: {"fdiv", 0x6e20fc00},
		minimum: {"fmin", 0x4ea0f400}, maximum: {"fmax", 0x4e20f400},
		mulAdd: {"fmla", 0x4e20cc00},
	}[o], dst, a, b)
}

func (m arm) fold(_ int, a, b, _ vec) { m.word(encoding{"faddp", 0x6e20d400}, a, a, b) }

func (m arm) whole(o wholeOp, dst, a, b vec) {
	m.emit([...]string{
		and: "VAND V%d.B16, V%d.B16, V%d.B16", plus: "VADD V%d.S4, V%d.S4, V%d.S4", lookup: "VTBL V%d.B16, [V%d.B16], V%d.B16",
	}[o], b, a, dst)
}

func (m arm) shiftRight(dst, src vec, bits int) { m.emit("VUSHR $%d, V%d.S4, V%d.S4", bits, src, dst) }

func (m arm) shiftByte(r vec) { m.emit("VSHL $8, V%d.S4, V%[1]d.S4", r) }

func (m arm) toFloat(dst, src vec) {
	m.emit("WORD $%#x // SCVTF V%d.S4, V%d.S4", 0x4e21d800|int(src)<<5|int(dst), src, dst)
}
