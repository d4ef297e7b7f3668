package tokenize

import (
	"context"
	"errors"

	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// learnKorean learns the stems. Auto leaves alone text that is already split.
func (t *Tokenizer) learnKorean(ctx context.Context, words *vocab.Vocabulary) error {
	if t.IsAuto() && !t.hasFirstRules && korean.IsAlreadySplit(words) {
		if t.Nouns {
			return errors.New("`nouns` tells nouns by their particles, and this text has next to none, as if it were already split; leave `nouns` out")
		}
		t.Kind = Words
		return nil
	}
	lexicon, err := t.rules().learnKorean(ctx, words)
	if err != nil {
		return err
	}
	t.Kind = Korean
	t.lexicon = *lexicon
	return nil
}

// appendKorean appends a word's stems and endings, or only its nouns.
func (t *Tokenizer) appendKorean(parts []string, word string) []string {
	var room [4]korean.Eojeol
	eojeols := t.lexicon.AppendEojeols(room[:0], word)
	for len(eojeols) > 0 {
		e := eojeols[0]
		from, to := t.keptIn(e, word)
		end := 0 // of the eojeols that this step takes
		for end < max(to, 1) {
			end += len(eojeols[0].Stem) + len(eojeols[0].Ending)
			eojeols = eojeols[1:]
		}
		if from > 0 {
			parts = t.AppendParts(parts, word[:from])
		}
		isKept := to > 0
		if !isKept {
			to = len(e.Stem)
		}
		if isKept || !t.Nouns || t.lexicon.HasNoun(e) {
			parts = append(parts, word[from:to])
		}
		if to < end && !t.Nouns {
			parts = append(parts, word[to:end])
		}
		word = word[end:]
	}
	return parts
}

// keptIn finds a word never to split in the eojeol that text starts with: one
// that starts it, or that runs on into the next. A longer stem that holds the
// word whole is left alone.
func (t *Tokenizer) keptIn(e korean.Eojeol, text string) (from, to int) {
	if t.kept == nil {
		return 0, 0
	}
	end := len(e.Stem) + len(e.Ending)
	for from := range text[:end] {
		to := from + longestSequence(t.kept, text[from:], func(int) bool { return true })
		if to > end || from == 0 && to > 0 && (to >= len(e.Stem) || t.lexicon.IsEnding(text[to:end])) {
			return from, to
		}
	}
	return 0, 0
}

// IsNoun reports whether a token is a noun by what the Korean tokenizer has learned.
func (t *Tokenizer) IsNoun(token string) bool {
	return t.Kind == Korean && t.lexicon.IsLearned() && t.lexicon.IsNoun(token)
}
