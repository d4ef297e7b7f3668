package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/word2vec"
)

// trainer is one kind of model, with the flags that only it has.
type trainer interface {
	register(cmd *cobra.Command)
	// check validates the flags before the corpus is read.
	check(cmd *cobra.Command, threads int) error
	train(ctx context.Context, c *corpus.Corpus, progress func(train.Progress)) (*embedding.Model, error)
}

func (a *app) trainCommand() *cobra.Command {
	cmd := a.kindCommand("train", "Train a model on text", newWord2vec(word2vec.SkipGram))
	cmd.Long = "Train the recommended model, skip-gram, or the kind that is named first.\n\n" + corpusHelp
	cmd.Args = cobra.ArbitraryArgs
	cmd.AddCommand(
		a.kindCommand("skipgram", "Train word2vec's skip-gram: each word predicts its neighbours", newWord2vec(word2vec.SkipGram)),
		a.kindCommand("cbow", "Train word2vec's CBOW: its neighbours predict each word", newWord2vec(word2vec.CBOW)),
	)
	return cmd
}

func (a *app) kindCommand(name, short string, t trainer) *cobra.Command {
	var (
		input  corpusFlags
		output string
		opts   format.Options
	)
	cmd := &cobra.Command{Use: name + " CORPUS... -o MODEL", Short: short, Long: short + ".\n\n" + corpusHelp}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the model's `file`: .wl, or word2vec's .bin or .vec")
	t.register(cmd)
	input.register(cmd)
	cmd.Flags().BoolVar(&opts.Escape, "escape", false, "write bytes that the output format cannot hold in a word as %XX")
	return a.command(cmd, 1, func(paths []string) (err error) {
		start := time.Now()
		if output == "" {
			return usagef("name the model's file with -o, such as -o model.wl")
		}
		if err := cmp.Or(input.check(cmd), t.check(cmd, input.Threads)); err != nil {
			return err
		}
		if opts.Format, err = checkOutput(cmd, output, "", paths); err != nil {
			return err
		}
		input.Outputs = opts.Format.Paths(output)
		c, err := a.loadCorpus(paths, input.Config)
		if err != nil {
			return err
		}
		defer c.Close()
		if _, err := opts.Format.Keys(c.Vocab, opts.Escape); err != nil {
			return fmt.Errorf("cannot write %s: %w", output, err)
		}
		s, err := a.trainAndSave(t, c, output, opts, start)
		if err != nil {
			return err
		}
		return a.printSummary(s, sampleWords(c))
	})
}

// summary is what a run tells at its end.
type summary struct {
	Path  string `json:"model"`
	Kind  string `json:"kind"`
	Words int    `json:"words"`
	Dim   int    `json:"dim"`
	corpus.Stats
	Seconds     float64                         `json:"seconds"`
	ReadSeconds float64                         `json:"read_seconds"`
	Loss        []float64                       `json:"loss,omitempty"`
	Neighbors   map[string][]embedding.Neighbor `json:"neighbors"`

	model *embedding.Model
}

func (a *app) trainAndSave(t trainer, c *corpus.Corpus, output string, opts format.Options, start time.Time) (*summary, error) {
	read := time.Since(start)
	p := a.startProgress("training")
	m, err := t.train(a.ctx, c, p.training)
	p.stop()
	if err != nil {
		return nil, err
	}
	if err := format.Save(a.ctx, m, output, opts); err != nil {
		return nil, err
	}
	return &summary{
		Path: output, Kind: m.Training().Kind, Words: m.Len(), Dim: m.Dim(), Stats: c.Stats, Loss: m.Training().Loss,
		Seconds: time.Since(start).Seconds(), ReadSeconds: read.Seconds(), model: m,
	}, nil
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
	a.printTable([][]string{
		{"model", fmt.Sprintf("%s (%s, dimension %d)", s.Path, s.Kind, s.Dim)},
		{"tokens", fmt.Sprintf("%s read, %s dropped (%.1f%%) at min count %d",
			comma(s.Tokens), comma(s.Dropped), 100*float64(s.Dropped)/float64(s.Tokens), s.MinCount)},
		{"vocabulary", fmt.Sprintf("%s words of %s distinct", comma(s.Words), comma(s.Distinct))},
		{"time", fmt.Sprintf("%.1f s, of which %.1f s reading", s.Seconds, s.ReadSeconds)},
		{"neighbours"},
	})
	a.printTable(rows)
	return nil
}
