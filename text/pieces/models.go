package pieces

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"unicode/utf8"
)

// wordMark is what SentencePiece writes for a space.
const wordMark = "▁"

func (t *Tokenizer) setModel(s Settings) error {
	m := s.Model
	if id, ok := t.pieces.ID(m.UnknownToken); ok && m.UnknownToken != "" {
		t.unknown = uint32(id)
	}
	switch {
	case m.Type == "WordLevel":
		t.cut = t.appendWhole
	case m.Type == "WordPiece":
		t.cut = func(ids []uint32, word string) []uint32 { return t.appendLongestFirst(ids, word, m) }
	case m.Type == "Unigram" && m.ByteFallback:
		return unsupported("model", "Unigram with byte fallback")
	case m.Type == "Unigram":
		return t.setUnigram(s)
	default:
		return unsupported("model", m.Type)
	}
	return nil
}

func (t *Tokenizer) appendWhole(ids []uint32, word string) []uint32 {
	if id, ok := t.pieces.ID(word); ok {
		return append(ids, uint32(id))
	}
	return append(ids, t.unknown)
}

// appendLongestFirst is WordPiece. If any part of a word fits no piece, all of it is unknown.
func (t *Tokenizer) appendLongestFirst(ids []uint32, word string, m model) []uint32 {
	if utf8.RuneCountInString(word) > m.LongestWord {
		return append(ids, t.unknown)
	}
	before := len(ids)
	for prefix := ""; word != ""; prefix = m.Prefix {
		piece := prefix + word
		id, ok := t.pieces.ID(piece)
		for !ok {
			_, size := utf8.DecodeLastRuneInString(piece)
			if piece = piece[:len(piece)-size]; len(piece) <= len(prefix) {
				return append(ids[:before], t.unknown)
			}
			id, ok = t.pieces.ID(piece)
		}
		ids = append(ids, uint32(id))
		word = word[len(piece)-len(prefix):]
	}
	return ids
}

// unigram cuts a word into the pieces whose scores have the highest sum (Kudo 2018).
type unigram struct {
	*Tokenizer
	scores       []float64
	unknownScore float64
	longestPiece int // in bytes
}

func (t *Tokenizer) setUnigram(s Settings) error {
	const unknownPenalty = 10
	if len(s.Scores) == 0 || len(s.Scores) > t.pieces.Len() {
		return errors.New("the tokenizer does not have a score for each piece")
	}
	if id := s.Model.UnknownID; id != nil {
		t.unknown = uint32(*id)
	}
	u := &unigram{Tokenizer: t, scores: s.Scores, unknownScore: slices.Min(s.Scores) - unknownPenalty}
	spansWords := false
	for id := range s.Scores {
		piece := t.pieces.Bytes(id)
		u.longestPiece = max(u.longestPiece, len(piece))
		spansWords = spansWords || bytes.LastIndex(piece, []byte(wordMark)) > 0
	}
	t.cut = u.appendBest
	if _, hasMark := t.pieces.ID(wordMark); hasMark && !spansWords { // so words can be cut, and remembered, one by one
		split := t.split
		t.split = func(text string, isFirst bool, visit func(string)) {
			split(text, isFirst, func(part string) { eachMarked(part, wordMark, visit) })
		}
	}
	return nil
}

func (u *unigram) appendBest(ids []uint32, word string) []uint32 {
	// best[end] is the last piece of the best way to cut word[:end].
	type way struct {
		score float64
		start int
		id    uint32
	}
	best := slices.Repeat([]way{{score: math.Inf(-1)}}, len(word)+1)
	best[0].score = 0
	offer := func(start, end int, id uint32, score float64) {
		if score += best[start].score; score > best[end].score {
			best[end] = way{score, start, id}
		}
	}
	for start := range word {
		for end := start; end < len(word) && (end == start || end-start < u.longestPiece); {
			_, size := utf8.DecodeRuneInString(word[end:])
			end += size
			if id, ok := u.pieces.ID(word[start:end]); ok && id < len(u.scores) {
				offer(start, end, uint32(id), u.scores[id])
			} else if end == start+size {
				offer(start, end, u.unknown, u.unknownScore)
			}
		}
	}
	before := len(ids)
	for end := len(word); end > 0; end = best[end].start {
		continuesUnknown := best[end].id == u.unknown && len(ids) > before && ids[len(ids)-1] == u.unknown
		if !continuesUnknown {
			ids = append(ids, best[end].id)
		}
	}
	slices.Reverse(ids[before:])
	return ids
}
