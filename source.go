package wordloom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/source"
)

// Source is text, or an event log, to read. It is read once, in flat memory.
type Source struct {
	paths      []string
	reader     io.Reader // stands for the path "-"
	documents  iter.Seq2[source.Document, error]
	sentences  iter.Seq[[]string]
	serveSpark func(script string) // see SparkFrame
	passOver   []string            // the earlier results that a folder may hold
}

// Document is a text with its identity: an ID, labels, and its place in a file.
type Document = source.Document

// Files reads files, folders and archives in any format that wordloom knows,
// plain or compressed. The path "-" is standard input.
func Files(paths ...string) Source { return Source{paths: paths} }

// Reader reads the content of one file.
func Reader(r io.Reader) Source { return Source{paths: []string{source.Stdin}, reader: r} }

// Documents reads texts that have an identity. An error ends the reading.
func Documents(documents iter.Seq2[Document, error]) Source { return Source{documents: documents} }

// Texts reads raw texts, as it would the rows of a table. Their ids count from 1.
func Texts(texts iter.Seq[string]) Source {
	return Documents(func(yield func(Document, error) bool) {
		row := 0
		for text := range texts {
			row++
			if !yield(Document{ID: strconv.Itoa(row), Text: text}, nil) {
				return
			}
		}
	})
}

// Sentences reads lists of tokens, which are kept as they are.
func Sentences(sentences iter.Seq[[]string]) Source { return Source{sentences: sentences} }

func (s Source) inMemory() bool { return s.documents != nil || s.sentences != nil }

func (s Source) empty() bool { return len(s.paths) == 0 && !s.inMemory() }

// fileOptions returns the part of o that says how to open the source's files.
func (s Source) fileOptions(o Options) (source.Options, error) {
	opts := source.Options{
		Format: source.Format(strings.ToLower(o.Format)), Encoding: o.Encoding, ReplaceInvalid: o.ReplaceInvalid,
		Columns: o.Column, ID: o.ID, Header: o.Header, Separator: o.Separator, Sheet: o.Sheet, Pattern: o.Pattern,
		Include: o.Include, Outputs: s.passOver, Stdin: s.reader,
	}
	const where = "on texts that are not in files"
	return opts, firstError(rejectIf(s.inMemory(), o, where, fileOptions...), rejectIf(s.inMemory(), o, where, eventOptions...), option.Blame(opts.Validate()))
}

// documentOptions is fileOptions for a use that takes each text file of a folder whole.
func (s Source) documentOptions(o Options) (source.Options, error) {
	opts, err := s.fileOptions(o)
	opts.Unit = cmp.Or(source.Unit(o.Documents), source.AutoUnit)
	return opts, firstError(err, rejectIf(s.inMemory(), o, "on texts that are not in files", "documents"),
		option.OneOf("documents", opts.Unit, source.AutoUnit, source.Lines, source.Paragraphs, source.WholeFiles))
}

// record is a document, with its tokens if it came as those.
type record struct {
	Document
	tokens []string
}

// records yields the source's documents in order, and then notes what was assumed.
func (s Source) records(ctx context.Context, opts source.Options) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		yieldDocument := func(d Document, err error) bool { return yield(record{Document: d}, err) }
		switch {
		case s.documents != nil:
			s.documents(yieldDocument)
		case s.sentences != nil:
			row := 0
			s.sentences(func(tokens []string) bool {
				row++
				return yield(record{Document{ID: strconv.Itoa(row)}, slices.Clone(tokens)}, nil)
			})
		default:
			listing, err := source.List(s.paths, opts)
			if err != nil {
				yield(record{}, err)
				return
			}
			listing.Documents(ctx, opts)(yieldDocument)
			noteAll(ctx, listing.Notes())
		}
	}
}

// named puts the source's file before an error, if it is one file.
func (s Source) named(err error) error {
	if _, isOption := errors.AsType[*OptionError](err); err == nil || isOption || len(s.paths) != 1 || s.reader != nil {
		return err
	}
	return fmt.Errorf("%s: %w", s.paths[0], err)
}

// rowOptions is documentOptions for a use that answers each document, and takes no other options.
func (s Source) rowOptions(o Options, where string) (source.Options, error) {
	opts, err := s.documentOptions(o)
	return opts, firstError(err, allowOnly(o, where, slices.Concat(fileOptions, []string{"id", "documents"})...))
}

// tableOptions are those of a request that reads a small table, such as a list of pairs.
var tableOptions = []string{"column", "header", "separator", "sheet", "encoding"}

// checkedTable returns the [tableOptions] as package source takes them.
func checkedTable(column []string, header int, separator, sheet, encoding string) (source.Options, error) {
	opts := source.Options{Columns: column, Header: header, Separator: separator, Sheet: sheet, Encoding: encoding}
	return opts, option.Blame(opts.Validate())
}
