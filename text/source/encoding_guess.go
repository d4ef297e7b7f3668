package source

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// commonLetters lists, for the older encodings, the most frequent letters of their
// languages, and the least share that those have of a text's characters beyond ASCII.
var commonLetters = []struct {
	encoding, letters string
	least             float64
}{
	{"shift_jis", "のにはをたがでてとしいる", 0.05},
	{"euc-jp", "のにはをたがでてとしいる", 0.05},
	{"cp949", "이다는에을의가하고지은를", 0.05},
	{"gbk", "的一是不了在人有我这中国", 0.05},
	{"big5", "的一是不了在人有我這中國", 0.05},
	{"windows-1251", "оеаинт", 0.35},
}

// likelyEncoding returns the encoding in which the start of a file is valid and has
// the most common letters, or "" if it has too few in any.
func likelyEncoding(head []byte) (name string) {
	most := 0.0
	for _, common := range commonLetters {
		e, _ := findEncoding(common.encoding)
		text, _ := e.NewDecoder().Bytes(head) // what is invalid becomes U+FFFD
		if bytes.ContainsRune(bytes.TrimSuffix(text, []byte("\ufffd")), utf8.RuneError) {
			continue
		}
		found, beyondASCII := 0, 0
		for _, r := range string(text) {
			if r >= utf8.RuneSelf {
				beyondASCII++
			}
			if strings.ContainsRune(common.letters, r) {
				found++
			}
		}
		if share := float64(found) / float64(beyondASCII); found > 2 && share > max(common.least, most) {
			name, most = common.encoding, share
		}
	}
	return name
}

// isPlainlyUTF8 reports whether the start of a file is valid UTF-8 with more
// characters beyond ASCII than text in another encoding has by chance.
func isPlainlyUTF8(head []byte) bool {
	const least = 8
	found := 0
	for len(head) > 0 && utf8.FullRune(head) { // the last may be cut
		r, size := utf8.DecodeRune(head)
		if r == utf8.RuneError && size == 1 {
			return false
		}
		if size > 1 {
			found++
		}
		head = head[size:]
	}
	return found >= least
}
