package fileio

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"runtime"
	"slices"
	"sync/atomic"
)

// A bzip2 file is one or more streams: a header, independent blocks, and a
// trailer. Each block and trailer starts, at any bit, with a mark and a checksum.
const (
	blockMark    = 0x314159265359
	trailerMark  = 0x177245385090
	markBits     = 48
	checksumBits = 32
	bzip2Header  = "BZh9"
	// longestBlock is in bytes: 900,000 symbols of at most 20 bits, and their tables.
	longestBlock = 3 << 20
)

// bzip2Reader cuts a file at its marks, and has the standard library decode the
// blocks on all cores. Each goroutine ends with its block, so there is nothing to
// close. (cosnicolaou/pbzip2 does the same, but builds 10 MB of tables at the start
// of every program that links it.)
type bzip2Reader struct {
	scanner  *bufio.Scanner
	firstBit int        // of the next section, in its first byte
	searched int        // bytes of the next section that hold no further mark
	queue    []*section // cut, and not yet read
	text     []byte     // decoded, and not yet read
	checksum uint32     // of the current stream's blocks so far
	ended    bool       // the last section was the file's last trailer
	err      error
}

// section is the bits [from, to) of data, from one mark up to the next.
type section struct {
	data     []byte
	from, to int
	decoded  chan struct{} // closed once text and err are set
	text     []byte
	err      error
}

// decoding counts the blocks at work in all files, which share the cores.
var decoding atomic.Int64

func newBzip2Reader(in *bufio.Reader) io.Reader {
	_, _ = in.Discard(len(bzip2Header)) // it was just peeked
	z := &bzip2Reader{scanner: bufio.NewScanner(in)}
	z.scanner.Buffer(nil, longestBlock)
	z.scanner.Split(z.split)
	return z
}

func (z *bzip2Reader) Read(p []byte) (int, error) {
	for len(z.text) == 0 {
		if z.err != nil {
			return 0, z.err
		}
		z.text, z.err = z.nextText()
	}
	n := copy(p, z.text)
	z.text = z.text[n:]
	return n, nil
}

// nextText returns the next block's text, or nothing for a trailer.
func (z *bzip2Reader) nextText() ([]byte, error) {
	s := z.nextSection()
	switch {
	case s == nil && z.scanner.Err() != nil:
		return nil, z.scanner.Err()
	case s == nil && z.ended:
		return nil, io.EOF
	case s == nil:
		return nil, io.ErrUnexpectedEOF
	case s.bits(0, markBits) == trailerMark:
		return nil, z.endStream(s)
	}
	// One place in 2⁴⁷ holds a mark by chance, which cuts its block in two.
	if s.err != nil {
		rest := z.nextSection()
		if rest == nil {
			return nil, cmp.Or(z.scanner.Err(), io.ErrUnexpectedEOF)
		}
		shared := s.to / 8
		s = &section{data: slices.Concat(s.data[:shared], rest.data), from: s.from, to: 8*shared + rest.to}
		s.decode()
	}
	if s.err != nil {
		return nil, s.err
	}
	z.checksum = bits.RotateLeft32(z.checksum, 1) ^ uint32(s.bits(markBits, checksumBits))
	z.ended = false
	return s.text, nil
}

// endStream checks a trailer, which the file's end or another header must follow.
func (z *bzip2Reader) endStream(trailer *section) error {
	end := (trailer.from + markBits + checksumBits + 7) / 8
	if end > len(trailer.data) {
		return io.ErrUnexpectedEOF
	}
	if uint32(trailer.bits(markBits, checksumBits)) != z.checksum {
		return errors.New("a stream has the wrong checksum")
	}
	after := trailer.data[end:]
	z.checksum = 0
	z.ended = len(after) == 0
	if !z.ended && (len(after) != len(bzip2Header) || !bytes.HasPrefix(after, []byte("BZh"))) {
		return errors.New("stray bytes follow a stream")
	}
	return nil
}

// nextSection waits for the next section, and is nil if there is none. It looks
// one section further ahead each time, so that reading a file's head costs little.
func (z *bzip2Reader) nextSection() *section {
	most := 2 * runtime.GOMAXPROCS(0)
	for range 2 { // one in place of the section taken, and one more
		hasRoom := len(z.queue) <= most && decoding.Load() < int64(most)
		if len(z.queue) == 0 || hasRoom {
			z.scanner.Scan() // which calls split
		}
	}
	if len(z.queue) == 0 {
		return nil
	}
	s := z.queue[0]
	z.queue = slices.Delete(z.queue, 0, 1)
	<-s.decoded
	return s
}

// split is a [bufio.SplitFunc] that queues a section and starts to decode it.
func (z *bzip2Reader) split(data []byte, atEOF bool) (int, []byte, error) {
	end := findMark(data, max(z.searched, markBits/8))
	if end < 0 && (!atEOF || len(data) == 0) {
		z.searched = len(data) - 8
		return 0, nil, nil
	}
	if end < 0 {
		end = 8 * len(data)
	}
	s := &section{data: bytes.Clone(data[:(end+7)/8]), from: z.firstBit, to: end, decoded: make(chan struct{})}
	z.queue = append(z.queue, s)
	z.firstBit = end % 8
	z.searched = 0
	decoding.Add(1)
	go func() {
		s.decode()
		decoding.Add(-1)
		close(s.decoded)
	}()
	return end / 8, s.data, nil
}

// secondOfMark tells the values that the byte after a mark's first can have.
var secondOfMark = func() (table [256]bool) {
	for shift := range 8 {
		table[byte(uint64(blockMark)>>(32+shift))] = true
		table[byte(uint64(trailerMark)>>(32+shift))] = true
	}
	return table
}()

// findMark returns the bit of the first mark from byte start on, or -1.
func findMark(data []byte, start int) int {
	for i := start; i+8 <= len(data); i++ {
		if !secondOfMark[data[i+1]] {
			continue
		}
		window := binary.BigEndian.Uint64(data[i:])
		for shift := range 8 {
			if mark := window << shift >> (64 - markBits); mark == blockMark || mark == trailerMark {
				return 8*i + shift
			}
		}
	}
	return -1
}

// bits returns n ≤ 56 bits from the section's bit at, with zeros beyond its data.
func (s *section) bits(at, n int) uint64 {
	at += s.from
	var window [8]byte
	copy(window[:], s.data[min(at/8, len(s.data)):])
	return binary.BigEndian.Uint64(window[:]) << (at % 8) >> (64 - n)
}

// decode makes a block into a stream of its own, whose checksum is the block's.
func (s *section) decode() {
	if s.bits(0, markBits) != blockMark {
		return
	}
	stream := bitWriter{bytes: append(make([]byte, 0, len(s.data)+16), bzip2Header...)}
	for at, size := 0, s.to-s.from; at < size; at += 56 {
		n := min(56, size-at)
		stream.write(s.bits(at, n), n)
	}
	stream.write(trailerMark, markBits)
	stream.write(s.bits(markBits, checksumBits), checksumBits)
	stream.write(0, 7) // fills the last byte
	s.text, s.err = io.ReadAll(bzip2.NewReader(bytes.NewReader(stream.bytes)))
}

// bitWriter packs bits into bytes, highest first.
type bitWriter struct {
	bytes   []byte
	pending uint64
	count   int // of pending bits
}

func (w *bitWriter) write(value uint64, n int) {
	w.pending = w.pending<<n | value
	for w.count += n; w.count >= 8; w.count -= 8 {
		w.bytes = append(w.bytes, byte(w.pending>>(w.count-8)))
	}
}
