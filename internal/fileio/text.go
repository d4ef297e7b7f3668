package fileio

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wordloom/wordloom/internal/machine"
)

// Text drops a byte-order mark from r, and turns UTF-16 that has one into UTF-8.
func Text(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// ErrBinary is returned for a file that should be text and is not.
var ErrBinary = errors.New("this is a binary file, not text (it holds a NUL byte); give text, plain or compressed with gzip, bzip2, xz or zstd")

// ReadLines reads a list or a small table, plain or compressed, whose lines end
// in LF, CRLF or CR. Its errors name the file.
func ReadLines(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, Cause(err))
	}
	defer file.Close()
	text, err := readText(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, Cause(err))
	}
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"), nil
}

// readText reads piece by piece, so that it refuses a large binary file at once.
func readText(file io.Reader) (string, error) {
	plain, _, err := Decompress(file)
	if err != nil {
		return "", err
	}
	memory := machine.Use{What: "the list", Remedy: "give a shorter one"}
	r := memory.Reader(Text(plain))
	var text strings.Builder
	piece := make([]byte, 1<<16)
	for {
		n, ended, err := Fill(r, piece)
		if slices.Contains(piece[:n], 0) {
			return "", ErrBinary
		}
		text.Write(piece[:n])
		if ended || err != nil {
			return text.String(), err
		}
	}
}
