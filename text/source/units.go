package source

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
)

// Unit is how much of a text file is one document. A table's are always its rows.
type Unit string

const (
	// Lines is the zero value too.
	Lines Unit = "lines"
	// Paragraphs have blank lines between them, and ids such as "a.txt:12".
	Paragraphs Unit = "blank"
	// WholeFiles have their paths as their ids.
	WholeFiles Unit = "files"
	// AutoUnit is WholeFiles among the several files of a folder or an archive, and else Lines.
	AutoUnit Unit = "auto"
)

// eachText visits the documents in a file of running text. A line has no ID yet.
func (l *Listing) eachText(e Entry, text io.Reader, unit Unit, visit func(Document) error) error {
	if unit == AutoUnit && e.Found && len(l.Entries) > 1 {
		l.Note("took each whole file as one document (`documents=lines` takes each line)", e.Name())
		unit = WholeFiles
	}
	name := filepath.ToSlash(e.Name())
	switch unit {
	case WholeFiles:
		var whole strings.Builder
		if _, err := io.Copy(&whole, io.LimitReader(text, longestRow+1)); err != nil {
			return err
		}
		if whole.Len() > longestRow {
			return errLongDocument
		}
		return visit(Document{ID: name, Text: whole.String(), Place: Place{Unit: "line", Number: 1}})
	case Paragraphs:
		return eachParagraph(name, text, visit)
	default:
		return eachLine(text, func(at Place, line string) error { return visit(Document{Text: line, Place: at}) })
	}
}

var errLongDocument = fmt.Errorf("a document is longer than the limit of %s; give `documents=lines`", humanize.IBytes(longestRow))

func eachParagraph(name string, text io.Reader, visit func(Document) error) error {
	var (
		paragraph strings.Builder
		start     Place
	)
	flush := func() error {
		if paragraph.Len() == 0 {
			return nil
		}
		defer paragraph.Reset()
		return visit(Document{ID: fmt.Sprint(name, ":", start.Number), Text: strings.TrimSuffix(paragraph.String(), "\n"), Place: start})
	}
	err := eachLine(text, func(at Place, line string) error {
		switch {
		case strings.TrimSpace(line) == "":
			return flush()
		case paragraph.Len() == 0:
			start = at
		case paragraph.Len()+len(line) > longestRow:
			return fmt.Errorf("%s: %w", start, errLongDocument)
		}
		paragraph.WriteString(line + "\n")
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}
