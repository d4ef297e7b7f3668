package fileio

import (
	"context"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// draft is a hidden file beside its target, so that renaming it is atomic. Where
// the system allows it gets its name only then, so that a kill seldom leaves it behind.
type draft struct {
	file         *os.File
	name, target string
	named        bool
	old          fs.FileInfo // of the target; nil if it is new
}

func newDraft(out Output) (*draft, error) {
	target := followLinks(out.Path)
	old, err := replaceable(target)
	if err != nil {
		return nil, err
	}
	dir, _ := filepath.Split(target)
	d := &draft{file: createUnnamed(dir + "."), name: dir + ".wordloom-" + rand.Text()[:12] + ".tmp", target: target, old: old}
	if d.file == nil {
		d.named = true
		d.file, err = os.OpenFile(d.name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return nil, err
		}
	}
	like := old
	if like == nil {
		like, _ = replaceable(out.ModeOf) // without it the umask decides
	}
	if like != nil {
		copyOwner(d.file, like)
		_ = d.file.Chmod(like.Mode().Perm()) // some file systems have no modes
	}
	return d, nil
}

func (d *draft) fill(ctx context.Context, out Output) error {
	if err := writeBuffered(&pacedWriter{ctx: ctx, file: d.file}, out.Write); err != nil {
		return err
	}
	if out.Head != nil {
		if _, err := d.file.WriteAt(out.Head(), 0); err != nil {
			return err
		}
	}
	if err := d.file.Sync(); err != nil {
		return err
	}
	return ctx.Err()
}

func (d *draft) publish() error {
	if d.old != nil && hasHardLinks(d.old) {
		return d.overwrite()
	}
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

// overwrite copies the draft into the target, which a rename would part from its
// other names. The target grows first, so that a full disk leaves it as it was.
func (d *draft) overwrite() error {
	size, err := d.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	target, err := os.OpenFile(d.target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer target.Close()
	copyRange := func(from, to int64) error {
		_, err := io.Copy(io.NewOffsetWriter(target, from), io.NewSectionReader(d.file, from, to-from))
		return err
	}
	overlap := min(size, d.old.Size())
	if err := copyRange(overlap, size); err != nil {
		_ = target.Truncate(d.old.Size())
		return err
	}
	if err := copyRange(0, overlap); err != nil {
		return err
	}
	if err := target.Truncate(size); err != nil {
		return err
	}
	return target.Sync()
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
		total += n
		if err != nil {
			return total, Cause(err)
		}
		w.written += int64(n)
		if w.written-w.flushed >= piece {
			startWriteback(w.file, w.flushed, w.written-w.flushed)
			w.flushed = w.written
		}
	}
	return total, nil
}
