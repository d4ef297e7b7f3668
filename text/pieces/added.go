package pieces

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// addedToken is matched in the text as it stands, before any word is cut.
type addedToken struct {
	ID      int    `json:"id"`
	Content string `json:"content"`
	// SingleWord keeps it from matching within a word. LeftStrip and RightStrip have it take the white space beside it.
	SingleWord bool `json:"single_word,omitzero"`
	LeftStrip  bool `json:"lstrip,omitzero"`
	RightStrip bool `json:"rstrip,omitzero"`
	Normalized bool `json:"normalized,omitzero"`
}

type addedTokens struct {
	byText  map[string]addedToken
	starts  string // the characters that they start with
	lengths []int  // in bytes, rising
}

func (a *addedTokens) add(text string, token addedToken) {
	if text == "" {
		return
	}
	if a.byText == nil {
		a.byText = map[string]addedToken{}
	}
	a.byText[text] = token
	if first, _ := utf8.DecodeRuneInString(text); !strings.ContainsRune(a.starts, first) {
		a.starts += string(first)
	}
	if i, found := slices.BinarySearch(a.lengths, len(text)); !found {
		a.lengths = slices.Insert(a.lengths, i, len(text))
	}
}

// cut cuts a text around its first token, the longest that starts there. Without one, id is noPiece.
func (a *addedTokens) cut(text string) (before string, id uint32, after string) {
	for from := 0; ; {
		i := strings.IndexAny(text[from:], a.starts)
		if i < 0 {
			return text, noPiece, ""
		}
		from += i
		token, length := a.longestAt(text[from:])
		before, after = text[:from], text[from+length:]
		if length == 0 || token.SingleWord && isWithinWord(before, after) {
			_, size := utf8.DecodeRuneInString(text[from:])
			from += max(size, length)
			continue
		}
		if token.LeftStrip {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		if token.RightStrip {
			after = strings.TrimLeftFunc(after, unicode.IsSpace)
		}
		return before, uint32(token.ID), after
	}
}

func (a *addedTokens) longestAt(text string) (addedToken, int) {
	for _, length := range slices.Backward(a.lengths) {
		if token, ok := a.byText[text[:min(length, len(text))]]; ok && length <= len(text) {
			return token, length
		}
	}
	return addedToken{}, 0
}

func isWithinWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return isWordRune(last) || isWordRune(next)
}

// isWordRune is the \w of a regular expression that knows Unicode.
func isWordRune(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}
