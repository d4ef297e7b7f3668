// Package dictionary provides the dictionary tokenizer, when it is imported:
//
//	import _ "github.com/wordloom/wordloom/text/tokenize/dictionary"
//
// It is kagome with mecab-ko-dic, which adds about 35 MB to a program and is
// unpacked when the first word is analysed.
package dictionary

import (
	"strings"
	"sync"

	ko "github.com/ikawaha/kagome-dict-ko"
	"github.com/ikawaha/kagome/v2/tokenizer"

	"github.com/wordloom/wordloom/text/tokenize"
)

func init() { tokenize.RegisterDictionary(appendMorphemes) }

var load = sync.OnceValue(func() *tokenizer.Tokenizer {
	t, err := tokenizer.New(ko.DictShrink(), tokenizer.OmitBosEos())
	if err != nil {
		panic(err) // the dictionary is part of the program
	}
	return t
})

func appendMorphemes(parts []string, word string, nouns bool) []string {
	for _, morpheme := range load().Tokenize(word) {
		if pos := morpheme.POS(); !nouns || len(pos) > 0 && (strings.HasPrefix(pos[0], "NNG") || strings.HasPrefix(pos[0], "NNP")) {
			parts = append(parts, morpheme.Surface)
		}
	}
	return parts
}
