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
func (t *table) readBinary(in *bufio.Reader) error {
	var key []byte
	for {
		if t.rows%1024 == 0 && t.ctx.Err() != nil {
			return t.ctx.Err()
		}
		field, err := in.ReadSlice(' ')
		switch {
		case errors.Is(err, io.EOF) && len(bytes.TrimSpace(field)) == 0:
			return nil
		case errors.Is(err, bufio.ErrBufferFull):
			return fmt.Errorf("row %d has no end to its key; the file is damaged, or its header gives the wrong dimension", t.rows+1)
		case err != nil:
			return t.binaryError(err)
		}
		key = append(key[:0], bytes.TrimPrefix(field[:len(field)-1], []byte{'\n'})...)
		if bytes.IndexByte(key, '\n') >= 0 {
			return fmt.Errorf("row %d does not start with a key; the file is damaged, or its header gives the wrong dimension", t.rows+1)
		}
		vector, err := t.grow(1, 4*t.dim+1)
		if err != nil {
			return err
		}
		if _, err := io.ReadFull(in, raw.Bytes(vector)); err != nil {
			return t.binaryError(err)
		}
		if !finite(vector) {
			return fmt.Errorf("row %d (%q) %w", t.rows+1, key, errNotFinite)
		}
		t.keep(key, vector)
	}
}

func (t *table) binaryError(err error) error {
	switch {
	case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("row %d: %w", t.rows+1, err)
	case t.rows < t.promised:
		return t.cutShort()
	}
	return fmt.Errorf("stray bytes follow row %d; the file is damaged, or its header gives the wrong dimension", t.rows)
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
