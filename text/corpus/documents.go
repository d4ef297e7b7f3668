package corpus

import (
	"context"
	"fmt"
	"slices"
)

// Documents says what a document is.
type Documents string

const (
	// AutoDocuments is files if there are ten or more and they are short; else
	// BlankDocuments if blank lines are more than a stray few; else lines.
	AutoDocuments Documents = "auto"
	// LineDocuments are lines, or a table's rows, or an event log's sequences.
	LineDocuments Documents = "lines"
	// BlankDocuments have blank lines between them.
	BlankDocuments Documents = "blank"
	FileDocuments  Documents = "files"
)

var documentKinds = []Documents{AutoDocuments, LineDocuments, BlankDocuments, FileDocuments}

// Validate reports a kind that does not exist. The zero value is AutoDocuments.
func (d Documents) Validate() error {
	if d != "" && !slices.Contains(documentKinds, d) {
		return fmt.Errorf("--documents is %q, but must be one of %s", d, documentKinds)
	}
	return nil
}

// DocumentEnd returns the narrowest break that ends a document: any break that
// is not above it in value does.
func (c *Corpus) DocumentEnd(ctx context.Context, d Documents) (uint32, error) {
	if end, fixed := map[Documents]uint32{LineDocuments: LineEnd, BlankDocuments: BlankLine, FileDocuments: FileEnd}[d]; fixed {
		return end, nil
	}
	var counts [SentenceEnd - FileEnd + 1]int
	err := c.Sentences(ctx, func(ids []uint32) error {
		if last := ids[len(ids)-1]; IsBreak(last) {
			counts[last-FileEnd]++
		}
		return nil
	})
	const enough = 10
	switch files, blanks := counts[0], counts[BlankLine-FileEnd]; {
	case files >= enough && blanks < 100*files:
		return FileEnd, err
	case files+blanks >= enough || blanks > 0 && counts[LineEnd-FileEnd] < enough*enough:
		return BlankLine, err
	}
	return LineEnd, err
}
