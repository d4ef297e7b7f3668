package format

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wordloom/wordloom/classify/fasttext"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/signature"
	"github.com/wordloom/wordloom/internal/tensors"
)

// File is a model with what was learned from reading it.
type File struct {
	*embedding.Model
	Format Format
	// Notes say what was irregular about the file, once for each kind.
	Notes []string
	// Classifier is nil unless the file is a supervised model of fastText's.
	Classifier *fasttext.Model
}

// Open reads the vectors at path: a file, a folder, an archive, or a file within
// an archive, as in "glove.6B.zip/glove.6B.100d.txt". A plain .wl file is mapped,
// not read.
func Open(ctx context.Context, path string) (*File, error) {
	at := origin{name: path, open: func(name string) (io.ReadCloser, error) { return fileio.Open(ctx, name) }}
	if info, err := os.Stat(path); err != nil {
		at.name, at.member = splitArchivePath(path)
	} else if info.IsDir() {
		f, err := readFolder(ctx, os.DirFS(path), ".", path)
		return f, named(path, err)
	}
	r, err := at.open(at.name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
	}
	defer r.Close()
	if at.member == "" && canMap(r) {
		m, err := embedding.Open(path)
		if err != nil {
			return nil, err
		}
		return &File{Model: m, Format: Wordloom}, nil
	}
	f, err := read(ctx, r, at)
	return f, named(at.name, err)
}

// splitArchivePath cuts a path after a file that it goes through as if through a
// folder. If there is none, it returns the path whole.
func splitArchivePath(path string) (archive, member string) {
	for above := path; above != filepath.Dir(above); {
		above = filepath.Dir(above)
		if info, err := os.Stat(above); err == nil && info.Mode().IsRegular() {
			member, _ := filepath.Rel(above, path) // the one lies within the other
			return above, filepath.ToSlash(member)
		}
	}
	return path, ""
}

// canMap reports whether r is a plain .wl file on disk.
func canMap(r io.Reader) bool {
	file, ok := r.(*os.File)
	if !ok {
		return false
	}
	head := make([]byte, 4096)
	n, _ := file.ReadAt(head, 0) // a shorter file has a shorter head
	return tensors.Sniff(head[:n]) && refuse(head[:n]) == nil
}

// OpenFS is [Open] for a file or folder of a file system, such as an embed.FS.
func OpenFS(ctx context.Context, fsys fs.FS, name string) (*File, error) {
	if info, err := fs.Stat(fsys, name); err == nil && info.IsDir() {
		f, err := readFolder(ctx, fsys, name, name)
		return f, named(name, err)
	}
	r, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	f, err := read(ctx, r, origin{name: name, open: func(name string) (io.ReadCloser, error) { return fsys.Open(name) }})
	return f, named(name, err)
}

// Read reads a vector file into memory. The formats that keep their words in a
// second file need [Open] or [OpenFS].
func Read(ctx context.Context, r io.Reader) (*File, error) { return read(ctx, r, origin{}) }

// named puts a file's name before its error, if there is one.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, fileio.Cause(err))
}

// origin says where a file is from. It is zero for a bare stream.
type origin struct {
	name string
	// open opens the files beside it, whose names are spelled as its own is.
	open func(name string) (io.ReadCloser, error)
	// member is the file to read, if this one is an archive and the user has chosen.
	member    string
	inArchive bool
}

func read(ctx context.Context, r io.Reader, at origin) (*File, error) {
	in, err := newInput(r)
	if err != nil {
		return nil, err
	}
	if err := refuse(in.head); err != nil {
		return nil, err
	}
	switch {
	case signature.IsZip(in.head), signature.IsTar(in.head):
		return readArchive(ctx, in, at)
	case at.member != "":
		return nil, fmt.Errorf("this is neither a folder nor an archive, so it does not hold %s", at.member)
	case tensors.Sniff(in.head):
		m, err := embedding.Read(in)
		if err != nil {
			return nil, err
		}
		return &File{Model: m, Format: Wordloom}, nil
	}
	b := newBuilder(ctx, in.size)
	if err := b.read(in, at); err != nil {
		return nil, err
	}
	return b.finish()
}

// read hands a peer's file to the reader of its format.
func (b *builder) read(in *input, at origin) error {
	switch signature.Magic(in.head) {
	case signature.FastText:
		return b.readFastText(in.Reader)
	case signature.NumPy:
		return b.readNumPy(in, at)
	case signature.MatrixMarket:
		return b.readMatrixMarket(in, at)
	}
	if isParquet(in.head) {
		return b.readParquet(in)
	}
	if jsonStart().Match(in.head) {
		return b.readJSON(in)
	}
	if t, ok := detectTable(in.head, at.hasWordList(Projector)); ok {
		return b.readTable(in, t, at)
	}
	var err error
	if b.layout, err = detect(in.head); err != nil {
		return explainTitle(in.head, err)
	}
	_, _ = in.Discard(b.start) // it is within the head
	if b.format == Binary {
		return b.readBinary(in.Reader)
	}
	return b.readText(in)
}
