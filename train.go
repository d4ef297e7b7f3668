package wordloom

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/eval"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/train"
)

// Train reads a source and trains a model on it. The same source and options give
// the same bytes; the README has the limits of that. [Model.Summary] tells
// what was read and chosen.
func Train(ctx context.Context, s Source, o Options) (*Model, error) {
	if o.Kind == "" && o.Label != "" && o.GroupBy == "" {
		o.Kind = linear.Kind
	}
	k, err := findKind(o.Kind)
	if err != nil {
		return nil, err
	}
	if k.fromCounts && o.From == "" && len(s.paths) == 1 && isModelFile(s.paths[0]) {
		o.From = s.paths[0]
		s = Source{}
	}
	r := &run{kind: k, Options: o, start: time.Now()}
	ctx = r.summary.collectNotes(ctx)
	defer r.closeFrom()
	if err := r.prepare(ctx, s); err != nil {
		return nil, err
	}
	m, err := r.complete(ctx)
	r.endCheckpoints(ctx, err)
	return m, err
}

// run is one call of Train.
type run struct {
	kind
	Options
	start   time.Time
	from    *Model
	reading *reading // nil if the run starts from saved counts
	trainer trainer
	output  *modelOutput // nil without Options.Output
	sets    []eval.Set
	labels  *labelTable // nil without Options.Labels
	summary Summary
}

// prepare finds the faults of the options, before any long work.
func (r *run) prepare(ctx context.Context, s Source) (err error) {
	if err := r.useSession(s); err != nil {
		return err
	}
	r.recommendForItems(ctx)
	if err := r.checkOptions(s); err != nil {
		return err
	}
	if !s.empty() {
		if r.reading, err = newReading(ctx, s, r.Options); err != nil {
			return err
		}
		r.reading.FitMinCount = r.fitsMinCount && !r.reading.Items && r.MinCount == 0
		if r.items {
			r.reading.asItems()
		}
	}
	if err := r.prepareOutput(); err != nil {
		return err
	}
	if err := firstError(r.checkRuns(), r.prepareLabels(ctx)); err != nil {
		return err
	}
	var from *embedding.Model
	if r.From != "" {
		if err := r.openFrom(ctx); err != nil {
			return err
		}
		from = r.from.vectors
	}
	if err := r.checkSpark(); err != nil {
		return err
	}
	if r.trainer, err = r.kind.prepare(r.Options, from); err != nil {
		return option.Blame(err)
	}
	return r.prepareEpochs(ctx)
}

func (r *run) checkOptions(s Source) error {
	name := cmp.Or(r.name, "the recommended model")
	switch {
	case r.fromCounts && !s.empty() && r.From != "":
		return option.Errorf("from", "stands in for the corpus of %s; give a corpus, or else counts to start from", name)
	case s.empty() && (!r.fromCounts || r.From == ""):
		return errors.New("no corpus was given")
	case r.Label != "" && r.GroupBy != "" && !r.labelled:
		return option.Errorf("label", "is what a classifier learns; for a table of the items' titles, give `labels`")
	case r.local && r.Spark != "":
		return option.Errorf("spark", "is given, but %s cannot use a cluster; leave it out, or train skipgram, cbow, fasttext or a count-based model", name)
	}
	corpusOptions := slices.Concat(countingOptions, vocabularyOptions, tokenizerOptions, fileOptions, eventOptions, []string{"layout", "holdout", "spark"})
	return firstError(
		allowOnly(r.Options, "on "+name, append(r.options(), "kind")...),
		rejectIf(s.empty(), r.Options, "on saved counts", corpusOptions...),
		rejectIf(r.Output == "", r.Options, "without `output`", "to", "escape", "force", "resume", "checkpoint_every"),
		notNegative("threads", r.Threads))
}

func (r *run) prepareOutput() (err error) {
	if r.Output == "" {
		return nil
	}
	in := inputs{files: slices.Concat(r.StopWords, r.UserDictionary, r.Eval, r.Validation, []string{r.Labels})}
	if r.fromCounts || r.labelled { // any other model that is trained on may replace itself
		in.files = append(in.files, r.From)
	}
	if r.reading != nil {
		in.corpus, in.include = r.reading.source, r.Include
	}
	if r.output, err = newModelOutput(Output{r.Output, r.To, r.Escape, r.Force}, in); err != nil {
		return err
	}
	if err := rejectIf(r.output.Format != format.Wordloom, r.Options, "but on a .wl file", "approximate"); err != nil {
		return err
	}
	if r.output.Format == format.MatrixMarket && !r.sparse {
		return option.Errorf("output", "is a .mtx file, which is for sparse models; write .npy for this one")
	}
	if r.reading != nil {
		r.reading.Outputs = append(r.output.Format.Paths(r.Output), r.checkpoint().Path)
	}
	return nil
}

// openFrom opens the model to start from, and has any corpus read as its own was.
func (r *run) openFrom(ctx context.Context) (err error) {
	if r.from, err = Open(ctx, r.From); err != nil || r.fromCounts {
		return err
	}
	hasTokenizer := r.from.format == format.Wordloom && r.from.vectors.Training().Kind != ""
	if err := rejectIf(hasTokenizer, r.Options, "with `from`, whose model brings its tokenizer", tokenizerOptions...); err != nil {
		return err
	}
	return train.Continuing(r.from.vectors, &r.reading.Config)
}

func (r *run) closeFrom() {
	if r.from != nil {
		_ = r.from.Close() // it was only read
	}
}

// complete trains the model, and saves it if that is asked for.
func (r *run) complete(ctx context.Context) (*Model, error) {
	learn := r.onCorpus
	if r.reading == nil {
		learn = r.onCounts
	} else if r.labelled {
		learn = r.onExamples
	}
	vectors, err := learn(ctx)
	if err != nil {
		return nil, err
	}
	if vectors, err = r.labeled(ctx, vectors); err != nil {
		return nil, err
	}
	if r.Approximate {
		if vectors, err = withApproximation(ctx, vectors); err != nil {
			return nil, err
		}
	}
	r.closeFrom() // on Windows an open model cannot be replaced
	m := newModel(vectors, "", format.Wordloom)
	if r.output != nil {
		if err := r.output.write(ctx, vectors); err != nil {
			return nil, err
		}
		m.Name = r.Output
	}
	m.summary = &r.summary
	return m, r.summary.complete(ctx, m, r.start)
}

func (r *run) onCounts(ctx context.Context) (*embedding.Model, error) {
	counted := r.from.vectors.Training()
	r.summary.Tokens, r.summary.Dropped = counted.Tokens, counted.Dropped
	m, err := r.train(ctx, lesson{})
	return m, r.from.named(err)
}

func (r *run) onCorpus(ctx context.Context) (*embedding.Model, error) {
	if r.Spark != "" {
		application, err := r.startSpark(ctx)
		if err != nil {
			return nil, err
		}
		defer application.Close()
	}
	c, log, err := r.reading.load(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	r.summary.Stats = c.Stats
	r.summary.ReadSeconds = time.Since(r.start).Seconds()
	if r.output != nil {
		if err := r.output.checkWords(c.Vocab, r.sparse); err != nil {
			return nil, err
		}
	}
	if err := r.checkLabels(c.Vocab); err != nil {
		return nil, err
	}
	in := lesson{corpus: c}
	if len(r.Validation) > 0 {
		if in.validation, err = r.reading.loadWhole(ctx, Files(r.Validation...), c.Tokenizer); err != nil {
			return nil, err
		}
		defer in.validation.Close()
	}
	if log != nil && (r.Holdout == nil || *r.Holdout) && !r.checkpoint().Resumes() {
		if err := r.holdOut(ctx, log, in); err != nil {
			return nil, err
		}
	}
	if r.Runs > 0 {
		return r.trainWithRuns(ctx, in)
	}
	return r.train(ctx, in)
}

func (r *run) train(ctx context.Context, in lesson) (*embedding.Model, error) {
	progress := startStage(ctx, "training")
	defer progress.end()
	in.control = r.control(ctx, progress)
	return r.trainer(ctx, in)
}

// isModelFile reports whether path is a .wl file, by its name or its content.
func isModelFile(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".wl") || tensors.Sniff(fileio.Head(path, 16))
}
