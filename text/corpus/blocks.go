package corpus

import (
	"bytes"
	"fmt"
	"io"
	"slices"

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
	text   []byte
	layout Layout
	last   bool
	goesOn bool // in another stretch of the file
}

// blockReader cuts one source into blocks.
type blockReader struct {
	r             io.Reader
	close         func()
	layout        Layout
	tokenizer     *tokenize.Tokenizer
	plain, goesOn bool
	next          place
	line          int64
	rest          []byte // read, but after the last cut
}

// read fills b with the next block, reusing its memory.
func (r *blockReader) read(b *block) error {
	*b = block{place: r.next, layout: r.layout, goesOn: r.goesOn, text: append(b.text[:0], r.rest...)}
	cut := 0
	for size := max(blockSize, 2*len(b.text)); cut == 0 && !b.last; size *= 2 {
		have := len(b.text)
		if have > MaxToken {
			return fmt.Errorf("line %d: a token is longer than the limit of %s; is this text?", r.line, humanize.IBytes(MaxToken))
		}
		b.text = slices.Grow(b.text, size+blockPadding-have)
		n, ended, err := fileio.Fill(r.r, b.text[have:size])
		if b.text, b.last = b.text[:have+n], ended; err != nil {
			return err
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
	r.line += int64(bytes.Count(b.text, []byte{'\n'}))
	if r.layout == AutoLayout {
		r.layout = guessLayout(b.text)
		b.layout = r.layout
	}
	r.next.block++
	return nil
}

// cut returns where a block of text can end, or 0. That is before its last
// white space, so that a CRLF or a blank line is seen whole.
func (r *blockReader) cut(text []byte) int {
	if at := r.tokenizer.Cut(raw.String(text)); at > 0 {
		return at
	}
	chunk := len(text) // only white space comes before it
	for chunk > 0 && !tokenize.IsSpace(text[chunk-1]) {
		chunk--
	}
	if chunk == len(text) && text[chunk-1] == '\r' {
		return chunk - 1
	}
	return chunk
}

// guessLayout knows the double-space layout by sentences that end in 다 and two
// spaces: there are more of them than lines, while most spaces are single.
func guessLayout(text []byte) Layout {
	count := func(s string) int { return bytes.Count(text, []byte(s)) }
	if ends := count("다  ") + count("다.  "); ends >= 2 && ends >= count("\n")-count("\n\n") && 3*count("  ") < count(" ")-count("  ") {
		return DoubleSpace
	}
	return Prose
}
