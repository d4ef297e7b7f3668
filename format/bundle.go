package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/signature"
)

// bundle is the files of a folder or an archive.
type bundle struct {
	name      string // as the user gave it
	isArchive bool
	files     map[string]func() (io.ReadCloser, error)
}

func newBundle(name string, isArchive bool) *bundle {
	return &bundle{name, isArchive, map[string]func() (io.ReadCloser, error){}}
}

// add passes over the side files of Spark, macOS and the like, whose names start with . or _.
func (b *bundle) add(name string, open func() (io.ReadCloser, error)) {
	name = path.Clean("/" + name)
	if !strings.Contains(name, "/.") && !strings.Contains(name, "/_") {
		b.files[name[1:]] = open
	}
}

func (b *bundle) open(name string) (io.ReadCloser, error) {
	if open, ok := b.files[name]; ok {
		return open()
	}
	return nil, fs.ErrNotExist
}

// readFolder looks in a folder itself and in its "data", where Spark puts a model's vectors,
// and likewise in the staticFolder.
func readFolder(ctx context.Context, fsys fs.FS, dir, name string) (*File, error) {
	b := newBundle(name, false)
	for _, sub := range []string{".", "data", staticFolder} {
		entries, err := fs.ReadDir(fsys, path.Join(dir, sub))
		if err != nil && sub == "." {
			return nil, err
		}
		for _, entry := range entries {
			full := path.Join(dir, sub, entry.Name())
			if info, err := fs.Stat(fsys, full); err == nil && info.Mode().IsRegular() {
				b.add(path.Join(sub, entry.Name()), func() (io.ReadCloser, error) { return fsys.Open(full) })
			}
		}
	}
	return b.read(ctx, "")
}

// read reads the member that the user chose, or else the only file of vectors.
// The parts of a Parquet table count as one file.
func (b *bundle) read(ctx context.Context, member string) (*File, error) {
	names := slices.Sorted(maps.Keys(b.files))
	if member != "" {
		if b.files[member] == nil {
			return nil, fmt.Errorf("it holds no %s, but %s", member, someOf(names))
		}
		return b.readFile(ctx, member)
	}
	if dir, found := b.findStatic(names); found {
		return b.readStatic(dir)
	}
	if err := refuseBundle(names); err != nil {
		return nil, err
	}
	found, err := b.vectorFiles(ctx, names)
	switch {
	case err != nil:
		return nil, err
	case areParquetParts(found):
		return b.readParts(ctx, found)
	case len(found) == 1:
		return b.readFile(ctx, found[0])
	case len(found) > 1:
		return nil, fmt.Errorf("it holds several vector files: %s; choose one, as in %s", someOf(found), path.Join(b.name, found[0]))
	case len(names) == 1: // its reader can say more than a signature
		return b.readFile(ctx, names[0])
	case len(names) == 0:
		return nil, errors.New("it holds no files")
	}
	return nil, fmt.Errorf("none of its files looks like vectors: %s; if one is, name it, as in %s", someOf(names), path.Join(b.name, names[0]))
}

func someOf(names []string) string { return display.Abridge(names, 8) }

func (b *bundle) vectorFiles(ctx context.Context, names []string) (found []string, err error) {
	for _, name := range names {
		head, err := b.head(name)
		if err != nil {
			return nil, named(name, err)
		}
		if signature.IsVectors(head) || isParquet(head) {
			found = append(found, name)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return found, nil
}

func (b *bundle) head(name string) ([]byte, error) {
	r, err := b.open(name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	plain, _, err := fileio.Decompress(r)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(plain, signature.HeadSize))
}

func (b *bundle) readFile(ctx context.Context, name string) (*File, error) {
	r, err := b.open(name)
	if err != nil {
		return nil, named(name, err)
	}
	defer r.Close()
	f, err := read(ctx, r, origin{name: name, open: b.open, inArchive: b.isArchive})
	return f, named(name, err)
}

// areParquetParts reports whether files are named as the parts of one table.
func areParquetParts(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return path.Dir(name) != path.Dir(names[0]) || !strings.HasPrefix(path.Base(name), "part") || path.Ext(name) != ".parquet"
	})
}

func (b *bundle) readParts(ctx context.Context, names []string) (*File, error) {
	all := newBuilder(ctx, 0)
	readPart := func(name string) error {
		r, err := b.open(name)
		if err != nil {
			return err
		}
		defer r.Close()
		in, err := newInput(r)
		if err != nil {
			return err
		}
		return all.readParquet(in)
	}
	for _, name := range names {
		if err := readPart(name); err != nil {
			return nil, named(name, err)
		}
	}
	return all.finish()
}
