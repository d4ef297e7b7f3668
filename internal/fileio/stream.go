package fileio

import (
	"context"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

// IsStream reports whether an output is written to as it is, not replaced: "-" for
// standard output, a descriptor such as /dev/stdout or /dev/fd/3, a named pipe or a
// device such as /dev/null.
func IsStream(path string) bool {
	if _, ok := descriptor(followLinks(path)); ok {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0
}

// IsStdout reports whether an output is standard output.
func IsStdout(path string) bool {
	number, ok := descriptor(followLinks(path))
	return ok && number == 1
}

// descriptor returns the number of the open file that path names.
func descriptor(path string) (int, bool) {
	switch path {
	case "-", "/dev/stdout":
		return 1, true
	case "/dev/stderr":
		return 2, true
	}
	for _, folder := range []string{"/dev/fd/", "/proc/self/fd/"} {
		if name, ok := strings.CutPrefix(path, folder); ok {
			number, err := strconv.Atoi(name)
			return number, err == nil
		}
	}
	return 0, false
}

// writeStream copies in a goroutine, so that cancelling ctx ends a wait for the reader.
func writeStream(ctx context.Context, out Output) error {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { r.CloseWithError(ctx.Err()) })
	defer stop()
	copied := make(chan error, 1)
	go func() {
		err := copyToStream(out.Path, r)
		r.CloseWithError(err)
		copied <- err
	}()
	err := writeBuffered(w, out.Write)
	w.CloseWithError(err)
	if err != nil {
		return err
	}
	select {
	case err := <-copied:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// copyToStream uses a descriptor as it was opened, at its place or appending.
// Opening it again by name would start at the beginning of a file.
func copyToStream(path string, r io.Reader) (err error) {
	var stream *os.File
	switch number, isDescriptor := descriptor(followLinks(path)); {
	case number == 1:
		_, err = io.Copy(os.Stdout, r)
		return err
	case isDescriptor:
		stream, err = duplicate(number)
	default:
		stream, err = os.OpenFile(path, os.O_WRONLY, 0)
	}
	if err != nil {
		return err
	}
	defer stream.Close()
	_, err = io.Copy(stream, r)
	return err
}
