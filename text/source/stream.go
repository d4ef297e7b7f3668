package source

import (
	"bytes"
	"context"
	"io"
	"sync/atomic"
)

// peek returns r's first bytes, whether they are all of it, and a reader of all.
func peek(r io.Reader, size int) (all io.Reader, head []byte, whole bool, err error) {
	head, err = io.ReadAll(io.LimitReader(r, int64(size)))
	if len(head) < size {
		return bytes.NewReader(head), head, true, err
	}
	return io.MultiReader(bytes.NewReader(head), r), head, false, err
}

// counting adds up the bytes that are read, for progress.
type counting struct {
	r    io.Reader
	read *atomic.Int64
}

func (c counting) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.read.Add(int64(n))
	return n, err
}

type countingAt struct {
	r    io.ReaderAt
	read *atomic.Int64
}

func (c countingAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.r.ReadAt(p, offset)
	c.read.Add(int64(n))
	return n, err
}

// cancellable stops a long read of a regular file.
type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
