package fileio

import (
	"context"
	"io"
	"os"
)

// Open opens a file for reading. If it is a pipe or a device, cancelling ctx
// ends a wait for it.
func Open(ctx context.Context, path string) (io.ReadCloser, error) {
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() || info.IsDir() {
		return os.Open(path)
	}
	return Pipe(ctx, func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}), nil
}

// Interruptible returns a reader of r whose wait for input ends with ctx.
func Interruptible(ctx context.Context, r io.Reader) io.ReadCloser {
	return Pipe(ctx, func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	})
}

// Pipe runs write in a goroutine and returns a reader of its output, which
// fails once ctx is cancelled.
func Pipe(ctx context.Context, write func(io.Writer) error) io.ReadCloser {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		w.CloseWithError(write(w))
	}()
	return r
}

// Head returns up to n of the first bytes of a regular file, if it can be read.
func Head(path string, n int64) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, n))
	return head
}
