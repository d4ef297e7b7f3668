// Package fileio is how wordloom touches files: it decompresses what it reads,
// replaces what it writes atomically, and leaves no temporary file behind.
package fileio

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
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
}

// WriteFile replaces path with what write produces. Whatever goes wrong, a
// kill included, path holds either its old content or all of the new.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	return WriteFiles(ctx, Output{path, write})
}

// WriteFiles is [WriteFile] for files that belong together: none is replaced
// until all are written.
func WriteFiles(ctx context.Context, outputs ...Output) error {
	drafts := make([]*draft, len(outputs))
	for i, out := range outputs {
		d, err := newDraft(out.Path)
		if err == nil {
			defer d.discard()
			err = d.fill(ctx, out.Write)
		}
		if err != nil {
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

// CheckWritable reports now whether [WriteFile] could write path later.
func CheckWritable(path string) error {
	d, err := newDraft(path)
	if err != nil {
		return writeError(path, err)
	}
	d.discard()
	return nil
}

func writeError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: %w; create the folder %s first", path, Cause(err), filepath.Dir(path))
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

// draft is a hidden file beside its target, so that renaming it is atomic. Where
// the system allows it gets its name only then, so that a kill seldom leaves it behind.
type draft struct {
	file         *os.File
	name, target string
	named        bool
}

func newDraft(path string) (*draft, error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	old, err := os.Stat(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err == nil && old.IsDir():
		return nil, errors.New("it is a folder; give a file name")
	case err == nil && !old.Mode().IsRegular():
		return nil, errors.New("it is not a regular file; give a file name")
	}
	d := &draft{file: createUnnamed(filepath.Dir(path)), name: filepath.Join(filepath.Dir(path), ".wordloom-"+rand.Text()[:12]+".tmp"), target: path}
	if d.named = d.file == nil; d.named {
		if d.file, err = os.OpenFile(d.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
			return nil, err
		}
	}
	if old != nil {
		_ = d.file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	return d, nil
}

func (d *draft) fill(ctx context.Context, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(&pacedWriter{ctx: ctx, file: d.file}, 1<<18)
	if err := write(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return cmp.Or(d.file.Sync(), ctx.Err())
}

func (d *draft) publish() error {
	if !d.named {
		if err := giveName(d.file, d.name); err != nil {
			return err
		}
	}
	if err := d.file.Close(); err != nil {
		return err
	}
	return os.Rename(d.name, d.target)
}

// discard removes the draft unless it has been renamed.
func (d *draft) discard() {
	_ = d.file.Close()
	_ = os.Remove(d.name)
}

// pacedWriter writes a few megabytes at a time. After each it looks for
// cancellation and sets the disk to work, so that the final sync is short.
type pacedWriter struct {
	ctx              context.Context
	file             *os.File
	written, flushed int64
}

func (w *pacedWriter) Write(p []byte) (int, error) {
	const piece = 4 << 20
	total := 0
	for total < len(p) {
		if err := w.ctx.Err(); err != nil {
			return total, err
		}
		n, err := w.file.Write(p[total:min(len(p), total+piece)])
		if total += n; err != nil {
			return total, Cause(err)
		}
		if w.written += int64(n); w.written-w.flushed >= piece {
			startWriteback(w.file, w.flushed, w.written-w.flushed)
			w.flushed = w.written
		}
	}
	return total, nil
}
