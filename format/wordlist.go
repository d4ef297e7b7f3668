package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
)

// wordList is the file that names the rows of a matrix.
type wordList struct {
	name  string
	words [][]byte
}

// wordListPath returns where f keeps the words of the vectors at path.
func (f Format) wordListPath(path string) string {
	if f == Projector {
		return trimExtension(path, ".tsv") + ".metadata.tsv"
	}
	return trimExtension(path, "."+string(f)) + ".words.txt"
}

func trimExtension(path string, extensions ...string) string {
	if ext := filepath.Ext(path); slices.Contains(extensions, strings.ToLower(ext)) {
		return strings.TrimSuffix(path, ext)
	}
	return path
}

// openWordList opens the words of a file of format f, which may be compressed as it is.
func (at origin) openWordList(f Format) (r io.ReadCloser, name string, err error) {
	if at.open == nil {
		return nil, "a second file", fs.ErrNotExist
	}
	plain := trimExtension(at.name, ".gz", ".bz2", ".xz", ".zst")
	names := []string{f.wordListPath(plain), f.wordListPath(plain) + at.name[len(plain):]}
	if f == Projector { // the names that TensorBoard and gensim give
		for _, ending := range []string{"vectors.tsv", "tensors.tsv", "tensor.tsv"} {
			if stem, ok := strings.CutSuffix(plain, ending); ok {
				names = append(names, stem+"metadata.tsv")
			}
		}
	}
	for _, name := range slices.Compact(names) {
		if r, err = at.open(name); !errors.Is(err, fs.ErrNotExist) {
			return r, name, err
		}
	}
	return nil, names[0], err
}

func (at origin) hasWordList(f Format) bool {
	r, _, err := at.openWordList(f)
	return err == nil && r.Close() == nil
}

// readWordList reads a word a line. The Projector's list may be a table with a
// header, whose first column is taken. Blank lines count only if there are no more
// lines than rows.
func (at origin) readWordList(f Format, rows int) (wordList, error) {
	r, name, err := at.openWordList(f)
	if errors.Is(err, fs.ErrNotExist) {
		return wordList{}, fmt.Errorf("this is a matrix of numbers without words; list them, one a line, in %s", name)
	}
	if err != nil {
		return wordList{}, named(name, err)
	}
	defer r.Close()
	plain, _, err := fileio.Decompress(r)
	if err != nil {
		return wordList{}, named(name, err)
	}
	text, err := io.ReadAll((&machine.Use{What: "the list of words", Remedy: "give a shorter one"}).Reader(fileio.Text(plain)))
	if err != nil {
		return wordList{}, named(name, err)
	}
	end := lineEnd(text)
	list := wordList{name: name}
	for line := range bytes.SplitSeq(bytes.TrimRight(text, "\r\n"), []byte{end}) {
		list.words = append(list.words, bytes.TrimSuffix(line, []byte{'\r'}))
	}
	if len(list.words) > rows {
		list.words = slices.DeleteFunc(list.words, func(line []byte) bool { return len(trimRight(line)) == 0 })
	}
	if f == Projector && len(list.words) > 0 && bytes.Contains(list.words[0], []byte{'\t'}) {
		list.words = list.words[1:]
		for i, row := range list.words {
			list.words[i], _, _ = bytes.Cut(row, []byte{'\t'})
		}
	}
	return list, nil
}

// check makes sure that there is a word for each row.
func (l wordList) check(rows int) error {
	if rows != len(l.words) {
		return fmt.Errorf("the matrix has %d rows, but %s has %d lines of words; it needs one for each row, and no heading", rows, l.name, len(l.words))
	}
	return nil
}

func writeWordList(w io.Writer, d *embedding.Data) error {
	return parallel.Write(w, d.Vocab.Len(), 1<<14, func(out []byte, id int) []byte {
		return append(append(out, d.Vocab.Bytes(id)...), '\n')
	})
}
