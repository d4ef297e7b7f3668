// Package fileio is how wordloom touches files: it decompresses what it reads,
// replaces what it writes atomically, and leaves no temporary file behind.
package fileio

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Output is one file to write.
type Output struct {
	Path  string
	Write func(io.Writer) error
	// Head, if set, returns what replaces the first bytes once all are written, such as a header that counts them.
	Head func() []byte
	// ModeOf names a file whose permissions Path takes if it is new.
	ModeOf string
}

// WriteFile replaces the file that path leads to with what write produces, and
// keeps its mode. Whatever goes wrong, a kill included, the file holds either its
// old content or all of the new. A stream is written to instead; see [IsStream].
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	return WriteFiles(ctx, Output{Path: path, Write: write})
}

// WriteFiles is [WriteFile] for files that belong together: none is replaced
// until all are written.
func WriteFiles(ctx context.Context, outputs ...Output) error {
	if len(outputs) == 1 && IsStream(outputs[0].Path) {
		return writeError(outputs[0].Path, writeStream(ctx, outputs[0].inOrder()))
	}
	drafts := make([]*draft, len(outputs))
	for i, out := range outputs {
		d, err := newDraft(out)
		if err != nil {
			return writeError(out.Path, err)
		}
		defer d.discard()
		if err := d.fill(ctx, out); err != nil {
			return writeError(out.Path, err)
		}
		drafts[i] = d
	}
	for i, d := range drafts {
		if err := d.publish(); err != nil {
			return writeError(outputs[i].Path, err)
		}
	}
	return nil
}

// inOrder returns an output that a stream can take. If it has a Head, the rest waits in a temporary file.
func (out Output) inOrder() Output {
	if out.Head == nil {
		return out
	}
	return Output{Path: out.Path, Write: func(w io.Writer) error {
		scratch, err := NewScratch()
		if err != nil {
			return err
		}
		defer scratch.Close()
		if err := writeBuffered(io.NewOffsetWriter(scratch, 0), out.Write); err != nil {
			return err
		}
		if _, err := scratch.WriteAt(out.Head(), 0); err != nil {
			return err
		}
		_, err = io.Copy(w, scratch.file)
		return err
	}}
}

// CheckWritable reports now whether [WriteFile] could write path later.
func CheckWritable(path string) error {
	if IsStream(path) {
		return nil // opening a named pipe would wait for its reader, and closing it would end it
	}
	d, err := newDraft(Output{Path: path})
	if err != nil {
		return writeError(path, err)
	}
	d.discard()
	return nil
}

// Remove removes the file that path leads to, if [WriteFile] could replace it. A
// symbolic link stays, so that the next file goes to the same place.
func Remove(path string) error {
	target := followLinks(path)
	if _, err := replaceable(target); err != nil {
		return err
	}
	return os.Remove(target)
}

// followLinks returns where a chain of symbolic links ends, even if nothing is
// there. It stops at the name of a descriptor, which on Linux is a link too.
func followLinks(path string) string {
	const mostLinks = 255 // of a loop, which the system then reports
	for range mostLinks {
		next, err := os.Readlink(path)
		if _, isDescriptor := descriptor(path); isDescriptor || err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			dir, _ := filepath.Split(path) // not cleaned: ".." leads elsewhere after a linked folder
			next = dir + next
		}
		path = next
	}
	return path
}

// replaceable returns the file at path, or nil if there is none, unless it must be left alone.
func replaceable(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder; give a file name")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file; give a file name")
	case info.Mode()&0o200 == 0 || !mayWrite(path): // root may write anything, so the mode counts too
		return nil, errors.New("it is read-only; make it writable, or choose another name")
	}
	return info, nil
}

func writeBuffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 1<<18)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func writeError(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: %w; create the folder %s first", path, Cause(err), filepath.Dir(followLinks(path)))
	}
	return fmt.Errorf("cannot write %s: %w", path, Cause(err))
}

// Cause strips the operation and path from an error of package os, for
// messages that name the file themselves.
func Cause(err error) error {
	if e, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one has more to say
		return e.Err
	}
	return err
}
