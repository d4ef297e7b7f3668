package corpus

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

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
	text     []byte // followed in its array by blockPadding spaces
	layout   Layout
	last     bool // of its source
	endsFile bool
}

// blockReader cuts one source into blocks.
type blockReader struct {
	text      io.Reader // nil until the source is opened
	close     func()
	layout    Layout
	tokenizer *tokenize.Tokenizer
	plain     bool // see source.File.Plain
	endsFile  bool // false if the file goes on in another source, as on a cluster
	next      place
	line      int64
	rest      []byte // read, but after the last cut
}

// read fills b with the next block, reusing its memory.
func (r *blockReader) read(b *block) error {
	text := b.text[:0]
	text = append(text, r.rest...)
	cut, ended := 0, false
	// Read more and more until the text has a place to cut.
	for size := max(blockSize, 2*len(text)); cut == 0 && !ended; size *= 2 {
		have := len(text)
		if have > maxToken {
			return fmt.Errorf("line %d: a token is longer than the limit of %s; is this text?", r.line, humanize.IBytes(maxToken))
		}
		text = slices.Grow(text, size+blockPadding-have)
		n, atEnd, err := fileio.Fill(r.text, text[have:size])
		if err != nil {
			return err
		}
		text = text[:have+n]
		ended = atEnd
		if ended {
			cut = len(text)
		} else {
			cut = r.cut(text)
		}
	}
	r.rest = append(r.rest[:0], text[cut:]...)
	text = pad(text[:cut])
	r.line += int64(bytes.Count(text, []byte{'\n'}))
	if r.layout == AutoLayout {
		r.layout = guessLayout(text)
	}
	*b = block{place: r.next, text: text, layout: r.layout, last: ended, endsFile: ended && r.endsFile}
	r.next.block++
	return nil
}

// pad puts blockPadding spaces after text, in its array.
func pad(text []byte) []byte {
	return append(text, strings.Repeat(" ", blockPadding)...)[:len(text)]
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
	sentenceEnds := count("다  ") + count("다.  ")
	lines := count("\n") - count("\n\n")
	doubleSpaces := count("  ")
	gaps := count(" ") - doubleSpaces
	if sentenceEnds >= max(2, lines) && 3*doubleSpaces < gaps {
		return DoubleSpace
	}
	return Prose
}
