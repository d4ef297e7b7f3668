package format

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wordloom/wordloom/internal/signature"
)

// readArchive reads the vectors in a zip or tar archive. No name in it becomes a path on disk.
func readArchive(ctx context.Context, in *input, at origin) (f *File, err error) {
	if at.inArchive {
		return nil, errors.New("this is an archive within an archive; unpack the outer one")
	}
	list := listTar
	if signature.IsZip(in.head) {
		list = listZip
	}
	err = in.randomAccess(ctx, func(content *io.SectionReader) (err error) {
		b := newBundle(at.name, true)
		if err := list(b, content); err != nil {
			return fmt.Errorf("the archive is cut short or damaged (%s); copy or download it again", err.Error())
		}
		f, err = b.read(ctx, at.member)
		return err
	})
	return f, err
}

func listZip(b *bundle, content *io.SectionReader) error {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	for _, file := range archive.File {
		if file.Mode().IsRegular() {
			b.add(file.Name, func() (io.ReadCloser, error) { return openZipped(file) })
		}
	}
	return nil
}

func openZipped(file *zip.File) (io.ReadCloser, error) {
	const encrypted = 1 // a flag
	r, err := file.Open()
	if file.Flags&encrypted != 0 || errors.Is(err, zip.ErrAlgorithm) {
		return nil, errors.New("it has a password or an unusual compression; unzip it first")
	}
	return zipped{r}, err
}

// zipped tells a damaged file from one that has ended.
type zipped struct{ io.ReadCloser }

func (z zipped) Read(p []byte) (int, error) {
	n, err := z.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the archive is damaged (%s); copy or download it again", err.Error())
	}
	return n, err
}

func listTar(b *bundle, content *io.SectionReader) error {
	archive := tar.NewReader(content)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if header.Typeflag == tar.TypeReg {
			start, _ := content.Seek(0, io.SeekCurrent) // staying put cannot fail
			b.add(header.Name, func() (io.ReadCloser, error) {
				return io.NopCloser(io.NewSectionReader(content, start, header.Size)), nil
			})
		}
	}
}
