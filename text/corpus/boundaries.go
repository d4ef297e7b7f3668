package corpus

import (
	"context"
	"fmt"
	"slices"
)

// Documents says where a document ends, for uses that need no identities: after
// "lines" (or a table's rows), at "blank" lines, or with whole "files".
type Documents string

const (
	// AutoDocuments is the widest of the others that gives enough documents.
	AutoDocuments Documents = "auto"
	// lineDocuments are lines, or a table's rows, or an event log's sequences.
	lineDocuments Documents = "lines"
	// blankDocuments have blank lines between them.
	blankDocuments Documents = "blank"
	// fileDocuments are whole files.
	fileDocuments Documents = "files"
)

var documentKinds = []Documents{AutoDocuments, lineDocuments, blankDocuments, fileDocuments}

// Validate reports a kind that does not exist. The zero value is AutoDocuments.
func (d Documents) Validate() error {
	if d != "" && !slices.Contains(documentKinds, d) {
		return fmt.Errorf("`documents` is %q, but must be one of %s", d, documentKinds)
	}
	return nil
}

// End returns the narrowest break that ends a document. The wider ones, which are
// lower in value, do too. It is 0 for a kind that is not settled.
func (d Documents) End() uint32 {
	return map[Documents]uint32{lineDocuments: lineEnd, blankDocuments: blankLine, fileDocuments: FileEnd}[d]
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
		case blankLine:
			blanks++
		}
		return nil
	})
	switch {
	case files >= enough:
		return fileDocuments, err
	case files+blanks >= enough:
		return blankDocuments, err
	}
	return lineDocuments, err
}
