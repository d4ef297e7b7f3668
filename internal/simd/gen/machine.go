package main

import (
	"fmt"
	"strings"
)

type (
	reg string // a general register
	vec int    // a vector register
)

// addr is base + index + disp bytes. At most one of index and disp is set.
type addr struct {
	base, index reg
	disp        int
}

func at(base reg, disp int) addr { return addr{base: base, disp: disp} }

func (a addr) String() string {
	if a.index != "" {
		return fmt.Sprintf("(%s)(%s)", a.base, a.index)
	}
	return fmt.Sprintf("%d(%s)", a.disp, a.base)
}

// shape is what a kernel must know to size its blocks.
type shape struct {
	name  string
	bytes int // in a vector register
	vecs  int // vector registers that a kernel may use
}

// op is an element-wise operation on floats.
type op int

const (
	add op = iota
	sub
	mul
	div
	minimum
	maximum
	mulAdd // dst += a·b
)

// wholeOp is an element-wise operation on whole numbers.
type wholeOp int

const (
	and    wholeOp = iota
	plus           // of 32 bits
	lookup         // each byte of b, which is below 16, picks a byte from the same 128 bits of a
)

// machine is one instruction set, writing the body of one function.
type machine interface {
	shape() shape
	label() string
	place(label string)
	ret()

	reg() reg
	arg(dst reg, name string)
	field(dst, matrix reg, name string)
	set(dst reg, value int)
	move(dst, src reg)
	advance(dst reg, by int)
	addReg(dst, src reg)
	// row sets dst to base + the matrix's stride × the uint32 at number.
	row(dst, base, matrix reg, number addr)
	jump(label string)
	// jumpIfLess and jumpIfAtLeast compare a with b as signed numbers.
	jumpIfLess(a, b reg, label string)
	jumpIfAtLeast(a, b reg, label string)
	// jumpIfInRow jumps while offset is below the byte length of a row.
	jumpIfInRow(offset, matrix reg, label string)
	// prefetch fetches a cache line, and to write it takes it from other cores.
	prefetch(a addr, write bool)

	zero(dst vec)
	copy(dst, src vec)
	load(dst vec, a addr)
	// loadHalves and loadBytes load a register's worth of float16 or int8 numbers, as floats.
	loadHalves(dst vec, a addr)
	loadBytes(dst vec, a addr)
	store(a addr, src vec)
	broadcast(dst vec, a addr)
	broadcastArg(dst vec, name string)
	broadcastQuad(dst vec, a addr)
	apply(o op, dst, a, b vec)
	whole(o wholeOp, dst, a, b vec)
	// shiftRight, shiftByte and toFloat take their source as 32-bit whole numbers.
	shiftRight(dst, src vec, bits int)
	shiftByte(r vec)
	toFloat(dst, src vec)
	// fold is one level of a tree that sums registers across their lanes. It
	// adds neighbouring groups of `group` floats (1, or 4 for 128 bits) and
	// leaves a's sums followed by b's in a. Sums of single floats stay within
	// their 128 bits.
	fold(group int, a, b, scratch vec)
}

// function is the text of one assembly function.
type function struct {
	out     *strings.Builder
	offsets map[string]int
	labels  int
	regs    int
}

// newFunction starts a function and lays out its arguments as Go's ABI0 does.
func newFunction(out *strings.Builder, name, params string, locals int) *function {
	f := &function{out: out, offsets: map[string]int{}}
	size := 0
	for param := range strings.SplitSeq(params, ", ") {
		arg, kind, _ := strings.Cut(param, " ")
		if kind == "float32" {
			f.offsets[arg] = size
			size += 4
			continue
		}
		size = (size + 7) &^ 7
		if strings.HasPrefix(kind, "[]") {
			f.offsets[arg+"_base"], f.offsets[arg+"_len"] = size, size+8
			size += 24
		} else {
			f.offsets[arg] = size
			size += 8
		}
	}
	fmt.Fprintf(out, "\n// func %s(%s)\nTEXT ·%[1]s(SB), NOSPLIT, $%[3]d-%[4]d\n", name, params, locals, size)
	return f
}

func (f *function) emit(format string, args ...any) {
	fmt.Fprintf(f.out, "\t"+format+"\n", args...)
}

func (f *function) label() string {
	f.labels++
	return fmt.Sprint("l", f.labels)
}

func (f *function) place(label string) { fmt.Fprintf(f.out, "%s:\n", label) }

func (f *function) jump(label string) { f.emit("JMP %s", label) }

// frame is the operand that names an argument.
func (f *function) frame(name string) string {
	offset, ok := f.offsets[name]
	if !ok {
		panic("no argument " + name)
	}
	return fmt.Sprintf("%s+%d(FP)", name, offset)
}

// take hands out the next of a machine's general registers.
func (f *function) take(names string) reg {
	f.regs++
	return reg(strings.Fields(names)[f.regs-1])
}
