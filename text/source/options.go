package source

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// NoHeader is the [Options.Header] of a table whose first row is data.
const NoHeader = -1

// Format is how a file's content is laid out. It is one of the constants, or "html", "markdown",
// "subtitles", "wikipedia", "wikiextractor", "conllu", "fasttext", "csv", "tsv" or "xlsx".
type Format string

// JSON covers both JSON Lines and an array of objects. Baskets has a row of items for each basket.
const (
	Text    Format = "text"
	JSON    Format = "jsonl"
	Parquet Format = "parquet"
	Baskets Format = "baskets"

	htmlPage       Format = "html"
	markdown       Format = "markdown"
	subtitles      Format = "subtitles"
	wikipedia      Format = "wikipedia"
	wikiExtractor  Format = "wikiextractor"
	conllu         Format = "conllu"
	fastText       Format = "fasttext"
	commaSeparated Format = "csv" // or by any other of the usual separators
	tabSeparated   Format = "tsv"
	workbook       Format = "xlsx"
)

var formats = []Format{Text, htmlPage, markdown, subtitles, wikipedia, wikiExtractor, conllu, fastText, commaSeparated, tabSeparated, JSON, Parquet, workbook, Baskets}

// Options says how to read files. The zero value tells formats by name and
// content, and expects UTF-8, or UTF-16 with a byte-order mark.
type Options struct {
	Format Format
	// Encoding is a name such as "cp949" or "latin1", or [Bytes].
	Encoding string
	// ReplaceInvalid turns bytes that are not valid in the encoding into U+FFFD.
	// Otherwise they are an error.
	ReplaceInvalid bool
	// Columns names, or numbers from 1, the columns of a table to read. By
	// default it is the one column of text.
	Columns []string
	// ID names, or numbers from 1, the column that identifies a row.
	ID string
	// Label names, or numbers from 1, the column of a row's label.
	Label string
	// Unit is how much of a text file [Listing.Documents] takes as one document.
	Unit Unit
	// Header is the number, from 1, of the line or row that names a table's
	// columns, or [NoHeader]. By default the table's first rows tell.
	Header int
	// Separator is the character between a table's fields. By default its first rows tell.
	Separator string
	// Sheet names, or numbers from 1, the sheet of a workbook to read.
	Sheet string
	// Pattern, if set, is a regular expression that takes the text from each line:
	// what its groups match, or else all that it matches. Named groups are a table's columns.
	Pattern string
	// Include, if set, limits the files in folders and archives to those whose name or path
	// within the folder matches one of these patterns, such as "*.txt".
	Include []string
	// Outputs lists the files and folders that the run will write, to pass over in folders.
	Outputs []string
	// Stdin is read for the path "-". The default is [os.Stdin].
	Stdin io.Reader
	// Store, if set, reads the paths that are addresses.
	Store *Store
}

// Validate reports an option that cannot be used.
func (o Options) Validate() error {
	if o.Format != "" && !slices.Contains(formats, o.Format) {
		return fmt.Errorf("there is no input format %q; choose from %s", o.Format, formats)
	}
	for _, pattern := range o.Include {
		if _, err := filepath.Match(pattern, ""); err != nil {
			return fmt.Errorf("`include` %q is not a valid pattern; write one such as '*.txt'", pattern)
		}
	}
	if _, err := regexp.Compile(o.Pattern); err != nil {
		return fmt.Errorf("`pattern` is not a valid regular expression: %w", err)
	}
	if o.Pattern != "" && o.Format != "" && o.Format != Text {
		return fmt.Errorf("`pattern` reads lines of text, so it cannot go with `format=%s`", o.Format)
	}
	if o.Format == Baskets && len(o.namedColumns()) > 0 {
		return errors.New("every cell of `format=baskets` is an item, so no column can be chosen; for a row of each item, drop `format` and give `group_by`")
	}
	if err := o.validateTable(); err != nil {
		return err
	}
	_, err := findEncoding(o.Encoding)
	return err
}

// describesTable reports whether the options say that a named file is a table.
func (o Options) describesTable() bool {
	return len(o.Columns) > 0 || o.Header != 0 || o.Separator != ""
}
