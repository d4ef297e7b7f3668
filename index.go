package wordloom

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/svd"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/search"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
)

// approximateFrom is the number of documents from which an index gets an approximate one for its vectors.
const approximateFrom = 100_000

// Index makes a model whose keys are the ids of a source's documents, which are those
// of [Model.Embed]. [Model.Search] ranks them for a query, and whatever takes words takes
// their ids. The vectors come from [Options.With], or else are learned from the documents.
func Index(ctx context.Context, s Source, o Options) (*Model, error) {
	out, err := checkIndex(&s, o)
	if err != nil {
		return nil, err
	}
	var words *embedding.Model
	if o.With != "" {
		with, err := Open(ctx, o.With)
		if err != nil {
			return nil, err
		}
		defer with.Close()
		if words = with.vectors; words.Sparse() {
			return nil, option.Errorf("with", "is a sparse model, but an index needs dense vectors; train svd on it first")
		}
	}
	documents, err := gatherDocuments(ctx, s, o)
	if err != nil {
		return nil, err
	}
	if !documents.HasWords() {
		return nil, errors.New("none of the documents has a word; for a table, name the column of texts with `column`")
	}
	if words == nil {
		if words, err = learnTopics(ctx, documents.Passages()); err != nil {
			return nil, err
		}
	}
	vectors, err := buildIndex(ctx, documents, words)
	if err != nil {
		return nil, err
	}
	if out != nil {
		if err := out.write(ctx, vectors); err != nil {
			return nil, err
		}
	}
	return newModel(vectors, o.Output, format.Wordloom), nil
}

// checkIndex finds the faults of the options before any long work, and has s pass over the output, if there is one.
func checkIndex(s *Source, o Options) (*modelOutput, error) {
	err := firstError(
		allowOnly(o, "on an index", slices.Concat(fileOptions, []string{"id", "documents", "with", "output", "force"})...),
		rejectIf(o.Output == "", o, "without `output`", "force"))
	switch {
	case s.empty():
		return nil, errors.New("no documents were given")
	case s.sentences != nil:
		return nil, errors.New("an index shows its documents, so it takes texts and not lists of tokens")
	case err != nil || o.Output == "":
		return nil, err
	}
	s.passOver = []string{o.Output}
	out, err := newModelOutput(Output{Path: o.Output, Force: o.Force}, inputs{[]string{o.With}, *s, o.Include})
	if err == nil && out.Format != format.Wordloom {
		err = option.Errorf("output", "must be a .wl file, since no other holds an index")
	}
	return out, err
}

func gatherDocuments(ctx context.Context, s Source, o Options) (*search.Documents, error) {
	if o.Documents == "" && len(s.paths) > 1 { // as a shell's *.txt gives
		o.Documents = "files"
	}
	files, err := s.documentOptions(o)
	if err != nil {
		return nil, err
	}
	progress := startStage(ctx, "reading")
	defer progress.end()
	documents, read := &search.Documents{}, int64(0)
	for r, err := range s.records(ctx, files) {
		if err := firstError(err, ctx.Err()); err != nil {
			return nil, err
		}
		if err := documents.Add(r.ID, r.Text); err != nil {
			return nil, fmt.Errorf("%s: %w", placeOf(r.Document, documents.Len()+1), err)
		}
		if read += int64(len(r.Text)); documents.Len()%1024 == 0 {
			progress.reading(read, 0)
		}
	}
	if documents.Len() == 0 {
		return nil, errors.New("there are no documents to index; give a table with rows, a file with lines, or a folder with files")
	}
	return documents, nil
}

func placeOf(d Document, number int) string {
	if d.Place.Unit == "" {
		return fmt.Sprint("document ", number)
	}
	return d.Place.String()
}

// learnTopics trains LSA on some passages. For search it does as well as skip-gram, in a
// tenth of the time. A few passages hold few topics, and the other dimensions hold only spellings.
func learnTopics(ctx context.Context, passages []string) (*embedding.Model, error) {
	const dim, topicsPerRoot = 128, 1.7
	progress := startStage(ctx, "training")
	defer progress.end()
	c, err := readPassages(ctx, passages)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	cfg := count.LSAConfig{Documents: "lines"}
	cfg.Dim = min(dim, int(topicsPerRoot*math.Sqrt(float64(len(passages)))))
	cfg.Progress = func(p train.Progress) { progress.training(train.Progress{Done: p.Done}) } // its iterations are no news
	topics, err := count.LSA(ctx, c, cfg)
	if small, ok := errors.AsType[*svd.RankError](err); ok {
		cfg.Dim = small.Rank
		topics, err = count.LSA(ctx, c, cfg)
	}
	if err != nil {
		return nil, err
	}
	wide := embedding.Data{Vocab: c.Vocab, Tokenizer: c.Tokenizer, Dim: dim, Vectors: make([]float32, dim*c.Vocab.Len())}
	err = topics.View(func(d *embedding.Data) error {
		for id := range d.Vocab.Len() {
			copy(wide.Row(id), d.Row(id))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return embedding.New(wide)
}

// readPassages takes the first way of reading that leaves any word. None may recur, and all may be links.
func readPassages(ctx context.Context, passages []string) (c *corpus.Corpus, err error) {
	const fewPassages = 200
	ways := []corpus.Config{{MinCount: 2}, {MinCount: 1}, {MinCount: 1, Tokenizer: tokenize.Tokenizer{Kind: tokenize.Space}}}
	if len(passages) < fewPassages {
		ways = ways[1:]
	}
	for _, way := range ways {
		if c, err = corpus.FromDocuments(ctx, Texts(slices.Values(passages)).documents, way); err == nil {
			break
		}
	}
	return c, err
}

func buildIndex(ctx context.Context, documents *search.Documents, words *embedding.Model) (*embedding.Model, error) {
	progress := startStage(ctx, "encoding")
	m, stats, err := documents.Build(ctx, words, func(done float64) { progress.report(Progress{Done: done}) })
	progress.end()
	if err != nil {
		return nil, err
	}
	if stats.Empty > 0 {
		notef(ctx, "%s of %s documents have no word, and no search finds them", comma(stats.Empty), comma(stats.Documents))
	}
	if stats.Unknown > 0 {
		notef(ctx, "%s of %s documents have no word with a vector, and are found only by their spelling", comma(stats.Unknown), comma(stats.Documents))
	}
	if m.Len() < approximateFrom {
		return m, nil
	}
	machine.Release(4 * uint64(m.Len()*m.Dim())) // what built it is garbage
	return withApproximation(ctx, m)
}
