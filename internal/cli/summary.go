package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
)

// summary is what a run tells at its end.
type summary struct {
	Path      string        `json:"model"`
	Words     int           `json:"words"`
	Dim       int           `json:"dim"`
	Tokenizer tokenize.Kind `json:"tokenizer"`
	corpus.Stats
	Training    embedding.Training              `json:"training"`
	Seconds     float64                         `json:"seconds"`
	ReadSeconds float64                         `json:"read_seconds"`
	Holdout     *eval.HitRate                   `json:"holdout,omitempty"`
	Neighbors   map[string][]embedding.Neighbor `json:"neighbors"`

	start time.Time
	model *embedding.Model
}

// sampleWords picks a few words that are frequent but past the function words.
func sampleWords(c *corpus.Corpus) (words []string) {
	n := c.Vocab.Len()
	for _, id := range []int{min(n/20, 300), min(n/10, 700), min(n/5, 1500)} {
		words = append(words, c.Vocab.Word(id))
	}
	return slices.Compact(words)
}

func (a *app) printSummary(s *summary, words []string) error {
	s.Neighbors = map[string][]embedding.Neighbor{}
	var rows [][]string
	err := s.model.EachSimilar(a.ctx, words, embedding.Search{N: 6}, func(word string, answer embedding.Answer) error {
		var list []string
		for _, n := range answer.Neighbors {
			list = append(list, n.Word)
		}
		s.Neighbors[word], rows = answer.Neighbors, append(rows, []string{"  " + word, strings.Join(list, ", ")})
		return nil
	})
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(s)
	}
	a.printTable(s.rows())
	a.printTable(rows)
	return nil
}

func (s *summary) rows() [][]string {
	tokens := fmt.Sprintf("%s read, %s dropped (%.1f%%) as rare", comma(s.Tokens), comma(s.Dropped), 100*float64(s.Dropped)/float64(s.Tokens))
	if s.Stopped > 0 {
		tokens += fmt.Sprintf(", %s as stop words", comma(s.Stopped))
	}
	if s.NotNouns > 0 {
		tokens += fmt.Sprintf("; %s more words held no noun", comma(s.NotNouns))
	}
	rows := [][]string{
		{"model", fmt.Sprintf("%s (%s, tokenizer %s)", s.Path, s.Training.Kind, s.Tokenizer)},
		{"options", strings.Join(optionList(s.Training), ", ")},
		{"tokens", tokens},
		{"vocabulary", fmt.Sprintf("%s words of %s distinct", comma(s.Words), comma(s.Distinct))},
		{"time", fmt.Sprintf("%.1f s, of which %.1f s reading", s.Seconds, s.ReadSeconds)},
	}
	if h := s.Holdout; h != nil {
		rows = append(rows, []string{"hit rate", fmt.Sprintf("%.1f%% at %d, against %.1f%% for the most popular items, on %s held-out items",
			100*h.Model, h.N, 100*h.Popular, comma(h.Sequences))})
	}
	return append(rows, []string{"neighbours"})
}
