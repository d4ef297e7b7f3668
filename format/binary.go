package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/wordloom/wordloom/internal/raw"
)

// readBinary reads rows of a key, a space and float32s. word2vec.c ends each
// with a line feed, and gensim does not.
func (b *builder) readBinary(in *bufio.Reader) error {
	var key []byte
	for {
		if b.rows%1024 == 0 && b.ctx.Err() != nil {
			return b.ctx.Err()
		}
		field, err := in.ReadSlice(' ')
		switch {
		case errors.Is(err, io.EOF) && len(bytes.TrimSpace(field)) == 0:
			return nil
		case errors.Is(err, bufio.ErrBufferFull):
			return fmt.Errorf("row %d has no end to its key; the file is damaged, or its header gives the wrong dimension", b.rows+1)
		case err != nil:
			return b.binaryError(err)
		}
		key = append(key[:0], bytes.TrimPrefix(field[:len(field)-1], []byte{'\n'})...)
		if bytes.IndexByte(key, '\n') >= 0 {
			return fmt.Errorf("row %d does not start with a key; the file is damaged, or its header gives the wrong dimension", b.rows+1)
		}
		vector, err := b.grow(1, 4*b.dim+1)
		if err != nil {
			return err
		}
		if _, err := io.ReadFull(in, raw.Bytes(vector)); err != nil {
			return b.binaryError(err)
		}
		if !finite(vector) {
			return fmt.Errorf("row %d (%q) %w", b.rows+1, key, errNotFinite)
		}
		b.keep(key, 0, vector)
	}
}

func (b *builder) binaryError(err error) error {
	switch {
	case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("row %d: %w", b.rows+1, err)
	case b.rows < b.promised:
		return b.cutShort()
	}
	return fmt.Errorf("stray bytes follow row %d; the file is damaged, or its header gives the wrong dimension", b.rows)
}

var errNotFinite = errors.New("holds a NaN or an infinity; remove the row, or train the vectors again")

// finite adds one to each exponent, which carries into the sign only from all ones.
func finite(vector []float32) bool {
	var carries uint32
	for _, x := range raw.Values[uint32](raw.Bytes(vector)) {
		carries |= x&0x7f800000 + 0x00800000
	}
	return carries>>31 == 0
}
