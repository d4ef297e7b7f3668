package wordloom

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"
	"unicode"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/fileio"
)

// searchEngine is a way to write rules of synonyms.
type searchEngine struct {
	opening, separator, closing string
	spell                       func(rule string) string
	mostRules                   int // or 0 for no limit
}

var searchEngines = map[string]searchEngine{
	"solr": {opening: "# Synonyms by wordloom\n", spell: func(rule string) string { return rule + "\n" }},
	// The body of PUT _synonyms/NAME.
	"elasticsearch": {
		opening: `{"synonyms_set": [` + "\n", separator: ",", closing: "]}\n", mostRules: 10_000,
		spell: func(rule string) string {
			var line strings.Builder
			encoder := json.NewEncoder(&line)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(map[string]string{"synonyms": rule}) // any string has a JSON form
			return line.String()
		},
	},
}

// termEscaper keeps Lucene's parser from taking a term's characters for a list, a mapping or a comment.
var termEscaper = strings.NewReplacer(`\`, `\\`, ",", `\,`, "=", `\=`, "#", `\#`)

// termOf returns a word as a term of a rule. ok is false for one that an analyser
// would reduce to nothing, which makes an engine refuse all rules.
func (m *Model) termOf(word string) (term string, ok bool) {
	term = word
	if !m.vectors.Training().Items { // a phrase's words are joined by underscores
		term = strings.ReplaceAll(word, "_", " ")
	}
	isAlphanumeric := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return termEscaper.Replace(strings.TrimSpace(term)), strings.ContainsFunc(word, isAlphanumeric) && display.Printable(word) == word
}

// writeSynonyms writes "word => word, neighbour, …" for each word that has neighbours.
// The mapping goes one way, since nearness is not mutual, and keeps the word itself.
func (m *Model) writeSynonyms(ctx context.Context, q Query, engine searchEngine, to Output, in inputs) error {
	path := cmp.Or(to.Path, "-")
	isEarlier := func(path string) bool { return bytes.HasPrefix(fileio.Head(path, 64), []byte(engine.opening)) }
	if err := firstError(reject(to, "on synonyms", "escape"), to.check(path, in, isEarlier)); err != nil {
		return err
	}
	if _, err := m.search(ctx, q); err != nil {
		return err
	}
	rules, unfit := 0, []string(nil)
	err := fileio.WriteFile(ctx, path, func(w io.Writer) error {
		out := bufio.NewWriter(w) // Flush reports its errors
		_, _ = out.WriteString(engine.opening)
		err := m.eachNeighborhood(ctx, q, false, func(word string, neighbors []embedding.Neighbor) (err error) {
			rule, ok := m.ruleOf(word, neighbors)
			if !ok {
				unfit = append(unfit, word)
			}
			if rule == "" {
				return nil
			}
			if rules++; rules > 1 {
				_, _ = out.WriteString(engine.separator)
			}
			_, err = out.WriteString(engine.spell(rule))
			return err
		})
		if err != nil {
			return err
		}
		_, _ = out.WriteString(engine.closing)
		return out.Flush()
	})
	if err != nil {
		return err
	}
	if len(unfit) > 0 {
		notef(ctx, "left out, as no search engine's terms: %s", abridge(unfit))
	}
	if engine.mostRules > 0 && rules > engine.mostRules {
		notef(ctx, "there are %s rules, and some versions of Elasticsearch take only %s in a set; to write fewer, give `top` or `min_score`",
			comma(rules), comma(engine.mostRules))
	}
	return nil
}

// ruleOf returns "" for a word without neighbours, or one that is not ok as a term.
func (m *Model) ruleOf(word string, neighbors []embedding.Neighbor) (rule string, ok bool) {
	term, ok := m.termOf(word)
	for _, n := range neighbors {
		if synonym, fit := m.termOf(n.Word); fit {
			rule += ", " + synonym
		}
	}
	if !ok || rule == "" {
		return "", ok
	}
	return term + " => " + term + rule, true
}
