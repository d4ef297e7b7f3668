// Package signature tells vector files by how they start.
package signature

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strconv"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/tensors"
)

// HeadSize is how much of a file, decompressed, tells its kind.
const HeadSize = 64 << 10

// FastTextMagic starts the fastText models written since 2017.
const FastTextMagic = 793712314

// Kind is a kind of vector file.
type Kind int

// The kinds.
const (
	// Unknown is anything that is not surely a vector file.
	Unknown Kind = iota
	// Wordloom is a .wl file or a checkpoint.
	Wordloom
	FastText
	NumPy
	MatrixMarket
	// Word2Vec is word2vec's text or binary file.
	Word2Vec
	// Keyed is lines of a key and its numbers, as GloVe writes.
	Keyed
	// Numbers is lines of numbers without keys, as the Embedding Projector reads.
	Numbers
	// Columns is a table whose header numbers the dimensions, as in id,v1,v2.
	Columns
)

// IsVectors reports whether a file that starts with head holds vectors. It is
// false where the file could as well be text, lines of item ids or an event log.
func IsVectors(head []byte) bool { return Of(head) != Unknown }

// Of returns the kind of the file whose first [HeadSize] bytes, or more, are head.
func Of(head []byte) Kind {
	if kind := Magic(head); kind != Unknown {
		return kind
	}
	text, _ := io.ReadAll(fileio.Text(bytes.NewReader(head))) // memory cannot fail
	lines := firstLines(text, len(head) >= HeadSize)
	if len(lines) == 0 || !endsInDigit(lines[0]) { // which rules out nearly all text at little cost
		return Unknown
	}
	first, body, _ := bytes.Cut(text, []byte{'\n'})
	if _, dim, ok := Header(first); ok && isBinaryRows(body, dim) {
		return Word2Vec
	}
	return kindOfLines(lines)
}

// Magic is [Of] for the kinds that start with fixed bytes.
func Magic(head []byte) Kind {
	switch {
	case tensors.Sniff(head) && bytes.Contains(head[:min(len(head), 512)], []byte(`"wordloom`)):
		return Wordloom
	case isFastText(head):
		return FastText
	case bytes.HasPrefix(head, []byte("\x93NUMPY")):
		return NumPy
	case bytes.HasPrefix(head, []byte("%%MatrixMarket")):
		return MatrixMarket
	}
	return Unknown
}

// IsZip reports whether a file that starts with head is a zip archive.
func IsZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06")) // the second is empty
}

// IsTar reports whether a file that starts with head is a tar archive, of POSIX or of GNU.
func IsTar(head []byte) bool {
	magic := head[min(len(head), 257):]
	return bytes.HasPrefix(magic, []byte("ustar\x0000")) || bytes.HasPrefix(magic, []byte("ustar  \x00"))
}

// isFastText knows newer files by their magic number, and older ones by their
// first arguments, which are all small.
func isFastText(head []byte) bool {
	if len(head) < 56 {
		return false
	}
	argument := func(i int) uint32 { return binary.LittleEndian.Uint32(head[4*i:]) }
	dim, window, loss, model := argument(0), argument(1), argument(6), argument(7)
	return dim == FastTextMagic || 1 <= dim && dim <= 1<<16 && window < 1<<16 && 1 <= loss && loss <= 4 && 1 <= model && model <= 3
}

// Header parses the first line of a word2vec file. Only ASCII blanks separate its
// fields, since any other space, such as U+0085, can be a key.
func Header(line []byte) (rows, dim int, ok bool) {
	fields := bytes.FieldsFunc(line, isBlank)
	if len(fields) != 2 {
		return 0, 0, false
	}
	rows, rowsErr := strconv.Atoi(string(fields[0]))
	dim, dimErr := strconv.Atoi(string(fields[1]))
	return rows, dim, rowsErr == nil && dimErr == nil && rows >= 0
}

func isBlank(c rune) bool { return c == ' ' || c == '\t' || c == '\r' }

// IsText tells the rows after a word2vec header from binary ones: the bytes after
// the first key are ASCII, and there are no control characters.
func IsText(body []byte, dim int) bool {
	body = body[:min(len(body), 4096+4*dim)]
	_, values, _ := bytes.Cut(body, []byte{' '})
	values, _, _ = bytes.Cut(values[:min(len(values), 4*dim)], []byte{'\n'})
	isControl := func(c byte) bool { return c < ' ' && c != '\n' && !isBlank(rune(c)) }
	return !slices.ContainsFunc(values, func(c byte) bool { return c > '~' }) && !slices.ContainsFunc(body, isControl)
}

// isBinaryRows reports whether body starts with rows of a key, a space and dim float32s.
func isBinaryRows(body []byte, dim int) bool {
	if dim < 1 || dim > 1<<24 || IsText(body, dim) {
		return false
	}
	for range sampleLines {
		key, rest, found := bytes.Cut(bytes.TrimPrefix(body, []byte{'\n'}), []byte{' '})
		if bytes.Contains(key, []byte{'\n'}) {
			return false
		}
		if !found || len(rest) < 4*dim {
			break
		}
		components := make([]float32, dim)
		_, _ = binary.Decode(rest, binary.LittleEndian, components) // there are enough bytes
		if slices.ContainsFunc(components, func(x float32) bool { return !isComponent(float64(x)) }) {
			return false
		}
		body = rest[4*dim:]
	}
	return true
}
