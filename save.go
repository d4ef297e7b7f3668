package wordloom

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/vocab"
)

// Save writes the model in the format of the path's extension: .wl for our own,
// which alone keeps everything, .bin and .vec for word2vec's, .npy or .parquet.
func (m *Model) Save(ctx context.Context, path string) error {
	var in inputs
	if m.format != format.Wordloom || !strings.EqualFold(filepath.Ext(path), ".wl") { // or it loses nothing by replacing itself
		in.files = m.inputs
	}
	out, err := newModelOutput(Output{Path: path}, in)
	if err != nil {
		return err
	}
	m.noteLostClassifier(ctx, out.Format == format.Wordloom)
	return out.write(ctx, m.vectors)
}

// modelOutput is a checked place to write a model.
type modelOutput struct {
	path   string
	inputs inputs
	format.Options
}

func newModelOutput(o Output, in inputs) (*modelOutput, error) {
	if o.To == "" && fileio.IsStream(o.Path) {
		o.To = string(format.Text)
	}
	f, err := format.Choose(o.Path, format.Format(o.To))
	if err != nil {
		return nil, option.Blame(err)
	}
	if err := rejectIf(f == format.Wordloom, o, "on a .wl file, which holds any word", "escape"); err != nil {
		return nil, err
	}
	for _, path := range f.Paths(o.Path) {
		if err := o.check(path, in, func(string) bool { return format.Holds(o.Path, f) }); err != nil {
			return nil, err
		}
	}
	return &modelOutput{o.Path, in, format.Options{Format: f, Escape: o.Escape}}, nil
}

// checkWords finds out before training whether the format can hold a vocabulary.
func (o *modelOutput) checkWords(words *vocab.Vocabulary, sparse bool) error {
	if err := o.Check(words, sparse); err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, err)
	}
	return nil
}

func (o *modelOutput) write(ctx context.Context, m *embedding.Model) error {
	if err := format.Save(ctx, m, o.path, o.Options); err != nil {
		return err
	}
	if lost := o.Format.Drops(m); lost != "" {
		notef(ctx, "%s", lost)
	}
	return nil
}
