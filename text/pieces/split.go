package pieces

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// splitter visits the words of a text. isFirst says that nothing comes before that text.
type splitter func(text string, isFirst bool, visit func(word string))

// splitter returns what a pre-tokenizer does. With a nil step, all of a text is one word.
func (s *step) splitter() (splitter, error) {
	if s == nil {
		return byClass(func(rune) class { return letters }), nil
	}
	switch s.Type {
	case "BertPreTokenizer":
		return byClass(func(r rune) class {
			return classOf(r, unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r), alone)
		}), nil
	case "Whitespace":
		return byClass(func(r rune) class { return classOf(r, !isWordRune(r), signs) }), nil
	case "WhitespaceSplit":
		return byClass(func(r rune) class { return classOf(r, false, letters) }), nil
	case "Metaspace":
		if s.Replacement != "" {
			return s.splitAtMarks, nil
		}
	case "Sequence":
		return chain(s.PreTokenizers)
	}
	return nil, unsupported("pre-tokenizer", s.Type)
}

// class says which characters stay together.
type class int

const (
	spaces class = iota // which are dropped
	letters
	signs
	alone
)

func classOf(r rune, isSpecial bool, special class) class {
	switch {
	case unicode.IsSpace(r):
		return spaces
	case isSpecial:
		return special
	}
	return letters
}

func byClass(classify func(rune) class) splitter {
	var ascii [utf8.RuneSelf]class
	for r := range ascii {
		ascii[r] = classify(rune(r))
	}
	return func(text string, _ bool, visit func(string)) {
		start, current := 0, spaces
		for i, r := range text {
			next := ascii[r%utf8.RuneSelf]
			if r >= utf8.RuneSelf {
				next = classify(r)
			}
			if next == current && next != alone {
				continue
			}
			if current != spaces {
				visit(text[start:i])
			}
			start, current = i, next
		}
		if current != spaces {
			visit(text[start:])
		}
	}
}

// splitAtMarks writes each space as a mark, which starts a word.
func (s *step) splitAtMarks(text string, isFirst bool, visit func(string)) {
	if text == "" {
		return
	}
	mark := s.Replacement
	text = strings.ReplaceAll(text, " ", mark)
	never := s.PrependScheme == "never" || s.AddPrefixSpace != nil && !*s.AddPrefixSpace
	if !never && (isFirst || s.PrependScheme != "first") && !strings.HasPrefix(text, mark) {
		text = mark + text
	}
	if s.Split != nil && !*s.Split {
		visit(text)
		return
	}
	eachMarked(text, mark, visit)
}

// eachMarked cuts a text before each mark.
func eachMarked(text, mark string, visit func(string)) {
	for text != "" {
		end := len(text)
		if i := strings.Index(text[1:], mark); i >= 0 {
			end = 1 + i
		}
		visit(text[:end])
		text = text[end:]
	}
}

func chain(steps []*step) (splitter, error) {
	if len(steps) == 0 {
		return (*step)(nil).splitter()
	}
	first, err := steps[0].splitter()
	if err != nil {
		return nil, err
	}
	rest, err := chain(steps[1:])
	return func(text string, isFirst bool, visit func(string)) {
		first(text, isFirst, func(word string) {
			rest(word, isFirst, visit)
			isFirst = false
		})
	}, err
}
