package fileio

import (
	"errors"

	"github.com/edsrzf/mmap-go"
)

// Map maps the file for reading. The mapping outlives [Scratch.Close], and keeps
// the file's room until it is unmapped. That needs a file without a name.
func (s *Scratch) Map() (mmap.MMap, error) {
	if s.named {
		return nil, errors.ErrUnsupported
	}
	return mmap.Map(s.file, mmap.RDONLY, 0)
}
