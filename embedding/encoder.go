package embedding

import (
	"slices"
	"strings"

	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// encoder turns a text into a vector: the mean of the vectors of its parts.
type encoder struct {
	keys      *vocab.Vocabulary
	tokenizer *tokenize.Tokenizer
	words     *store
	// subwords is nil unless the model has n-grams. Their vectors are in ngrams.
	subwords *Subwords
	ngrams   *store
	// names is nil unless the model has labels. items is as in [Training].
	names func() map[string]int
	items bool
	// static is nil unless a pretrained tokenizer stands in for ours.
	static *static
}

// split finds the parts that stand for a text, without their vector.
func (e *encoder) split(text string) Term {
	t := Term{Text: text}
	e.addText(&t, text)
	return t
}

func (e *encoder) splitTokens(tokens []string) Term {
	t := Term{Text: strings.Join(tokens, " ")}
	for _, token := range tokens {
		e.addText(&t, token)
	}
	return t
}

func (e *encoder) addText(t *Term, text string) {
	switch {
	case e.addKey(t, text), e.addLabel(t, text):
	case e.static != nil:
		e.addPieces(t, text)
	case e.tokenizer.IsAuto():
		e.addForeign(t, text)
	default:
		e.addTokens(t, text)
	}
}

// splitWord is split for a word, all of whose parts must be known.
func (e *encoder) splitWord(word string) (Term, error) {
	t := e.split(word)
	switch {
	case len(t.Parts) == 0, e.items && len(t.Parts)+len(t.Unknown) > 1:
		return Term{Text: word}, &UnknownWordError{word}
	case len(t.Unknown) > 0:
		return Term{Text: word}, &UnknownWordError{t.Unknown[0]}
	}
	return t, nil
}

// id returns the one key that stands for all of a text, if there is one.
func (e *encoder) id(text string) (int, bool) {
	if id, ok := e.keys.ID(text); ok {
		return id, true
	}
	if t := e.split(text); len(t.ids) == 1 && len(t.Built)+len(t.Unknown) == 0 {
		return t.ids[0], true
	}
	return 0, false
}

// addKey adds a part to t if it is one of the keys.
func (e *encoder) addKey(t *Term, word string) bool {
	id, ok := e.keys.ID(word)
	if ok {
		t.Parts = append(t.Parts, word)
		t.ids = append(t.ids, id)
	}
	return ok
}

// addLabel adds a part to t if it is the label of one key.
func (e *encoder) addLabel(t *Term, label string) bool {
	id, ok := e.labeled(label)
	return ok && e.addKey(t, e.keys.Word(id))
}

// addToken adds a token to t as a key, or else as built from n-grams, or else as unknown.
func (e *encoder) addToken(t *Term, token string) {
	switch {
	case e.addKey(t, token):
	case e.subwords.knows(token):
		t.Parts = append(t.Parts, token)
		t.Built = append(t.Built, token)
	default:
		t.Unknown = append(t.Unknown, token)
	}
}

// addTokens adds what the tokenizer makes of a text.
func (e *encoder) addTokens(t *Term, text string) {
	tokens := e.tokenizer.Tokens(text)
	t.Parts = slices.Grow(t.Parts, len(tokens))
	t.ids = slices.Grow(t.ids, len(tokens))
	for _, token := range tokens {
		e.addToken(t, token)
	}
	t.Lost += lostCharacters(e.tokenizer, text)
}

// addForeign adds the parts of a text for another tool's vectors, which record no
// tokenizer. Those tools split at spaces, and write a phrase with underscores.
func (e *encoder) addForeign(t *Term, text string) {
	chunks := slices.Collect(tokenize.Chunks(text))
	phrase := strings.Join(chunks, "_")
	mayLower := len(chunks) > 1 || e.subwords == nil
	if e.addKey(t, phrase) || mayLower && e.addKey(t, strings.ToLower(phrase)) {
		return
	}
	for _, chunk := range chunks {
		if e.subwords != nil { // fastText takes every word as it is typed
			e.addToken(t, chunk)
		} else if !e.addKey(t, chunk) {
			e.addTokens(t, chunk)
		}
	}
}

// mean returns the vector of a term.
func (e *encoder) mean(t Term) ([]float32, error) {
	buffer := make([]float32, e.words.Dim)
	if len(t.Parts) == 1 && len(t.ids) == 1 {
		row, err := e.words.row(t.ids[0], buffer)
		copy(buffer, row)
		return buffer, err
	}
	sum := make(preciseSum, e.words.Dim)
	for _, id := range t.ids {
		row, err := e.words.row(id, buffer)
		if err != nil {
			return nil, err
		}
		sum.add(row)
	}
	for _, word := range t.Built {
		if _, err := e.subwords.mean(buffer, word, e.ngrams); err != nil {
			return nil, err
		}
		sum.add(buffer)
	}
	return sum.divide(buffer, len(t.Parts)), nil
}
