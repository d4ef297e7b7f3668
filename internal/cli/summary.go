package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/train/lm"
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
	Scores      []epochScore                    `json:"epoch_scores,omitempty"`
	Neighbors   map[string][]embedding.Neighbor `json:"neighbors"`

	start time.Time
	model *embedding.Model
}

// saveModel saves the summary's model, and completes the summary.
func (a *app) saveModel(s *summary, opts format.Options) error {
	m := s.model
	if err := format.Save(a.ctx, m, s.Path, opts); err != nil {
		return err
	}
	s.Training, s.Words, s.Dim, s.Seconds = m.Training(), m.Len(), m.Dim(), time.Since(s.start).Seconds()
	return m.View(func(d *embedding.Data) error {
		s.Tokenizer = d.Tokenizer.Kind
		return nil
	})
}

// printSummary shows the neighbours of the given words, or of a few that are
// frequent but past the function words.
func (a *app) printSummary(s *summary, words []string) error {
	if words == nil {
		first, err := s.model.Words(1501)
		if err != nil {
			return err
		}
		words = slices.Compact([]string{first[min(s.Words/20, 300)], first[min(s.Words/10, 700)], first[min(s.Words/5, 1500)]})
	}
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
	words := comma(s.Words) + " words"
	if s.Distinct > 0 {
		words += " of " + comma(s.Distinct) + " distinct"
	}
	tokenizer := string(s.Tokenizer)
	if first, _ := s.model.Words(100); s.Tokenizer == tokenize.Korean && !slices.ContainsFunc(first, korean.HasSyllable) {
		tokenizer = "words, and korean for what is in Hangul"
	}
	rows := [][]string{
		{"model", fmt.Sprintf("%s (%s, tokenizer %s)", s.Path, s.Training.Kind, tokenizer)},
		{"options", strings.Join(optionList(s.Training), ", ")},
		{"tokens", tokens},
		{"vocabulary", words},
		{"time", fmt.Sprintf("%.1f s, of which %.1f s reading", s.Seconds, s.ReadSeconds)},
	}
	if v := s.Training.Validation; len(v) > 0 {
		text := fmt.Sprintf("loss %.4g after %d epochs", slices.Min(v), len(v))
		if s.Training.Kind != string(lm.CW) {
			text += fmt.Sprintf(", perplexity %.1f", math.Exp(slices.Min(v)))
		}
		if s.Training.HeldOut > 0 {
			text += fmt.Sprintf(", on %s tokens that were held out of training", comma(s.Training.HeldOut))
		}
		rows = append(rows, []string{"validation", text})
	}
	if h := s.Holdout; h != nil {
		rows = append(rows, []string{"hit rate", fmt.Sprintf("%.1f%% at %d, against %.1f%% for the most popular items, on %s held-out items",
			100*h.Model, h.N, 100*h.Popular, comma(h.Sequences))})
	}
	return append(rows, []string{"neighbours"})
}
