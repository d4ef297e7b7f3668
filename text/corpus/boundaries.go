package corpus

import (
	"context"
	"fmt"
	"slices"
)

// Documents says what a document is.
type Documents string

const (
	// AutoDocuments is the widest of the others that gives enough documents.
	AutoDocuments Documents = "auto"
	// LineDocuments are lines, or a table's rows, or an event log's sequences.
	LineDocuments Documents = "lines"
	// BlankDocuments have blank lines between them.
	BlankDocuments Documents = "blank"
	// FileDocuments are whole files.
	FileDocuments Documents = "files"
)

var documentKinds = []Documents{AutoDocuments, LineDocuments, BlankDocuments, FileDocuments}

// Validate reports a kind that does not exist. The zero value is AutoDocuments.
func (d Documents) Validate() error {
	if d != "" && !slices.Contains(documentKinds, d) {
		return fmt.Errorf("--documents is %q, but must be one of %s", d, documentKinds)
	}
	return nil
}

// End returns the narrowest break that ends a document: any break that is not
// above it in value does.
func (d Documents) End() uint32 {
	return map[Documents]uint32{LineDocuments: LineEnd, BlankDocuments: BlankLine, FileDocuments: FileEnd}[d]
}

// ChooseDocuments settles AutoDocuments, for a use that wants at least enough of them.
func (c *Corpus) ChooseDocuments(ctx context.Context, d Documents, enough int) (Documents, error) {
	if d != "" && d != AutoDocuments {
		return d, nil
	}
	files, blanks := 0, 0
	err := c.Sentences(ctx, func(ids []uint32) error {
		switch ids[len(ids)-1] {
		case FileEnd:
			files++
		case BlankLine:
			blanks++
		}
		return nil
	})
	switch {
	case files >= enough:
		return FileDocuments, err
	case files+blanks >= enough:
		return BlankDocuments, err
	}
	return LineDocuments, err
}
