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
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/spark"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/lm"
	"github.com/wordloom/wordloom/train/word2vec"
)

// trainer is one kind of model, with the flags that only it has.
type trainer interface {
	traits() traits
	register(cmd *cobra.Command)
	// check validates the flags before the corpus is read.
	check(cmd *cobra.Command, threads int) error
	train(ctx context.Context, c *corpus.Corpus, control train.Control) (*embedding.Model, error)
}

// traits is what sets a kind's run apart.
type traits struct {
	sparse       bool
	epochs       bool // it has checkpoints
	local        bool // it cannot use a cluster
	fitsMinCount bool
	fromCounts   bool // --from takes saved counts in place of a corpus
	// base, if set, is where the trainer wants the model of --from.
	base **embedding.Model
	// validation, if set, is where it wants the text of --validation.
	validation **corpus.Corpus
}

func (a *app) trainCommand() *cobra.Command {
	cmd := a.kindCommand("train", "Train a model on text", newWord2vec(word2vec.Recommended, ""))
	cmd.Long = "Train the recommended model, or the kind that is named first. The recommended model\n" +
		"fits its defaults to the corpus, and the summary shows what it chose.\n\n" + corpusHelp
	cmd.Args = cobra.ArbitraryArgs
	cmd.AddCommand(
		a.kindCommand("skipgram", "Train word2vec's skip-gram: each word predicts its neighbours", newWord2vec(word2vec.Word2vec, word2vec.SkipGram)),
		a.kindCommand("cbow", "Train word2vec's CBOW: its neighbours predict each word", newWord2vec(word2vec.Word2vec, word2vec.CBOW)),
		a.kindCommand("fasttext", "Train fastText: word2vec over character n-grams, which gives unknown words vectors", newWord2vec(word2vec.FastText, "")),
		a.kindCommand("glove", "Fit GloVe to the counts of contexts", newGlove()),
		a.kindCommand("svd", "Reduce the PPMI or the counts of contexts by a truncated SVD", newSVD()),
		a.kindCommand("ppmi", "Weigh the counts of contexts by positive PMI, as sparse vectors", newPPMI()),
		a.kindCommand("counts", "Count contexts, as sparse vectors that ppmi, svd and glove can start from", newCounts()),
		a.kindCommand("lsa", "Reduce the word × document matrix by a truncated SVD", &lsaTrainer{}),
		a.kindCommand("onehot", "Give each word its own dimension", oneHotTrainer{}),
		a.kindCommand("nnlm", "Train Bengio's feed-forward language model", newLM(lm.NNLM)),
		a.kindCommand("rnnlm", "Train Mikolov's recurrent language model", newLM(lm.RNNLM)),
		a.kindCommand("hlbl", "Train Mnih and Hinton's hierarchical log-bilinear language model", newLM(lm.HLBL)),
		a.kindCommand("cw", "Train Collobert and Weston's model, which ranks windows of text", newLM(lm.CW)),
	)
	return cmd
}

// trainRun is the flags of one kind's command.
type trainRun struct {
	*app
	cmd     *cobra.Command
	trainer trainer
	traits
	input           corpusFlags
	epochs          epochFlags
	spark           spark.Config
	save            format.Options
	holdout         bool
	from            string
	validationPaths []string
	summary
}

func (a *app) kindCommand(name, short string, t trainer) *cobra.Command {
	cmd := &cobra.Command{Use: name + " CORPUS... -o MODEL", Short: short, Long: short + ".\n\n" + corpusHelp}
	r := &trainRun{app: a, cmd: cmd, trainer: t, traits: t.traits()}
	flags := cmd.Flags()
	flags.StringVarP(&r.Path, "output", "o", "", "the model's `file`: .wl, or another format that convert writes")
	t.register(cmd)
	if r.fromCounts {
		flags.StringVar(&r.from, "from", "", "start from this `model` of counts, which can also be given as CORPUS")
	} else if r.base != nil {
		flags.StringVar(&r.from, "from", "", "go on training this `model`, ours or another tool's, and add the new words")
	}
	if r.validation != nil {
		flags.StringArrayVar(&r.validationPaths, "validation", nil, "the `text` that steers the rate and ends the run (default a little of the corpus)")
	}
	if r.traits.epochs {
		r.epochs.register(cmd)
	}
	r.input.registerVocabulary(cmd)
	r.input.registerTokenizing(cmd)
	flags.BoolVar(&r.holdout, "holdout", true, "for an event log, first train without each sequence's last item and report the hit rate")
	r.input.registerReading(cmd)
	r.registerSpark()
	registerEscape(cmd, &r.save)
	return a.command(cmd, 0, r.run)
}

func (r *trainRun) run(paths []string) (err error) {
	r.start = time.Now()
	if len(paths) == 1 && r.from == "" && r.fromCounts && isModelFile(paths[0]) {
		r.from, paths = paths[0], nil
	}
	if err := r.check(paths); err != nil {
		return err
	}
	if r.traits.epochs {
		if err := r.prepareEpochs(); err != nil {
			return err
		}
		defer func() { r.endEpochs(err) }()
	}
	if len(paths) == 0 {
		err = r.onCounts(r.trainer.(*countTrainer))
	} else {
		err = r.onCorpus(paths)
	}
	if err == nil {
		err = r.saveModel(&r.summary, r.save)
	}
	if err != nil {
		return err
	}
	return r.printSummary(&r.summary, nil)
}

// check finds the faults of the command line, before any long work.
func (r *trainRun) check(paths []string) (err error) {
	switch {
	case r.fromCounts && (len(paths) == 0) == (r.from == ""):
		return usagef("give a corpus, or else counts to start from; usage: %s", r.cmd.UseLine())
	case !r.fromCounts && len(paths) == 0:
		return usagef("give a corpus; usage: %s", r.cmd.UseLine())
	case r.cmd.HasSubCommands() && len(paths) > 1 && looksLikeKind(paths[0]):
		return usagef("%q is neither a file nor a kind of model; word2vec is skipgram or cbow, and --help lists all", paths[0])
	case r.Path == "":
		return usagef("name the model's file with -o, such as -o model.wl")
	}
	if err := r.input.check(r.cmd); err != nil {
		return err
	}
	r.input.FitMinCount = r.fitsMinCount && !r.input.Items && !r.cmd.Flags().Changed("min-count")
	inputs := slices.Concat(paths, r.input.stopWords, r.input.dictionary, r.epochs.setPaths, r.validationPaths)
	if r.base == nil { // a model that is trained on may replace itself
		inputs = append(inputs, r.from)
	}
	if r.save.Format, err = checkOutput(r.cmd, r.Path, "", inputs); err != nil {
		return err
	}
	if r.save.Format == format.MatrixMarket && !r.sparse {
		return usagef("the .mtx format is for sparse models; write .npy for this one")
	}
	if r.base != nil && r.from != "" {
		if err := r.openBase(); err != nil {
			return err
		}
	}
	return cmp.Or(r.checkSpark(paths), r.trainer.check(r.cmd, r.input.Threads))
}

// openBase opens the model to go on from, and has the corpus read as its own was.
func (r *trainRun) openBase() error {
	f, err := r.open(r.from)
	if err != nil {
		return err
	}
	*r.base = f.Model
	if f.Format == format.Wordloom && f.Training().Kind != "" {
		err = rejectFlags(r.cmd, "with --from, whose model brings its tokenizer", tokenizerFlags...)
	}
	return cmp.Or(err, train.Continuing(f.Model, &r.input.Config))
}

func looksLikeKind(arg string) bool {
	_, err := os.Stat(arg)
	return err != nil && !strings.ContainsAny(arg, `-./\`)
}

func (r *trainRun) onCorpus(paths []string) error {
	r.input.Outputs = append(r.save.Format.Paths(r.Path), r.checkpointPath())
	if r.spark.Master != "" {
		application, err := r.startSpark()
		if err != nil {
			return err
		}
		defer application.Close()
	}
	c, log, err := r.loadCorpus(paths, &r.input)
	if err != nil {
		return err
	}
	defer c.Close()
	r.Stats, r.ReadSeconds = c.Stats, time.Since(r.start).Seconds()
	if _, err = r.save.Format.Keys(c.Vocab, r.save.Escape); err == nil && r.sparse {
		err = r.save.Format.CheckSparse(c.Vocab.Len())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", r.Path, err)
	}
	if len(r.validationPaths) > 0 {
		if *r.validation, err = r.loadWhole(r.validationPaths, r.input, c.Tokenizer); err != nil {
			return err
		}
		defer (*r.validation).Close()
	}
	if log != nil && r.holdout && !r.epochs.Resumes() {
		if r.Holdout, err = r.holdOut(r.trainer, log, r.input.Config); err != nil {
			return err
		}
	}
	p := r.startProgress("training")
	defer p.stop()
	if r.base != nil && *r.base != nil {
		defer (*r.base).Close() // on Windows an open model cannot be replaced
	}
	r.model, err = r.trainer.train(r.ctx, c, r.control(p))
	return err
}

func (r *trainRun) onCounts(t *countTrainer) error {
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
	if r.model, err = t.derive(r.ctx, counts.Model, r.control(p)); err != nil && !errors.Is(err, embedding.ErrDamaged) {
		return fmt.Errorf("%s: %w", r.from, err)
	}
	r.Tokens, r.Dropped = counts.Training().Tokens, counts.Training().Dropped
	return err
}

func (a *app) train(stage string, t trainer, c *corpus.Corpus) (*embedding.Model, error) {
	p := a.startProgress(stage)
	defer p.stop()
	return t.train(a.ctx, c, train.Control{Progress: p.training})
}
