package wordloom

import (
	"context"

	"github.com/wordloom/wordloom/senses"
)

// Sense is one meaning of a word.
type Sense struct {
	// Number counts from 1, the strongest first.
	Number int `json:"sense"`
	// Share is its part in the word's vector, and Words are typical of it.
	Share float32  `json:"share"`
	Words []string `json:"words"`
	// Evidence is its share of what the sentence says. Chosen marks the greatest.
	Evidence *float32 `json:"evidence,omitempty"`
	Chosen   bool     `json:"chosen,omitempty"`
	Understood
}

// Senses separates the meanings of a word. With a sentence, it marks the one that the
// sentence uses. A sentence without the word, or a form of it such as its plural, is an error.
func (m *Model) Senses(ctx context.Context, word, sentence string) ([]Sense, error) {
	finder, err := m.finder.get(func() (*senses.Finder, error) { return senses.New(m.vectors) })
	if err := firstError(ctx.Err(), m.named(err)); err != nil {
		return nil, err
	}
	w, err := finder.Of(word)
	if err != nil {
		return nil, m.public(err)
	}
	list := make([]Sense, len(w.Senses))
	for k, s := range w.Senses {
		list[k] = Sense{Number: k + 1, Share: s.Share, Words: s.Words, Understood: understood(w.Term)}
	}
	if sentence == "" {
		return list, nil
	}
	chosen, evidence, err := w.Pick(sentence)
	if err != nil {
		return nil, err
	}
	for k := range list {
		list[k].Evidence = &evidence[k]
	}
	list[chosen].Chosen = true
	return list, nil
}
