package corpus

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"slices"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/source"
)

// EachDocument visits every document in order, empty ones too, without its Text.
// The ids are its stretch of the stream, breaks included, and are valid only
// during the visit. The corpus must have been made with [Config.KeepDocuments].
func (c *Corpus) EachDocument(ctx context.Context, visit func(doc source.Document, ids []uint32) error) error {
	d := c.documents
	if d == nil {
		return errors.New("the corpus was read without KeepDocuments")
	}
	identities := gob.NewDecoder(io.NewSectionReader(d.file, 0, d.lengthsOffset))
	lengths := bufio.NewReader(io.NewSectionReader(d.file, d.lengthsOffset, d.size-d.lengthsOffset))
	var (
		position      int64
		buffer, ahead []uint32 // ahead is the part of buffer from position on
	)
	for range d.count {
		if err := ctx.Err(); err != nil {
			return err
		}
		var next identity
		if err := identities.Decode(&next); err != nil {
			return err
		}
		length := 0
		if next.InStream {
			n, err := binary.ReadUvarint(lengths)
			if err != nil {
				return err
			}
			length = int(n)
		}
		if length > len(ahead) {
			size := int(min(int64(max(length, pieceSize)), c.Len()-position))
			buffer = slices.Grow(buffer[:0], size)[:size]
			if err := c.ReadAt(buffer, position); err != nil {
				return err
			}
			ahead = buffer
		}
		if err := visit(next.Document, ahead[:length:length]); err != nil {
			return err
		}
		ahead = ahead[length:]
		position += int64(length)
	}
	return nil
}

// documentFile keeps the documents on disk: first the identity of each, and then
// the length of each that is in the stream.
type documentFile struct {
	file                *fileio.Scratch
	out                 *bufio.Writer // to Write
	identities          *gob.Encoder  // to out
	count               int64
	lengthsOffset, size int64
}

type identity struct {
	Document source.Document
	// InStream says that the encoders were given the document, and marked its end.
	InStream bool
}

func newDocumentFile() (*documentFile, error) {
	file, err := fileio.NewScratch()
	if err != nil {
		return nil, err
	}
	d := &documentFile{file: file}
	d.out = bufio.NewWriterSize(d, 1<<16)
	d.identities = gob.NewEncoder(d.out)
	return d, nil
}

// Write appends to the file.
func (d *documentFile) Write(p []byte) (int, error) {
	n, err := d.file.WriteAt(p, d.size)
	d.size += int64(n)
	return n, err
}

// add must be called in the order of the documents.
func (d *documentFile) add(doc source.Document, inStream bool) error {
	doc.Text = ""
	d.count++
	return d.identities.Encode(identity{doc, inStream})
}

// takeEnds records where the documentEnd marks are, and returns a copy of the
// stream without them, in file. The breaks that they kept apart merge, so it is
// the stream that would have been made without Config.KeepDocuments.
func (d *documentFile) takeEnds(ctx context.Context, marked *stream, file *fileio.Scratch) (*stream, error) {
	d.lengthsOffset = d.size + int64(d.out.Buffered())
	var (
		extents []extent
		length  uint64    // of the current document
		last    = FileEnd // so that no break starts the stream
	)
	err := marked.eachPiece(func(_ int64, ids []uint32) error {
		kept := ids[:0]
		for _, id := range ids {
			switch {
			case id == documentEnd:
				_, _ = d.out.Write(binary.AppendUvarint(d.out.AvailableBuffer(), length)) // Flush reports errors
				length = 0
				continue
			case IsBreak(id):
				kept = appendBreak(kept, id) // newStream merges those of two pieces
			default:
				kept = append(kept, id)
			}
			if !IsBreak(id) || !IsBreak(last) {
				length++
			}
			last = id
		}
		if len(kept) > 0 {
			offset, err := file.Append(raw.Bytes(kept))
			if err != nil {
				return err
			}
			extents = append(extents, newExtent(place{block: len(extents)}, file, offset, kept))
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return newStream(extents, FileEnd), d.out.Flush()
}

// close may be called on nil.
func (d *documentFile) close() error {
	if d == nil {
		return nil
	}
	return d.file.Close()
}
