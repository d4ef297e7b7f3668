package format

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/raw"
)

// A .npy file is this magic, two bytes of version, the length of a header, the
// header as a Python dictionary, and the numbers.
const numpyMagic = "\x93NUMPY"

// NumPyHeader returns what stands before the float32 numbers of a matrix in a .npy
// file. It is version 1.0 of the format, whose data starts at a multiple of 64 bytes.
func NumPyHeader(rows, dim int) []byte {
	const start = numpyMagic + "\x01\x00"
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", rows, dim)
	header += strings.Repeat(" ", -(len(start)+2+len(header)+1)&63) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(start), uint16(len(header))), header...)
}

func writeNumPy(w io.Writer, d *embedding.Data) error {
	if _, err := w.Write(NumPyHeader(d.Vocab.Len(), d.Dim)); err != nil {
		return err
	}
	_, err := w.Write(raw.Bytes(d.Vectors))
	return err
}

// numpyType is a type of number that is read.
type numpyType struct {
	size   int
	decode func([]byte) float32
}

var numpyTypes = map[string]numpyType{
	"<f2": {2, func(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() }},
	"<f4": {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	"<f8": {8, func(b []byte) float32 { return float32(math.Float64frombits(binary.LittleEndian.Uint64(b))) }},
}

type numpyHeader struct {
	numpyType
	length, rows, dim int
	byColumn          bool
}

var errNumPyHeader = errors.New("the NumPy file's header is cut short or damaged; copy it again")

func parseNumPyHeader(head []byte) (h numpyHeader, err error) {
	if len(head) < 12 {
		return h, errNumPyHeader
	}
	start, length := 10, int64(binary.LittleEndian.Uint16(head[8:]))
	if version := head[len(numpyMagic)]; version > 1 {
		start, length = 12, int64(binary.LittleEndian.Uint32(head[8:]))
	}
	if length > int64(len(head)-start) {
		return h, errNumPyHeader
	}
	h.length = start + int(length)
	field := func(name, pattern string) []string {
		return regexp.MustCompile(`['"]` + name + `['"]\s*:\s*` + pattern).FindStringSubmatch(string(head[start:h.length]))
	}
	descr, order, shape := field("descr", `(\[|['"][^'"]*)`), field("fortran_order", `(True|False)`), field("shape", `\(([^)]*)\)`)
	if descr == nil || order == nil || shape == nil {
		return h, errNumPyHeader
	}
	h.byColumn = order[1] == "True"
	if h.numpyType = numpyTypes[descr[1][1:]]; h.size == 0 {
		return h, errors.New(`the NumPy array is not of little-endian floats; save a matrix of numbers with .astype("float32")`)
	}
	lengths := strings.FieldsFunc(shape[1], func(c rune) bool { return strings.ContainsRune(", L", c) }) // Python 2 wrote 300L
	if len(lengths) != 2 {
		return h, fmt.Errorf("the NumPy array has the shape (%.40s); save a matrix with a row for each word", shape[1])
	}
	var rowsErr, dimErr error
	h.rows, rowsErr = strconv.Atoi(lengths[0])
	h.dim, dimErr = strconv.Atoi(lengths[1])
	if rowsErr != nil || dimErr != nil {
		return h, errNumPyHeader
	}
	return h, checkDim(h.dim)
}

func (b *builder) readNumPy(in *input, at origin) error {
	h, err := parseNumPyHeader(in.head)
	if err != nil {
		return err
	}
	list, err := at.readWordList(NumPy, h.rows)
	if err != nil {
		return err
	}
	if err := list.check(h.rows); err != nil {
		return err
	}
	b.format, b.dim, b.promised = NumPy, h.dim, h.rows
	_, _ = in.Discard(h.length) // it is within the head

	// Stored by column, a row's numbers are spread over the whole file.
	var data []byte
	step := h.size
	if h.byColumn {
		step *= h.rows
		if data, err = io.ReadAll((&machine.Use{What: "turning the matrix", Remedy: "save it with numpy.ascontiguousarray"}).Reader(in)); err != nil {
			return err
		}
		if int64(len(data)) < int64(step)*int64(h.dim) {
			return b.cutShort()
		}
	}
	row, vector := make([]byte, h.size*h.dim), make([]float32, h.dim)
	for i, word := range list.words {
		if h.byColumn {
			row = data[i*h.size:]
		} else if _, err := io.ReadFull(in, row); err != nil {
			return b.binaryError(err)
		}
		for k := range vector {
			vector[k] = h.decode(row[k*step:])
		}
		if err := b.add(word, 0, vector); err != nil {
			return err
		}
	}
	_, err = io.Copy(io.Discard, in) // an archive's checksum comes last
	return err
}
