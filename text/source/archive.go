package source

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/signature"
)

// An archive may unpack to maxExpansion times its size, or to minUnpackedLimit if
// that is more. Text shrinks about fivefold, and logs up to a hundredfold.
const (
	maxExpansion     = 200
	minUnpackedLimit = 1 << 30
)

func unpackedLimit(packed int64) int64 { return max(minUnpackedLimit, maxExpansion*packed) }

func tooLargeUnpacked(packed int64) error {
	return fmt.Errorf("it unpacks to more than the limit of %s for its size; if it is sound, unpack it first", humanize.IBytes(uint64(unpackedLimit(packed))))
}

// unpackedSize sums the sizes that a zip declares, which the library holds its members to.
func unpackedSize(archive *zip.Reader, packed int64) (size int64, err error) {
	for _, file := range archive.File {
		if file.UncompressedSize64 > uint64(unpackedLimit(packed)-size) {
			return 0, tooLargeUnpacked(packed)
		}
		size += int64(file.UncompressedSize64)
	}
	return size, nil
}

// member is a file within an archive.
type member struct {
	name string // its path there, with slashes
	size int64
	open func() (io.ReadCloser, error)
}

// archiveKind returns ".zip" or ".tar", or "" for a file that is no archive. A
// file in a folder is told by its name alone, since there may be millions.
func archiveKind(e Entry) string {
	if e.Size <= 0 || e.member != nil || e.To > 0 {
		return ""
	}
	ext := extension(e.Path)
	namedTar := slices.Contains([]string{".tar", ".tgz", ".tbz2", ".txz"}, ext)
	// The first bytes of bzip2 cost a whole block.
	if ext != ".zip" && !namedTar && (e.Found || filepath.Ext(e.Path) == ".bz2") {
		return ""
	}
	head, compressed := readHead(e)
	switch {
	case signature.IsZip(head) && !compressed && !isOfficeDocument(head) && !isWorkbook(e.Path, head):
		return ".zip"
	case signature.IsTar(head), namedTar && slices.Contains(head, 0): // the oldest tars have no signature
		return ".tar"
	default:
		return ""
	}
}

// readHead returns a file's first bytes, decompressed. A fault is left for [Open] to report.
func readHead(e Entry) (head []byte, compressed bool) {
	file, err := e.openFile()
	if err != nil {
		return nil, false
	}
	defer file.Close()
	content, compressed, err := fileio.Decompress(file)
	if err != nil {
		return nil, false
	}
	_, head, _, _ = peek(content, 512)
	return head, compressed
}

// Unpack replaces each zip or tar archive among the entries by its members, as
// if it were a folder. They can be opened until [Listing.Close].
func (l *Listing) Unpack(ctx context.Context, opts Options) error {
	files := l.Entries
	l.Entries = nil
	for _, e := range files {
		kind := archiveKind(e)
		if kind == "" {
			l.add(e)
			continue
		}
		u := unpacker{Listing: l, archive: e, include: opts.Include, encoding: opts.Encoding}
		read := u.readTar
		if kind == ".zip" {
			read = u.readZip
		}
		if err := read(ctx); err != nil {
			return fmt.Errorf("%s: %w", e.Name(), fileio.Cause(err))
		}
		u.addMembers()
	}
	if len(l.Entries) == 0 && len(opts.Include) > 0 {
		return noneIncluded(opts.Include)
	}
	return nil
}

// Close lets go of the archives that [Listing.Unpack] opened.
func (l *Listing) Close() {
	for _, archive := range l.archives {
		_ = archive.Close() // it was only read
	}
	l.archives = nil
}

// unpacker gathers the members of one archive.
type unpacker struct {
	*Listing
	archive    Entry
	include    patterns
	encoding   string // of names that are not UTF-8
	members    []*member
	passedOver string // the last file or folder that was noted as skipped
}

func (u *unpacker) readZip(context.Context) error {
	file, err := u.archive.openFile()
	if err != nil {
		return err
	}
	u.archives = append(u.archives, file)
	archive, err := zip.NewReader(file, u.archive.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name becomes a path on disk
		return damagedArchive(err)
	}
	if _, err := unpackedSize(archive, u.archive.Size); err != nil {
		return err
	}
	for _, file := range archive.File {
		m := &member{name: u.cleanName(file.Name), size: int64(file.UncompressedSize64), open: func() (io.ReadCloser, error) { return openZipMember(file) }}
		if file.Mode().IsRegular() && u.wants(m) {
			u.members = append(u.members, m)
		}
	}
	return nil
}

func openZipMember(file *zip.File) (io.ReadCloser, error) {
	const encrypted = 1
	if file.Flags&encrypted != 0 {
		return nil, errors.New("the archive has a password; unpack it and give the folder")
	}
	r, err := file.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("the archive is compressed by method %d, and only Deflate is read; unpack it and give the folder", file.Method)
	}
	if err != nil {
		return nil, damagedArchive(err)
	}
	return zipMember{r}, nil
}

type zipMember struct{ io.ReadCloser }

func (m zipMember) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damagedArchive(err)
	}
	return n, err
}

// damagedArchive does not wrap err, so that no caller takes it for the end of the file.
func damagedArchive(err error) error {
	return fmt.Errorf("the archive is cut short or damaged (%s); copy or download it again", err.Error())
}

// readTar copies the members to a temporary file. A tar can only be read from
// its start, while its members are read in name order and several at once.
func (u *unpacker) readTar(ctx context.Context) error {
	file, err := u.archive.openFile()
	if err != nil {
		return err
	}
	defer file.Close()
	content, _, err := fileio.Decompress(cancellable{ctx, file})
	if err != nil {
		return err
	}
	scratch, err := fileio.NewScratch()
	if err != nil {
		return err
	}
	u.archives = append(u.archives, scratch)
	err = u.copyMembers(tar.NewReader(content), scratch)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, tar.ErrHeader) {
		return damagedArchive(err)
	}
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, io.LimitReader(content, unpackedLimit(u.archive.Size))) // a compression's checksum comes last
	return err
}

func (u *unpacker) copyMembers(archive *tar.Reader, scratch *fileio.Scratch) error {
	const headerSize = 512
	buffer := make([]byte, 1<<18)
	room := unpackedLimit(u.archive.Size)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) { // no name becomes a path on disk
			return err
		}
		if header.Size > room-headerSize {
			return tooLargeUnpacked(u.archive.Size)
		}
		room -= headerSize + int64(len(header.Name)) + max(0, header.Size)
		m := &member{name: u.cleanName(header.Name), size: header.Size}
		if header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeGNUSparse || !u.wants(m) {
			continue
		}
		offset := scratch.Reserve(m.size)
		if _, err := io.CopyBuffer(io.NewOffsetWriter(scratch, offset), archive, buffer); err != nil {
			return err
		}
		m.open = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(scratch, offset, m.size)), nil }
		u.members = append(u.members, m)
	}
}

// cleanName spells a member's name in UTF-8, with slashes, and without a leading "./" or "../".
func (u *unpacker) cleanName(name string) string {
	if decoded, err := decode(name, u.encoding); err == nil {
		name = decoded
	}
	name = strings.ReplaceAll(strings.ToValidUTF8(name, "\ufffd"), `\`, "/")
	return path.Clean("/" + norm.NFC.String(name))[1:] // macOS takes accents and Hangul apart
}

// wants applies a folder's rules to a member.
func (u *unpacker) wants(m *member) bool {
	within := u.archive.Path
	for name := range strings.SplitSeq(m.name, "/") {
		within = filepath.Join(within, name)
		if note := u.include.passOver(name); note != "" {
			if within != u.passedOver {
				u.Note(note, within)
			}
			u.passedOver = within
			return false
		}
	}
	if !u.archive.Found {
		return u.include.match(filepath.FromSlash(m.name))
	}
	// The archive itself has matched the patterns.
	if u.include.match(filepath.FromSlash(m.name)) && u.isUnpacked(m) {
		u.Note("skipped as already unpacked", within)
		return false
	}
	return true
}

// isUnpacked reports whether a member lies beside its archive, or in a folder of the archive's name.
func (u *unpacker) isUnpacked(m *member) bool {
	folder, name := filepath.Split(u.archive.Path)
	stem := strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".tar")
	return slices.ContainsFunc([]string{folder, filepath.Join(folder, stem)}, func(place string) bool {
		info, err := os.Stat(filepath.Join(place, m.name))
		return err == nil && info.Mode().IsRegular() && info.Size() == m.size
	})
}

// addMembers lists the members in the order that their folder would have.
func (u *unpacker) addMembers() {
	slices.SortStableFunc(u.members, func(a, b *member) int { return comparePaths(a.name, b.name) })
	// To name an archive of one file is to name that file.
	found := u.archive.Found || len(u.members) > 1
	for _, m := range u.members {
		u.add(Entry{Path: u.archive.Path, Size: m.size, Found: found, Stored: u.archive.Stored, member: m})
	}
}
