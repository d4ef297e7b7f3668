package lexicon

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/binary"
	"io"
	"io/fs"
	"sync"
	_ "unsafe" // for go:linkname

	"github.com/ikawaha/kagome-dict/dict"
	_ "github.com/ikawaha/kagome-dict/ipa" // holds the dictionary
	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom/internal/raw"
)

// ipaFiles has the IPA dictionary as a zip archive. Kagome's loader reads its large
// arrays a number at a time, which would be most of the time that a small corpus takes.
//
//go:linkname ipaFiles github.com/ikawaha/kagome-dict/ipa.dictsrc
var ipaFiles embed.FS

// ipa is the parts of the dictionary that cutting needs.
type ipa struct {
	// trie is a double array over the bytes of the spellings; see [ipa.child].
	trie []struct{ base, check int32 }
	// morphs with one spelling stand together, and homographs counts those after the first.
	morphs     []dict.Morph
	homographs []int32
	// connections[rightIDs·left + right] is the cost of a left id after a right id.
	connections []int16
	rightIDs    int
	characters  *dict.CharDef
	unknown     dict.UnkDict
}

// child returns the node of the trie that a byte leads to, or false. The byte 0
// leads to a leaf, whose base is minus the index of a morph.
func (d *ipa) child(node int32, c byte) (int32, bool) {
	child := d.trie[node].base + int32(c)
	return child, uint(child) < uint(len(d.trie)) && d.trie[child].check == node
}

// loadIPA unpacks the dictionary once. It is no package-level sync.OnceValues,
// which would link the dictionary into a program that never calls it.
func loadIPA() (*ipa, error) {
	loadedIPA.Do(func() { loadedIPA.err = loadedIPA.ipa.unpack() })
	return &loadedIPA.ipa, loadedIPA.err
}

var loadedIPA struct {
	sync.Once
	ipa ipa
	err error
}

func (d *ipa) unpack() error {
	file, err := ipaFiles.Open("ipa.dict")
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(file.(io.ReaderAt), info.Size())
	if err != nil {
		return err
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)

	var (
		group                                           errgroup.Group
		index, morphs, connections, characters, unknown []byte
	)
	for name, part := range map[string]*[]byte{
		dict.IndexDictFileName: &index, dict.MorphDictFileName: &morphs, dict.ConnectionDictFileName: &connections,
		dict.CharDefDictFileName: &characters, dict.UnkDictFileName: &unknown,
	} {
		group.Go(func() (err error) {
			*part, err = fs.ReadFile(archive, name)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	d.morphs, _ = cutArray[dict.Morph](morphs)
	d.trie, index = cutArray[struct{ base, check int32 }](index)
	d.homographs = make([]int32, len(d.morphs))
	repeated, _ := cutArray[struct{ morph, count int32 }](index)
	for _, r := range repeated {
		d.homographs[r.morph] = r.count
	}
	d.rightIDs = int(binary.LittleEndian.Uint64(connections))
	leftIDs := int(binary.LittleEndian.Uint64(connections[8:]))
	d.connections = make([]int16, d.rightIDs*leftIDs)
	copy(raw.Memory(d.connections), connections[16:])
	if d.characters, err = dict.ReadCharDef(bytes.NewReader(characters)); err != nil {
		return err
	}
	d.unknown, err = dict.ReadUnkDic(bytes.NewReader(unknown))
	return err
}

// cutArray reads a length of 8 bytes and so many values, which hold no pointers.
func cutArray[T any](data []byte) (values []T, rest []byte) {
	values = raw.Make[T](int(binary.LittleEndian.Uint64(data)))
	n := copy(raw.Memory(values), data[8:])
	return values, data[8+n:]
}
