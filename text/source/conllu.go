package source

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// conlluSentence gathers the lines of a sentence in Universal Dependencies' format.
type conlluSentence struct {
	at Place
	id string
	// tokens are as written. One of them, such as "del", can be several words, "de" and "el".
	tokens              []string
	forms, lemmas, tags []string
	// covered is the number of the last word that a token stands for.
	covered int
}

// openCoNLLU gives a row for each sentence.
func openCoNLLU(r io.Reader) *Table {
	return fixedTable([]string{"text", "form", "lemma", "upos", "id"}, func(visit visitRow) error {
		var s conlluSentence
		endSentence := func() error {
			ended := s
			s = conlluSentence{}
			if len(ended.tokens) == 0 {
				return nil
			}
			join := func(words []string) string { return strings.Join(words, " ") }
			return visit(ended.at, join(ended.tokens), join(ended.forms), join(ended.lemmas), join(ended.tags), ended.id)
		}
		err := eachLine(r, func(at Place, line string) error {
			if strings.TrimSpace(line) == "" {
				return endSentence()
			}
			return s.add(at, strings.Clone(line))
		})
		if err != nil {
			return err
		}
		return endSentence()
	})
}

func (s *conlluSentence) add(at Place, line string) error {
	if len(s.tokens) == 0 {
		s.at = at
	}
	if comment, ok := strings.CutPrefix(line, "#"); ok {
		if key, value, _ := strings.Cut(comment, "="); strings.TrimSpace(key) == "sent_id" {
			s.id = strings.TrimSpace(value)
		}
		return nil
	}
	fields := strings.SplitN(line, "\t", 5)
	id := strings.TrimSpace(fields[0])
	// An id is a word's number, a range of words such as 3-4, or an empty node such as 3.1.
	last, err := strconv.Atoi(id[strings.IndexAny(id, "-.")+1:])
	if err != nil || len(fields) < 5 {
		return fmt.Errorf("%s is not a word in CoNLL-U, whose number, form, lemma and tags have tabs between them; correct it, or give `format=text`", at)
	}
	if strings.Contains(id, ".") {
		return nil
	}
	if last <= len(s.forms) {
		return fmt.Errorf("%s: word %s follows word %d; put a blank line between sentences", at, id, len(s.forms))
	}
	form, lemma, tag := fields[1], fields[2], fields[3]
	if last > s.covered {
		s.tokens = append(s.tokens, form)
		s.covered = last
	}
	if !strings.Contains(id, "-") {
		s.forms = append(s.forms, form)
		s.lemmas = append(s.lemmas, lemma)
		s.tags = append(s.tags, tag)
	}
	return nil
}
