package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wordloom/wordloom/cluster"
)

// Store holds files that go by an address, such as hdfs://host/path. A cluster has one.
type Store struct {
	// Context ends its work, and the functions are those of a cluster's scheduler.
	Context context.Context
	List    func(ctx context.Context, address string) ([]cluster.File, error)
	ReadAt  func(ctx context.Context, address string, p []byte, offset int64) error
}

// IsAddress reports whether a path starts with a scheme, as in s3a://bucket or hdfs:/folder.
func IsAddress(path string) bool {
	scheme, _, found := strings.Cut(path, ":/")
	return found && len(scheme) > 1 && strings.Trim(strings.ToLower(scheme), "abcdefghijklmnopqrstuvwxyz0123456789+-") == ""
}

// CheckAddress refuses an address that holds a password or a signature, which every message would repeat.
func CheckAddress(address string) error {
	if regexp.MustCompile(`^[^/]+://[^/@:]*:(\d*[^\d/@][^@]*|\d*)@|\?.*=`).MatchString(address) {
		return errors.New("an address of the corpus holds credentials; take them out, and give them in Hadoop's or Spark's settings")
	}
	return nil
}

// addStored lists an address by the rules for a folder.
func (l *Listing) addStored(address string, opts Options) error {
	if err := CheckAddress(address); err != nil {
		return err
	}
	if l.store == nil {
		return fmt.Errorf("%s is an address, which only training with `spark` can read; give that, or copy the files here", address)
	}
	files, err := l.store.List(l.store.Context, address)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", address, err)
	}
	slices.SortFunc(files, func(a, b cluster.File) int { return comparePaths(a.Address, b.Address) })
	include, noted := patterns(opts.Include), ""
	for _, file := range files {
		note, place := include.passOverPath(strings.TrimSuffix(file.Address, file.Within), file.Within)
		switch {
		case note != "" && place != noted:
			l.Note(note, place)
			noted = place
		case note != "", file.Within != "" && !include.match(file.Within):
		default:
			l.add(Entry{Path: file.Address, Size: file.Size, Found: file.Within != "", Stored: true})
		}
	}
	return nil
}

// passOverPath returns the note for the first name within a folder that is passed over, and its place.
func (p patterns) passOverPath(folder, within string) (note, place string) {
	for name := range strings.SplitSeq(within, "/") {
		if note := p.passOver(name); note != "" {
			return note, folder + name
		}
		folder += name + "/"
	}
	return "", ""
}

// In returns [Of] some entries, which may lie in a store.
func In(store *Store, entries []Entry) *Listing {
	l := Of(entries)
	l.store = store
	return l
}

// seekable is a file that can be read from any place.
type seekable interface {
	io.ReadCloser
	io.ReaderAt
}

// openFile opens the file at an entry's Path.
func (e Entry) openFile() (seekable, error) {
	if !e.Stored {
		return os.Open(e.Path)
	}
	blocks := &storedBlocks{store: e.listing.store, address: e.Path, size: e.Size}
	return storedFile{io.NewSectionReader(blocks, 0, e.Size)}, nil
}

type storedFile struct{ *io.SectionReader }

func (storedFile) Close() error { return nil }

// storedBlocks reads ahead, since each read of a store is a request over the network.
// It keeps a few blocks, for the columns of a table that are read side by side.
type storedBlocks struct {
	store   *Store
	address string
	size    int64

	mu     sync.Mutex
	blocks []storedBlock // the last read comes last
}

type storedBlock struct {
	offset  int64
	content []byte
}

func (s *storedBlocks) ReadAt(p []byte, offset int64) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for n < len(p) {
		content, err := s.from(offset + int64(n))
		if err != nil {
			return n, err
		}
		n += copy(p[n:], content)
	}
	return n, nil
}

// from returns some bytes from an offset on. A block that follows another is four times as long.
func (s *storedBlocks) from(offset int64) ([]byte, error) {
	const kept, shortest, longest = 8, 1 << 17, 1 << 23
	length := shortest
	for i, b := range s.blocks {
		switch end := b.offset + int64(len(b.content)); {
		case b.offset <= offset && offset < end:
			return b.content[offset-b.offset:], nil
		case offset == end:
			length = min(longest, 4*len(b.content))
			s.blocks[i].content = nil
		}
	}
	content := make([]byte, min(int64(max(shortest, length)), s.size-offset))
	if err := s.store.ReadAt(s.store.Context, s.address, content, offset); err != nil {
		return nil, err
	}
	s.blocks = slices.DeleteFunc(s.blocks, func(b storedBlock) bool { return b.content == nil })
	s.blocks = append(s.blocks[max(0, len(s.blocks)+1-kept):], storedBlock{offset, content})
	return content, nil
}
