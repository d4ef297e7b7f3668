package main

import (
	"slices"

	"github.com/wordloom/wordloom"
)

// open opens a model for the rest of the run.
func (a *app) open(path string) (*wordloom.Model, error) { return wordloom.Open(a.ctx, path) }

// openAll returns, with an error, the models before the one that failed.
func (a *app) openAll(paths []string) (models []*wordloom.Model, err error) {
	for _, path := range paths {
		m, err := a.open(path)
		if err != nil {
			return models, err
		}
		models = append(models, m)
	}
	return models, nil
}

// files returns the source of a command's arguments.
func (a *app) files(paths []string) wordloom.Source {
	if a.typing && slices.Contains(paths, "-") {
		a.say("reading standard input; end it with Ctrl-D")
	}
	return wordloom.Files(paths...)
}
