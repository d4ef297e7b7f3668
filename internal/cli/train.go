package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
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
		a.kindCommand("glove", "Fit GloVe to the counts of contexts", newGlove()),
		a.kindCommand("svd", "Reduce the PPMI or the counts of contexts by a truncated SVD", newSVD()),
		a.kindCommand("ppmi", "Weigh the counts of contexts by positive PMI, as sparse vectors", newPPMI()),
		a.kindCommand("counts", "Count contexts, as sparse vectors that ppmi, svd and glove can start from", newCounts()),
		a.kindCommand("lsa", "Reduce the word × document matrix by a truncated SVD", &lsaTrainer{}),
		a.kindCommand("onehot", "Give each word its own dimension", oneHotTrainer{}),
	)
	return cmd
}

// trainRun is the flags of one kind's command.
type trainRun struct {
	*app
	cmd     *cobra.Command
	trainer trainer
	input   corpusFlags
	save    format.Options
	holdout bool
	from    string
	summary
}

func (a *app) kindCommand(name, short string, t trainer) *cobra.Command {
	cmd := &cobra.Command{Use: name + " CORPUS... -o MODEL", Short: short, Long: short + ".\n\n" + corpusHelp}
	r := &trainRun{app: a, cmd: cmd, trainer: t}
	flags := cmd.Flags()
	flags.StringVarP(&r.Path, "output", "o", "", "the model's `file`: .wl, or another format that convert writes")
	t.register(cmd)
	if c, ok := t.(*countTrainer); ok && c.derive != nil {
		flags.StringVar(&r.from, "from", "", "start from this `model` of counts, which can also be given as CORPUS")
	}
	r.input.registerVocabulary(cmd)
	r.input.registerTokenizing(cmd)
	flags.BoolVar(&r.holdout, "holdout", true, "for an event log, first train without each sequence's last item and report the hit rate")
	r.input.registerReading(cmd)
	flags.BoolVar(&r.save.Escape, "escape", false, "write bytes that the output format cannot hold in a word as %XX")
	return a.command(cmd, 0, r.run)
}

func (r *trainRun) run(paths []string) (err error) {
	r.start = time.Now()
	if len(paths) == 1 && r.from == "" && r.cmd.Flags().Lookup("from") != nil && isModelFile(paths[0]) {
		r.from, paths = paths[0], nil
	}
	switch {
	case (len(paths) == 0) == (r.from == ""):
		return usagef("give a corpus, or else counts to start from; usage: %s", r.cmd.UseLine())
	case r.cmd.HasSubCommands() && len(paths) > 1 && looksLikeKind(paths[0]):
		return usagef("%q is neither a file nor a kind of model", paths[0])
	case r.Path == "":
		return usagef("name the model's file with -o, such as -o model.wl")
	}
	if err := cmp.Or(r.input.check(r.cmd), r.trainer.check(r.cmd, r.input.Threads)); err != nil {
		return err
	}
	inputs := slices.Concat(paths, r.input.stopWords, r.input.dictionary, []string{r.from})
	if r.save.Format, err = checkOutput(r.cmd, r.Path, "", inputs); err != nil {
		return err
	}
	c, counting := r.trainer.(*countTrainer)
	_, oneHot := r.trainer.(oneHotTrainer)
	sparse := oneHot || counting && c.sparse
	if r.save.Format == format.MatrixMarket && !sparse {
		return usagef("the .mtx format is for sparse models; write .npy for this one")
	}
	if r.from != "" {
		err = r.fromCounts(c)
	} else {
		err = r.fromCorpus(paths, sparse)
	}
	if err == nil {
		err = r.saveModel(&r.summary, r.save)
	}
	if err != nil {
		return err
	}
	return r.printSummary(&r.summary, nil)
}

func looksLikeKind(arg string) bool {
	_, err := os.Stat(arg)
	return err != nil && !strings.ContainsAny(arg, `-./\`)
}

func (r *trainRun) fromCorpus(paths []string, sparse bool) error {
	r.input.Outputs = r.save.Format.Paths(r.Path)
	c, log, err := r.loadCorpus(paths, &r.input)
	if err != nil {
		return err
	}
	defer c.Close()
	r.Stats, r.ReadSeconds = c.Stats, time.Since(r.start).Seconds()
	if _, err = r.save.Format.Keys(c.Vocab, r.save.Escape); err == nil && sparse {
		err = r.save.Format.CheckSparse(c.Vocab.Len())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", r.Path, err)
	}
	if log != nil && r.holdout {
		if r.Holdout, err = r.holdOut(r.trainer, log, r.input.Config); err != nil {
			return err
		}
	}
	r.model, err = r.train("training", r.trainer, c)
	return err
}

func (r *trainRun) fromCounts(t *countTrainer) error {
	err := rejectFlags(r.cmd, "on saved counts", slices.Concat(countingFlags, tokenizerFlags, []string{
		"min-count", "max-words", "layout", "group-by", "column", "encoding", "replace-invalid", "format", "include", "memory",
	})...)
	if err != nil {
		return err
	}
	counts, err := r.open(r.from)
	if err != nil {
		return err
	}
	p := r.startProgress("training")
	defer p.stop()
	if r.model, err = t.derive(r.ctx, counts.Model, p.training); err != nil && !errors.Is(err, embedding.ErrDamaged) {
		return fmt.Errorf("%s: %w", r.from, err)
	}
	r.Tokens, r.Dropped = counts.Training().Tokens, counts.Training().Dropped
	return err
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
