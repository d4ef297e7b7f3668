package fileio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/wordloom/wordloom/internal/machine"
)

// maxWindow bounds the history that an archive's header can make us allocate.
func maxWindow() uint64 { return min(2<<30, machine.Memory()/4) }

// compression names the compression of a file that starts with head, or is "".
func compression(head []byte) string {
	s := string(head[:min(len(head), 10)])
	switch {
	case strings.HasPrefix(s, "\x1f\x8b"):
		return "gzip"
	case strings.HasPrefix(s, "\xfd7zXZ\x00"):
		return "xz"
	case strings.HasPrefix(s, "\x28\xb5\x2f\xfd"):
		return "zstd"
	case len(s) >= 4 && s[0]>>4 == 5 && s[1:4] == "\x2a\x4d\x18": // a skippable frame, which pzstd puts first
		return "zstd"
	case len(s) == 10 && s[:3] == "BZh" && (s[4:] == "1AY&SY" || s[4:] == "\x17\x72\x45\x38\x50\x90"): // the mark of a block or a trailer
		return "bzip2"
	}
	return ""
}

// Decompress returns the content of r, which is plain or compressed with gzip,
// bzip2, xz or zstd. An archive that is cut short gives an error, never io.EOF.
func Decompress(r io.Reader) (content io.Reader, compressed bool, err error) {
	in := bufio.NewReaderSize(r, 1<<15)
	head, err := in.Peek(10)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	a := archive{kind: compression(head)}
	switch a.kind {
	case "gzip":
		a.r, err = gzip.NewReader(in)
	case "xz":
		a.r, err = xz.NewReader(in, uint32(maxWindow()))
	case "zstd": // with a concurrency of 1 it starts no goroutine, and needs no Close
		a.r, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow()))
	case "bzip2":
		return archive{newBzip2Reader(in), a.kind}, true, nil
	default:
		return in, false, nil
	}
	if err != nil {
		return nil, true, a.damaged(err)
	}
	return a, true, nil
}

type archive struct {
	r    io.Reader
	kind string
}

func (a archive) Read(p []byte) (int, error) {
	n, err := a.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = a.damaged(err)
	}
	return n, err
}

// damaged does not wrap err, so that no caller takes it for the end of the file.
func (a archive) damaged(err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return err
	}
	if errors.Is(err, xz.ErrMemlimit) || errors.Is(err, zstd.ErrWindowSizeExceeded) {
		return fmt.Errorf("the %s archive needs more than %s of memory to unpack, or is damaged; unpack it first", a.kind, humanize.IBytes(maxWindow()))
	}
	return fmt.Errorf("the %s archive is cut short or damaged (%s); copy or download it again", a.kind, err.Error())
}

// Fill reads until p is full or r ends, and reports whether r ended.
func Fill(r io.Reader, p []byte) (n int, ended bool, err error) {
	for n < len(p) && err == nil {
		var k int
		k, err = r.Read(p[n:])
		n += k
	}
	if errors.Is(err, io.EOF) {
		return n, true, nil
	}
	return n, false, err
}
