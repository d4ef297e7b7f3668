package source

import (
	"bufio"
	"io"

	"github.com/wordloom/wordloom/text/tokenize"
)

// Cut cuts a [File.Plain] file into stretches of about size bytes. Each but the first starts
// where white space does, so no word or line end is cut; with wholeLines, no line either.
func (e Entry) Cut(size int64, wholeLines bool) ([]Entry, error) {
	file, err := e.openFile()
	if err != nil {
		return nil, readError(e.Path, err)
	}
	defer file.Close()
	var stretches []Entry
	for from := int64(0); from < e.Size; {
		to, err := endOfWord(file, min(e.Size, from+size), e.Size, wholeLines)
		if err != nil {
			return nil, readError(e.Path, err)
		}
		stretches = append(stretches, Entry{Path: e.Path, Size: e.Size, From: from, To: to, Stored: e.Stored})
		from = to
	}
	return stretches, nil
}

// endOfWord returns the first offset after start at which white space follows a word, or else size.
// With endsLine, that white space must hold a line end.
func endOfWord(file io.ReaderAt, start, size int64, endsLine bool) (int64, error) {
	in := bufio.NewReader(io.NewSectionReader(file, start, size-start))
	end := int64(0) // of the last word
	for at := start; at < size; at++ {
		c, err := in.ReadByte()
		switch {
		case err != nil:
			return 0, err
		case !tokenize.IsSpace(c):
			end = at + 1
		case end > 0 && (!endsLine || c == '\n' || c == '\r'):
			return end, nil
		}
	}
	return size, nil
}
