package source

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	vectorized "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wordloom/wordloom/internal/fileio"
)

// Bytes is the encoding that takes any byte as it is.
const Bytes = "bytes"

const byteOrderMark = "\xef\xbb\xbf"

// encodingAliases are Python's and Windows' names for what the WHATWG calls otherwise.
var encodingAliases = map[string]string{
	"cp949": "euc-kr", "ms949": "euc-kr", "uhc": "euc-kr", "euckr": "euc-kr", "cp932": "shift-jis", "cp936": "gbk", "cp950": "big5",
	"latin-1": "latin1", "utf16": "utf-16", "utf-16-le": "utf-16le", "utf-16-be": "utf-16be", "mac-roman": "macintosh", "macroman": "macintosh",
}

// findEncoding returns nil for UTF-8 and for Bytes.
func findEncoding(name string) (encoding.Encoding, error) {
	label := strings.ReplaceAll(strings.ToLower(name), "_", "-")
	label = cmp.Or(encodingAliases[label], label)
	switch label {
	case "", "utf-8", "utf8", "utf-8-sig", Bytes:
		return nil, nil
	}
	for _, spelling := range []string{label, name} {
		if e, err := htmlindex.Get(spelling); err == nil && e != encoding.Replacement {
			return e, nil
		}
	}
	return nil, fmt.Errorf("there is no encoding %q; give a name such as utf-8, cp949, utf-16le, shift_jis, gbk, windows-1252 or bytes", name)
}

// checker passes on sound text, and names the line of the first byte that is not.
type checker struct {
	opts      Options
	decoder   transform.Transformer
	converted bool
	hasMark   bool // of UTF-8
	binary    bool // the file starts as no text does, so a NUL in it is no stray byte
	hasNUL    bool // at its start
	line      int64
	sawLF     bool
	replaced  atomic.Int64

	// What tells damage from another encoding, under Options.ReplaceInvalid.
	invalidInRuns, soundBytes, continuationBytes int64
	afterASCII                                   bool
}

func newChecker(opts Options, head []byte) (*checker, error) {
	e, err := findEncoding(opts.Encoding)
	if err != nil {
		return nil, err
	}
	c := &checker{opts: opts, decoder: transform.Nop, line: 1, hasMark: bytes.HasPrefix(head, []byte(byteOrderMark))}
	if e != nil && !c.hasMark {
		c.decoder = e.NewDecoder()
		c.converted = true
	}
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		c.opts.Encoding = "UTF-16"
		c.converted = true
	}
	isUTF32 := bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00"))
	c.hasNUL = bytes.IndexByte(head, 0) >= 0 && (!c.isUTF16() || isUTF32)
	c.binary = c.hasNUL && looksBinary(head)
	return c, nil
}

func (c *checker) isUTF16() bool {
	return c.converted && strings.HasPrefix(strings.ToLower(c.opts.Encoding), "utf")
}

// looksBinary reports whether over 4% of the bytes are control
// characters. A run of NULs, which a crash leaves in a log, counts as one byte.
func looksBinary(head []byte) bool {
	controls, size := 0, 0
	for i, c := range head {
		if c == 0 && i > 0 && head[i-1] == 0 {
			continue
		}
		size++
		if c < '\t' || c > '\r' && c < ' ' {
			controls++
		}
	}
	return controls == size || controls > 2+size/25
}

// wrap returns r in UTF-8, without a byte-order mark.
func (c *checker) wrap(r io.Reader) io.Reader {
	if c.converted {
		return transform.NewReader(transform.NewReader(r, strictDecoder{unicode.BOMOverride(c.decoder), c.isUTF16()}), c)
	}
	sound := bufio.NewReader(&soundReader{checker: c, r: r})
	if c.hasMark {
		_, _ = sound.Discard(len(byteOrderMark)) // it has been read already
	}
	return sound
}

// soundReader checks text in the caller's buffer, which must hold a character. That
// spares copying it, until a byte is unsound and the checker has to transform the rest.
type soundReader struct {
	*checker
	r           io.Reader
	rest        []byte // read, but not passed on
	transformed io.Reader
}

func (s *soundReader) Read(p []byte) (int, error) {
	if s.transformed != nil {
		return s.transformed.Read(p)
	}
	carried := copy(p, s.rest)
	n, err := s.r.Read(p[carried:])
	text := p[:carried+n]
	sound := s.passSound(text)
	s.rest = append(s.rest[:0], text[sound:]...)
	if len(s.rest) > 0 && (errors.Is(err, io.EOF) || err == nil && utf8.FullRune(s.rest)) {
		s.transformed = transform.NewReader(io.MultiReader(bytes.NewReader(s.rest), s.r), s.checker)
		err = nil
	}
	return sound, err
}

// strictDecoder makes a decoder give an invalid byte, not U+FFFD, for invalid input.
type strictDecoder struct {
	transform.Transformer
	utf16 bool // which can spell U+FFFD itself
}

func (s strictDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = s.Transformer.Transform(dst, src, atEOF)
	faults := bytes.Count(dst[:written], []byte("\ufffd"))
	// One that the source itself spells, in either byte order, is no fault.
	for i := 0; faults > 0 && s.utf16 && i+1 < read; i += 2 {
		if unit := string(src[i : i+2]); unit == "\xfd\xff" || unit == "\xff\xfd" {
			faults--
		}
	}
	if faults > 0 {
		written = copy(dst, bytes.ReplaceAll(dst[:written], []byte("\ufffd"), []byte{0xff}))
	}
	return written, read, err
}

func (c *checker) Reset() {}

// Transform implements [transform.Transformer].
func (c *checker) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		n := min(len(src)-read, len(dst)-written)
		sound := src[read : read+c.passSound(src[read:read+n])]
		written += copy(dst[written:], sound)
		read += len(sound)
		switch rest := src[read:]; {
		case len(rest) == 0:
		case len(dst)-written < utf8.UTFMax:
			return written, read, transform.ErrShortDst
		case !atEOF && !utf8.FullRune(rest):
			return written, read, transform.ErrShortSrc
		case c.binary || !c.opts.ReplaceInvalid:
			return written, read, c.invalid(rest[0])
		case rest[0] == 0:
			written += copy(dst[written:], " ")
			read += len(rest) - len(bytes.TrimLeft(rest, "\x00"))
			c.replaced.Add(1)
		default:
			written += copy(dst[written:], "\ufffd")
			read++
			if !c.afterASCII || len(rest) > 1 && rest[1] >= utf8.RuneSelf {
				c.invalidInRuns++
			}
			c.afterASCII = false
			c.replaced.Add(1)
		}
	}
	if atEOF && c.isAnotherEncoding() {
		return written, read, errors.New("whole words are invalid, so `replace_invalid` would lose the text; name its `encoding`, such as cp949")
	}
	return written, read, nil
}

// isAnotherEncoding reports whether words are invalid rather than odd letters. The
// invalid bytes that touch others beyond ASCII then outweigh the sound ones, and
// are half of the file, or over 2% of it and more than a character that was cut.
func (c *checker) isAnotherEncoding() bool {
	lost := c.invalidInRuns
	return lost > c.continuationBytes && (lost >= c.soundBytes || lost >= utf8.UTFMax && 50*lost > c.soundBytes)
}

// passSound counts the sound text that text starts with, and returns its length.
func (c *checker) passSound(text []byte) int {
	sound := text[:c.soundPrefix(text)]
	c.countLines(sound)
	if len(sound) > 0 {
		c.afterASCII = sound[len(sound)-1] < utf8.RuneSelf
	}
	if c.opts.ReplaceInvalid {
		c.soundBytes += int64(len(sound))
		c.continuationBytes += int64(len(sound) - utf8.RuneCount(sound))
	}
	return len(sound)
}

// soundPrefix returns how many bytes of text are whole, valid characters.
func (c *checker) soundPrefix(text []byte) int {
	if i := bytes.IndexByte(text, 0); i >= 0 {
		text = text[:i]
	}
	if c.opts.Encoding == Bytes {
		return len(text)
	}
	// Usually all is sound but for a last character that is cut, so what comes before that is checked at once.
	n := max(0, len(text)-utf8.UTFMax)
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	if !vectorized.Valid(text[:n]) {
		n = 0
	}
	for n < len(text) {
		r, size := utf8.DecodeRune(text[n:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		n += size
	}
	return n
}

// countLines counts LFs, or CRs in a file that has none.
func (c *checker) countLines(text []byte) {
	n := bytes.Count(text, []byte{'\n'})
	if n > 0 && !c.sawLF {
		c.sawLF = true
		c.line = 1
	}
	if !c.sawLF {
		n = bytes.Count(text, []byte{'\r'})
	}
	c.line += int64(n)
}

// invalid returns the error for a byte that is not text.
func (c *checker) invalid(b byte) error {
	const remedy = "name the file's encoding with `encoding` (such as cp949, shift_jis, gbk or windows-1252), or for a few damaged bytes give `replace_invalid`"
	switch {
	case c.binary, c.hasNUL && b != 0:
		return notText(fmt.Errorf("line %d: %w; for UTF-16 without a mark, give `encoding=utf-16le`", c.line, fileio.ErrBinary))
	case b == 0:
		err := fmt.Errorf("line %d: this is a binary file, or text with a NUL byte; if it is text give `replace_invalid`, or for UTF-16 without a mark `encoding=utf-16le`", c.line)
		return refusal{err, "skipped for a NUL byte (`replace_invalid` reads such text)"}
	case c.converted:
		return fmt.Errorf("line %d has bytes that are not valid %s; %s; among files in that encoding, one in UTF-8 needs a byte-order mark", c.line, c.opts.Encoding, remedy)
	default:
		return fmt.Errorf("line %d: byte %#02x is not valid UTF-8; %s", c.line, b, remedy)
	}
}

// decode returns a short text that is UTF-8 as it is, and otherwise decodes it
// from the named encoding.
func decode(text, name string) (string, error) {
	if utf8.ValidString(text) || name == Bytes {
		return text, nil
	}
	if e, _ := findEncoding(name); e != nil {
		if decoded, err := e.NewDecoder().String(text); err == nil && !strings.Contains(decoded, "\ufffd") {
			return decoded, nil
		}
	}
	return "", errors.New("is not UTF-8; save the file as UTF-8")
}
