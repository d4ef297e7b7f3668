package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/tensors"
)

// open opens a model for the rest of the run, and says what was irregular about it.
func (a *app) open(path string) (*format.File, error) {
	f, err := format.Open(a.ctx, path)
	if err != nil {
		return nil, err
	}
	for _, note := range f.Notes {
		a.note("%s: %s", path, note)
	}
	a.opened = append(a.opened, f)
	return f, nil
}

// openAll also returns the shortest names that tell the models apart. With an
// error it returns the models before the one that failed.
func (a *app) openAll(paths []string) (models []*embedding.Model, names []string, err error) {
	for _, path := range paths {
		f, err := a.open(path)
		if err != nil {
			return models, nil, err
		}
		models, names = append(models, f.Model), append(names, filepath.Base(path))
	}
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		names = paths
	}
	return models, names, nil
}

// withSuggestions adds near spellings to an error about an unknown word.
func (a *app) withSuggestions(err error) error {
	unknown, ok := errors.AsType[*embedding.UnknownWordError](err)
	if !ok || len(a.opened) == 0 {
		return err
	}
	words, _ := a.opened[0].Suggest(unknown.Word, 5)
	if t := a.opened[0].Training(); t.Dropped > 0 && strings.ContainsFunc(unknown.Word, unicode.IsDigit) { // an id is seldom misspelled
		err = fmt.Errorf("%w, which left out the rarest; --min-count was %s", err, t.Options["min_count"])
	}
	if len(words) == 0 {
		return err
	}
	return fmt.Errorf("%w; did you mean %s?", err, strings.Join(words, ", "))
}

func registerEscape(cmd *cobra.Command, opts *format.Options) {
	cmd.Flags().BoolVar(&opts.Escape, "escape", false, "write bytes that the output format cannot hold in a word as %XX")
}

// checkOutput finds out, before any work, whether a model can be written to
// path without harm to the inputs.
func checkOutput(cmd *cobra.Command, path string, name format.Format, inputs []string) (format.Format, error) {
	f, err := format.Choose(path, name)
	if err != nil {
		return "", usageError{err}
	}
	if err := rejectFlags(cmd, "on a .wl file, which holds any word", "escape"); err != nil && f == format.Wordloom {
		return "", err
	}
	for _, path := range f.Paths(path) {
		if err := checkWritable(path, inputs); err != nil {
			return "", err
		}
	}
	return f, nil
}

func checkWritable(path string, inputs []string) error {
	if out, err := os.Stat(path); err == nil {
		for _, input := range inputs {
			in, err := os.Stat(input)
			if input == "-" {
				in, err = os.Stdin.Stat()
			}
			if err == nil && os.SameFile(in, out) {
				return usagef("%s is also the input, and would be overwritten; choose another output", path)
			}
		}
	}
	return fileio.CheckWritable(path)
}

// isModelFile reports whether path is a .wl file, by its name or its content.
func isModelFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	head := make([]byte, 16)
	if f, err := os.Open(path); err == nil {
		defer f.Close()
		_, _ = f.Read(head) // a short file is no model
	}
	return tensors.Sniff(head) || strings.EqualFold(filepath.Ext(path), ".wl")
}
