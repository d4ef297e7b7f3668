package lexicon

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/internal/unspaced"
	"github.com/wordloom/wordloom/text/vocab"
)

// dictionaries choose between Chinese and Japanese for each run. Neither is unpacked before it is needed.
type dictionaries struct {
	japanese         *ipa // nil without Japanese text
	isMostlyJapanese bool
	chinese          func() chinese
}

func chooseDictionaries(runs *vocab.Vocabulary) (d dictionaries, err error) {
	const lastIdeograph = 0x3ffff
	characters := make(characterSet, lastIdeograph+1)
	for _, r := range raw.String(runs.Text) {
		characters[min(r, lastIdeograph)] = true
	}
	d.chinese = sync.OnceValue(func() chinese { return readChinese(characters) })
	japanese := share(runs, hasKana)
	d.isMostlyJapanese = japanese > 0.5
	if !d.isMostlyJapanese {
		d.chinese() // now, while all cores are free for it
	}
	if japanese > 0.01 {
		d.japanese, err = loadIPA()
	}
	return d, err
}

func (d dictionaries) newSplitter() splitter {
	if d.japanese == nil {
		return d.chinese().Split
	}
	japanese := &japanese{ipa: d.japanese}
	return func(words []string, run string) []string {
		if hasKana(run) {
			return japanese.split(words, run)
		}
		if d.isMostlyJapanese {
			if asJapanese := japanese.split(words, run); !fellApart(asJapanese[len(words):], run) {
				return asJapanese
			}
		}
		return d.chinese().Split(words, run)
	}
}

func hasKana(run string) bool { return strings.ContainsFunc(run, unspaced.IsKana) }

// fellApart reports whether a longer run has so many words that most are single
// characters, as Chinese has by the Japanese dictionary.
func fellApart(words []string, run string) bool {
	characters := utf8.RuneCountInString(run)
	return characters > 4 && 3*len(words) > 2*characters
}
