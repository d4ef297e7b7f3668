package source

import (
	"bufio"
	"io"
	"os"

	"github.com/wordloom/wordloom/text/tokenize"
)

// Cut cuts a [File.Plain] file into stretches of about size bytes. Each but the
// first starts where white space does, so no word or line end is cut.
func (e Entry) Cut(size int64) (stretches []Entry, err error) {
	file, err := os.Open(e.Path)
	if err != nil {
		return nil, readError(e.Path, err)
	}
	defer file.Close()
	for e.Found = false; e.To < e.Size; stretches = append(stretches, e) {
		e.From, e.To = e.To, min(e.Size, e.To+size)
		in := bufio.NewReader(io.NewSectionReader(file, e.To, e.Size))
		for inWord := false; e.To < e.Size; e.To++ {
			c, err := in.ReadByte()
			if err != nil {
				return nil, readError(e.Path, err)
			}
			if inWord && tokenize.IsSpace(c) {
				break
			}
			inWord = !tokenize.IsSpace(c)
		}
	}
	return stretches, nil
}
