package format

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/tensors"
)

// File is a model with what was learned from reading it.
type File struct {
	*embedding.Model
	Format Format
	// Notes say what was irregular about the file, once for each kind.
	Notes []string
}

// Open reads the vector file at path. A plain .wl file is mapped, not read.
func Open(ctx context.Context, path string) (*File, error) {
	f, err := fileio.Open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
	}
	defer f.Close()
	if file, ok := f.(*os.File); ok {
		head := make([]byte, 16)
		if n, _ := file.ReadAt(head, 0); tensors.Sniff(head[:n]) {
			m, err := embedding.Open(path)
			if err != nil {
				return nil, err
			}
			return &File{Model: m, Format: Wordloom}, nil
		}
	}
	return readNamed(ctx, f, path)
}

// OpenFS reads a vector file from a file system, such as an embed.FS.
func OpenFS(ctx context.Context, fsys fs.FS, name string) (*File, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readNamed(ctx, f, name)
}

func readNamed(ctx context.Context, r io.Reader, name string) (*File, error) {
	f, err := Read(ctx, r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, fileio.Cause(err))
	}
	return f, nil
}

// headSize is how much is looked at to tell formats apart: more than the
// longest row of text.
const headSize = 32 * embedding.MaxDim

// Read reads a vector file into memory.
func Read(ctx context.Context, r io.Reader) (*File, error) {
	t := &table{ctx: ctx}
	plain, compressed, err := fileio.Decompress(r)
	if err != nil {
		return nil, err
	}
	if file, ok := r.(fs.File); ok && !compressed {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			t.fileSize = info.Size()
		}
	}
	in := bufio.NewReaderSize(fileio.Text(plain), headSize)
	head, err := in.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if tensors.Sniff(head) {
		m, err := embedding.Read(in)
		if err != nil {
			return nil, err
		}
		return &File{Model: m, Format: Wordloom}, nil
	}
	if err := t.read(in, head); err != nil {
		return nil, err
	}
	return t.finish()
}

func (t *table) read(in *bufio.Reader, head []byte) (err error) {
	if err := refuse(head); err != nil {
		return err
	}
	if isFastText(head) {
		return t.readFastText(in)
	}
	if t.layout, err = detect(head, len(head) < headSize); err != nil {
		return err
	}
	if _, _ = in.Discard(t.start); t.format == Binary { // they were just peeked
		return t.readBinary(in)
	}
	return t.readText(in)
}

// refuse names the files that people mistake for vector files.
func refuse(head []byte) error {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case len(head) > 2 && head[0] == 0x80 && head[1] >= 2 && head[1] <= 5, starts("ccopy_reg\n"), starts("(dp0\n"):
		return errors.New("this is a Python pickle, as gensim's save() writes, and only Python can open it; export it there with " +
			`gensim.utils.SaveLoad.load(path).wv.save_word2vec_format("vectors.bin", binary=True), without .wv for KeyedVectors`)
	case starts("PK\x03\x04"):
		return errors.New("this is a zip archive; unzip it and give the vector file inside")
	case starts("\x93NUMPY"), starts("PAR1"):
		return errors.New("wordloom writes NumPy and Parquet files but does not read vectors from them; give a .wl, word2vec or GloVe file")
	case starts("version https://git-lfs"):
		return errors.New("this is a Git LFS pointer, not the file itself; run git lfs pull")
	}
	return nil
}
