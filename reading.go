package wordloom

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/events"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/train"
)

// reading is a source with the checked options for making a corpus of it.
type reading struct {
	source Source
	corpus.Config
	events *events.Config // nil unless the source is an event log
}

func newReading(ctx context.Context, s Source, o Options) (*reading, error) {
	files, err := s.fileOptions(o)
	if err != nil {
		return nil, err
	}
	r := &reading{source: s,
		Options: files, Layout: corpus.Layout(strings.ToLower(o.Layout)),
		Tokenizer: tokenize.Tokenizer{Kind: tokenize.Kind(o.Tokenizer), KeepCase: o.KeepCase, Nouns: o.Nouns},
		MinCount:  o.MinCount, MaxWords: o.MaxWords, Phrases: o.Phrases, PhraseThreshold: o.PhraseThreshold,
		Threads: o.Threads, Memory: o.Memory}
	switch {
	case o.GroupBy != "":
		err = r.asEventLog(o)
	case s.sentences != nil && r.Tokenizer.IsAuto():
		r.Tokenizer.Kind = tokenize.Space
	}
	err = firstError(err, option.Blame(r.Validate()),
		rejectIf(o.GroupBy == "", o, "without `group_by`", slices.Concat(eventOptions, []string{"holdout"})...),
		rejectIf(o.Phrases == 0, o, "without `phrases`", "phrase_threshold"),
		rejectIf(s.sentences != nil, o, "on lists of tokens", "layout"))
	if err != nil {
		return nil, err
	}
	train.Resuming(train.Checkpoint{Path: o.Output + checkpointSuffix, Resume: o.Resume}, &r.Tokenizer)
	if err := r.addList(ctx, r.Tokenizer.Keep, o.Keep, o.UserDictionary); err != nil {
		return nil, err
	}
	return r, r.addList(ctx, r.Tokenizer.Stop, o.Stop, o.StopWords)
}

func (r *reading) asEventLog(o Options) error {
	r.events = &events.Config{Options: r.Options, GroupBy: o.GroupBy, OrderBy: o.OrderBy, Gap: o.Gap, DateOrder: o.DateOrder, TimeUnit: o.TimeUnit}
	if len(o.Column) == 1 {
		r.events.Item = o.Column[0]
	}
	r.Items = true
	r.Tokenizer.Kind = tokenize.Space
	return firstError(option.Blame(r.events.Validate()),
		rejectIf(o.Tokenizer != string(tokenize.Space), o, "on an event log, whose ids stay as they are", "tokenizer"),
		reject(o, "on an event log", "layout", "keep_case", "nouns", "keep", "user_dictionary", "phrases", "with"))
}

// asItems keeps every token as it is written, however rare, unless the options say otherwise.
func (r *reading) asItems() {
	r.Items = true
	r.MinCount = cmp.Or(r.MinCount, 1)
	if r.Tokenizer.IsAuto() {
		r.Tokenizer.Kind = tokenize.Space
	}
}

// addList gives a tokenizer's method the entries, and those in the files.
func (r *reading) addList(ctx context.Context, add func(entries ...string) (usable int), entries, paths []string) error {
	entries = slices.Clone(entries)
	for _, path := range paths {
		listed, notes, err := source.ReadList(ctx, path, source.Options{Encoding: r.Encoding})
		if err != nil {
			return err
		}
		noteAll(ctx, notes)
		entries = append(entries, listed...)
	}
	if len(entries) == 0 || add(entries...) > 0 {
		return nil
	}
	err := fmt.Errorf("no entry of the list holds a word, as %q does not; put a word or a phrase in each", entries[0])
	if len(paths) > 0 {
		return fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	return err
}

// load reads the corpus. For an event log it also returns the log.
func (r *reading) load(ctx context.Context) (*corpus.Corpus, *events.Log, error) {
	progress := startStage(ctx, "reading")
	cfg := r.Config
	cfg.Progress = progress.reading
	c, log, err := r.read(ctx, cfg)
	progress.end()
	if err != nil {
		return nil, nil, err
	}
	noteAll(ctx, c.Notes)
	if c.Stats.Replaced > 0 {
		notef(ctx, "replaced %s invalid bytes", comma(c.Stats.Replaced))
	}
	return c, log, nil
}

func (r *reading) read(ctx context.Context, cfg corpus.Config) (c *corpus.Corpus, log *events.Log, err error) {
	switch s := r.source; {
	case s.sentences != nil:
		c, err = corpus.FromSentences(ctx, s.sentences, cfg)
	case s.documents != nil:
		c, err = corpus.FromDocuments(ctx, s.documents, cfg)
	case r.events == nil:
		c, err = corpus.Load(ctx, s.paths, cfg)
	default:
		r.events.Options, r.events.Cluster = cfg.Options, cfg.Cluster
		if log, err = events.Load(ctx, s.paths, *r.events); err != nil {
			return nil, nil, err
		}
		if c, err = corpus.FromSentences(ctx, log.Sequences(), cfg); err == nil {
			c.Notes = log.Notes
			c.Stats.Files = log.Files
		}
	}
	return c, log, err
}

// loadWhole reads a text to be scored: every token, by a tokenizer that has already learned.
func (r reading) loadWhole(ctx context.Context, s Source, tokenizer tokenize.Tokenizer) (*corpus.Corpus, error) {
	r.source = s
	r.Tokenizer = tokenizer
	r.MinCount, r.MaxWords, r.Phrases = 1, 0, 0
	c, _, err := r.load(ctx)
	return c, err
}

// loadEvents reads an event log without making a corpus of it.
func (r *reading) loadEvents(ctx context.Context) (*events.Log, error) {
	progress := startStage(ctx, "reading")
	r.events.Options = r.Options
	log, err := events.Load(ctx, r.source.paths, *r.events)
	progress.end()
	if err == nil {
		noteAll(ctx, log.Notes)
	}
	return log, err
}
