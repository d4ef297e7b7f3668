// Package saved looks into a checkpoint before a run is set up to take it.
package saved

import (
	"fmt"
	"os"

	"github.com/edsrzf/mmap-go"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/tensors"
)

// The versions of a checkpoint. They differ in the tokenizer's rules and the length of word2vec's rounds.
const (
	FirstVersion = "1"
	Version      = "2"
)

// Metadata returns a checkpoint's, or nil if it cannot be read. Resuming from it then says why.
func Metadata(path string) (metadata map[string]string) {
	_ = Lend(path, func(data []byte) {
		if f, err := tensors.Parse(data); err == nil {
			metadata = f.Metadata
		}
	})
	return metadata
}

// Lend lends use a file's content, which is empty if it cannot be mapped.
func Lend(path string, use func(data []byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err == nil {
		defer data.Unmap() //nolint:errcheck // it is read-only
	}
	use(data)
	return nil
}
