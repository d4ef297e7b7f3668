package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"

	"github.com/wordloom/wordloom/internal/fileio"
)

// corpus is a plain text file that is made from shared data when first needed.
type corpus struct {
	name, source string
	copies       int
	words        int // if set, only the lines that hold so many
	lineWords    int // if set, the words are set in lines of this many
	// invent, if set, writes made-up text instead, which has no score.
	invent func(io.Writer) error
}

var (
	english    = corpus{name: "en.txt", source: "en-wiki-17M.txt.xz", copies: 1}
	korean     = corpus{name: "ko.txt", source: "ko-wiki-10M.txt.xz", copies: 1}
	million    = corpus{name: "million.txt", source: english.source, copies: 1, words: 1e6}
	tiny       = corpus{name: "tiny.txt", source: english.source, copies: 1, words: 5e4}
	treebank   = corpus{name: "ptb.txt", source: "ptb/train.txt.gz", copies: 1, words: 45e4}
	twoMillion = corpus{name: "wide.txt", invent: inventWords}
	visits     = corpus{name: "visits.txt", invent: inventVisits}
	tenfold    = corpus{name: "en10.txt", source: english.source, copies: 10}
	fiveWords  = corpus{name: "five.txt", source: english.source, copies: 1, lineWords: 5}
)

func (b *bench) prepare(c corpus) (string, error) {
	path := b.path(c.name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	return path, fileio.WriteFile(context.Background(), path, func(w io.Writer) error {
		if c.invent != nil {
			return c.invent(w)
		}
		for range c.copies {
			if err := c.copy(w, b.data("corpora/"+c.source)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c corpus) copy(w io.Writer, source string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	text, _, err := fileio.Decompress(file)
	if err != nil {
		return err
	}
	for lines, n := bufio.NewReader(text), 0; c.words > 0; {
		line, err := lines.ReadString('\n')
		if err != nil || n >= c.words {
			return err
		}
		n += len(strings.Fields(line))
		if _, err := io.WriteString(w, line); err != nil {
			return err
		}
	}
	if c.lineWords == 0 {
		_, err = io.Copy(w, text)
		return err
	}
	words := bufio.NewScanner(text)
	words.Split(bufio.ScanWords)
	for n := 1; words.Scan(); n++ {
		end := " "
		if n%c.lineWords == 0 {
			end = "\n"
		}
		if _, err := io.WriteString(w, words.Text()+end); err != nil {
			return err
		}
	}
	return words.Err()
}
