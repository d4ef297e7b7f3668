package corpus

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/tokenize"
)

const (
	blockSize = 1 << 18
	// blockPadding lets the encoder load a whole key at the last chunk.
	blockPadding = 32
)

// block is a stretch of one source's text that can be tokenized on its own.
type block struct {
	place
	text []byte
	line int64 // of its first byte, from 1
	last bool
}

// blockReader cuts one source into blocks.
type blockReader struct {
	r         io.Reader
	closer    io.Closer
	tokenizer *tokenize.Tokenizer
	next      place
	line      int64
	rest      []byte // read, but after the last cut
}

// read fills b with the next block, reusing its memory.
func (r *blockReader) read(b *block) error {
	*b = block{place: r.next, line: r.line, text: append(b.text[:0], r.rest...)}
	cut := 0
	for size := max(blockSize, 2*len(b.text)); cut == 0 && !b.last; size *= 2 {
		have := len(b.text)
		if have > MaxToken {
			return lineError(r.line, fmt.Errorf("a token is longer than the limit of %s; is this text?", humanize.IBytes(MaxToken)))
		}
		b.text = slices.Grow(b.text, size+blockPadding-have)
		n, ended, err := fileio.Fill(r.r, b.text[have:size])
		if b.text, b.last = b.text[:have+n], ended; err != nil {
			return err
		}
		if i := bytes.IndexByte(b.text[have:], 0); i >= 0 {
			return lineError(b.lineAt(have+i), fileio.ErrBinary)
		}
		if cut = len(b.text); !ended {
			cut = r.cut(b.text)
		}
	}
	r.rest = append(r.rest[:0], b.text[cut:]...)
	b.text = b.text[:cut]
	padding := b.text[cut : cut+blockPadding]
	for i := range padding {
		padding[i] = ' '
	}
	r.line = b.lineAt(cut)
	r.next.block++
	return nil
}

// cut returns where a block of text can end, or 0. That is before its last
// white space, so that a CRLF or a blank line is seen whole.
func (r *blockReader) cut(text []byte) int {
	chunk := len(text)
	for chunk > 0 && !tokenize.IsSpace(text[chunk-1]) {
		chunk--
	}
	space := chunk
	for space > 0 && tokenize.IsSpace(text[space-1]) {
		space--
	}
	if space > 0 {
		return space
	}
	if within := r.tokenizer.Cut(raw.String(text[chunk:])); within > 0 {
		return chunk + within
	}
	if chunk == len(text) && text[chunk-1] == '\r' {
		return chunk - 1
	}
	return chunk
}

// lineAt returns the line of text[i].
func (b *block) lineAt(i int) int64 {
	before := b.text[:i]
	lines := bytes.Count(before, []byte{'\n'})
	if lines == 0 {
		lines = bytes.Count(before, []byte{'\r'})
	}
	return b.line + int64(lines)
}

// checkUTF8 names the first byte that is not UTF-8.
func (b *block) checkUTF8() error {
	if utf8.Valid(b.text) {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(b.text[i:])
		if r == utf8.RuneError && size == 1 {
			return lineError(b.lineAt(i), fmt.Errorf(
				"byte %#02x is not UTF-8; save the file as UTF-8, or keep its bytes with --tokenizer space", b.text[i]))
		}
		i += size
	}
}

func lineError(line int64, err error) error { return fmt.Errorf("line %d: %w", line, err) }
