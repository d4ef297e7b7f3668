package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/events"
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
		input   corpusFlags
		output  string
		holdout bool
		opts    format.Options
	)
	cmd := &cobra.Command{Use: name + " CORPUS... -o MODEL", Short: short, Long: short + ".\n\n" + corpusHelp}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the model's `file`: .wl, or word2vec's .bin or .vec")
	t.register(cmd)
	input.registerVocabulary(cmd)
	input.registerTokenizing(cmd)
	cmd.Flags().BoolVar(&holdout, "holdout", true, "for an event log, first train without each sequence's last item and report the hit rate")
	input.registerReading(cmd)
	cmd.Flags().BoolVar(&opts.Escape, "escape", false, "write bytes that the output format cannot hold in a word as %XX")
	return a.command(cmd, 1, func(paths []string) (err error) {
		start := time.Now()
		if output == "" {
			return usagef("name the model's file with -o, such as -o model.wl")
		}
		if err := cmp.Or(input.check(cmd), t.check(cmd, input.Threads)); err != nil {
			return err
		}
		if opts.Format, err = checkOutput(cmd, output, "", slices.Concat(paths, input.stopWords, input.dictionary)); err != nil {
			return err
		}
		input.Outputs = opts.Format.Paths(output)
		c, log, err := a.loadCorpus(paths, &input)
		if err != nil {
			return err
		}
		defer c.Close()
		if _, err := opts.Format.Keys(c.Vocab, opts.Escape); err != nil {
			return fmt.Errorf("cannot write %s: %w", output, err)
		}
		s := &summary{Path: output, start: start, ReadSeconds: time.Since(start).Seconds()}
		if log != nil && holdout {
			if s.Holdout, err = a.holdOut(t, log, input.Config); err != nil {
				return err
			}
		}
		if err := a.trainAndSave(t, c, opts, s); err != nil {
			return err
		}
		return a.printSummary(s, sampleWords(c))
	})
}

func (a *app) train(stage string, t trainer, c *corpus.Corpus) (*embedding.Model, error) {
	p := a.startProgress(stage)
	defer p.stop()
	return t.train(a.ctx, c, p.training)
}

// holdOut scores a model of the log without each sequence's last item. That
// model is thrown away: the one that is saved has seen every event.
func (a *app) holdOut(t trainer, log *events.Log, cfg corpus.Config) (*eval.HitRate, error) {
	a.say("training without each sequence's last item, to measure the hit rate")
	c, err := corpus.FromSentences(a.ctx, log.HeldOut(), cfg)
	var m *embedding.Model
	if err == nil {
		defer c.Close()
		m, err = a.train("holdout", t, c)
	}
	if err != nil && a.ctx.Err() == nil {
		a.note("no hit rate: without the last items, %v", err)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	rate, err := eval.NextItem(a.ctx, m, log.Sequences(), 10)
	return &rate, err
}

func (a *app) trainAndSave(t trainer, c *corpus.Corpus, opts format.Options, s *summary) error {
	m, err := a.train("training", t, c)
	if err != nil {
		return err
	}
	if err := format.Save(a.ctx, m, s.Path, opts); err != nil {
		return err
	}
	s.model, s.Training, s.Words, s.Dim = m, m.Training(), m.Len(), m.Dim()
	s.Stats, s.Tokenizer, s.Seconds = c.Stats, c.Tokenizer.Kind, time.Since(s.start).Seconds()
	return nil
}
