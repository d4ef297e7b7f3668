package source

import (
	"bufio"
	"io"
	"os"

	"github.com/wordloom/wordloom/text/tokenize"
)

// Cut cuts a [File.Plain] file into stretches of about size bytes. Each but the
// first starts where white space does, so no word or line end is cut.
func (e Entry) Cut(size int64) ([]Entry, error) {
	file, err := os.Open(e.Path)
	if err != nil {
		return nil, readError(e.Path, err)
	}
	defer file.Close()
	var stretches []Entry
	for from := int64(0); from < e.Size; {
		to, err := endOfWord(file, min(e.Size, from+size), e.Size)
		if err != nil {
			return nil, readError(e.Path, err)
		}
		stretches = append(stretches, Entry{Path: e.Path, Size: e.Size, From: from, To: to})
		from = to
	}
	return stretches, nil
}

// endOfWord returns the first offset after start at which white space follows a word, or else size.
func endOfWord(file io.ReaderAt, start, size int64) (int64, error) {
	in := bufio.NewReader(io.NewSectionReader(file, start, size-start))
	inWord := false
	for at := start; at < size; at++ {
		c, err := in.ReadByte()
		if err != nil {
			return 0, err
		}
		if inWord && tokenize.IsSpace(c) {
			return at, nil
		}
		inWord = !tokenize.IsSpace(c)
	}
	return size, nil
}
