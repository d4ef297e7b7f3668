package spark

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/wordloom/wordloom/cluster"
)

// wire is a connection to Java. Numbers are big-endian, and bytes follow their length.
// Once a read or a write has failed, err is set and the others do nothing.
type wire struct {
	in  *bufio.Reader
	out *bufio.Writer
	err error
}

func newWire(in io.Reader, out io.Writer) *wire {
	return &wire{in: bufio.NewReader(in), out: bufio.NewWriterSize(out, 1<<16)}
}

func (w *wire) readInt() int {
	var n int32
	if w.err == nil {
		w.err = binary.Read(w.in, binary.BigEndian, &n)
	}
	return int(n)
}

func (w *wire) read(length int) []byte {
	if w.err == nil && length < 0 {
		w.err = fmt.Errorf("a message has the length %d", length)
	}
	if w.err != nil {
		return nil
	}
	content := cluster.Aligned(length)
	_, w.err = io.ReadFull(w.in, content)
	return content
}

func (w *wire) readBytes() []byte { return w.read(w.readInt()) }

func (w *wire) writeInt(n int) {
	if w.err == nil {
		w.err = binary.Write(w.out, binary.BigEndian, int32(n))
	}
}

// writeBytes joins the pieces.
func (w *wire) writeBytes(pieces ...[]byte) {
	length := 0
	for _, piece := range pieces {
		length += len(piece)
	}
	if length > math.MaxInt32-16 {
		w.err = fmt.Errorf("a record of %d bytes is more than Spark can hold; raise `partitions`", length)
	}
	w.writeInt(length)
	for _, piece := range pieces {
		if w.err == nil {
			_, w.err = w.out.Write(piece)
		}
	}
}

func (w *wire) flush() {
	if w.err == nil {
		w.err = w.out.Flush()
	}
}

func longs[T ~int | ~int64](numbers ...T) (encoded []byte) {
	for _, n := range numbers {
		encoded = binary.BigEndian.AppendUint64(encoded, uint64(n))
	}
	return encoded
}
