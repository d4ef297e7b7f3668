package format

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/fileio"
)

// headSize is how much is looked at to tell formats apart: more than the
// longest row of text.
const headSize = 32 * embedding.MaxDim

// input is the content of a file, decompressed.
type input struct {
	*bufio.Reader
	// head is the first headSize bytes, and is valid until the first read.
	head []byte
	// size is 0 and file is nil unless the content is a plain file's.
	size int64
	file io.ReaderAt
}

func newInput(r io.Reader) (*input, error) {
	plain, compressed, err := fileio.Decompress(r)
	if err != nil {
		return nil, err
	}
	in := &input{Reader: bufio.NewReaderSize(fileio.Text(plain), headSize)}
	if file, ok := r.(fs.File); ok && !compressed {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			in.size = info.Size()
			in.file, _ = r.(io.ReaderAt)
		}
	}
	if in.head, err = in.Peek(headSize); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return in, nil
}

// randomAccess lends use the content to read in any order, from a temporary
// copy unless it is a plain file.
func (in *input) randomAccess(ctx context.Context, use func(*io.SectionReader) error) error {
	if in.file != nil {
		return use(io.NewSectionReader(in.file, 0, in.size))
	}
	scratch, err := fileio.NewScratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	content := fileio.Interruptible(ctx, in.Reader)
	defer content.Close()
	size, err := io.Copy(io.NewOffsetWriter(scratch, 0), content)
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(scratch, 0, size))
}
