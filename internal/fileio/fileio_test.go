package fileio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

func unpack(archive []byte) (string, error) {
	r, _, err := Decompress(bytes.NewReader(archive))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(r)
	return string(text), err
}

// Each archive is two streams end to end: of the lines 1 to 500, and 501 to 1000.
func TestArchivesAreReadWholeOrRefused(t *testing.T) {
	var want strings.Builder
	for i := range 1000 {
		fmt.Fprintln(&want, i+1)
	}
	for _, ext := range []string{"gz", "bz2", "xz", "zst"} {
		archive := testenv.Must(os.ReadFile("testdata/numbers." + ext))(t)
		if got, err := unpack(archive); got != want.String() || err != nil {
			t.Errorf("%s: got %d bytes, %v", ext, len(got), err)
		}
		accepted := 0
		for cut := 10; cut < len(archive); cut++ {
			if _, err := unpack(archive[:cut]); err == nil {
				accepted++
			}
		}
		if accepted != 1 { // the cut between the streams leaves a whole archive
			t.Errorf("%s: %d cuts were accepted", ext, accepted)
		}
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	dir := t.TempDir()
	path := testenv.WriteFile(t, dir, "model", "old")
	ctx, cancel := context.WithCancel(t.Context())
	write := func(after func() error) func(io.Writer) error {
		return func(w io.Writer) error {
			_, err := w.Write(make([]byte, 1<<20))
			return errors.Join(err, after())
		}
	}
	full, fine := write(func() error { return errors.New("disk full") }), write(func() error { return nil })
	for _, err := range []error{
		WriteFile(ctx, path, full),
		WriteFiles(ctx, Output{Path: path, Write: fine}, Output{Path: path + ".words", Write: full}),
		WriteFile(ctx, path, write(func() error { cancel(); return nil })),
		CheckWritable(filepath.Join(dir, "missing", "model")),
		CheckWritable(dir),
	} {
		files, _ := os.ReadDir(dir)
		if text, _ := os.ReadFile(path); err == nil || len(files) != 1 || string(text) != "old" {
			t.Errorf("error %v, files %v, %d bytes", err, files, len(text))
		}
	}
}
